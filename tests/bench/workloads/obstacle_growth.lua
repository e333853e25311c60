-- Work on obstacles and routes whose size is `n`. All of it is done in steps, so that it is timed.
param "case" { default = "nearest" }
param "n" { default = 1000 }
param "wrap" { default = false }

local n = params.n
local side = 2 * math.sqrt(n)
world { size = params.case == "routes" and vec(100, 100) or vec(side, side), wrap = params.wrap }

local Dot = species "dot" { vars = { gap = 0 } }
local function anywhere() return world.size * vec(math.random(), math.random()) end
local function add_ball() return obstacle { center = anywhere(), radius = 0.3 } end

local function add_balls()
  local balls = {}
  for i = 1, n do
    balls[i] = add_ball()
  end
  return balls
end

local CASES = {}

function CASES.nearest()
  if world.steps > 1 then return end
  add_balls()
  for _ = 1, n // 10 do
    Dot:spawn {}
  end
end

function CASES.adding()
  for _ = 1, n do
    add_ball()
    Dot:spawn {}
  end
end

function CASES.removing()
  for _, ball in ipairs(add_balls()) do
    ball:remove()
    world:blocked(anywhere())
  end
end

function CASES.polygon()
  local ring = {}
  for i = 1, n do
    local angle = i / n * 2 * math.pi
    ring[i] = world.size / 2 + vec(math.cos(angle), math.sin(angle)) * side * (0.35 + 0.1 * math.sin(9 * angle))
  end
  obstacle { polygon = ring }
  for _ = 1, n do
    world:blocked(anywhere())
  end
end

function CASES.routes() route({ to = vec(world.steps % 90, 5), cell = 1 }):distance(vec(1, 1)) end

function Dot:step() self.gap = self:nearest_obstacle() end
function scene.update() CASES[params.case]() end
