-- `plot`, a scene's unit of time, and the files of `run --plot`.
local csv = require "support.csv"
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local MEASURES = [[
local Dot = species "dot" { vars = { size = 0 } }
function scene.setup() for i = 1, 10 do Dot:spawn { size = i * i } end end
measure("up", function() return world.steps end)
measure("down", function() return 100 - world.steps end)
]]

test("a wrong plot is refused at its line, with what would be right", function()
  for line, complaint in pairs {
    ['plot "p" { "up", "dwon" }'] = "no measure 'dwon' to plot. Did you mean 'down'?",
    ['plot "p" { "up", against = "sideways" }'] = "Choose from: up, down",
    ['plot "p" { "up", agianst = "down" }'] = "Did you mean 'against'?",
    ['plot "p" { "up", style = 1 }'] = "against, colors, log, max, min, x_label, y_label",
    ['plot "p" { "up", log = true }'] = '"x", "y" or "xy"',
    ['plot "p" { "up", log = "y", min = 0 }'] = "above 0",
    ['plot "p" { "up", min = 2, max = 1 }'] = "below its max",
    ['plot "p" { "up", colors = { up = "ornage" } }'] = "Did you mean 'orange'?",
    ['plot "p" { "up", colors = { down = "red" } }'] = "no curve 'down'",
    ['plot "p" { "up", colors = { "red" } }'] = "a colour for each measure",
    ['plot "p" { up }'] = "in quotes",
    ['plot "p" { "up", 3 }'] = "in quotes",
    ['plot "p" { "up", "up" }'] = "twice",
    ['plot("p", { "up" })'] = "no brackets",
    ['plot "p" { "up" } plot "p" { "down" }'] = "already a plot 'p'",
    ["scene { pace = 0 }"] = "pace must be a number from",
    ['scene { time_unit = "" }'] = '"days"',
  } do
    local result = throng.attempt(throng.scene("\n" .. line .. "\n" .. MEASURES), { steps = 0 })
    test.equal(result.status, 1, line)
    test.contains(result.err, "scene.lua:2: ", line)
    test.contains(result.err, complaint, line)
  end
end)

test("a scene's own plot wins", function()
  scene.holds "plot = plot or { 7 } same(plot[1], 7)"
  scene.holds "if not plot then plot = 3 end same(plot, 3)"
  scene.holds "function plot(x) return 2 * x end same(plot(4), 8)"
  local own = throng.scene 'function scene.update() plot = (plot or 0) + 1 end measure("n", function() return plot end)'
  for steps = 0, 1 do
    throng.run(own, { steps = steps, save = "own.throng" })
    test.matches(throng.call("run", "--load", "own.throng", "--steps", 2, "--json").out, '"n": ' .. steps + 2)
  end
end)

test("no built-in scene plots a value at step 0 that it has not measured", function()
  test.near(throng.run("segregation", { steps = 0 }).measures.alike, 50, 2)
  for name, set in pairs { crowd = { walkers = 100 }, fireflies = {}, slime = { specks = 100 }, termites = {} } do
    throng.run(name, { steps = 1, set = set, csv = "first.csv" })
    test.matches(shell.read(shell.scratch "first.csv"), "\n0,0,\n1,[%d.]+,[%d.]+\n$")
  end
end)

local function picture(source, wanted, steps)
  throng.run(throng.scene(source), { steps = steps or 20, plot = (wanted and wanted .. "=" or "") .. "a.png" })
  return shell.read(shell.scratch "a.png")
end

test("a saved plot shows its own measures, options and unit of time, and nothing else", function()
  local source = MEASURES .. 'plot "p" { "up" } histogram "size" { of = Dot }'
  local plain = picture(source, "p")
  test.equal(picture(source:gsub("100 %-", "50 -"), "p") == plain, true, "a measure that is not on it")
  for from, to in pairs {
    ["return world.steps"] = "return world.steps + (world.steps == 7 and 1 or 0)",
    ['"up" }'] = '"up", against = "down" }',
    ['{ "up"'] = '{ log = "y", "up"',
    ["^"] = 'scene { time_unit = "days" }',
  } do
    test.equal(picture(source:gsub(from, to), "p") == plain, false, to)
  end
  local function height(bytes) return (string.unpack(">I4", bytes, 21)) end
  test.equal(height(picture(source, "up")), 600)
  test.equal(height(picture(source)), 3 * 420, "the plot, the other measure and the histogram")
end)

test("a histogram can be saved as a table, also from a snapshot", function()
  throng.run(
    throng.scene(MEASURES .. 'histogram "size" { of = Dot, min = 0, max = 100, bins = 4 }'),
    { steps = 1, save = "a.throng" }
  )
  test.equal(throng.call("run", "--load", "a.throng", "--steps", 1, "--plot", "size=a.csv").status, 0)
  local cells = {}
  for i, row in ipairs(csv.decode(shell.read(shell.scratch "a.csv"))) do
    cells[i] = row.from .. "-" .. row.to .. ":" .. row.count
  end
  test.equal(table.concat(cells, " "), "0-25:4 25-50:3 50-75:1 75-100:2")
end)

test("a wrong --plot is refused before any step", function()
  local file = throng.scene(MEASURES .. 'function scene.update() print "stepped" end')
  for value, complaint in pairs {
    ["dwon=a.png"] = "Did you mean 'down'?",
    ["up"] = "NAME=FILE",
    ["a.jpg"] = ".png",
    ["up=a.csv"] = "use --csv",
  } do
    local result = throng.call("run", file, "--plot", value)
    test.equal(result.status, 2, value)
    test.contains(result.err, complaint, value)
    test.equal(result.out, "", value)
  end
  test.contains(throng.call("run", throng.scene "", "--plot", "a.png").err, "no measure or histogram")
  test.contains(throng.call("run", "life", "--plot", "a.png", "--png", "a.png").err, "one file")
end)
