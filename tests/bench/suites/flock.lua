-- The same flock as a scene, in C by hand, and in Lua by hand.
local bench = require "bench.bench"
local shell = require "support.shell"

local AGENTS, STEPS = 100000, 60

local function flock(agents, threads)
  return bench.scene("tests/scenes/flock_bench.lua", { steps = STEPS, threads = threads, set = { count = agents } })
end

local yardstick, in_lua = bench.yardstick "flock", bench.yardstick_path "flock.lua"
local best = bench.race {
  one = flock(AGENTS, 1),
  two = flock(AGENTS, 2),
  million = flock(10 * AGENTS, 1),
  scalar = yardstick("scalar", AGENTS, STEPS),
  groups = bench.yardstick("flock_groups", "-ffp-contract=off", "-fno-math-errno")("groups", AGENTS, STEPS),
  vector = yardstick("vector", AGENTS, STEPS),
  luajit = bench.is_installed "luajit" and { "luajit", in_lua, AGENTS, STEPS } or nil,
  lua = { shell.interpreter, in_lua, AGENTS, 5 },
}

bench.report("neighbours, 100,000 agents", best.one.measures.neighbors, bench.about(17.32, 0.05))
bench.report("neighbours in the yardstick", best.scalar.neighbors, bench.about(17.32, 0.05))
bench.report("rule", best.one.rules.boid, bench.exactly "compiled")
bench.report("what runs it", best.one.backends.boid)
bench.ratio("one thread / C that walks groups", best.one, best.groups, bench.at_most(1.5))
bench.ratio("one thread / scalar C", best.one, best.scalar, bench.at_most(0.75))
bench.ratio("one thread / vectorised C", best.one, best.vector)
if best.luajit then bench.ratio("one thread / LuaJIT", best.one, best.luajit) end
bench.ratio("one thread / Lua 5.4", best.one, best.lua)
bench.ratio("one thread / two threads", best.one, best.two, bench.at_least(1.7))
bench.ratio("1,000,000 agents / 100,000", best.million, best.one, bench.at_most(12))
bench.report("peak MB, 1,000,000 agents", best.million.megabytes, bench.at_most(400))
