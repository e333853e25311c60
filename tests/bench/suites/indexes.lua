-- The default index in 3D, in a wide world and under a clumped flock, and the behaviour library against a hand loop.
local bench = require "bench.bench"

local AGENTS, STEPS = 100000, 30

local function flocks(set)
  set.agents = AGENTS
  return bench.scene("scripts/bench/flocks.lua", { steps = STEPS, set = set })
end

local function rules(form)
  return bench.scene("tests/bench/workloads/three_rules.lua", { steps = STEPS, set = { form = form } })
end

local function clumped(threads)
  return bench.scene("scenes/flock.lua", { load = "clumped.throng", steps = 100, threads = threads })
end

bench.once(bench.scene("scenes/flock.lua", {
  steps = 500,
  threads = 2,
  save = "clumped.throng",
  set = { birds = 10000, cohesion = 3 },
}))

local best = bench.race {
  flat = flocks { dimensions = 2 },
  solid = flocks { dimensions = 3 },
  narrow = flocks { plots = 4 },
  wide = flocks { plots = 4, widening = 1000 },
  one = clumped(1),
  two = clumped(2),
  hand = rules "hand",
  together = rules "together",
  apart = rules "apart",
}

assert(best.hand.hash == best.together.hash and best.hand.hash == best.apart.hash, "the three forms do different work")
bench.report(
  "neighbours in 3D / in 2D",
  best.solid.measures.neighbors / best.flat.measures.neighbors,
  bench.about(1, 0.1)
)
bench.ratio("3D / 2D, 100,000 agents", best.solid, best.flat, bench.at_most(2))
bench.ratio("a world 1,000 times wider / the same flocks", best.wide, best.narrow, bench.at_most(1.5))
bench.ratio("clumped: one thread / two threads", best.one, best.two, bench.at_least(1.6))
bench.ratio("steer.flock / one loop by hand", best.together, best.hand, bench.at_most(1.3))
bench.ratio("separate + align + cohere / one loop by hand", best.apart, best.hand, bench.at_most(1.3))
