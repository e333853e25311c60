-- Routes, against geometry and against a visibility graph.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

test("in the open the way is straight, to the nearest goal and over wrapping edges", function()
  for _, shape in ipairs { "vec(60, 40)", "vec(60, 40), wrap = true", 'vec(20, 30, 10), wrap = "y"' } do
    scene.holds(("world { size = %s }"):format(shape) .. [[
      local goals = { world.size * 0.13, world.size * vec(0.9, 0.61, 0.5) }
      local way = route { to = goals, cell = 1 }
      for _ = 1, 500 do
        local pos = world.size * vec(math.random(), math.random(), math.random())
        local a, b = world:offset(pos, goals[1]), world:offset(pos, goals[2])
        local best = a:length() < b:length() and a or b
        near(way:distance(pos), best:length(), 0.3)
        near(way:distance(pos + way:direction(pos) * way:distance(pos)), 0, 1e-9)
      end
      same(way:distance(goals[1]), 0.0)
      same(way:direction(goals[1]), vec())
    ]])
  end
end)

test(
  "a route's goals can be read, also by a compiled rule",
  function()
    scene.holds_compiled(
      [[
    local way, ways = route { to = vec(9, 9), cell = 5 }, route { to = { vec(1, 1), vec(2, 2) }, cell = 5 }
    local Dot = species "dot" { vars = { goals = vec() } }
    local dot = Dot:spawn {}
    function Dot:step() self.goals = way.to + ways.to[2] end
    function scene.update()
      same(dot.goals, world.steps == 1 and vec(11, 11) or vec(7, 8))
      way.to, ways.to = vec(3, 4), { vec(3, 3), vec(4, 4) }
      ways.to[1] = vec(50, 50)
      same(ways:distance(vec(3, 3)), 0.0)
    end]],
      { steps = 3 }
    )
  end
)

test("among random thin walls, lengths are those of a visibility graph", function()
  for seed = 1, 3 do
    scene.holds(
      [[
      world { size = vec(40, 40) }
      local walls, corners = {}, { vec(20.3, 20.1) }
      for x = 5, 35, 10 do
        for y = 5, 35, 10 do
          local half = vec.polar(math.random() * 7, 4.4)
          walls[#walls + 1] = { from = vec(x, y) - half, to = vec(x, y) + half }
          obstacle(walls[#walls])
          table.move({ vec(x, y) - half * 1.0001, vec(x, y) + half * 1.0001 }, 1, 2, #corners + 1, corners)
        end
      end
      local function side(a, b, c) return (b - a):cross(c - a).z end
      local function sight(a, b)
        for _, w in ipairs(walls) do
          if side(a, b, w.from) * side(a, b, w.to) < 0 and side(w.from, w.to, a) * side(w.from, w.to, b) < 0 then
            return math.huge
          end
        end
        return (b - a):length()
      end
      local lengths = { 0 }
      local function shortest(pos)
        local best = math.huge
        for i, corner in ipairs(corners) do best = math.min(best, (lengths[i] or math.huge) + sight(pos, corner)) end
        return best
      end
      for _ = 1, 5 do for i = 2, #corners do lengths[i] = shortest(corners[i]) end end
      local way = route { to = corners[1], cell = 0.25 }
      for _ = 1, 60 do
        local pos = vec(math.random() * 40, math.random() * 40)
        local exact, steps = shortest(pos), 0
        near(way:distance(pos), exact + 0.35, 0.45)
        while way:distance(pos) > 0.5 and steps < 200 do
          local next = pos + way:direction(pos) * 0.25
          near(sight(pos, next), 0.25)
          pos, steps = next, steps + 1
        end
        near(steps * 0.25, exact, 1)
      end
    ]],
      { seed = seed }
    )
  end
end)

test(
  "in 3D the way goes over a wall and through a hole",
  function()
    scene.holds [[
    world { size = vec(20, 10, 10) }
    obstacle { min = vec(9.9, -1, -1), max = vec(10.1, 11, 7) }
    local way = route { to = vec(16, 5, 1), cell = 0.5 }
    near(way:distance(vec(4, 5, 1)), 2 * math.sqrt(72) + 0.4, 0.4)
    near(way:direction(vec(4, 5, 1)), vec(1, 0, 1):unit(), 0.1)
    obstacle { min = vec(9.9, 2, 6), max = vec(10.1, 11, 11) }
    near(way:distance(vec(4, 5, 1)), 2 * math.sqrt(81) + 0.5, 0.5)
  ]]
  end
)

test(
  "a barred short way round a wrapping world leaves the long way",
  function()
    scene.holds [[
    world { size = vec(100, 10), wrap = "x" }
    obstacle { from = vec(95, -1), to = vec(95, 11) }
    local way = route { to = vec(5, 5), cell = 1 }
    near(way:distance(vec(90, 5)), 85)
    near(way:direction(vec(90, 5)), vec(-1, 0))
    near(way:distance(vec(97, 5)), 8)
  ]]
  end
)

test(
  "a compiled rule follows walls and goals that change, and learns when there is no way",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(20, 20) }
    local way, wall = route { to = vec(16, 2), cell = 0.25 }, nil
    local Dot = species "dot" { vars = { far = 0, ahead = vec() } }
    local dot = Dot:spawn { pos = vec(4, 2) }
    function Dot:step() self.far, self.ahead = way:distance(self.pos), way:direction(self.pos) end
    function scene.update()
      if world.steps == 1 then
        near(dot.far, 12)
        wall = obstacle { from = vec(10, -1), to = vec(10, 10) }
      elseif world.steps == 2 then
        near(dot.far, 20.2, 0.2)
        near(dot.ahead, vec(0.6, 0.8), 0.03)
        obstacle { from = vec(10, 10), to = vec(10, 21) }
      elseif world.steps == 3 then
        same(dot.far, math.huge)
        same(dot.ahead, vec())
        wall:remove()
      elseif world.steps == 4 then
        near(dot.far, 12)
        way.to = { vec(4, 5), vec(19, 19) }
      else
        near(dot.far, 3)
      end
    end
  ]],
      { steps = 5 }
    )
  end
)

test(
  "each agent may follow a route of its own",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(30, 20), dt = 0.1 }
    obstacle { min = vec(14, 3), max = vec(16, 21) }
    local goals = { vec(1, 19), vec(29, 19), vec(29, 1) }
    local ways = {}
    for i, goal in ipairs(goals) do ways[i] = route { to = goal, cell = 1 } end
    local Dot = species "dot" { vars = { way = false, kind = 0 } }
    for i = 1, 150 do Dot:spawn { way = ways[i % 3 + 1], kind = i % 3 + 1 } end
    function Dot:step()
      self.vel = self.way:direction(self.pos) * math.min(4, ways[self.kind]:distance(self.pos) * 10)
    end
    function scene.update()
      if world.steps < 150 then return end
      for dot in Dot:all() do near(dot.pos, goals[dot.kind], 1e-6) end
    end
  ]],
      { steps = 150 }
    )
  end
)

test(
  "goals inside, on and beside obstacles",
  function()
    scene.holds [[
    world { size = vec(20, 20) }
    obstacle { min = vec(8, 8), max = vec(12, 12) }
    obstacle { polygon = { vec(14, 14), vec(19, 14), vec(19, 19), vec(14, 19) } }
    local function way_to(goal) return route { to = goal, cell = 0.5 } end
    same(way_to(vec(10, 10)):distance(vec(1, 1)), math.huge)
    same(way_to({}):distance(vec(1, 1)), math.huge)
    for _, inside in ipairs { vec(10, 10), vec(8.05, 10), vec(14.05, 16) } do
      same(way_to(vec(1, 1)):distance(inside), math.huge)
    end
    near(way_to(vec(8, 10)):distance(vec(2, 10)), 6, 0.1)
    near(way_to(vec(7.99, 10)):distance(vec(2, 10)), 6, 0.1)
    near(route { to = { vec(8, 10), vec(1, 1) }, radius = 1.5, cell = 0.2 }:distance(vec(3, 10)), 5, 0.1)
    near(way_to(vec(20, 0)):distance(vec(0, 0)), 20)
  ]]
  end
)

test(
  "a radius shuns a gap that is too narrow, unless it is the only way",
  function()
    scene.holds [[
    world { size = vec(20, 20) }
    obstacle { from = vec(10, -1), to = vec(10, 4.7) }
    obstacle { from = vec(10, 5.3), to = vec(10, 13) }
    local thin, wide = route { to = vec(16, 5), cell = 0.2 }, route { to = vec(16, 5), cell = 0.2, radius = 0.6 }
    near(thin:distance(vec(4, 5)), 12, 0.05)
    near(wide:distance(vec(4, 5)), 21, 0.5)
    obstacle { from = vec(10, 13), to = vec(10, 21) }
    near(wide:distance(vec(4, 5)), 12, 0.3)
  ]]
  end
)

test("solid agents get round the ends of thin walls on a plain route", function()
  local run = scene.assert_compiled(throng.run(
    throng.scene [[
    world { size = vec(20, 10), dt = 0.05 }
    for x = 4, 16, 4 do obstacle { from = vec(x, x % 8 == 0 and 11 or -1), to = vec(x, x % 8 == 0 and 2 or 8) } end
    local way = route { to = vec(19, 9) }
    local Ball = species "ball" { solid = true, radius = 0.4 }
    for _ = 1, 40 do Ball:spawn {} end
    function Ball:step()
      self.vel = way:direction(self.pos) * 2
      if way:distance(self.pos) < 1 then self:die() end
    end
  ]],
    { steps = 900 }
  ))
  test.equal(run.agents, 0)
end)

test("a snapshot keeps routes and their latest goals", function()
  local file = throng.scene [[
    world { size = vec(20, 20) }
    obstacle { center = vec(10, 10), radius = 3 }
    local way = route { to = vec(1, 1), cell = 0.5, radius = 0.4 }
    local Dot = species "dot" {}
    for _ = 1, 20 do Dot:spawn {} end
    function Dot:step() self.vel = way:direction(self.pos) end
    function scene.update() if world.steps % 4 == 0 then way.to = { vec(19, math.random(19)) } end end
  ]]
  throng.run(file, { steps = 5, save = "routes.throng" })
  test.equal(throng.run(file, { steps = 7, load = "routes.throng" }).hash, throng.run(file, { steps = 12 }).hash)
end)

test(
  "wrong routes say what is wrong",
  function()
    scene.holds [[
    world { size = vec(20, 20) }
    fails(function() route {} end, "a route needs a goal")
    fails(function() route { too = vec(1, 1) } end, "Did you mean 'to'?")
    fails(function() route { to = 5 } end, "a position, or a list of positions")
    fails(function() route { to = { x = 1, y = 2 } } end, "a position, or a list of positions")
    fails(function() route { to = vec(21, 1) } end, "outside the world")
    fails(function() route { to = vec(0 / 0, 1) } end, "outside the world")
    fails(function() route { to = vec(1, 1), cell = 1e-9 } end, "Use a larger cell")
    local way = route { to = vec(1, 1), cell = 100 }
    near(way:distance(vec(4, 5)), 5)
    fails(function() way.direction(vec()) end, "before a colon")
    fails(function() way:distance(vec(1 / 0, 0)) end, "finite")
    fails(function() way.cell = 2 end, "only 'to' can be set")
  ]]
  end
)

test("walkers find the one gap that they fit, in a fence much finer than the cells", function()
  for seed = 1, 6 do
    local text = [[
      world { size = vec(40, 40), dt = 0.04 }
      local along = vec(1, math.random() - 0.5):with_length(1)
      local across, middle = vec(-along.y, along.x), vec(19, 19) + vec(math.random(), math.random()) * 2
      local function post(from, to)
        local a, b = middle + along * from, middle + along * to
        obstacle { polygon = { a, b, b + across * 1.2, a + across * 1.2 } }
      end
      for side = -1, 1, 2 do
        for n = 0, 9 do post(side * (0.25 + n), side * (0.95 + n)) end -- slits of 0.3, and a door of 0.5
        post(side * 10.25, side * 40)
      end
      local Walker = species "walker" { solid = true, radius = 0.2 }
      local way = route { to = middle + across * 9 + along * 6, cell = 2 }
      local walker = Walker:spawn { pos = middle - across * 2 + along * (math.random() * 16 - 8) }
      function Walker:step() self.vel = way:direction(self.pos) * 1.4 end
      function scene.update() if (walker.pos - way.to):length() < 0.2 then world:stop() end end
    ]]
    local run = scene.agrees(text, { steps = 500, seed = seed })
    assert(run.steps < 500, "it never arrived, with seed " .. seed)
  end
end)

test("routes that a scene has let go of take no memory, and one that it holds stays right", function()
  for cell, steps in pairs { [1] = 120, [50] = 30000 } do
    local file = throng.scene(("local CELL = %d"):format(cell) .. [[
      local kept, latest = route { to = vec(4, 5), cell = CELL }
      function scene.update()
        latest = route { to = vec(world.steps % 90, 5), cell = CELL }
        assert(math.abs(latest:distance(vec(95, 5)) - (95 - world.steps % 90)) < 1e-9)
        assert(kept:distance(vec(1, 1)) == 5)
      end
    ]])
    test.equal(throng.run(file, { steps = steps, ["max-memory"] = 16 }).steps, steps)
  end
end)
