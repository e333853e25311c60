-- A lesson in the real window: the gallery, the menu, controls, tools, the inspector, plots and the view.
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

-- The world's middle is the middle of the widget "world", and one agent rests there.
local POND = [[
scene { title = "Pond", about = "Ripples." }
world { size = vec(40, 20), wrap = true }
param "pace" { default = 0, min = 0, max = 10 }
param "count" { default = 3, min = 1, max = 9, step = 1 }
param "calm" { default = false }
param "mood" { default = "shy", choices = { "shy", "bold" } }
param "name" { default = "pond" }
local Duck = species "duck" { radius = 1, vars = { energy = 5 } }
function scene.setup()
  for i = 1, params.count do Duck:spawn { pos = vec(17 + 3 * i, 10), heading = vec(0, 1) } end
end
function Duck:step()
  for _ in self:neighbors(4) do self.energy = self.energy + 0 end
  self.speed = params.pace
end
measure("speed", function() return Duck:mean "speed" end)
button("Hatch", function() Duck:spawn { pos = vec(1, 1) } end)
key("h", "Hatch", function() Duck:spawn { pos = vec(2, 2) } end)
]]

local function param(seen, name)
  for _, control in ipairs(seen.report.params) do
    if control.name == name then return control end
  end
end

local function variable(seen, name)
  for _, entry in ipairs(seen.report.inspected.variables) do
    if entry.name == name then return entry.value end
  end
end

test("the gallery opens a scene, the menu runs it, and Zen mode hides everything", function()
  local window <close> = driver.open {}
  for _ = 1, 20 do
    if window:await("the gallery", function(seen) return seen.state.gallery end).widgets["gallery/flock"] then break end
    window:send("mousemove", 640, 360, "click", "--repeat", 3, "--delay", 0, 5)
  end
  window:click "gallery/flock"
  window:await("a flying flock", function(seen) return seen.report.title == "Flock" and seen.steps > 2 end)
  window:click "menu/play"
  local paused = window:settled().steps
  window:click "menu/step"
  test.equal(window:settled().steps, paused + 1)
  window:enter("menu/seed", "7")
  window:await("a new run that waits", function(seen) return seen.runs == 2 and seen.settled and seen.steps == 0 end)
  window:press "z"
  window:await("Zen mode", function(seen)
    seen.widgets.world, seen.widgets["menu/zen"] = nil, nil
    return seen.state.zen and next(seen.widgets) == nil
  end)
  window:click "menu/zen"
  window:await("the way back", function(seen) return seen.widgets["menu/play"] ~= nil end)
  window:press "question"
  window:await("the keys", function(seen) return seen.widgets["help/close"] ~= nil end)
  window:press "ctrl+q"
  test.equal(window:await_exit(), 0)
end)

test("controls act at once, or say that they need a restart", function()
  local window <close> = driver.open { throng.scene(POND) }
  window:drag("param/pace", { 0.1, 0.5 }, { 0.5, 0.5 })
  window:await("ducks at half pace", function(seen) return math.abs(seen.latest[3] - 5) < 0.2 end)
  window:enter("param/pace/value", "2,5")
  window:await("the typed pace", function(seen) return seen.latest[3] == 2.5 end)
  window:click "param/calm"
  window:click "param/mood/bold"
  window:enter("param/name", "lake")
  window:click "button/Hatch"
  window:press "h"
  local seen = window:settled()
  test.equal(param(seen, "calm").value, true)
  test.equal(param(seen, "mood").value, "bold")
  test.equal(param(seen, "name").value, "lake")
  test.equal(seen.agents, 5)
  test.equal(param(seen, "pace").restart, false)
  window:click("param/count", 0.99)
  window:click "controls/restart"
  seen = window:await("nine ducks", function(now) return now.agents == 9 end)
  test.equal(param(seen, "pace").value, 2.5)
end)

test("a clicked agent shows what it senses, and can be edited, moved and removed", function()
  local window <close> = driver.open { throng.scene(POND) }
  window:click "world"
  local seen = window:await("the inspector", function(now) return now.report.inspected.id == 1 end)
  test.equal(seen.report.inspected.senses[1], "1 neighbour within 4")
  window:enter("inspector/energy", "42")
  window:await("the new energy", function(now) return variable(now, "energy") == "42" end)
  window:press "t"
  window:click "tool/Move"
  window:drag("world", { 0.5, 0.5 }, { 0.25, 0.5 })
  test.near(tonumber(variable(window:settled(), "pos"):match "^[^,]+"), 10, 0.3)
  window:click "tool/Remove"
  window:click("world", 0.25, 0.5)
  test.equal(window:settled().report.inspected.alive, false)
  test.equal(window:ask "Duck:count(), Duck:sum 'energy'", "2  10.0")
end)

test("a wall drawn with the mouse stops agents, until it is erased", function()
  local window <close> = driver.open { throng.scene(POND), "--set", "count=1" }
  window:press "t"
  window:click "tool/Wall"
  window:drag("world", { 0.3, 0.6 }, { 0.7, 0.6 })
  window:click("param/pace", 0.99)
  local began = window:settled().steps
  window:await("time enough to pass it", function(seen) return seen.steps > began + 40 end)
  local duck = "Duck:all()()"
  test.equal(window:ask(("%s.pos.y < 15, %s:cast(vec(0, 1)) < 1.1"):format(duck, duck)), "true  true")
  window:click "menu/panel.console"
  window:click "tool/Erase"
  window:click("world", 0.5, 0.6)
  test.equal(window:ask(duck .. ":cast(vec(0, 1), 20)"), "nil  nil")
end)

test("in 3D a drag orbits, and a click picks the nearer agent", function()
  local window <close> = driver.open {
    throng.scene [[
      world { size = vec(20, 20, 20) }
      local Ball = species "ball" { radius = 3 }
      function scene.setup() Ball:spawn { pos = vec(10, 10, 10) } Ball:spawn { pos = vec(10, 10, 19) } end
    ]],
  }
  window:click "world"
  test.equal(window:settled().report.inspected.id, 1)
  window:drag("world", { 0.3, 0.1 }, { 0.3, 0.9 })
  window:click "world"
  test.equal(window:settled().report.inspected.id, 2, "from above")
end)

test("with every panel open, a run has the hash, the measures and the picture of the headless one", function()
  local source = shell.read(shell.root .. "/tests/scenes/flock_bench.lua")
    .. "\nfunction scene.update() if world.steps == 40 then world:stop() end end"
  local scene = throng.scene(source)
  local options = { steps = 99, set = { count = 300 }, csv = "headless.csv", png = "headless.png", size = "1280x720" }
  local headless = throng.run(scene, options)
  local window <close> = driver.open { scene, "--set", "count=300" }
  window:await("the end", function(seen) return seen.stopped end)
  window:press("s", "period", "r")
  window:await("a run that waits", function(seen) return seen.runs == 2 and seen.settled and seen.steps == 0 end)
  window:click "plots/Save PNG"
  for across = 0.3, 0.7, 0.03 do
    if window:settled().report.inspected then break end
    window:click("world", across, 0.5)
  end
  window:press("w", "x", "space", "a", "t", "v", "m", "e", "l", "Escape")
  local seen = window:await("the hash", function(now) return now.stopped and now.report.hash ~= nil end)
  test.equal(seen.report.hash, headless.hash)
  test.equal(seen.report.inspected.alive, true)
  window:press("a", "t", "v", "m", "e", "l", "c")
  window:click "plots/Save CSV"

  local function last_row(path) return shell.read(shell.scratch(path)):match "\n40,[^,]*,([^,\n]*)" end
  test.near(tonumber(last_row "scene.csv"), tonumber(last_row "headless.csv"), 1e-9)
  test.equal(shell.read(shell.scratch "scene-40.png") == shell.read(shell.scratch "headless.png"), true, "one picture")
  test.equal(shell.read(shell.scratch "scene-plots.png"):sub(2, 4), "PNG")
end)

test("a wrong setting ends the program with status 2", function()
  local window <close> = driver.start { "flock", "--set", "sihgt=1" }
  window.expected_status = 2
  window:await_exit()
  test.contains(window:errors(), "'sight'")
end)

test("the timing panel changes the spatial index of the running scene", function()
  local window <close> = driver.open { throng.scene(POND) }
  window:press "m"
  window:click "timing/index/tree"
  window:await("the tree", function(seen) return seen.report.index == "tree" and seen.runs == 1 end)
end)
