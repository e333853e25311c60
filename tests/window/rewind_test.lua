-- The timeline, snapshots and the rescue of unsaved code, in the real window.
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local WANDER = [[
param "whim" { default = 1, min = 0, max = 4 }
local Dot = species "dot" {}
function scene.setup() for _ = 1, 50 do Dot:spawn { speed = 9 } end end
function Dot:step() self:turn((math.random() - 0.5) * params.whim) end
measure("x", function() return Dot:mean("pos").x end)
]]

-- Frames carry the hash while the run is paused and the timing panel is open.
local function paused(window, holds)
  return window:await("a pause", function(seen)
    if not seen.settled or seen.running or not seen.report.hash then return false end
    return not holds or holds(seen)
  end)
end

local function run_past(window, steps)
  if not window:settled().running then window:press "space" end
  window:await("more steps", function(seen) return seen.steps > steps end)
  window:press "space"
  return paused(window)
end

test("dragging back shows the earlier run, and a change there begins another", function()
  local window <close> = driver.open { throng.scene(WANDER) }
  window:press "m"
  local first = run_past(window, 40)
  window:click("param/whim", 0.9)
  local last = run_past(window, first.steps + 20)

  window:click("timeline", 0.001)
  paused(window, function(seen) return seen.steps == 0 end)
  window:click("timeline", first.steps / last.steps / 2)
  local early = paused(window, function(seen) return seen.steps > 0 end)
  test.equal(early.report.hash, throng.run("scene.lua", { steps = early.steps }).hash)
  test.equal(early.report.params[1].value, 1)
  window:click("timeline", 0.999)
  test.equal(paused(window, function(seen) return seen.steps == last.steps end).report.hash, last.report.hash)

  window:press "comma"
  paused(window, function(seen) return seen.steps == last.steps - 1 end)
  window:click("param/whim", 0.1)
  local changed = paused(window, function(seen) return seen.last_step == last.steps - 1 end)
  test.equal(changed.latest[1], last.steps - 1, "the end of the plots")
  window:press "period"
  test.differ(paused(window, function(seen) return seen.steps == last.steps end).report.hash, last.report.hash)
end)

test("Restart keeps a value that playing on from the past brought back", function()
  local window <close> = driver.open { throng.scene(WANDER) }
  window:press "m"
  local first = run_past(window, 10)
  window:click("param/whim", 0.9)
  local whim = run_past(window, first.steps + 5).report.params[1].value
  window:click("timeline", 0.001)
  test.equal(paused(window, function(seen) return seen.steps == 0 end).report.params[1].value, 1)
  test.equal(run_past(window, first.steps + 1).report.params[1].value, whim)
  window:press "r"
  test.equal(paused(window, function(seen) return seen.runs == 2 end).report.params[1].value, whim)
end)

test("snapshots pass between the window and the command line", function()
  local options = { seed = 7, set = { whim = 2 } }
  throng.run(throng.scene(WANDER), throng.with(options, { steps = 30, save = "start.throng" }))
  shell.run "rm scene.lua"
  local window <close> = driver.open { "--load", "start.throng" }
  window:press "m"
  test.equal(paused(window).code, WANDER)
  local saved = run_past(window, 35)
  window:click "menu/snapshot.save"
  local file = ("scene-%d.throng"):format(saved.steps)
  window:await("the file", function(seen) return seen.message == "Saved " .. file end)
  test.equal(throng.run(throng.scene(WANDER), throng.with(options, { steps = saved.steps })).hash, saved.report.hash)
  test.equal(throng.run("scene.lua", { load = file, steps = 0 }).hash, saved.report.hash)

  shell.write(shell.scratch(file), shell.read(shell.scratch(file)):sub(1, -2))
  window:press "o"
  window:click("answer/" .. file)
  window:await("a refusal", function(seen) return seen.message:find "cut short" ~= nil end)
  test.equal(paused(window).report.hash, saved.report.hash)
  window:press "o"
  window:click "answer/start.throng"
  paused(window, function(seen) return seen.steps == 30 end)

  window:press "r"
  local restarted = paused(window, function(seen) return seen.steps == 0 end)
  test.equal(restarted.report.hash, throng.run("scene.lua", { steps = 0, seed = 7 }).hash)
  test.equal(restarted.report.params[1].value, 2)
end)

test("the window refuses a damaged snapshot before it opens", function()
  shell.write(shell.scratch "bad.throng", "\137THRONG\n")
  local result = throng.call "bad.throng"
  test.equal(result.status, 1)
  test.contains(result.err, "bad.throng: this snapshot is cut short")
end)

test("after a kill, the next start offers unsaved code back", function()
  do
    local window <close> = driver.open { throng.scene(WANDER) }
    window:press "e"
    window:click("code", 0.9, 0.9)
    window:type "-- my best idea"
    window:await("the draft", function() return shell.run("grep -r 'best idea' .local").status == 0 end)
    shell.run("kill -KILL " .. window.pid)
    window.expected_status = window:await_exit()
  end
  do
    local window <close> = driver.open { remembers = true }
    window:click "answer/Bring them back"
    window:await("the edits", function(seen) return seen.settled and seen.code == WANDER .. "-- my best idea" end)
    test.equal(shell.read(shell.scratch "scene.lua"), WANDER)
    window:press "ctrl+s"
    window:await("the draft to go", function() return shell.run("grep -r 'best idea' .local").status == 1 end)
    test.equal(shell.read(shell.scratch "scene.lua"), WANDER .. "-- my best idea")
  end
  local window <close> = driver.open { remembers = true }
  test.equal(window:await("the gallery", function(seen) return seen.state.gallery end).question, nil)
end)
