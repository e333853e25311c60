-- Cells that rest, and agents that take turns.
local bench = require "bench.bench"

local STEPS = 100
local MESA = 200 -- ms for such a fire, visiting only the cells that burn

for _, rule in ipairs { "sides", "around", "chance" } do
  local best =
    bench.race { fire = bench.scene("tests/bench/workloads/fire.lua", { steps = STEPS, set = { rule = rule } }) }
  bench.report(("fire by %s: ms for %d steps"):format(rule, STEPS), best.fire.ms_per_step * STEPS, bench.at_most(MESA))
end

local function turns(agents)
  return bench.scene("tests/bench/workloads/turns.lua", { steps = 3, set = { agents = agents } })
end

local best = bench.race { few = turns(4000), many = turns(40000) }
bench.ratio("turns with searches: 40,000 / 4,000", best.many, best.few, bench.at_most(15))
