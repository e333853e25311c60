-- Changing a scene's code while it runs in the real window, and what happens when that goes wrong.
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local COUNTER = [[
local Dot = species "dot" { vars = { n = 0 } }
local hatched = 0
function scene.setup() for _ = 1, 4 do Dot:spawn {} hatched = hatched + 1 end end
measure("n", function() return Dot:mean "n" + hatched end)
function Dot:step() self.n = 1 end
]]

local function rewrite(from, to) throng.scene((COUNTER:gsub(from, to))) end

local function await_measure(window, value)
  return window:await("a measure of " .. value, function(seen) return seen.latest[3] == value and not seen.fault end)
end

test("an edit in the code panel takes over when saved, and undo and the clipboard work", function()
  local window <close> = driver.open { throng.scene(COUNTER) }
  await_measure(window, 5)
  window:press "e"
  window:click("code", 0.9, 0.9)
  window:type "function Dot:step() self.n = 20"
  window:press("shift+Left", "ctrl+c", "End", "ctrl+v", "ctrl+v", "ctrl+z")
  window:type " end"
  window:press "ctrl+s"
  test.equal(await_measure(window, 204).runs, 1)
  test.equal(shell.read(shell.scratch "scene.lua"), COUNTER .. "function Dot:step() self.n = 200 end")
end)

test("another editor can break the scene and mend it", function()
  local window <close> = driver.open { throng.scene(COUNTER) }
  await_measure(window, 5)

  rewrite("= 1 end\n$", "= = 2 end")
  local seen = window:await("a refusal", function(now) return now.fault.kind == "reload" end)
  test.equal(seen.fault.line, 5)
  window:await("the old rules to run on", function(now) return now.steps > seen.steps + 1 and now.latest[3] == 5 end)

  rewrite("self.n = 1", "self.m = 2")
  seen = window:await("a pause", function(now) return now.fault.kind == "run" end)
  test.matches(seen.fault.message, "^scene.lua:5: a dot has no variable 'm'")
  test.equal(seen.running, false)
  test.equal(seen.agents, 4)
  window:click "fault/Show the code"

  rewrite("self.n = 1", "self.n = 30")
  seen = await_measure(window, 34)
  test.equal(seen.runs, 1)
  test.contains(seen.code, "self.n = 30")

  rewrite("^", "world { size = vec(9, 9) }\n")
  seen = window:await("a restart", function(now) return now.runs == 2 and now.settled end)
  test.equal(seen.message, "Restarted, because the world's size has changed.")
end)

test("a scene that cannot start opens once it is mended", function()
  rewrite("1, 4", "1, four")
  local window <close> = driver.open { "scene.lua" }
  test.equal(window:await("the error", function(seen) return seen.fault ~= nil end).fault.line, 3)
  throng.scene(COUNTER)
  await_measure(window, 5)
end)

test("unsaved edits are asked about, and those of a built-in scene become a copy", function()
  local window <close> = driver.open { "flock", "--set", "birds=10" }
  window:press "e"
  window:click "code"
  window:press "ctrl+End"
  window:type "-- mine"
  window:press "ctrl+q"
  window:click "answer/Cancel"
  test.matches(window:settled().code, "%-%- mine$")
  window:press "ctrl+q"
  window:click "answer/Save"
  test.equal(window:await_exit(), 0)
  test.equal(shell.read(shell.scratch "flock-copy.lua"), shell.read(shell.root .. "/scenes/flock.lua") .. "-- mine")
end)

test("the window answers while a step never ends", function()
  local window <close> = driver.open {
    throng.scene [[
      local stuck = false
      button("Stick", function() stuck = true end)
      function scene.update() while stuck do end end
    ]],
  }
  window:click "button/Stick"
  window:await("the step to be noticed", function(seen) return seen.stalled end)
  test.equal(window:click("menu/panel.view").state.open.view, true)
  window:press "r"
  window:await("a new run", function(seen) return seen.runs == 2 and seen.steps > 0 and not seen.stalled end)
end)

test("saving follows a link, and keeps the file's permissions", function()
  throng.scene("-- old\n", "real.lua")
  shell.run "chmod 640 real.lua && ln -sf real.lua link.lua"
  local window <close> = driver.open { "link.lua" }
  window:press "e"
  window:click("code", 0.9, 0.9)
  window:type "x = 1"
  window:press "ctrl+s"
  window:await("the file", function() return shell.read(shell.scratch "real.lua"):find "x = 1" ~= nil end)
  test.equal(shell.run("readlink link.lua; stat -c %a real.lua").out, "real.lua\n640\n")
end)
