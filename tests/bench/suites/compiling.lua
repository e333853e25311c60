-- From a saved file to its machine code. The whole program is timed, which is more than a reload has to do.
local bench = require "bench.bench"
local shell = require "support.shell"
local throng = require "support.throng"

local template = shell.read(shell.root .. "/tests/bench/workloads/long_rule.lua.in")
local file = throng.scene((template:gsub("<<\n(.-)>>\n", function(lines) return lines:rep(10) end)))
local command = shell.command { throng.program, table.unpack(throng.run_words(file, { steps = 1, threads = 1 })) }

local least = math.huge
for _ = 1, 3 * bench.repeats do
  local timed = shell.run(shell.command { "bash", "-c", "TIMEFORMAT=%R; time " .. command })
  least = math.min(least, 1000 * tonumber(timed.err:match "([%d.]+)%s*$"))
end
local run = throng.run(file, { steps = 1, threads = 1 })
bench.report("what runs a rule of 100 lines", run.backends.ant)
bench.report("ms to start, load, compile and run it", least, bench.at_most(100))
bench.report("ms of that in the first step", run.ms_per_step)
