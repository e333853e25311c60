-- The words for cells, against brute force, in worlds of every kind.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local WORLDS = {
  "size = vec(7, 6)",
  "size = vec(7, 6), wrap = true",
  'size = vec(2, 1), wrap = "x"',
  'size = vec(5.5, 4.25), wrap = "y"',
  'size = vec(4, 3, 5), wrap = "xz"',
}

local BRUTE_FORCE = [[
  local Dot = species "dot" { vars = { around = 0, sharing = 0, cell = vec() } }
  local count = vec(world.size.x // 1, world.size.y // 1, world.size.z // 1)
  local function code(cell) return cell.x + cell.y * 100 + cell.z * 10000 end
  local function cell_of(pos)
    local function along(a) return count[a] > 0 and math.min(pos[a] // 1, count[a] - 1) + 0.5 or 0 end
    return vec(along "x", along "y", along "z")
  end
  local function steps(from, to, a)
    local gap = math.abs(from[a] - to[a])
    return world:blocked(vec(a == "x" and -1 or 0, a == "y" and -1 or 0, a == "z" and -1 or 0)) and gap
      or math.min(gap, count[a] - gap)
  end
  local function around(pos, radius, shape)
    local total, home = 0.0, cell_of(pos)
    for i = 0, count.x * count.y * math.max(count.z, 1) - 1 do
      local cell = cell_of(vec(i % count.x, i // count.x % count.y, i // count.x // count.y))
      local x, y, z = steps(home, cell, "x"), steps(home, cell, "y"), steps(home, cell, "z")
      if cell ~= home and (shape == "diamond" and x + y + z or math.max(x, y, z)) <= radius then
        total = total + code(cell)
      end
    end
    return total
  end
  local function sharing(pos)
    local ids = 0.0
    for dot in Dot:all() do if cell_of(dot.pos) == cell_of(pos) then ids = ids * 3 % 1009 + dot.id end end
    return ids
  end
  local function listed(pos)
    local ids = 0.0
    for dot in Dot:at(pos) do ids = ids * 3 % 1009 + dot.id end
    return ids
  end
  local function reach(dot) return dot.id % 9 / 2, dot.id % 2 == 0 and "diamond" or "square" end
  function scene.setup()
    for _ = 1, 70 do Dot:spawn {} end
    Dot:spawn { pos = world.size }
    Dot:spawn { pos = vec(1, 1, 1) }
  end
  function Dot:step()
    self.around, self.sharing, self.cell = 0, listed(self.pos), world:cell(self.pos)
    for cell in world:cells_around(self.pos, reach(self)) do self.around = self.around + code(cell) end
  end
  function scene.update()
    for dot in Dot:all() do
      same(dot.cell, cell_of(dot.pos))
      same(dot.around, around(dot.pos, reach(dot)))
      same(dot.sharing, sharing(dot.pos))
    end
    for turn = 1, 60 do
      local dot = Dot:random()
      local from = dot.pos
      if turn % 3 == 0 then dot:die() elseif turn % 3 == 1 then dot = Dot:spawn {}
      else dot.pos = from + vec.random(3) end
      same(listed(from), sharing(from))
      same(listed(dot.pos), sharing(dot.pos))
    end
    local outside = vec(-0.5, 0.5, 0.5)
    same(listed(outside), world:blocked(outside) and 0.0 or sharing(outside + vec(world.size.x, 0)))
  end
]]

for _, options in ipairs(WORLDS) do
  test(
    "cell, cells_around and at, with " .. options,
    function() scene.holds_compiled("world { " .. options .. " }\n" .. BRUTE_FORCE, { steps = 2 }) end
  )
end

for _, options in ipairs { "size = vec(7, 6)", 'size = vec(4, 3, 5), wrap = "xz"' } do
  test(
    "a field's sides and counts, with " .. options,
    function()
      scene.holds_compiled("world { " .. options .. " }\n" .. [[
      local state, sides, alike = field "state" {}, field "sides" {}, field "alike" {}
      function scene.setup() for pos in state:cells() do state:set(pos, math.random(0, 20)) end end
      function sides:step(pos) return state:around(pos, 4) + state:count(3) end
      function alike:step(pos) return state:count(state:get(pos)) end
      function scene.update()
        local counts = { [3] = 0 }
        for pos in state:cells() do counts[state:get(pos)] = (counts[state:get(pos)] or 0) + 1 end
        for pos in state:cells() do
          local sum = 0.0
          for cell in world:cells_around(pos, 1, "diamond") do sum = sum + state:get(cell) end
          same(sides:get(pos), sum + counts[3])
          same(state:count(state:get(pos)), counts[state:get(pos)])
          same(alike:get(pos), counts[state:get(pos)] + 0.0)
        end
        state:set(vec(1, 1, 1), 99 + world.steps)
        same(state:count(99 + world.steps), 1)
      end
    ]], { steps = 2 })
    end
  )
end

test("another number of cells around gets a note that names the valid ones", function()
  local run = throng.run(throng.scene 'local f = field "f" {}\nf:fill(1)\nprint(f:around(vec(5, 5), 5))', { steps = 0 })
  test.contains(run.err, "scene.lua:3: note: around takes 4")
  test.contains(run.err, "8.0")
end)

test(
  "quarter turns are exact, and other turns are not rounded",
  function()
    scene.holds_compiled [[
    world { size = vec(900, 900), dt = 1 }
    local Ant = species "ant" {}
    local WAYS = { [0] = vec(1, 0), vec(0, 1), vec(-1, 0), vec(0, -1) }
    function scene.setup() for _ = 1, 200 do Ant:spawn { pos = vec(450, 450), vel = vec(1, 0) } end end
    function Ant:step()
      local quarters = self.id - 100
      self:turn(self.id == 1 and 1e-20 or self.id % 3 == 0 and math.rad(90 * quarters) or quarters * math.pi / 2)
    end
    function scene.update()
      for ant in Ant:all() do same(ant.vel, ant.id == 1 and vec(1, 1e-20) or WAYS[(ant.id - 100) % 4]) end
    end
  ]]
  end
)

test("Schelling's benchmark ends with nearly all content", function()
  local run = throng.run(shell.root .. "/tests/scenes/schelling_bench.lua", { steps = 20 })
  assert(run.measures.result > 0.99, run.out)
end)

test(
  "at does not find an agent while it is away",
  function()
    scene.holds_compiled [[
    local Thief = species "thief" { vars = { jailed = false, found = 0 }, away_while = "jailed" }
    local first, second = Thief:spawn { pos = vec(3, 3) }, Thief:spawn { pos = vec(3, 3), jailed = true }
    function Thief:step() for thief in Thief:at(self.pos) do self.found = self.found + thief.id end end
    function scene.update()
      same(second.found, 1.0)
      same(Thief:at(first.pos)(), first)
      first.jailed, second.jailed = true, false
      same(Thief:at(first.pos)(), second)
    end
  ]]
  end
)
