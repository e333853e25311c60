-- What drawing costs in the real window, at 1280 x 720 with no graphics card, against a step of the scalar flock.
local bench = require "bench.bench"
local driver = require "window.driver"
local shell = require "support.shell"

if not (bench.is_installed "Xvfb" and bench.is_installed "xdotool") then
  return print "  Skipped: it needs Xvfb and xdotool."
end

local AGENTS, STEPS, IDLE_SECONDS = 100000, 60, 3

local scalar = bench.race({ scalar = bench.yardstick "flock"("scalar", AGENTS, STEPS) }).scalar
local scene = shell.root .. "/tests/scenes/flock_bench.lua"
local window <close> = driver.open { scene, "--set", "count=" .. AGENTS, "--threads", 1 }

-- The window keeps means over about ten frames. This is the best of some that are well apart.
local function cost(seconds_of)
  local best = math.huge
  for _ = 1, bench.repeats do
    local from = window:await("a frame", function() return true end).steps
    best = math.min(best, seconds_of(window:await("more steps", function(seen) return seen.steps >= from + 30 end)))
  end
  return { ms_per_step = best * 1000 }
end

-- Both threads' processor time, and handing the pixels to the screen.
local function frame(seen) return seen.report.timing.frame + seen.state.costs.world + seen.state.costs.screen end

window:press "z"
bench.ratio("a frame of 100,000 agents / scalar C", cost(frame), scalar, bench.at_most(0.5))
window:press "z"
window:click "world"
window:press("a", "t", "v", "m", "e", "l", "Escape")
local panels = cost(function(seen) return seen.state.costs.interface end)
bench.ratio("the interface, all panels open / scalar C", panels, scalar, bench.at_most(0.1))

local function processor_seconds()
  local user, system = shell.read("/proc/" .. window.pid .. "/stat"):match("%) " .. ("%S+ "):rep(11) .. "(%d+) (%d+)")
  return (user + system) / shell.run("getconf CLK_TCK").out
end

window:press "space"
window:await("rest", function(seen) return seen.settled and not seen.running and not seen.message end)
local before = processor_seconds()
shell.run("sleep " .. IDLE_SECONDS)
bench.report("paused, % of a core", (processor_seconds() - before) / IDLE_SECONDS * 100, bench.at_most(1))
