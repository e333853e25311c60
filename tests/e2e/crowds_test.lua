-- Contacts and avoidance between agents.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local SIZES = { ["2D"] = "vec(40, 40)", ["3D"] = "vec(40, 40, 40)" }

-- The deepest overlap, as a share of the distance at which a pair touches, by trying every pair.
local WORST_OVERLAP = [[
  local function worst_overlap(...)
    local all, worst = {}, 0
    for _, kind in ipairs { ... } do for agent in kind:all() do all[#all + 1] = { agent.pos, agent.radius } end end
    for i, a in ipairs(all) do
      for j = 1, i - 1 do worst = math.max(worst, 1 - world:offset(a[1], all[j][1]):length() / (a[2] + all[j][2])) end
    end
    return worst
  end
]]

for name, size in pairs(SIZES) do
  test(
    name .. ": hundreds on one point come apart, over a wrapping edge, and gain no speed",
    function()
      scene.holds(WORST_OVERLAP .. "world { size = " .. size .. [[, wrap = true }
      local Dot = species "dot" { solid = true }
      function scene.setup() for _ = 1, 300 do Dot:spawn { pos = vec() } end end
      function scene.update()
        if world.steps < 300 then return end
        near(worst_overlap(Dot), 0, 0.02)
        same(Dot:sum("speed"), 0.0)
      end
    ]], { steps = 300 })
    end
  )

  for _, way in ipairs { "vec(1, 0)", "vec(1, 1):unit()", name == "3D" and "vec(0, 0, 1)" or "vec(0, 1)" } do
    test(
      name .. ": an exactly head-on pair along " .. way .. " passes without touching",
      function()
        scene.holds_compiled("world { size = " .. size .. " } local way = " .. way .. [[
        local Dot = species "dot" { solid = true, avoid = "sidestep", vars = { wish = vec() } }
        local a, b
        function scene.setup()
          a = Dot:spawn { pos = world.size / 2 - way * 5, vel = way, wish = way }
          b = Dot:spawn { pos = world.size / 2 + way * 5, vel = -way, wish = -way }
        end
        function Dot:step(dt) self.vel = self.vel + (self.wish - self.vel) * 3 * dt end
        function scene.update()
          same((a.pos - b.pos):length() > 1, true)
          if world.steps == 600 then near((a.pos - b.pos):dot(way), 10, 1) end
        end
      ]], { steps = 600 })
      end
    )
  end

  test(
    name .. ": species with radii from 1 to 20 are kept apart",
    function()
      scene.holds_compiled(WORST_OVERLAP .. "world { size = " .. size .. [[ * 5, wrap = "x" }
      local Small, Mixed = species "small" { solid = true, radius = 1 }, species "mixed" { solid = true }
      function scene.setup()
        for radius = 20, 2, -1 do Mixed:spawn { radius = radius, mass = radius, speed = 10 } end
        for _ = 1, 200 do Small:spawn { speed = 10 } end
        same(worst_overlap(Small, Mixed), 0)
      end
      function Small:step() self.speed = 5 self:turn(0.01) end
      function scene.update() if world.steps % 50 == 0 then near(worst_overlap(Small, Mixed), 0, 0.02) end end
    ]], { steps = 200 })
    end
  )
end

test(
  "a collision is inelastic, and keeps momentum",
  function()
    scene.holds(
      [[
    local Dot = species "dot" { solid = true }
    local heavy, light
    function scene.setup()
      heavy, light = Dot:spawn { pos = vec(10, 50), vel = vec(2, 0), mass = 3 }, Dot:spawn { pos = vec(12, 50) }
    end
    function scene.update()
      near(heavy.vel * 3 + light.vel, vec(6, 0), 1e-4)
      if world.steps == 60 then near(light.vel, vec(1.5, 0), 0.01) end
    end
  ]],
      { steps = 60 }
    )
  end
)

test(
  "a heavy agent leaves its line less than a light one, and equals share alike",
  function()
    scene.holds(
      [[
    local Dot = species "dot" { solid = true, avoid = "sidestep", look_every = 1 }
    local function pair(y, mass)
      local first = Dot:spawn { pos = vec(45, y), vel = vec(1, 0), mass = mass }
      local second = Dot:spawn { pos = vec(55, y + 0.2), vel = vec(-1, 0) }
      return function() return (second.pos.y - y - 0.2) / (y - first.pos.y) end
    end
    local unequal, equal = pair(30, 10), pair(70, 1)
    function scene.update()
      if world.steps < 300 then return end
      same(unequal() > 3, true)
      near(equal(), 1, 1e-3)
    end
  ]],
      { steps = 300 }
    )
  end
)

test(
  "an agent avoids only what lies within its view and horizon",
  function()
    scene.holds(
      [[
    local Rock = species "rock" { solid = true, mass = 1e9 }
    local function walker(name, options, y)
      options.avoid = "sidestep"
      Rock:spawn { pos = vec(14, y + 0.9) }
      return species(name)(options):spawn { pos = vec(10, y), vel = vec(1, 0) }
    end
    local plain, narrow = walker("plain", { horizon = 5 }, 10), walker("narrow", { horizon = 5, view = 0.2 }, 30)
    local hasty = walker("hasty", { horizon = 1 }, 50)
    function scene.update()
      if world.steps < 60 then return end
      same(plain.vel.y < 0, true)
      same(narrow.vel, vec(1, 0))
      same(hasty.vel, vec(1, 0))
    end
  ]],
      { steps = 60 }
    )
  end
)

test(
  "a dense crowd at rest neither trembles nor gains energy",
  function()
    scene.holds(
      [[
    world { size = vec(20, 20) }
    local Dot = species "dot" { solid = true, avoid = "sidestep", vars = { was = vec() } }
    function scene.setup() for _ = 1, 330 do Dot:spawn { pos = vec(math.random(), math.random()) * 20 } end end
    function scene.update()
      same(Dot:sum("speed"), 0.0)
      for dot in Dot:all() do
        if world.steps > 390 then near(dot.pos, dot.was, 2e-4) end
        if world.steps >= 390 then dot.was = dot.pos end
      end
    end
  ]],
      { steps = 400 }
    )
  end
)

test("more solid agents than fit stay finite and inside the walls, and spawn says so once", function()
  local run = scene.holds(
    [[
    world { size = vec(10, 10) }
    local Dot = species "dot" { solid = true, avoid = "sidestep" }
    function scene.setup() for _ = 1, 400 do Dot:spawn { speed = 1 } end end
    function scene.update()
      for dot in Dot:all() do
        near(math.max(math.abs(dot.pos.x - 5), math.abs(dot.pos.y - 5)), 0, 4.5 + 1e-9)
        near(dot.speed, 0, 3)
      end
    end
  ]],
    { steps = 60 }
  )
  test.equal(select(2, run.err:gsub("note: spawn found no free place", "")), 1)
end)

local function shared_scene(name) return shell.root .. "/tests/scenes/" .. name .. ".lua" end

for _, angle in ipairs { 180, 90 } do
  test("two groups that meet at " .. angle .. " degrees get through quickly and cleanly", function()
    local function meet(avoid)
      return throng.run(shared_scene "meeting", { steps = 4000, set = { angle = angle, avoid = avoid } }).measures
    end
    local sidestep = meet "sidestep"
    test.equal(sidestep.seconds <= 32, true, "seconds: " .. sidestep.seconds)
    test.equal(sidestep.overlap <= 0.05, true, "overlap: " .. sidestep.overlap)
    test.equal(sidestep.touches <= meet("off").touches / 3, true, "touches: " .. sidestep.touches)
    if angle == 180 then test.equal(meet("brake").seconds >= sidestep.seconds * 1.1, true, "braking is slower") end
  end)
end

test("the benchmark's crowd makes progress with few bumps", function()
  local run = throng.run(shared_scene "crowd_bench", { steps = 120, set = { count = 5000, audit = true } }).measures
  test.equal(run.progress >= 0.91, true, "progress: " .. run.progress)
  test.equal(run.bumps <= 0.025, true, "bumps: " .. run.bumps)
end)
