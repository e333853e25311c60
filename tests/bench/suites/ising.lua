-- Random numbers and a field, in a loop of scene.update, against plain C.
local bench = require "bench.bench"

local STEPS = 500

local best = bench.race {
  throng = bench.scene("tests/scenes/ising_bench.lua", { steps = STEPS }),
  c = bench.yardstick "classics"("ising", STEPS),
}
bench.report("magnetisation", best.throng.measures.result, bench.about(0.91, 0.03))
bench.report("magnetisation in the yardstick", best.c.result, bench.about(0.91, 0.03))
bench.ratio("one thread / classics.c", best.throng, best.c, bench.at_most(2))
