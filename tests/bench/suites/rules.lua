-- Rules of other kinds than flocking, each against the interpreter, on one thread.
local bench = require "bench.bench"
local shell = require "support.shell"

local STEPS = 20

for _, path in ipairs(shell.files "tests/bench/scenes/*.lua") do
  local name = path:match "([^/]*)%.lua$"
  local file = "tests/bench/scenes/" .. name .. ".lua"
  local best = bench.race {
    compiled = bench.scene(file, { steps = STEPS }),
    interpreted = bench.scene(file, { steps = STEPS, interpret = true }),
  }
  assert(best.compiled.hash == best.interpreted.hash, name .. " runs differently when compiled")
  for species, mode in pairs(best.compiled.rules) do
    if mode ~= "compiled" then bench.report(name .. ": " .. species, mode, bench.exactly "compiled") end
  end
  bench.ratio(name .. ": interpreted / compiled", best.interpreted, best.compiled, bench.at_least(10))
end
