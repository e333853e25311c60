-- Ten times the obstacles, corners or routes, against the cost. A tree's depth grows too, so a little over 10 is right.
local bench = require "bench.bench"

local GROWTH = 20

local function run(case, n, steps, wrap)
  local set = { case = case, n = n, wrap = wrap }
  return bench.scene("tests/bench/workloads/obstacle_growth.lua", { steps = steps, set = set })
end

local function tenfold(label, case, n, steps, wrap)
  local best = bench.race { small = run(case, n, steps, wrap), large = run(case, 10 * n, steps, wrap) }
  bench.ratio(label, best.large, best.small, bench.at_most(GROWTH))
  return best.large
end

local walled = tenfold("nearest obstacle: 10,000 / 1,000", "nearest", 1000, 40)
local wrapping = tenfold("the same in a world that wraps", "nearest", 1000, 40, true)
bench.ratio("wrapping / walled, 10,000 obstacles", wrapping, walled, bench.at_most(1.5))
tenfold("adding between spawns: 20,000 / 2,000", "adding", 2000, 1)
tenfold("removing: 50,000 / 5,000", "removing", 5000, 1)
tenfold("a polygon's corners: 50,000 / 5,000", "polygon", 5000, 1)

local few, many = bench.once(run("routes", 1, 50)), bench.once(run("routes", 1, 500))
local memory = ("%.1f / %.1f MB"):format(many.megabytes, few.megabytes)
bench.report("a new route each step, memory: 500 / 50", many.megabytes / few.megabytes, bench.at_most(1.5), memory)
