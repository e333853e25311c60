-- A sweep on two cores against one. The scene is too small for one run to use a second thread.
local bench = require "bench.bench"
local shell = require "support.shell"
local throng = require "support.throng"

local function seconds_on(threads)
  local words = "sweep flock --vary sight=1:3:0.5 --set birds=500 --repeats 8 --steps 1000 --overwrite --threads "
  return {
    "sh",
    "-c",
    ([[
    env time -f '{"ms_per_step": %%e}' -o took %s %s%d --out %d.csv >/dev/null && cat took
  ]]):format(shell.quote(throng.program), words, threads, threads),
  }
end

local best = bench.race { one = seconds_on(1), two = seconds_on(2) }
local one, two = best.one.ms_per_step, best.two.ms_per_step
bench.report("40 runs, one core / two cores", one / two, bench.at_least(1.7), ("%.2f / %.2f s"):format(one, two))
local same = shell.read(shell.scratch "1.csv") == shell.read(shell.scratch "2.csv")
bench.report("the two tables", same and "equal" or "different", bench.exactly "equal")
