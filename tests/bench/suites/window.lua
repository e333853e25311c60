-- What drawing costs in the real window, at 1280 x 720 with no graphics card, against a step of the scalar flock.
local bench = require "bench.bench"
local driver = require "window.driver"
local shell = require "support.shell"
local throng = require "support.throng"

if not (bench.is_installed "Xvfb" and bench.is_installed "xdotool") then
  return print "  Skipped: it needs Xvfb and xdotool."
end

local AGENTS, STEPS, IDLE_SECONDS = 100000, 60, 3

local scalar = bench.race({ scalar = bench.yardstick "flock"("scalar", AGENTS, STEPS) }).scalar

-- The window keeps means over about ten frames. This is the best of some that are well apart.
local function cost(window, seconds_of)
  local best = math.huge
  for _ = 1, bench.repeats do
    local from = window:await("a frame", function() return true end).frames
    best = math.min(best, seconds_of(window:await("more frames", function(seen) return seen.frames >= from + 40 end)))
  end
  return { ms_per_step = best * 1000 }
end

-- Both threads' processor time, with handing the pixels to the screen.
local function frame(seen) return seen.report.timing.frame + seen.state.costs.world + seen.state.costs.screen end
local function interface(seen) return seen.state.costs.interface end

local function processor_seconds(pid)
  local user, system = shell.read("/proc/" .. pid .. "/stat"):match("%) " .. ("%S+ "):rep(11) .. "(%d+) (%d+)")
  return (user + system) / shell.run("getconf CLK_TCK").out
end

do
  local scene = shell.root .. "/tests/scenes/flock_bench.lua"
  local window <close> = driver.open { scene, "--set", "count=" .. AGENTS, "--threads", 1 }
  window:press "z"
  bench.ratio("a frame of 100,000 agents / scalar C", cost(window, frame), scalar, bench.at_most(0.5))
  window:press "z"
  window:click "world"
  window:press("a", "t", "v", "m", "u", "e", "l", "Escape")
  bench.ratio("the interface, all panels open / scalar C", cost(window, interface), scalar, bench.at_most(0.1))

  window:press "space"
  window:await("rest", function(seen) return seen.settled and not seen.running and not seen.message end)
  local before = processor_seconds(window.pid)
  shell.run("sleep " .. IDLE_SECONDS)
  bench.report("paused, % of a core", (processor_seconds(window.pid) - before) / IDLE_SECONDS * 100, bench.at_most(1))
end

local window <close> = driver.open { throng.scene 'measure("noise", function() return math.random() end)' }
window:click("menu/speed", 0.99)
window:await("a million steps", function(seen) return seen.steps >= 1e6 end)
bench.ratio("the interface after 1,000,000 steps / scalar C", cost(window, interface), scalar, bench.at_most(0.1))
