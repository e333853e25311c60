-- Functions made in a rule, tables and counts, each against the interpreter, on one thread.
local bench = require "bench.bench"

local function scene(work, interpret)
  local steps = work == "atlas" and 2000 or 50
  local options = { steps = steps, interpret = interpret, set = { work = work } }
  return bench.scene("tests/bench/workloads/tables.lua", options)
end

local later = bench.race { named = scene "named", closure = scene "closure" }
assert(later.named.hash == later.closure.hash, "the two forms of later differ")
bench.ratio("later: a function made there / a named one", later.closure, later.named, bench.at_most(1.2))

for _, work in ipairs { "links", "atlas", "replaced", "network", "learning", "copying", "memory", "count" } do
  local best = bench.race { compiled = scene(work), interpreted = scene(work, true) }
  assert(best.compiled.hash == best.interpreted.hash, work .. " runs differently when compiled")
  assert(best.compiled.measures.eaten == best.interpreted.measures.eaten, work .. " counts differently when compiled")
  local mode = best.compiled.rules.ant
  if mode ~= "compiled" then bench.report(work, mode, bench.exactly "compiled") end
  bench.ratio(work .. ": interpreted / compiled", best.interpreted, best.compiled, bench.at_least(1))
end
