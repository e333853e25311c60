-- Fields: cells, deposits, spreading and fading, against formulas and plain Lua.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

test(
  "a field holds a number in each cell, 0 at first",
  function()
    scene.holds [[
    world { size = vec(10, 6) }
    local heat = field "heat" { cell = 2 }
    function scene.setup()
      same(heat.resolution, vec(5, 3, 1))
      same(heat:get(vec(3, 3)), 0.0)
      heat:set(vec(2, 2), 5)
      heat:add(vec(3.9, 3.9), 1.5)
      same(heat:get(vec(3, 3, 99)), 6.5)
      same(heat:get(vec(4, 3)), 0.0)
      same(heat:get(vec(1.99, 3)), 0.0)
      heat:set(world.size, 1)
      same(heat:get(vec(9, 5)), 1.0)
      same(heat:sum(), 7.5)
      local cells = 0
      for pos in heat:cells() do
        cells = cells + 1
        heat:set(pos, cells)
      end
      same(heat:sum(), 15 * 16 / 2)
      same(heat:mean(), 8.0)
      heat:fill(2)
      same(heat:sum(), 30.0)
      same(heat:get(vec(-1, 1)), 0.0)
    end
  ]]
  end
)

test(
  "outside a wall a field reads 0 and takes nothing, and over a wrapping edge it goes on",
  function()
    scene.holds_compiled([[
    world { size = vec(10, 10), wrap = "x" }
    local heat = field "heat" {}
    local Dot = species "dot" { vars = { beyond = -1, round = -1, slope = vec(1, 1) } }
    function scene.setup()
      for pos in heat:cells() do heat:set(pos, pos.x) end
      heat:set(vec(5, -0.01), 100)
      heat:add(vec(5, 1e300), 100)
      same(heat:sum(), 500.0)
      Dot:spawn { pos = vec(0.5, 9.5) }
    end
    function Dot:step()
      self.beyond, self.slope = heat:get(self.pos + vec(0, 1)), heat:gradient(self.pos + vec(0, 1))
      self.round = heat:get(self.pos - vec(31, 0))
      heat:add(self.pos + vec(0, 1), 100)
      heat:add(self.pos + vec(20, 0), 1)
    end
    function scene.update()
      same(Dot:sum "beyond", 0.0)
      same(Dot:sum "slope", vec())
      same(Dot:sum "round", 9.5)
      same(heat:get(vec(0, 9)), 1.5)
      same(heat:sum(), 501.0)
    end
  ]])
  end
)

test(
  "the gradient of a ramp is its slope, at the walls too, in 3D",
  function()
    scene.holds [[
    world { size = vec(6, 4.2, 3) }
    local height = field "height" { cell = 0.5 }
    function scene.setup()
      local slope = vec(2, -3, 0.25)
      for pos in height:cells() do height:set(pos, pos:dot(slope)) end
      for pos in height:cells() do near(height:gradient(pos), slope) end
    end
  ]]
  end
)

test("around sums the cells that touch one", function()
  for _, shape in ipairs { "vec(5, 4)", "vec(5, 4), wrap = true", 'vec(4, 5, 3), wrap = "y"' } do
    scene.holds("world { size = " .. shape .. [[ }
      local f = field "f" {}
      function scene.setup()
        local depth = world.size.z > 0 and 1 or 0
        for pos in f:cells() do f:set(pos, math.random(1000)) end
        for pos in f:cells() do
          local sum = -f:get(pos)
          for x = -1, 1 do for y = -1, 1 do for z = -depth, depth do sum = sum + f:get(pos + vec(x, y, z)) end end end
          same(f:around(pos), sum)
        end
      end
    ]])
  end
end)

test(
  "steps read a field as it was, and their deposits land after all have run",
  function()
    scene.holds_compiled(
      [[
    local heat = field "heat" {}
    local First = species "first" { vars = { seen = 0 } }
    local Second = species "second" { vars = { seen = 0 } }
    function scene.setup()
      for _ = 1, 100 do First:spawn { pos = vec(3, 3) } Second:spawn { pos = vec(3, 3) } end
    end
    function First:step()
      heat:add(self.pos, 1)
      self.seen = heat:get(self.pos) + heat:sum()
    end
    Second.step = First.step
    function scene.update()
      same(First:mean "seen", (world.steps - 1) * 400.0)
      same(Second:mean "seen", (world.steps - 1) * 400.0)
      same(heat:get(vec(3, 3)), world.steps * 200.0)
    end
  ]],
      { steps = 3 }
    )
  end
)

test("a rule that falls back to the interpreter deposits once", function()
  local run = scene.holds [[
    local heat = field "heat" {}
    local Plain, Odd = species "plain" {}, species "odd" {}
    function scene.setup() for _ = 1, 200 do Plain:spawn {} Odd:spawn {} end end
    function Plain:step() heat:add(self.pos, 1) end
    function Odd:step() heat:add(self.pos, self.id == 400 and "10" + 0 or 10) end
    function scene.update() same(heat:sum(), 2200.0) end
  ]]
  test.equal(run.rules.odd, "interpreted")
end)

test(
  "deposits of very different sizes sum without loss",
  function()
    scene.holds_compiled [[
    local heat = field "heat" {}
    local Dot = species "dot" { vars = { gift = 0 } }
    function scene.setup()
      for _, gift in ipairs { 1e16, 1, 0.25, -1e16, 1 } do Dot:spawn { pos = vec(), gift = gift } end
    end
    function Dot:step() heat:add(self.pos, self.gift) end
    function scene.update() same(heat:get(vec()), 2.25) end
  ]]
  end
)

test(
  "each agent may choose its own fields, on any lattice",
  function()
    scene.holds_compiled(
      [[
    local teams = {}
    for i = 1, 20 do teams[i] = { trail = field("trail " .. i) { cell = i % 3 + 1 } } end
    local Dot = species "dot" { vars = { team = false, own = teams[1].trail, seen = 0, total = 0 } }
    function scene.setup()
      for i = 1, 200 do Dot:spawn { team = teams[i % 20 + 1], own = teams[i % 20 + 1].trail, pos = vec(50, 50) } end
    end
    function Dot:step()
      self.team.trail:add(self.pos, self.id % 20 + 1)
      self.seen, self.total = self.own:get(self.pos), self.own:sum()
    end
    function scene.update()
      for dot in Dot:all() do
        same(dot.seen, (world.steps - 1) * 10.0 * (dot.id % 20 + 1))
        same(dot.total, dot.seen)
      end
    end
  ]],
      { steps = 3 }
    )
  end
)

test(
  "decay is exponential, and a rate may change while the scene runs",
  function()
    scene.holds(
      [[
    local scent = field "scent" { decay = 2, diffuse = 1 }
    function scene.setup() scent:set(vec(5, 5), 8) end
    function scene.update()
      if world.steps == 30 then scent.decay = 0.5 end
      near(scent:sum(), 8 * math.exp(-2 * math.min(world.time, 0.5) - 0.5 * math.max(world.time - 0.5, 0)))
    end
  ]],
      { steps = 60 }
    )
  end
)

-- The first two rates take one and several explicit steps, and the last an implicit one.
local SPREADS = { { rate = 0.5, steps = 200 }, { rate = 2.5, steps = 20 }, { rate = 40, steps = 60, cell = 0.125 } }
for _, case in ipairs(SPREADS) do
  test(("diffusion at %g matches the analytic spread"):format(case.rate), function()
    local cell, dt = case.cell or 0.5, 5 / case.rate / case.steps
    local run = throng.run(
      throng.scene(([[
      local RATE, CELL = %g, %g
      world { size = vec(40, 36), dt = %.17g, wrap = "x" }
      local heat = field "heat" { cell = CELL, diffuse = RATE }
      local source = vec(2, 18) + heat.cell / 2
      function scene.setup() heat:set(source, 1) end
      measure("sum", function() return heat:sum() end)
      measure("variance", function()
        local variance = 0
        for pos in heat:cells() do variance = variance + heat:get(pos) * world:offset(source, pos):length() ^ 2 end
        return variance
      end)
      measure("error", function()
        local worst, width = 0, 4 * RATE * world.time
        for pos in heat:cells() do
          local bell = math.exp(-world:offset(source, pos):length() ^ 2 / width)
          worst = math.max(worst, math.abs(heat:get(pos) / CELL ^ 2 * math.pi * width - bell))
        end
        return worst
      end)
    ]]):format(case.rate, cell, dt)),
      { steps = case.steps }
    )
    test.near(run.measures.sum, 1, 1e-12)
    test.near(run.measures.variance, 20, 1e-4)
    test.near(run.measures.error, 0, 0.02)
  end)
end

test("diffusion keeps the sum and the bounds at any rate, in any world", function()
  for _, shape in ipairs { "vec(13, 7)", "vec(13, 2), wrap = true", 'vec(3, 9, 5), wrap = "xz"', "vec(1, 11, 0.5)" } do
    scene.holds("world { size = " .. shape .. [[ }
      local fields = {}
      for i, rate in ipairs { 0.1, 7, 50, 1e3, 1e9, 1e300 } do fields[i] = field("f" .. i) { diffuse = rate } end
      function scene.setup() for _, f in ipairs(fields) do f:set(vec(), 1000) end end
      function scene.update()
        for _, f in ipairs(fields) do
          near(f:sum(), 1000, 1e-9)
          for pos in f:cells() do
            same(f:get(pos) >= 0 and f:get(pos) <= f:get(vec()) + 1e-9, true)
            local cells = f.resolution.x * f.resolution.y * f.resolution.z
            if f.diffuse >= 1e9 then near(f:get(pos), 1000 / cells, 1e-3) end
          end
        end
      end
    ]], { steps = 5 })
  end
end)

test(
  "diffusion in 3D spreads alike along each axis",
  function()
    scene.holds(
      [[
    world { size = vec(31, 31, 31), dt = 1 }
    local slow, fast = field "slow" { diffuse = 0.2 }, field "fast" { diffuse = 0.7 }
    function scene.setup() slow:set(world.size / 2, 1) fast:set(world.size / 2, 1) end
    function scene.update()
      for _, f in ipairs(world.steps == 2 and { slow, fast } or {}) do
        local variance = vec()
        for pos in f:cells() do variance = variance + (pos - world.size / 2) * (pos - world.size / 2) * f:get(pos) end
        near(variance, vec(1, 1, 1) * 2 * f.diffuse * world.time, 1e-3)
      end
    end
  ]],
      { steps = 2 }
    )
  end
)

test(
  "a glider travels, over the edges and home again",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(10, 10), wrap = true }
    local life = field "life" {}
    local GLIDER = { vec(1, 0), vec(2, 1), vec(0, 2), vec(1, 2), vec(2, 2) }
    function scene.setup() for _, pos in ipairs(GLIDER) do life:set(pos, 1) end end
    function life:step(pos)
      local around = self:around(pos)
      return (around == 3 or around == 2 and self:get(pos) == 1) and 1 or 0
    end
    function scene.update()
      same(life:sum(), 5.0)
      for _, pos in ipairs(world.steps % 4 == 0 and GLIDER or {}) do
        same(life:get(pos + vec(1, 1) * world.steps / 4), 1.0)
      end
    end
  ]],
      { steps = 40 }
    )
  end
)

test(
  "cell rules all read the fields as they were, and a cell that returns nothing stays",
  function()
    scene.holds_compiled([[
    world { size = vec(9, 9, 2) }
    local a, b, tally = field "a" {}, field "b" {}, field "tally" { cell = 9 }
    function scene.setup() for pos in a:cells() do a:set(pos, pos.z) b:set(pos, -pos.y) end end
    function a:step(pos) if pos.x < 5 then return b:get(pos) end end
    function b:step(pos, dt)
      tally:add(pos, dt * 60)
      return a:get(pos)
    end
    function scene.update()
      for pos in a:cells() do
        same(a:get(pos), pos.x < 5 and -pos.y or pos.z)
        same(b:get(pos), pos.z)
      end
      same(tally:sum(), 162.0)
    end
  ]])
  end
)

test("a cell rule may look at agents, and one that cannot compile says why", function()
  local run = scene.holds(
    [[
    world { size = vec(12, 12) }
    local Dot = species "dot" {}
    local light, slow = field "light" {}, field "slow" {}
    local leader
    function scene.setup() for _ = 1, 30 do leader = Dot:spawn { speed = 9 } end end
    function Dot:step() self:turn(self:nearest(2) and 0.1 or 0) end
    function light:step(pos)
      local sum = 0
      for dot in Dot:all() do sum = sum + (dot.pos - pos):length() end
      for _ in leader:neighbors(20) do sum = sum + 1 end
      return sum + leader.pos.x
    end
    function slow:step() return #tostring(world.steps) end
    function scene.update()
      local sum = 29 + leader.pos.x
      for dot in Dot:all() do sum = sum + (dot.pos - vec(0.5, 0.5)):length() end
      near(light:get(vec()), sum, 1e-9)
      same(slow:sum(), 144.0)
    end
  ]],
    { steps = 4 }
  )
  test.equal(run.rules.light, "compiled")
  test.contains(throng.call("check", "scene.lua").out, "slow: step is interpreted\nscene.lua:13: note:")
end)

test("a field and a species of one name are told apart in the report of rules", function()
  local run = scene.agrees [[
    local grass, Grass = field "grass" {}, species "grass" {}
    Grass:spawn {}
    function grass:step() return self:mean() + 1 end
    function Grass:step() tostring(self) end]]
  test.equal(run.rules["grass (field)"], "compiled")
  test.equal(run.rules.grass, "interpreted")
end)

test("fields give one hash on any thread count and vector width, compiled or interpreted", function()
  local text = [[
    world { size = vec(150, 130), wrap = "y" }
    param "nudge" { default = 0, min = 0, max = 1 }
    local slow, fast = field "slow" { diffuse = 9, decay = 1 }, field "fast" { diffuse = 900 }
    local grass, unread = field "grass" { cell = 2 }, field "unread" { cell = 50 }
    local Dot = species "dot" {}
    function scene.setup()
      for _ = 1, 6000 do Dot:spawn { speed = 20 } end
      unread:set(vec(), params.nudge)
    end
    function Dot:step()
      for _, f in ipairs { slow, fast, grass } do f:add(self.pos, math.random() - 0.3) end
      self.heading = self.heading + slow:gradient(self.pos) + fast:gradient(self.pos) * grass:get(self.pos)
      self:turn(self:nearest(1) and 0.1 or 0)
    end
    function grass:step(pos, dt) return self:get(pos) + math.random() * dt + slow:around(pos) / 100 end
  ]]
  local hash = scene.assert_compiled(scene.agrees(text, { steps = 4, threads = 1 })).hash
  for _, options in ipairs { { threads = 2 }, { threads = 5 }, { threads = 3, simd = "baseline" } } do
    test.equal(throng.run("scene.lua", throng.with(options, { steps = 4 })).hash, hash)
  end
  test.differ(throng.run("scene.lua", { steps = 4, set = { nudge = 1 } }).hash, hash)
end)

local WITH_DOT = 'local f, Dot = field "f" {}, species "dot" {}\nfunction scene.setup() dot = Dot:spawn {} end\n'

for _, case in ipairs {
  { 'field "f" { cell = 0 }', "1: cell must be a finite number above 0, not 0." },
  { 'field "f" { diffuse = -1 }', "1: diffuse must be a finite number, 0 or more, not -1." },
  { 'field "f" { decay = 0 / 0 }', "1: decay must be a finite number, 0 or more" },
  { 'field "f" { difuse = 1 }', "1: field has no option 'difuse'. Did you mean 'diffuse'?" },
  { 'field "f" { color = "gren" }', "Did you mean 'green'?" },
  {
    'field "f" { cell = 1e-3 }',
    "1: the field 'f' is too large: it needs 10000000000 cells, and there is a limit of 100000000.",
  },
  { 'field "f" { cell = 1e-320 }', "1: the field 'f' is too large" },
  { 'field "f" {}\nfield "f" {}', "2: there is already a field 'f'." },
  { 'field "f" {}\nworld { size = vec(5, 5) }', "2: world { } must come first" },
  { WITH_DOT .. "f.decay = -2", "3: decay must be a finite number, 0 or more, not -2." },
  { WITH_DOT .. "f.cell = 2", "3: a field's cells cannot change" },
  { WITH_DOT .. "f.get(vec())", "3: get needs a field before a colon" },
  { WITH_DOT .. "f:get(1, 2)", "3: the position must be a vector" },
  { WITH_DOT .. "f:gradiant(vec())", "Did you mean 'gradient'?" },
  { WITH_DOT .. "f:set(vec(), math.huge)", "3: a value in the field 'f' must be finite, and smaller than 1e+200" },
  {
    WITH_DOT .. "function Dot:step() f:add(self.pos, 0 / self.speed) end",
    "3: a deposit in the field 'f' must be finite",
  },
  {
    WITH_DOT .. "function Dot:step() f:get(self.pos / self.speed) end",
    "3: a position in the field 'f' must be finite",
  },
  { WITH_DOT .. "function Dot:step() f:fill(1) end", "3: step cannot fill a field", "self:later" },
  { WITH_DOT .. "function Dot:step() f.get(self.id > 0 and Dot or f, self.pos) end", "3: get needs a field" },
  { WITH_DOT .. 'measure("m", function() f:add(vec(), 1) end)', "3: a measure or a drawing only looks" },
  {
    WITH_DOT .. "function f:step(pos) return pos.x > 3 end",
    "3: the step of the field 'f' must return the cell's new number",
  },
  {
    WITH_DOT .. "function f:step(pos) return 1 / (pos.x - 7.5) end",
    "3: the step of the field 'f' must return a finite",
  },
  { WITH_DOT .. "function f:step(pos) self:fill(1) end", "3: a field's step cannot fill a field" },
  { WITH_DOT .. "function f:step() dot.speed = 1 end", "3: a field's step cannot change an agent" },
  { WITH_DOT .. "function f:step() dot:die() end", "3: a field's step cannot change an agent" },
} do
  test("refuses " .. case[1]:match "[^\n]*$", function()
    local result = throng.attempt(throng.scene(case[1]), { steps = 1 })
    test.equal(result.status, 1)
    for i = 2, #case do
      test.contains(result.err, case[i])
    end
  end)
end
