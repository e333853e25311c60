-- A sweep started from the real window.
local csv = require "support.csv"
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local SCENE = [[
param "slope" { default = 1, min = 0, max = 4, step = 1 }
param "base" { default = 0 }
local noise = math.random()
measure("height", function() return params.base + params.slope * world.steps + noise end)
]]

-- Waits for the table to have that many runs, or for a failure with those words.
local function start_and_await(window, awaited)
  window:click "experiment/start"
  return window:await(tostring(awaited), function(seen)
    local experiment = seen.experiment
    return not experiment.running and (experiment.done == awaited or (experiment.failure or ""):find(awaited) ~= nil)
  end)
end

test("the window sweeps the open scene with its sliders' values, and charts the table", function()
  local window <close> = driver.open { throng.scene(SCENE), "--set", "base=100" }
  window:press("space", "u")
  window:enter("experiment/values", "1:9:1")
  start_and_await(window, "from 0 to 4, not 9")
  window:enter("experiment/values", "1,3")
  window:enter("experiment/repeats/value", "2")
  local spreads = start_and_await(window, 4).experiment.measures[1].spreads

  local rows = csv.decode(shell.read(shell.scratch "scene-sweep.csv"))
  test.near(tonumber(rows[3].height), 100 + 3 * 600 + 0.5, 0.5)
  test.near(spreads[2].mean, (rows[3].height + rows[4].height) / 2, 1e-9)
  test.near(spreads[2].deviation, math.abs(rows[3].height - rows[4].height) / math.sqrt(2), 1e-9)
end)

test("values that were probably meant otherwise are questioned", function()
  local window <close> = driver.open { throng.scene(SCENE, "doubt.lua") }
  window:settled()
  window:click "plots/Experiment"
  window:enter("experiment/values", "0:1:4")
  test.contains(start_and_await(window, 5).experiment.doubt, "Did you mean 0:4:1?")
end)

test("the window reads numbers and writes a table as the command line does", function()
  local scene = throng.scene [[
    world { size = vec(10, 10) }
    param "share" { default = 0 }
    local Dot = species "dot" { radius = 5, vars = { age = 3 } }
    function scene.setup() Dot:spawn { pos = vec(5, 5) } end
    function scene.update() if world.steps == 2 then world:stop() end end
    measure("time", function() return 0 / 0 end)
    measure("a;=1+1", function() return 0.1 + 0.2 end)]]
  throng.run(scene, { csv = "headless.csv" })
  shell.run "rm -f scene.csv"
  local window <close> = driver.open { scene }
  window:await("the end", function(seen) return seen.stopped end)
  window:click "plots/Save CSV"
  test.equal(shell.read(shell.scratch "scene.csv"), shell.read(shell.scratch "headless.csv"))

  window:enter("param/share/value", "60%")
  window:await("the share", function(seen) return seen.report.params[1].value == 0.6 end)
  window:click("world", 0.5, 0.5)
  window:enter("inspector/age", "1,000")
  window:await("the question", function(seen) return seen.message:find "could mean 1000 or 1" ~= nil end)
  window:enter("inspector/age", "60%")
  window:await("the age", function(seen) return seen.report.inspected.variables[1].value == "0.6" end)
end)
