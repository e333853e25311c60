-- Obstacles: nothing passes through one, and rays agree with formulas.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

-- A star of thin walls, with sharp corners and a joint in the middle of each side, holds one species in and one out.
local STAR = [[
  local corners = {}
  for i = 0, 9 do corners[i + 1] = vec(30, 30) + vec.polar(i * math.pi / 5 + 0.1, i % 2 == 0 and 28 or 10) end
  local function inside(p)
    local result, a = false, corners[#corners]
    for _, b in ipairs(corners) do
      if (a.y > p.y) ~= (b.y > p.y) and p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) then result = not result end
      a = b
    end
    return result
  end
  for i, a in ipairs(corners) do
    local b = corners[i % #corners + 1]
    obstacle { from = a, to = (a + b) / 2 }
    obstacle { from = (a + b) / 2, to = b }
  end
  local Dot = species "dot" { solid = SOLID, radius = 0.2, vars = { pace = 0, within = 0, goal = vec() } }
  function scene.setup()
    for i = 1, 2000 do
      local dot = Dot:spawn { pace = i % 20 == 0 and 800 or 8 }
      dot.within = inside(dot.pos) and 1 or 0
      dot.goal = corners[i % 10 + 1] + vec(0, 0, world.size.z * (i % 3) / 2)
    end
  end
  function Dot:step() self.vel = (self.goal - self.pos):rotate(self.id % 3 * 0.3):with_length(self.pace) end
  function scene.update()
    if world.steps % 25 == 0 then for dot in Dot:all() do same(inside(dot.pos) and 1.0 or 0.0, dot.within) end end
  end
]]

for _, case in ipairs {
  { "solid agents", "vec(60, 60)", true },
  { "points", "vec(60, 60), wrap = true", false },
  { "solid agents in 3D", 'vec(60, 60, 3), wrap = "xy"', true },
} do
  test(case[1] .. " pressed into corners and joints never cross, at any speed", function()
    local text = ("world { size = %s, dt = 0.05 } local SOLID = %s\n"):format(case[2], case[3])
    scene.holds_compiled(text .. STAR, { steps = 75 })
  end)
end

for _, wrap in ipairs { "false", '"y"' } do
  test(
    "nothing slips round a wall that ends on the world's edge, with wrap = " .. wrap,
    function()
      scene.holds_compiled("world { size = vec(20, 10), wrap = " .. wrap .. [[ }
      obstacle { from = vec(10, 0), to = vec(10, 10) }
      local Dot = species "dot" {}
      for _ = 1, 200 do Dot:spawn { pos = vec(9.9, 10) * vec(math.random(), math.random()) } end
      function Dot:step() self.vel = vec.polar(math.random() * 3 - 1.5, math.exp(self.id / 4)) end
      function scene.update() for dot in Dot:all() do same(dot.pos.x < 10, true) end end
    ]], { steps = 40 })
    end
  )
end

test(
  "an agent slides along a wall of many pieces without losing speed, a radius away",
  function()
    scene.holds_compiled(
      [[
    for x = 0, 49 do obstacle { min = vec(x, 10), max = vec(x + 1, 11) } end
    for x = 0, 49 do obstacle { from = vec(x, 30), to = vec(x + 1, 30) } end
    local Solid, Point = species "solid" { solid = true }, species "point" {}
    function scene.setup() for y = 9, 29, 20 do Solid:spawn { pos = vec(1, y) } Point:spawn { pos = vec(1, y) } end end
    function Solid:step() self.vel = vec(7, 3) end
    Point.step = Solid.step
    function scene.update()
      if world.steps < 300 then return end
      near(Solid:mean("pos"), vec(36, 19.5), 1e-3)
      near(Point:mean("pos"), vec(36, 20), 1e-3)
      near(Solid:mean("vel"), vec(7, 0), 1e-3)
    end
  ]],
      { steps = 300 }
    )
  end
)

test(
  "an agent caught inside a new obstacle leaves by the nearest way",
  function()
    scene.holds(
      [[
    local Dot = species "dot" {}
    local cases = {
      { vec(11, 10), vec(13, 10), { center = vec(10, 10), radius = 3 } },
      { vec(25, 29), vec(25, 30), { min = vec(20, 20), max = vec(30, 30) } },
      { vec(41, 44), vec(40, 44), { polygon = { vec(40, 40), vec(60, 40), vec(40, 60) } } },
      { vec(1, 75), vec(4, 75), { min = vec(-1, 70), max = vec(4, 80) }, 0.6 }, -- the nearest side is outside the world
    }
    function scene.update()
      for _, case in ipairs(cases) do
        if world.steps == 1 then case.dot = Dot:spawn { pos = case[1] } end
        if world.steps == 2 then obstacle(case[3]) same(world:blocked(case[1]), true) end
        if world.steps == 3 then near(case.dot.pos, case[2], case[4] or 1e-6) same(case.dot.speed, 0.0) end
      end
    end
  ]],
      { steps = 3 }
    )
  end
)

test(
  "a removed obstacle lets agents through, and spawn keeps out of the rest",
  function()
    scene.holds(
      [[
    local gate = obstacle { from = vec(5, 0), to = vec(5, 100) }
    obstacle { polygon = { vec(10, 0), vec(100, 0), vec(100, 100), vec(10, 100) },
               holes = { { vec(50, 50), vec(70, 50), vec(50, 70) } } }
    local Dot = species "dot" {}
    local runner = Dot:spawn { pos = vec(4, 50), vel = vec(600, 0) }
    for _ = 1, 300 do
      local pos = Dot:spawn {}.pos
      same(pos.x < 10 or (pos.x > 50 and pos.y > 50 and pos.x + pos.y < 120), true)
    end
    function scene.update()
      near(runner.pos.x, world.steps * 5, 1e-6)
      gate:remove()
      runner.vel = vec(600, 0)
    end
  ]],
      { steps = 2 }
    )
  end
)

test(
  "an avoiding agent goes round an obstacle dead ahead without touching it",
  function()
    scene.holds_compiled(
      [[
    obstacle { center = vec(20, 50), radius = 1 }
    local Dot = species "dot" { solid = true, avoid = "sidestep" }
    local dot = Dot:spawn { pos = vec(14, 50), vel = vec(1.4, 0) }
    function Dot:step(dt) self.vel = self.vel + (vec(1.4, 0) - self.vel) * dt end
    function scene.update()
      same(dot.speed > 1, true)
      if world.steps == 500 then same(dot.pos.x > 24, true) end
    end
  ]],
      { steps = 500 }
    )
  end
)

test(
  "nothing sinks into a floor of heights",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(40, 40, 20) }
    local rows = {}
    for y = 1, 9 do rows[y] = {} for x = 1, 9 do rows[y][x] = 2 + math.abs(x - 5) * 2 end end
    obstacle { heights = rows }
    local Dot = species "dot" { vars = { depth = 0 } }
    function scene.setup() for _ = 1, 200 do Dot:spawn {} end Dot:spawn { pos = vec(20, 20, 1) } end
    function Dot:step()
      self.depth = self:cast(vec(0, 0, -1)) or -1
      self.vel = vec(math.random() - 0.5, math.random() - 0.5, -1) * self.id
    end
    local function above_floor(dot) return dot.pos.z - (2 + math.abs(dot.pos.x - 20) * 0.4) end
    function scene.update()
      for dot in Dot:all() do
        same(above_floor(dot) > 0, true)
        near(dot:cast(vec(0, 0, -1)), above_floor(dot), 1e-9)
      end
    end
  ]],
      { steps = 30 }
    )
  end
)

-- Each shape by its own formula: the distance and normal along a ray, and the distance to its nearest point.
local RAYS = [[
  local shapes, AXES, UNITS = {}, { "x", "y", "z" }, { vec(1), vec(0, 1), vec(0, 0, 1) }
  local function anywhere() return world.size * vec(math.random(), math.random(), math.random()) end
  local function ball(center, radius)
    obstacle { center = center, radius = radius }
    return function(p, d)
      local b, gap = (center - p):dot(d), (center - p):length()
      local square = b * b - gap * gap + radius * radius
      local t = b > 0 and square > 0 and b - math.sqrt(square)
      return gap - radius, t, t and (p + d * t - center):unit()
    end
  end
  local function box(low, high)
    obstacle { min = low, max = high }
    return function(p, d)
      local enter, leave, square, normal = 0, math.huge, 0, nil
      for i = 1, world.size.z > 0 and 3 or 2 do
        local a = AXES[i]
        local one, two = (low[a] - p[a]) / d[a], (high[a] - p[a]) / d[a]
        if math.min(one, two) > enter then
          enter, normal = math.min(one, two), UNITS[i] * (d[a] > 0 and -1 or 1)
        end
        leave, square = math.min(leave, math.max(one, two)), square + math.max(low[a] - p[a], p[a] - high[a], 0) ^ 2
      end
      return math.sqrt(square), enter <= leave and enter, normal
    end
  end
  local function side(a, b)
    a, b = vec(a.x, a.y), vec(b.x, b.y)
    return function(p, d)
      p = vec(p.x, p.y)
      local span = b - a
      local t, u = (a - p):cross(span).z / d:cross(span).z, (a - p):cross(d).z / d:cross(span).z
      local normal, along = vec(span.y, -span.x):unit(), math.max(0, math.min(1, (p - a):dot(span) / span:dot(span)))
      return (a + span * along - p):length(), t > 0 and u >= 0 and u <= 1 and t, normal:dot(d) > 0 and -normal or normal
    end
  end
  for _ = 1, 8 do
    local low, a, b = anywhere(), anywhere(), anywhere()
    local c, d, e = a + vec(5, 1), b + vec(4, 0), b + vec(1, 5)
    obstacle { from = a, to = c }
    obstacle { polygon = { b, d, e } }
    local round, square = ball(anywhere(), 3), box(low, low + anywhere() / 8)
    for _, shape in ipairs { round, square, side(a, c), side(b, d), side(d, e), side(e, b) } do
      shapes[#shapes + 1] = shape
    end
  end
  local Eye = species "eye" { vars = { ray = 0, normal = vec(), gap = 0, way = vec() } }
  function scene.setup() for _ = 1, 60 do Eye:spawn {} end end
  function Eye:step()
    local distance, normal = self:cast(self.heading * 7, 40)
    self.ray, self.normal = distance or -1, normal or vec()
    self.gap, self.way = self:nearest_obstacle()
  end
  function scene.update()
    for eye in Eye:all() do
      local gap, ray, normal = math.huge, 40, vec()
      for x = -LAPS, LAPS do for y = -LAPS, LAPS do
        for _, shape in ipairs(shapes) do
          local distance, t, n = shape(eye.pos + vec(x, y) * world.size, eye.heading)
          gap = math.min(gap, distance)
          if t and t < ray then ray, normal = t, n end
        end
      end end
      near(eye.ray, ray < 40 and ray or -1, 1e-8)
      near(eye.normal, normal, 1e-6)
      near(eye.gap, gap, 1e-9)
      eye.pos = eye.pos + eye.way * gap / 2
      near(eye:nearest_obstacle(), gap / 2, 1e-8)
    end
  end
]]

for _, case in ipairs {
  { "vec(70, 50)", 0 },
  { "vec(70, 50), wrap = true", 1 },
  { "vec(70, 50, 20)", 0 },
  { 'vec(70, 50, 20), wrap = "xy"', 1 },
} do
  test(
    "rays and nearest obstacles agree with brute force in " .. case[1],
    function() scene.holds_compiled(("world { size = %s } local LAPS = %d\n"):format(case[1], case[2]) .. RAYS) end
  )
end

for _, fault in ipairs {
  { "obstacle { center = vec(1, 1), radius = -1 }", "radius must be" },
  { "obstacle { center = vec(1, 1) }", "needs its 'radius'" },
  { "obstacle { centre = vec(1, 1), radius = 1 }", "Did you mean 'center'?" },
  { "obstacle { center = vec(0 / 0, 1), radius = 1 }", "finite" },
  { "obstacle {}", "needs one of" },
  { "obstacle { min = vec(2, 2), max = vec(1, 3) }", "min must not be above" },
  { "obstacle { from = vec(2, 2), to = vec(2, 2) }", "must differ" },
  { "obstacle { polygon = { vec(0, 0), vec(1, 1) } }", "at least three points" },
  { "obstacle { polygon = { vec(0, 0), vec(4, 4), vec(4, 0), vec(0, 5) } }", "crosses itself" },
  { "obstacle { polygon = { vec(0, 0), vec(1, 1), vec(2, 2) } }", "no area" },
  { "obstacle { polygon = { 1, 2, 3 } }", "list of vectors" },
  { "obstacle { heights = { { 1, 2 }, { 1, 2 } } }", "3D" },
  { "obstacle { heights = { { 1, 2 }, { 1 } } }", "row 2" },
  { "obstacle { center = vec(), radius = 1 }.remove()", "colon" },
  { 'obstacle { center = vec(), radius = 999 } species "a" {}:spawn {}', "no free place" },
  { 'species "a" { avoid = "dodge" }', '"sidestep"' },
  { 'species "a" { solid = 1 }', "true or false" },
  { 'species "a" { view = 180 }', "radians" },
  { 'species "a" { look_every = 0 }', "whole number" },
  { 'species "a" { horizon = -1 }', "horizon" },
} do
  test(fault[1] .. " is an error at its line", function()
    local run = throng.attempt(throng.scene("\n" .. fault[1]))
    test.equal(run.status, 1)
    test.matches(run.err, "^scene%.lua:2: ")
    test.contains(run.err, fault[2])
  end)
end

test("while obstacles come and go, the nearest is that of a plain loop", function()
  for _, wrap in ipairs { "true", "false" } do
    scene.holds(("world { size = vec(60, 40), wrap = %s }"):format(wrap) .. [[
      local dot, balls = species "dot" {}:spawn {}, {}
      local function anywhere() return world.size * vec(math.random(), math.random()) end
      for turn = 1, 1500 do
        if math.random() < (turn < 800 and 0.85 or 0.1) or #balls < 2 then
          local center = anywhere()
          balls[#balls + 1] = { center = center, handle = obstacle { center = center, radius = 0.01 } }
        else
          table.remove(balls, math.random(#balls)).handle:remove()
        end
        dot.pos = anywhere()
        local least = math.huge
        for _, ball in ipairs(balls) do least = math.min(least, world:offset(dot.pos, ball.center):length()) end
        near(dot:nearest_obstacle(), math.max(least - 0.01, 0), 1e-9)
      end
    ]])
  end
end)

test(
  "a polygon is refused just when two of its sides cross",
  function()
    scene.holds [[
    local function turn(a, b, c) return (b - a):cross(c - a).z end
    local function parts(a, b, c, d) return turn(a, b, c) * turn(a, b, d) < 0 end
    for _ = 1, 4000 do
      local ring, crosses, count = {}, false, math.random(4, 8)
      for i = 1, count do ring[i] = vec(math.random(4), math.random(4)) end
      for i = 1, count do
        for j = 1, count do
          local a, b, c, d = ring[i], ring[i % count + 1], ring[j], ring[j % count + 1]
          crosses = crosses or parts(a, b, c, d) and parts(c, d, a, b)
        end
      end
      local made, message = pcall(obstacle, { polygon = ring })
      same(not made and message:find "crosses itself" ~= nil, crosses)
    end
  ]]
  end
)

test(
  "a polygon of many corners holds what its formula does",
  function()
    scene.holds [[
    local function radius(angle) return 30 + 10 * math.sin(7 * angle) end
    local ring, middle = {}, vec(50, 50)
    for i = 1, 5000 do
      local angle = i / 5000 * 2 * math.pi
      ring[i] = middle + vec(math.cos(angle), math.sin(angle)) * radius(angle)
    end
    obstacle { polygon = ring }
    for _ = 1, 2000 do
      local offset = vec(math.random(), math.random()) * 100 - middle
      local beyond = offset:length() - radius(math.atan(offset.y, offset.x))
      if math.abs(beyond) > 0.01 then same(world:blocked(middle + offset), beyond < 0) end
    end
  ]]
  end
)

test("a snapshot leaves out removed obstacles", function()
  local file = throng.scene [[
    local posts = {}
    for x = 1, 20 do posts[x] = obstacle { center = vec(x, 5), radius = 0.3 } end
    function scene.update()
      posts[world.steps * 2]:remove()
      for x = 1, 20 do assert(world:blocked(vec(x, 5)) == (x % 2 == 1 or x > world.steps * 2)) end
    end
  ]]
  throng.run(file, { steps = 3, save = "posts.throng" })
  test.equal(throng.run(file, { steps = 5, load = "posts.throng" }).steps, 8)
end)
