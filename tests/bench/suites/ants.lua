-- The speed of the scene `ants`, and of fields on their own.
local bench = require "bench.bench"

local ANTS, STEPS = 20000, 300

local function ants(colonies)
  return bench.scene("scenes/ants.lua", { steps = STEPS, set = { ants = ANTS, colonies = colonies } })
end

local function cells(work) return bench.scene("tests/bench/cells.lua", { steps = 20, set = { work = work } }) end

local best = bench.race {
  one = ants(1),
  sixteen = ants(16),
  crowd = bench.yardstick "crowd"(ANTS, 120),
  slow = cells "slow",
  fast = cells "fast",
  life = cells "life",
}

local function without_fields(run) return { ms_per_step = run.ms_per_step - run.phases.fields } end
local function each_field(run, count) return { ms_per_step = run.phases.fields / count } end

bench.report("rule, one colony", best.one.rules.ant, bench.exactly "compiled")
bench.report("rule, 16 colonies", best.sixteen.rules.ant, bench.exactly "compiled")
bench.ratio("20,000 ants / 20,000 walkers in C", best.one, best.crowd, bench.at_most(1))
bench.ratio(
  "16 colonies / one, all but the fields",
  without_fields(best.sixteen),
  without_fields(best.one),
  bench.at_most(1.5)
)
bench.ratio(
  "16 colonies / one, for each field",
  each_field(best.sixteen, 33),
  each_field(best.one, 3),
  bench.at_most(1.5)
)
bench.report("ns for a cell, slow diffusion", best.slow.ms_per_step)
bench.report("ns for a cell, fast diffusion", best.fast.ms_per_step)
bench.report("ns for a cell, the Game of Life", best.life.ms_per_step)
