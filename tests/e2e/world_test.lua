-- The world, its clock and its edges.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

test("an empty file is a scene", function()
  local run = throng.run(throng.scene "", { steps = 3 })
  test.equal(run.steps, 3)
  test.equal(run.agents, 0)
end)

test("setup runs once, then update after every step with dt", function()
  local run = scene.holds(
    [[
    scene { title = "Clock", about = "It ticks." }
    world { size = vec(8, 6), dt = 0.25 }
    local setups, updates = 0, 0
    function scene.setup()
      setups = setups + 1
      same(world.steps, 0) same(world.time, 0.0) same(world.size, vec(8, 6))
    end
    function scene.update(dt)
      updates = updates + 1
      same(setups, 1) same(dt, 0.25) same(world.time, world.steps * 0.25)
    end
    measure("updates", function() return updates end)
    measure("steps", function() return world.steps end)
    measure("time", function() return world.time end)
  ]],
    { steps = 6 }
  )
  test.equal(run.measures.updates, 6)
  test.equal(run.measures.steps, 6)
  test.equal(run.measures.time, 1.5)
end)

test(
  "dt is a sixtieth by default, and an agent moves by its velocity",
  function()
    scene.holds_compiled([[
    world { size = vec(10, 10, 10) }
    local Dot, dot = species "dot" { vars = { dt = 0 } }
    function scene.setup() dot = Dot:spawn { pos = vec(1, 2, 3), vel = vec(6, 12, -6) } end
    function Dot:step(dt) self.dt = dt end
    function scene.update() same(dot.dt, 1 / 60) near(dot.pos, vec(1.1, 2.2, 2.9)) near(dot.vel, vec(6, 12, -6)) end
  ]])
  end
)

test("stop ends the run after this step", function()
  local run = scene.agrees(
    [[
    local updates = 0
    function scene.update()
      if updates == 3 then world:stop() end
      updates = updates + 1
    end
    measure("updates", function() return updates end)
  ]],
    { steps = 100 }
  )
  test.equal(run.steps, 4)
  test.equal(run.measures.updates, 4)
end)

for wrap, expected in pairs {
  ["false"] = "vec(8, -18, 28)",
  ["nil"] = "vec(8, -18, 28)",
  ["true"] = "vec(-2, 2, -2)",
  ['"x"'] = "vec(-2, -18, 28)",
  ['"yz"'] = "vec(8, 2, -2)",
} do
  test(
    "offset is the shortest way with wrap = " .. wrap,
    function()
      scene.holds(([[
      world { size = vec(10, 20, 30), wrap = %s }
      same(world:offset(vec(1, 19, 1), vec(9, 1, 29)), %s)
      same(world:offset(vec(4, 4, 4), vec(5, 3, 6)), vec(1, -1, 2))
    ]]):format(wrap, expected))
    end
  )
end

test(
  "a wall stops an agent and takes only its outward velocity",
  function()
    scene.holds [[
    world { size = vec(10, 10), dt = 1 }
    local Dot, low, high = species "dot" {}
    function scene.setup()
      low = Dot:spawn { pos = vec(5, 1), vel = vec(1, -4) }
      high = Dot:spawn { pos = vec(9, 9), vel = vec(1e6, 1e6) }
    end
    function scene.update()
      same(low.pos, vec(6, 0)) same(low.vel, vec(1, 0))
      same(high.pos, vec(10, 10)) same(high.vel, vec())
    end
  ]]
  end
)

test(
  "a wrapping edge keeps the velocity, however many laps a step takes",
  function()
    scene.holds [[
    world { size = vec(10, 10), dt = 1, wrap = "x" }
    local Dot, slow, fast, back = species "dot" {}
    function scene.setup()
      slow = Dot:spawn { pos = vec(9, 9), vel = vec(3, 3) }
      fast = Dot:spawn { pos = vec(1, 1), vel = vec(-1003, 0) }
      back = Dot:spawn { pos = vec(0, 1), vel = vec(-1e-20, 0) }
    end
    function scene.update()
      same(slow.pos, vec(2, 10)) same(slow.vel, vec(3, 0))
      same(fast.pos, vec(8, 1)) same(fast.vel, vec(-1003, 0))
      same(back.pos.x >= 0 and back.pos.x < 10, true)
    end
  ]]
  end
)

test("a measure changes nothing of the run, even if it draws random numbers and searches", function()
  local file = throng.scene [[
    world { size = vec(10, 10), wrap = true }
    local Dot = species "dot" {}
    function scene.setup() for _ = 1, 300 do Dot:spawn { speed = 1 } end end
    function Dot:step()
      for _, offset in self:neighbors(1) do self.heading = offset break end
    end
    function scene.update() Dot:spawn { speed = math.random() } end
    measure("nosy", function()
      for dot in Dot:shuffled() do dot:nearest(4) end
      return math.random()
    end)
  ]]
  test.equal(throng.run(file, { steps = 8, csv = "nosy.csv" }).hash, throng.run(file, { steps = 8 }).hash)
end)
