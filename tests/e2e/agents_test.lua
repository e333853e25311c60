-- Species, their agents' properties and variables, births and deaths.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local WORLD = "world { size = vec(20, 10), dt = 0.5 } "

local function in_setup(declaration, body)
  return scene.holds(
    WORLD .. 'local Dot = species "dot" ' .. declaration .. " function scene.setup() " .. body .. " end"
  )
end

for _, size in ipairs { "vec(20, 10)", "vec(20, 10, 5)" } do
  test(
    "spawn picks any position and heading, at rest, in a world of " .. size,
    function()
      scene.holds("world { size = " .. size .. " }" .. [[
      local Dot = species "dot" {}
      function scene.setup()
        local size, upward = world.size, 0
        for _ = 1, 2000 do
          local dot = Dot:spawn {}
          for _, axis in ipairs { "x", "y", "z" } do same(dot.pos[axis] >= 0 and dot.pos[axis] <= size[axis], true) end
          same(dot.vel, vec()) same(dot.speed, 0.0) same(dot.alive, true) near(dot.heading:length(), 1)
          upward = upward + dot.heading.z ^ 2
        end
        near(Dot:mean("pos"), size / 2, 0.5) near(Dot:mean("heading"), vec(), 0.07)
        near(upward / 2000, size.z > 0 and 1 / 3 or 0, 0.03)
      end
    ]])
    end
  )
end

test(
  "spawn takes any property or variable, over the species' own",
  function()
    in_setup(
      '{ radius = 0.3, mass = 2, color = "red", vars = { energy = 10 } }',
      [[
    local plain = Dot:spawn {}
    same(plain.radius, 0.3) same(plain.mass, 2.0) same(plain.energy, 10.0)
    local dot = Dot:spawn { pos = vec(1, 2), heading = vec(0, 5), speed = 3, radius = 1, mass = 4, energy = 7,
                            color = "blue" }
    same(dot.pos, vec(1, 2)) near(dot.vel, vec(0, 3)) same(dot.radius, 1.0) same(dot.mass, 4.0) same(dot.energy, 7.0)
    same(dot.color ~= plain.color, true)
    dot.color = plain.color
    same(dot.color, plain.color)
  ]]
    )
  end
)

test("a colour is a name, a hex code or a vector", function()
  local function hash(color) return in_setup("{}", "same(Dot:spawn { color = " .. color .. " }.alive, true)").hash end
  test.equal(hash '"white"', hash '"white"')
  test.differ(hash '"white"', hash '"black"')
  test.differ(hash '"#102030"', hash '"#102031"')
  test.differ(hash "vec(1, 0, 0)", hash "vec(0, 1, 0)")
end)

test(
  "vel, speed and heading are one motion, and the heading is kept at rest",
  function()
    in_setup(
      "{}",
      [[
    local dot = Dot:spawn { vel = vec(3, 4) }
    same(dot.speed, 5.0) near(dot.heading, vec(0.6, 0.8))
    dot.speed = 10 near(dot.vel, vec(6, 8))
    dot.heading = vec(-2, 0) near(dot.vel, vec(-10, 0)) near(dot.heading, vec(-1, 0))
    dot:turn(math.pi / 2) near(dot.vel, vec(0, -10))
    dot.vel = vec() near(dot.heading, vec(0, -1))
    dot:turn(math.pi / 2) same(dot.vel, vec())
    dot.speed = 2 near(dot.vel, vec(2, 0))
    dot.heading = vec() near(dot.heading, vec(1, 0))
    dot.speed = 0 near(dot.heading, vec(1, 0))
  ]]
    )
  end
)

test(
  "the heading outlasts steps at rest",
  function()
    scene.holds_compiled(WORLD .. [[
    local Dot, dot = species "dot" {}
    function scene.setup() dot = Dot:spawn { pos = vec(5, 5), vel = vec(0, -1) } end
    function Dot:step() self.vel = vec() end
    function scene.update() near(dot.heading, vec(0, -1)) same(dot.pos, vec(5, 5)) end
  ]], { steps = 3 })
  end
)

test(
  "max_speed limits a step's motion, and there is none by default",
  function()
    scene.holds_compiled(WORLD .. [[
    local Slow, Free, slow, free = species "slow" { max_speed = 2 }, species "free" {}
    function scene.setup() slow, free = Slow:spawn { pos = vec(1, 1) }, Free:spawn { pos = vec(1, 1) } end
    function Slow:step() self.vel = vec(30, 0) end
    Free.step = Slow.step
    function scene.update() near(slow.pos, vec(2, 1)) near(slow.speed, 2) near(free.pos, vec(16, 1)) end
  ]])
  end
)

test(
  "setting pos teleports, and leaves the velocity alone",
  function()
    scene.holds_compiled(WORLD .. [[
    local Dot, dot = species "dot" {}
    function scene.setup() dot = Dot:spawn { pos = vec(1, 1), vel = vec(2, 0) } end
    function Dot:step() self.pos = vec(15, 8) end
    function scene.update() same(dot.pos, vec(16, 8)) same(dot.vel, vec(2, 0)) end
  ]])
  end
)

test(
  "variables hold numbers, booleans, vectors, strings, agents and any Lua value",
  function()
    in_setup(
      '{ vars = { n = 1, on = true, v = vec(1, 2), s = "a", friend = false, bag = {} } }',
      [[
    local a, b = Dot:spawn {}, Dot:spawn {}
    same(a.n, 1.0) same(a.on, true) same(a.v, vec(1, 2)) same(a.s, "a") same(a.friend, false)
    a.n, a.on, a.v, a.s, a.friend = 2 ^ 53 - 1, false, vec(1, 2, 3), "b\0c", b
    same(a.n, 2 ^ 53 - 1) same(a.on, false) same(a.v, vec(1, 2, 3)) same(a.s, "b\0c") same(a.friend, b)
    same(b.n, 1.0) same(b.s, "a")
    a.bag[1] = "apple"
    same(a.bag[1], "apple") same(b.bag[1], nil)
    for _, value in ipairs { print, {}, true, "text", 0.5, vec(1, 2), Dot, a } do
      a.friend = value
      same(a.friend, value)
    end
  ]]
    )
  end
)

test(
  "a value lives as long as an agent holds it",
  function()
    scene.holds(WORLD .. [[
    local Dot = species "dot" { vars = { bag = false, name = "" } }
    function scene.setup()
      for i = 1, 200 do Dot:spawn { speed = 3 }.bag = { i } end
    end
    function scene.update()
      for dot in Dot:all() do dot.name = "dot " .. dot.bag[1] .. " at " .. world.steps end
      collectgarbage()
      local i = 0
      for dot in Dot:all() do i = i + 1 same(dot.bag[1], i) same(dot.name, "dot " .. i .. " at " .. world.steps) end
    end
  ]], { steps = 4 })
  end
)

test(
  "count, sum and mean",
  function()
    in_setup(
      "{ vars = { n = 0, v = vec() } }",
      [[
    same(Dot:count(), 0) near(Dot:mean("n"), 0) near(Dot:sum("n"), 0) same(Dot:sum("v"), vec())
    for i = 1, 4 do Dot:spawn { n = i, v = vec(i, 1), vel = vec(3, 4) * i, pos = vec(i, i) } end
    same(Dot:count(), 4) same(Dot:sum("n"), 10.0) same(Dot:mean("n"), 2.5)
    same(Dot:sum("v"), vec(10, 4)) same(Dot:mean("pos"), vec(2.5, 2.5)) same(Dot:mean("speed"), 12.5)
    Dot:spawn { n = 100 }:die()
    same(Dot:count(), 4) same(Dot:mean("n"), 2.5)
  ]]
    )
  end
)

test(
  "all goes in order of id, and shuffled in a new order each time",
  function()
    scene.holds(WORLD .. [[
    local Dot, born = species "dot" {}, {}
    function scene.setup() for i = 1, 100 do born[i] = Dot:spawn { speed = 5 } end end
    function Dot:step() self:nearest(1) end
    local orders = {}
    function scene.update()
      local i, last = 0, -1
      for dot in Dot:all() do
        i = i + 1
        same(dot, born[i]) same(math.type(dot.id), "integer") same(dot.id > last, true)
        last = dot.id
      end
      same(i, 100)
      for _ = 1, 2 do
        local ids, seen = {}, {}
        for dot in Dot:shuffled() do same(seen[dot], nil) seen[dot], ids[#ids + 1] = true, dot.id end
        same(#ids, 100) same(orders[table.concat(ids, " ")], nil)
        orders[table.concat(ids, " ")] = true
      end
    end
  ]], { steps = 3 })
  end
)

test(
  "a loop over agents skips those that die under it, and ends although it spawns",
  function()
    in_setup(
      "{}",
      [[
    for _, iterate in ipairs { Dot.all, Dot.shuffled } do
      local dots, visited = {}, 0
      for i = 1, 10 do dots[i] = Dot:spawn {} end
      for _ in iterate(Dot) do
        visited = visited + 1
        for _, dot in ipairs(dots) do dot:die() end
      end
      same(visited, 1)
    end
    Dot:spawn {}
    for _ in Dot:all() do same(Dot:count(), 1) Dot:spawn {} end
  ]]
    )
  end
)

test(
  "functions added to a species are methods",
  function()
    in_setup(
      "{ vars = { n = 2 } }",
      [[
    function Dot:times(k) return self.n * k end
    same(Dot:spawn {}:times(4), 8.0)
  ]]
    )
  end
)

test(
  "an agent is one Lua value, so it can be a table's key",
  function()
    scene.holds(WORLD .. [[
    local Dot, ids = species "dot" { vars = { friend = false } }, {}
    function scene.setup() for _ = 1, 200 do local dot = Dot:spawn { speed = 4 } ids[dot] = dot.id end end
    function Dot:step() self.friend = self:nearest(30) end
    function scene.update()
      collectgarbage()
      for dot in Dot:all() do same(ids[dot], dot.id) same(ids[dot.friend], dot.friend.id) end
    end
  ]], { steps = 4 })
  end
)

test(
  "a kept handle to a dead agent never reads another agent",
  function()
    scene.holds_compiled(WORLD .. [[
    local Dot, dead, ids = species "dot" { vars = { tag = 0, friend = false, friend_tag = 0, seen = 0 } }, {}, {}
    local function spawn()
      local dot = Dot:spawn { speed = 3 }
      same(ids[dot.id], nil)
      dot.tag, ids[dot.id] = dot.id, true
    end
    function scene.setup() for _ = 1, 100 do spawn() end end
    function Dot:step() self.seen = self.friend and self.friend.alive and self.friend.tag or -1 end
    function scene.update()
      for dot, id in pairs(dead) do
        same(dot.id, id) same(dot.alive, false) fails(function() return dot.tag end, "dead")
        fails(function() dot.tag = 0 end, "dead")
      end
      for dot in Dot:all() do near(dot.seen, dot.friend and not dead[dot.friend] and dot.friend_tag or -1) end
      for dot in Dot:all() do
        if not dot.friend then dot.friend = dot:nearest(30) dot.friend_tag = dot.friend.tag end
      end
      for dot in Dot:all() do
        if math.random() < 0.3 then
          dot:die()
          near(dot.tag, dot.id)
          dead[dot] = dot.id
        end
      end
      while Dot:count() < 100 do spawn() end
      collectgarbage()
    end
  ]], { steps = 6 })
  end
)

test("a species can be made while the scene runs", function()
  local run = scene.holds_compiled(WORLD .. [[
    local Late
    function scene.update()
      if Late then return same(Late:sum("age") > 0, true) end
      Late = species "late" { vars = { age = 0 } }
      function Late:step() self.age = self.age + 1 end
      Late:spawn {}
    end
    measure("age", function() return Late and Late:sum("age") or 0 end)
  ]], { steps = 4 })
  test.equal(run.measures.age, 3)
end)

test(
  "any species can have a stock shape",
  function()
    scene.holds [[
    for _, shape in ipairs { "disc", "square", "arrow", "bird", "fish", "ant", "shark", "person" } do
      same(species(shape) { shape = shape }:spawn {}.alive, true)
    end
  ]]
  end
)

test(
  "a species' options can be set as the run goes, and a function of such a name is a method",
  function()
    scene.holds_compiled(
      [[
    local Dot = species "dot" { max_speed = 5, radius = 1 }
    local usual, own = Dot:spawn { pos = vec(10, 10) }, Dot:spawn { pos = vec(10, 50), radius = 3 }
    function Dot:avoid() return 9 end
    function Dot:step() self.vel = vec(self:avoid(), 0) end
    local LIMITS = { 5, 2, 3, 5 }
    function scene.update()
      near(usual.speed, LIMITS[world.steps], 1e-9)
      same(usual.radius, world.steps == 2 and 2.0 or 1.0)
      same(own.radius, 3.0)
      Dot.max_speed = world.steps < 3 and LIMITS[world.steps + 1] or nil
      Dot.radius = world.steps == 1 and 2 or nil
    end]],
      { steps = 4 }
    )
  end
)

test(
  "a species' options read as set, declared or usual, in a compiled rule too",
  function()
    scene.holds_compiled(
      [[
    local Dot = species "dot" { max_speed = 5, vars = { limit = 0 } }
    local Other = species "other" { solid = true, color = "red" }
    local dot = Dot:spawn {}
    function Dot:step() self.limit = Dot.max_speed + Other.radius end
    function scene.update()
      same(dot.limit, 4.5 + world.steps)
      same(Dot.color, dot.color)
      same(Other.color, "red")
      same(Other.max_speed, math.huge)
      assert(Other.solid and Dot.solid == false)
      Dot.max_speed = Dot.max_speed + 1
    end]],
      { steps = 3 }
    )
  end
)

test("the usual options that a species reads as are those that the engine uses", function()
  local function hash(declared, afterwards)
    local text = "world { size = vec(12, 12) } local Dot = species 'dot' { %s } %s\n"
      .. "for _ = 1, 60 do Dot:spawn { speed = 3 } end"
    return scene.agrees(text:format(declared, afterwards), { steps = 30 }).hash
  end
  local set_again = "for name in ('avoid color horizon look_every mass max_speed radius solid view'):gmatch '%S+' do"
    .. " Dot[name] = Dot[name] end"
  for _, declared in ipairs { "", "avoid = 'sidestep'" } do
    test.equal(hash(declared, set_again), hash(declared, ""))
  end
  test.differ(hash("avoid = 'sidestep'", "Dot.horizon = 2"), hash("avoid = 'sidestep'", ""))
end)

test("of several faults in a newborn's values, the same one is named in every run", function()
  for _, birth in ipairs { "Dot:spawn", "Dot:spawn {}:hatch" } do
    for values, named in pairs {
      ["{ mass = -1, radius = 'x', color = 'nocolour', vel = 3 }"] = "vel",
      ["{ wings = 1, legs = 2, beak = 3, tail = 4, mass = -1 }"] = "'beak'",
    } do
      local file = throng.scene(('local Dot = species "dot" {} %s %s'):format(birth, values))
      for _ = 1, 5 do
        test.contains(throng.attempt(file).err, named)
      end
    end
  end
end)
