-- The same crowd as a scene and in C by hand.
local bench = require "bench.bench"

local WALKERS, STEPS = 20000, 120

local function crowd(walkers, threads, audit)
  local set = { count = walkers, audit = audit }
  return bench.scene("tests/scenes/crowd_bench.lua", { steps = STEPS, threads = threads, set = set })
end

local best = bench.race {
  one = crowd(WALKERS, 1, false),
  two = crowd(WALKERS, 2, false),
  tenfold = crowd(10 * WALKERS, 1, false),
  audited = crowd(WALKERS, 2, true),
  scalar = bench.yardstick "crowd"(WALKERS, STEPS),
}

bench.ratio("one thread / scalar C", best.one, best.scalar, bench.at_most(1 / 3))
bench.ratio("one thread / two threads", best.one, best.two, bench.at_least(1.6))
bench.ratio("200,000 walkers / 20,000", best.tenfold, best.one, bench.at_most(12))
bench.report("progress", best.audited.measures.progress, bench.at_least(0.91))
bench.report("bumps", best.audited.measures.bumps, bench.at_most(0.025))
