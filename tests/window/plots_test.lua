-- Plots, the history of runs, and a scene's own time, in the real window.
local csv = require "support.csv"
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local GROWTH = [[
scene { time_unit = "days", pace = 1e6 }
world { dt = 0.5 }
param "rate" { default = 2, min = 0, max = 10 }
param "start" { default = 5, min = 0, max = 10 }
local Wolf = species "wolf" { color = "red" }
local height = params.start
function scene.update(dt)
  height = height + params.rate * dt
  if world.steps == 4000 then world:stop() end
end
plot "both" { "height", "wolves", colors = { height = vec(1, 0, 1) } }
measure("height", function() return height end)
measure("wolves", function() return Wolf:count() end)
]]

local function paused_at(window, run, step)
  return window:await(
    ("step %d of run %d"):format(step, run),
    function(seen) return seen.runs == run and seen.settled and not seen.running and seen.steps == step end
  )
end

local function saved(window, button, file)
  os.remove(shell.scratch(file))
  window:click(button)
  return shell.read(shell.scratch(file))
end

-- Without its pace, the first run would take half an hour.
local function open(words)
  local window = driver.open(words or { throng.scene(GROWTH) })
  local fine, failure = pcall(paused_at, window, 1, 4000)
  if fine then return window end
  window:__close(failure)
  error(failure, 0)
end

test("runs pause at one moment, and their table has what each really ran with", function()
  local window <close> = open()
  window:enter("controls/until", "10")
  window:enter("param/rate/value", "3")
  window:press "n"
  paused_at(window, 2, 20)
  window:enter("param/start/value", "1")
  window:enter("param/rate/value", "4")
  window:enter("controls/until", "15")
  paused_at(window, 2, 30)
  window:click "controls/reset"
  window:press "r"
  paused_at(window, 3, 30)

  local rows = csv.decode(saved(window, "plots/Save runs", "scene-runs.csv"))
  local function row(n)
    local one = rows[n]
    return table.concat({ one.seed, one.rate, one.start, one["time (days)"], one["height (end)"], one.changes }, "|")
  end
  test.equal(#rows, 3)
  test.equal(row(1), "1|2|5|2000|4005|")
  test.equal(row(2), "2|3|5|15|55|rate moved from step 20, last to 4")
  test.equal(row(3), "2|2|5|15|35|")

  window:enter("param/rate/value", "10")
  window:press "period"
  paused_at(window, 3, 31)
  window:press("comma", "comma")
  paused_at(window, 3, 29)
  window:enter("param/start/value", "2")
  window:await("the later steps to go", function(seen) return seen.last_step == 29 end)
  rows = csv.decode(saved(window, "plots/Save runs", "scene-runs.csv"))
  test.equal(row(3), "2|2|5|14.5|34|", "what was rewound is gone")
end)

test("hidden curves, log scales and earlier runs show in the saved picture", function()
  local window <close> = open()
  local function picture() return saved(window, "large/Save PNG", "scene-plot.png") end
  window:click "plots/1"
  local plain = picture()
  for _, switch in ipairs { "large/figure/height", "large/Log y" } do
    window:click(switch)
    test.equal(picture() == plain, false, switch)
    window:click(switch)
  end
  window:enter("param/rate/value", "1")
  window:press "r"
  paused_at(window, 2, 4000)
  local with_earlier = picture()
  window:click "large/Forget runs"
  window:press "Return"
  test.equal(picture() == with_earlier, false, "earlier runs")
  window:press "Escape"
  window:await("the world", function(seen) return seen.widgets["large/figure"] == nil end)
end)

test("plots and the unit of time come through a snapshot, and follow a reload", function()
  throng.run(throng.scene(GROWTH), { steps = 3, save = "early.throng" })
  local window <close> = driver.open { "--load", "early.throng" }
  local report = window:settled().report
  test.equal(#report.plots, 1)
  test.equal(report.plots[1].x.label .. " " .. report.pace, "days 1000000.0")
  test.equal(report.plots[1].curves[1].color .. " " .. report.plots[1].curves[2].color, "#ff00ff red")

  throng.scene(GROWTH:gsub('"days"', '"years"') .. 'plot "cycle" { "wolves", against = "height", log = "x" }')
  local seen = window:await("a second plot", function(now) return #now.report.plots == 2 end)
  test.equal(seen.steps, 3)
  test.equal(seen.report.plots[1].x.label .. " " .. seen.report.plots[2].x.label, "years height")
  test.equal(seen.report.plots[2].x.log, true)

  throng.scene((GROWTH:gsub('"wolves", colors', '"wolfs", colors')))
  local fault = window:await("a refusal", function(now) return now.fault.kind == "reload" end).fault
  test.equal(fault.line, 11)
  test.contains(fault.message, "no measure 'wolfs'")

  throng.scene((GROWTH:gsub('plot "both"[^\n]*', "")))
  window:await("plain plots", function(now) return now.report.plots[1].name == "height" and now.steps == 3 end)
end)

test("a scene's own plot keeps its value through a reload", function()
  local own = [[
    plot = plot or { 1 }
    function scene.setup() plot[2] = 20 end
    measure("sum", function() return plot[1] + plot[2] end)]]
  local window <close> = driver.open { throng.scene(own) }
  window:await("the sum", function(seen) return seen.latest[3] == 21 end)
  throng.scene((own:gsub("plot%[1%] %+", "300 + plot[1] +")))
  test.equal(window:await("the new sum", function(seen) return seen.latest[3] == 321 end).runs, 1)
end)
