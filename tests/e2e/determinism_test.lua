-- One hash on any thread count and SIMD width, compiled or interpreted. CI runs this file from gcc and from clang.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

-- Large enough to use the pool, with all that could depend on order: sums, break, ties, random numbers, births, deaths.
local ECOLOGY = [[
  param "depth" { default = 0, min = 0, max = 10 }
  world { size = params.depth > 0 and vec(25, 20, params.depth) or vec(70, 45), wrap = "x", dt = 0.1 }
  local Prey = species "prey" { max_speed = 2, vars = { fear = 0, mood = "calm", leader = false } }
  local Hunter = species "hunter" { vars = { energy = 0.5 } }
  function scene.setup()
    for _ = 1, 5000 do Prey:spawn { speed = 1 } end
    for _ = 1, 700 do Hunter:spawn { speed = 2, energy = math.random() } end
  end
  local function breed(prey) Prey:spawn { pos = prey.pos, leader = prey } end
  function Prey:step(dt)
    local pull, seen = vec(), 0
    for other, offset in self:neighbors(0.9) do
      pull, seen = pull + other.vel * math.exp(-offset:length()), seen + 1
      if seen == 4 then self.leader = other break end
    end
    local hunter, way = self:nearest(1.5, Hunter)
    self.mood = hunter and "afraid" or "calm"
    if hunter then self.fear = self.fear + math.log(1 + way:length()) + math.atan(way.y, way.x) end
    self.vel = self.vel + pull * dt
    self:turn(math.sin(self.fear) * math.pow(math.random(), 1.5))
    if math.random(50) == 1 then self:later(breed) end
  end
  local function eat(hunter, prey)
    if prey.alive then prey:die() hunter.energy = hunter.energy + 0.2 end
  end
  function Hunter:step(dt)
    self.energy = self.energy - dt
    if self.energy < 0 then return self:die() end
    local prey, way = self:nearest(2, Prey)
    if not prey then return end
    self.heading = way
    if way:length() < 0.3 then self:later(eat, prey) end
  end
  measure("fear", function() return Prey:sum("fear") end)
]]

-- Solid agents of several sizes, which brake or sidestep among obstacles and cast rays.
local THRONG = [[
  param "depth" { default = 0, min = 0, max = 10 }
  world { size = params.depth > 0 and vec(25, 20, params.depth) or vec(70, 45), wrap = "x", dt = 0.05 }
  local Small = species "small" { solid = true, avoid = "sidestep", radius = 0.25, horizon = 1, max_speed = 3 }
  local Large = species "large" { solid = true, avoid = "brake", mass = 5, look_every = 1 }
  function scene.setup()
    obstacle { center = vec(1, 8, 2), radius = 3 }
    obstacle { polygon = { vec(10, 10), vec(18, 11), vec(13, 17) } }
    for i = 1, 20 do Large:spawn { speed = 1, radius = i / 12 } end
    for _ = 1, 4500 do Small:spawn { speed = 2 } end
  end
  function Small:step()
    local distance, normal = self:cast(self.vel, 2)
    if distance then self.vel = self.vel + normal / (1 + distance) end
  end
]]

local WAYS = {
  { threads = 2 },
  { threads = 3 },
  { threads = 8 },
  { threads = 1, simd = "baseline" },
  { threads = 3, simd = "baseline" },
  { threads = 2, simd = "avx2" },
  { threads = 2, interpret = true },
}

-- A golden hash changes only with the engine's arithmetic or the order of neighbours, which changes everyone's runs.
local RUNS = {
  { "a crowd in 2D", THRONG, golden = "6e67ffea6b3d3dc8" },
  { "a crowd in 3D", THRONG, set = { depth = 6 }, golden = "2f1d5bb0ef1df875" },
  { "hunters and prey in 2D", ECOLOGY, golden = "c4e95bd5924fa638" },
  { "hunters and prey in 3D", ECOLOGY, set = { depth = 6 }, golden = "9678629908347a5d" },
  { "powers and older Lua", shell.read(shell.root .. "/tests/scenes/powers.lua"), golden = "f4a1bdec1f1ad3d2" },
  {
    "the benchmark's flock",
    shell.read(shell.root .. "/tests/scenes/flock_bench.lua"),
    set = { count = 5000 },
    golden = "48cc9167da3f4827",
  },
}

-- A processor that lacks a width gets the next one down, so the cases below would pass without it.
for _, width in ipairs { "avx2", "avx512" } do
  test("the kernels for " .. width .. " give the same run", function()
    local version = shell.run("THRONG_SIMD=" .. width .. " " .. throng.command { "--version" })
    test.equal(version.status, 0)
    if not version.out:find(width, 1, true) then test.skip "the processor or the build lacks them" end
    test.equal(throng.run(throng.scene(THRONG), { steps = 6, simd = width }).hash, RUNS[1].golden)
  end)
end

for _, case in ipairs(RUNS) do
  local options = { steps = 6, threads = 1, set = case.set }

  test(case[1] .. ": one hash, however it runs", function()
    local file = throng.scene(case[2])
    local first = scene.assert_compiled(throng.run(file, options))
    for _, way in ipairs(WAYS) do
      local run = throng.run(file, throng.with(options, way))
      local what = ("%d threads, %s SIMD, %s"):format(way.threads, way.simd or "widest", select(2, next(run.rules)))
      test.equal(run.hash, first.hash, what)
      for name, value in pairs(first.measures) do
        test.equal(run.measures[name], value, what)
      end
    end
  end)

  test(
    case[1] .. ": the golden hash",
    function() test.equal(throng.run(throng.scene(case[2]), options).hash, case.golden) end
  )
end

test("the hash notices a change to any part of an agent", function()
  local seen = {}
  for _, change in ipairs {
    "",
    "a.pos = vec(1, 1 + 2 ^ -52)",
    "a.vel = vec(0, 1e-300)",
    "a.heading = vec(0, 1)",
    "a.radius = 3",
    "a.mass = 3",
    'a.color = "red"',
    "a.n = 1",
    "a.n = -0.0",
    "a.v = vec(0, 1)",
    "a.on = false",
    'a.s = "y"',
    "a.any = a",
    "a.any = b",
    "a.any = true",
    "a.any = 1",
    "b.n = 1",
    "a:die()",
    "b:die()",
  } do
    local text = [[
      local Dot = species "dot" { vars = { n = 0, v = vec(), on = true, s = "x", any = false } }
      function scene.setup()
        local alike = { pos = vec(1, 1), heading = vec(1, 0) }
        local a, b = Dot:spawn(alike), Dot:spawn(alike)
    ]] .. change .. " end"
    local hash = throng.run(throng.scene(text), { steps = 0 }).hash
    test.equal(seen[hash], nil, "the hash after '" .. change .. "' is also that of")
    seen[hash] = change
  end
end)
