-- Code in sequence, on one thread: against plain C, and against the interpreter.
local bench = require "bench.bench"

local classics = bench.yardstick "classics"

for _, model in ipairs { { "wolves", 100 }, { "schelling", 20 } } do
  local name, steps = table.unpack(model)
  local best = bench.race {
    throng = bench.scene(("tests/scenes/%s_bench.lua"):format(name), { steps = steps }),
    c = classics(name, tostring(steps)),
  }
  bench.ratio(name .. ": Throng / classics.c", best.throng, best.c, bench.at_most(4))
end

local function sugarscape(interpret)
  return bench.scene("tests/bench/workloads/sugarscape.lua", { steps = 50, interpret = interpret })
end

local best = bench.race { compiled = sugarscape(), interpreted = sugarscape(true) }
assert(best.compiled.hash == best.interpreted.hash, "Sugarscape runs differently when compiled")
bench.ratio("Sugarscape in scene.update: interpreted / compiled", best.interpreted, best.compiled, bench.at_least(8))
