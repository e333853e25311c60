-- Worlds that cells serve badly are searched in other ways, which must give what brute force does.
-- tests/bench/suites/growth.lua measures what those ways are for.
local scene = require "support.scene"
local resume = require "support.resume"
local test = require "support.test"
local throng = require "support.throng"

local WORLDS = { "size = vec(400, 30)", "size = vec(400, 30), wrap = true", 'size = vec(400, 30, 20), wrap = "yz"' }

-- On whole numbers many distances are equal, and on one point all are.
local PLACES = {
  "vec(250 + math.random() * 30, math.random() * 30, math.random() * world.size.z)",
  "vec(math.random(250, 260), math.random(0, 29), 0)",
  "vec(250, 3, 0)",
}

local FAR_AWAY = [[
world { %s }
local Seeker = species "seeker" { vars = { first = 0, few = 0 } }
local Target = species "target" {}
local function place() return %s end
function scene.setup()
  for _ = 1, 150 do Seeker:spawn { pos = vec(math.random(0, 90), math.random(0, 29), 0) } end
  for _ = 1, 300 do Target:spawn { pos = place() } end
end
local function sense(self)
  local nearest, few = self:nearest(self.id %% 7 == 0 and 190 or math.huge, Target), 0
  for other in self:neighbors(math.huge, Target, 3) do few = few * 4096 + other.id end
  return nearest and nearest.id or 0, few
end
function Seeker:step() self.first, self.few = sense(self) end

local function by_brute_force(self)
  local best = {}
  for other in Target:all() do
    local entry, at = { world:offset(self.pos, other.pos):length(), other.id }, #best + 1
    while at > 1 and entry[1] < best[at - 1][1] do at = at - 1 end
    if at <= 3 then table.insert(best, at, entry) best[4] = nil end
  end
  local in_reach = self.id %% 7 ~= 0 or best[1][1] <= 190
  return in_reach and best[1][2] or 0, (best[1][2] * 4096 + best[2][2]) * 4096 + best[3][2]
end
function scene.update()
  for self in Seeker:all() do
    local first, few = by_brute_force(self)
    near(self.first, first)
    near(self.few, few)
  end
  for self in Seeker:all() do
    local first, few = sense(self)
    local expected_first, expected_few = by_brute_force(self)
    same(first, expected_first)
    same(few, expected_few)
    local nearest, roll = self:nearest(math.huge, Target), math.random(4)
    if roll == 1 then nearest:die() end
    if roll == 2 then nearest.pos = place() end
    if roll == 3 then Target:spawn { pos = place() - vec(math.random(0, 5), 0) } end
  end
end]]

for i, world in ipairs(WORLDS) do
  for j, place in ipairs(PLACES) do
    test(
      ("the nearest are found from far away, as they move and die: world %d, layout %d"):format(i, j),
      function() scene.holds_compiled(FAR_AWAY:format(world, place), { threads = 2 }) end
    )
  end
end

for _, world in ipairs { "size = vec(60, 50)", "size = vec(60, 50), wrap = true", "size = vec(25, 20, 20)" } do
  test(
    "new solid agents overlap none, whatever the sizes, as others grow and move: " .. world,
    function()
      scene.holds(
        ([[
      world { %s }
      local Ball = species "ball" { solid = true, radius = 0.2 }
      function scene.setup()
        local balls = { Ball:spawn { radius = 8 } }
        for i = 2, 300 do
          local new, gap = Ball:spawn { radius = i %% 30 == 0 and 1.5 or math.random() * 0.4 }, math.huge
          for _, other in ipairs(balls) do
            gap = math.min(gap, world:offset(new.pos, other.pos):length() - new.radius - other.radius)
          end
          same(gap >= 0, true)
          balls[i] = new
          if i %% 40 == 0 then balls[math.random(2, i)].radius = 4 end
          if i %% 50 == 0 then balls[1].pos = vec(math.random(20), math.random(20)) end
        end
      end]]):format(world),
        { steps = 0 }
      )
    end
  )
end

local FULL_BOARD = [[
world { %s }
local Dot = species "dot" {}
local dots, free = {}, {}
local function key(pos) return (pos.z // 1 * 100 + pos.y // 1) * 100 + pos.x // 1 end
function scene.setup()
  obstacle { min = vec(0, 0, 0), max = vec(5, 5, world.size.z) }
  local size = world.size
  for z = 0, math.max(size.z // 1, 1) - 1 do for y = 0, size.y // 1 - 1 do for x = 0, size.x // 1 - 1 do
    if x >= 5 or y >= 5 then dots[#dots + 1] = Dot:spawn { pos = vec(x + 0.25, y + 0.75, z) } end
  end end end
end
local function remove_one()
  local dot = table.remove(dots, math.random(#dots))
  free[key(dot.pos)] = vec(dot.pos.x // 1 + 0.5, dot.pos.y // 1 + 0.5, world.size.z > 0 and dot.pos.z // 1 + 0.5 or 0)
  dot:die()
end
function scene.update()
  if world.steps == 1 then
    same(world:free_cell(), nil)
    for _ = 1, 4 do remove_one() end
  end
  for _ = 1, 60 do
    local cell, any = world:free_cell(), false
    same(free[key(cell)], cell)
    free[key(cell)] = nil
    local new = Dot:spawn { pos = vec(20, 10) }
    new.pos = cell
    dots[#dots + 1] = new
    remove_one()
    for _, pos in pairs(free) do any = any or world:offset(new.pos, pos):length() <= 17 end
    cell = world:free_cell(new.pos, 17)
    same(cell ~= nil, any)
    if cell then same(free[key(cell)] == cell and world:offset(new.pos, cell):length() <= 17, true) end
  end
  local counts = {}
  for _ = 1, 400 do
    local cell = key(world:free_cell())
    counts[cell] = (counts[cell] or 0) + 1
  end
  for cell in pairs(free) do near(counts[cell], 100, 35) end -- four standard deviations
end]]

for _, world in ipairs { "size = vec(60.5, 50)", "size = vec(60, 50), wrap = true", "size = vec(30, 20, 5)" } do
  test(
    "free_cell picks evenly among the last few free cells: " .. world,
    function() scene.holds(FULL_BOARD:format(world), { steps = 2 }) end
  )
end

test("a nearly full board gives the same run when it is saved and resumed", function()
  local file = throng.scene [[
    world { size = vec(40, 40) }
    local Dot = species "dot" {}
    function scene.setup() for i = 0, 1597 do Dot:spawn { pos = vec(i % 40, i // 40) } end end
    local function move(dot) dot.pos = world:free_cell() end
    function Dot:step() if math.random() < 0.05 then self:later(move) end end]]
  resume.check(file, 2, 4)
end)
