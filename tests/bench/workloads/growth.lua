-- Worlds in which some cost could grow with the square of their size. All the work is done in steps, which are timed.
param "case" { default = "free_cell" }
param "size" { default = 1000, step = 1 }

local N = params.size
local side = math.ceil(math.sqrt(N))
local cases = {}

local function anywhere(left) return vec(left + math.random() * side * 2, math.random() * side * 2) end

function cases.free_cell()
  world { size = vec(side, side) }
  local Dot = species "dot" {}
  function scene.setup()
    for i = 0, side * side - 4 do
      Dot:spawn { pos = vec(i % side + 0.5, i // side + 0.5) }
    end
  end
  local function move(dot) dot.pos = world:free_cell() end
  function Dot:step()
    if math.random() < 0.3 then self:later(move) end
  end
end

local function far_apart()
  world { size = vec(side * 20, side * 2) }
  local Seeker, Target = species "seeker" { vars = { seen = 0 } }, species "target" {}
  function scene.setup()
    for _ = 1, N do
      Seeker:spawn { pos = anywhere(0) }
      Target:spawn { pos = anywhere(side * 18) }
    end
  end
  return Seeker, Target
end

function cases.nearest_far()
  local Seeker, Target = far_apart()
  function Seeker:step() self.seen = self:nearest(math.huge, Target).id end
end

function cases.nearest_few_far()
  local Seeker, Target = far_apart()
  function Seeker:step()
    for other in self:neighbors(math.huge, Target, 5) do
      self.seen = other.id
    end
  end
end

function cases.nearest_far_in_sequence()
  local Seeker, Target = far_apart()
  function scene.update()
    for seeker in Seeker:all() do
      seeker.seen = seeker:nearest(math.huge, Target).id
    end
  end
end

local function heap(spread)
  local Dot = species "dot" { vars = { seen = 0 } }
  function scene.setup()
    for _ = 1, N do
      Dot:spawn { pos = vec(1 + math.random() * spread, 1 + math.random() * spread) }
    end
  end
  return Dot
end

function cases.nearest_on_one_point()
  local Dot = heap(0)
  function Dot:step() self.seen = self:nearest(5).id end
end

function cases.clusters_on_one_point()
  local Dot = heap(0)
  function scene.update() Dot:clusters { radius = 1 } end
end

function cases.clusters_in_a_heap()
  local Dot = heap(4)
  function scene.update() Dot:clusters { radius = 1, at_least = 5 } end
end

function cases.one_large_among_small()
  world { size = vec(side * 2, side * 2), wrap = true }
  local Ball = species "ball" { solid = true, radius = 0.3 }
  function scene.update()
    if world.steps > 1 then return end
    Ball:spawn { radius = side / 4 }
    for _ = 1, N do
      Ball:spawn {}
    end
  end
end

function cases.species()
  for i = 1, N do
    local Kind = species("kind " .. i) { vars = { seen = 0 } }
    function Kind:step()
      for other in self:neighbors(50) do
        self.seen = other.id
      end
    end
    for _ = 1, 3 do
      Kind:spawn {}
    end
  end
end

cases[params.case]()
