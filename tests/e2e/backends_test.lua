-- Machine code, at the vector's width and at 1, gives the run of the batch machine and the interpreter.
local test = require "support.test"
local throng = require "support.throng"

local MACHINE_CODE = { avx2 = true, avx512 = true, neon = true }

local function agree(text, options)
  local file = throng.scene(text)
  options = throng.with({ steps = 3 }, options)
  local interpreted = throng.run(file, throng.with(options, { interpret = true }))
  test.equal(next(interpreted.backends), nil)
  local runs = {}
  for _, backend in ipairs { "batch", "native", "scalar" } do
    local run = throng.run(file, throng.with(options, { backend = backend }))
    test.equal(run.hash, interpreted.hash, backend)
    for name, mode in pairs(run.rules) do
      test.equal(mode, "compiled", name)
    end
    runs[backend] = run
    test.equal(run.measures.pairs, runs.batch.measures.pairs, "pairs tested by " .. backend)
  end
  return runs.native
end

local FISH = [[
  world { size = vec(9, 9) }
  local Fish = species "fish" { vars = { energy = 0 } }
  function scene.setup() Fish:spawn {} end
  function Fish:step() self.energy = self.energy + 1 end
]]

test("check and the JSON say what runs each rule", function()
  local file = throng.scene(FISH)
  test.equal(throng.run(file, { backend = "batch" }).backends.fish, "batch")
  test.equal(throng.run(file, { reference = 4 }).backends.fish, "reference")
  test.matches(throng.attempt(file, { backend = "fast" }).err, "THRONG_BACKEND must be native, scalar or batch")
  local usual, out = throng.run(file).backends.fish, throng.call("check", file).out
  test.equal(usual, os.getenv "THRONG_EXPECT_BACKEND" or usual)
  if usual == "batch" then
    test.contains(out, "fish: it runs on the batch machine")
    test.skip "this build or processor has no machine code"
  end
  assert(MACHINE_CODE[usual], usual)
  test.contains(out, ("fish: it runs as machine code (%s)"):format(usual))
end)

local SEARCHES = [[
  local Ant = species "ant" { vars = { sum = vec(), seen = 0, first = 0, reach = 1, far = 0 } }
  local Bee = species "bee" {}
  function scene.setup()
    for i = 1, 61 do Ant:spawn { reach = i % 7 * 0.4, pos = i > 50 and vec(0.01 * i, 0.02) or nil } end
    for _ = 1, 43 do Bee:spawn {} end
  end
  function Ant:step()
    local sum, seen = vec(), -0.0
    for other, offset in self:neighbors(1.5) do sum = sum * 0.5 + offset * other.reach end
    for other in self:neighbors(1.4) do seen = seen + other.reach end
    if self.id % 3 > 0 then
      for other, offset in self:neighbors(self.reach, Bee) do
        if other.id % 4 == 0 then self.first = other.id break end
        sum = sum - offset
      end
    end
    for other in Ant:near(self.pos * 7, 1) do
      for third in other:neighbors(0.5) do self.far = self.far * 0.5 + third.id end
    end
    self.sum, self.seen, self.vel = sum, 1 / seen > 0 and seen or -1, sum
  end
  measure("pairs", function() return world:index_report().pairs end)
]]

for name, shape in pairs {
  walled = "size = vec(9, 7)",
  wrapped = "size = vec(9, 7), wrap = true",
  ["smaller than a search"] = "size = vec(2, 12), wrap = true",
  thin = "size = vec(4000, 3000), wrap = true",
  deep = "size = vec(5, 4, 6), wrap = true",
} do
  test(
    "groups meet their neighbours in order, in a world that is " .. name,
    function() assert(agree(("world { %s }\n"):format(shape) .. SEARCHES).measures.pairs > 100) end
  )
end

local FIELDS = [[
  local heat, moss = field "heat" { cell = 1 }, field "moss" { cell = 0.7 }
  local Ant = species "ant" { vars = { felt = 0, slope = vec() } }
  local NEAR, HALF, FAR = vec(-2.1, 0.9), vec(0.5, -0.5), vec(1e17, -30)
  local function anywhere()
    return vec(math.random() * world.size.x, math.random() * world.size.y, math.random() * world.size.z)
  end
  function scene.setup()
    for _ = 1, 300 do heat:set(anywhere(), math.random()) end
    for _ = 1, 300 do moss:set(anywhere(), math.random()) end
    for _ = 1, 37 do Ant:spawn {} end
  end
  function heat:step(pos)
    local sum = self:get(pos + vec(1, 0)) - self:get(pos - NEAR) * 2 + self:get(HALF + pos) / 3 + self:get(pos + FAR)
    if pos.x > 3 then sum = sum + self:get(pos - vec(0, 1)) + self:around(pos + NEAR) / 7 end
    return self:around(pos) / 9 + self:gradient(pos).y + moss:get(pos) + sum
  end
  function Ant:step()
    local edge = vec(self.id % 14, 3)
    for _, pos in ipairs { self.pos, self.pos * 1.3 - vec(1, 1), edge, edge * (1 - 2 ^ -53), world.size } do
      if math.random() < 0.8 then self.felt = self.felt + heat:get(pos) + moss:around(pos) end
      self.slope = self.slope + moss:gradient(pos)
    end
  end
]]

for name, shape in pairs {
  walled = "world { size = vec(13, 9) }",
  wrapped = "world { size = vec(13, 9), wrap = true }",
  deep = "world { size = vec(13, 4, 4) }",
  obstructed = "world { size = vec(13, 9) } obstacle { center = vec(5, 4), radius = 1.3 }",
} do
  test(
    "fields are read rightly up to the edges of a world that is " .. name,
    function() agree(shape .. "\n" .. FIELDS, { steps = 2 }) end
  )
end

test(
  "sines and powers of e have the interpreter's bits, from tiny to huge",
  function()
    agree [[
    world { size = vec(9, 9) }
    local Ant = species "ant" { vars = { x = 0, sine = 0, cosine = 0, grown = 0 } }
    function scene.setup()
      for i = -30, 30 do Ant:spawn { x = (-2.7) ^ i } end
      for _, x in ipairs { -0.0, 709.7, -745, 2 ^ 20, 1e300, math.huge } do Ant:spawn { x = x } end
    end
    function Ant:step() self.sine, self.cosine, self.grown = math.sin(self.x), math.cos(self.x), math.exp(self.x) end
  ]]
  end
)

test("more sums than there are registers survive a loop with calls in it", function()
  local names, sums = {}, {}
  for i = 1, 45 do
    names[i] = "s" .. i
    sums[i] = ("if offset.x < %g then s%d = s%d + offset.y * %d end"):format(i / 20 - 1, i, i, i)
  end
  agree(([[
    world { size = vec(6, 6) }
    local Ant = species "ant" { vars = { total = 0 } }
    function scene.setup() for _ = 1, 21 do Ant:spawn {} end end
    function Ant:step()
      local %s = %s0
      for _, offset in self:neighbors(1.5) do %s s1 = math.atan(s1, s2) end
      self.total = %s
    end
  ]]):format(table.concat(names, ", "), ("0, "):rep(44), table.concat(sums, "\n"), table.concat(names, " + ")))
end)

test("a rule too large for machine code runs on the batch machine", function()
  local run =
    agree((FISH:gsub("self.energy %+ 1", "self.energy " .. ("self.energy = math.sin(self.energy + 1) "):rep(1500))))
  test.equal(run.backends.fish, "batch")
end)
