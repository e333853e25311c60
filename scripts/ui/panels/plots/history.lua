-- The table of runs, the latest first. It shows the settings in which they differ; the saved one has all.
local clock = require("ui.model.clock")
local draw_table = require("ui.kit.table")
local layout = require("ui.kit.layout")
local plots = require("ui.model.plots")
local runs = require("ui.model.runs")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local history = {}

local SMALL_ROWS = 6

local function word(value)
  if type(value) == "boolean" then return value and "on" or "off" end
  return type(value) == "number" and text.number(value) or value or ""
end

local function setting(name)
  return function(run)
    local change = run.changes[name]
    return word(run.settings[name]) .. (change and " → " .. word(change.value) or "")
  end
end

local function result(name, part)
  return function(run)
    local value = run.results[name] and run.results[name][part]
    return value and math.abs(value) < math.huge and text.number(value) or ""
  end
end

local function differs(list, cell_of)
  for _, run in ipairs(list) do
    if cell_of(run) ~= cell_of(list[1]) then return true end
  end
  return false
end

local function any_change(list, name)
  for _, run in ipairs(list) do
    if run.changes[name] then return true end
  end
  return false
end

--- Each is a heading and a function of a run. The measures of the plot come before the others.
local function columns_for(list, plot, large)
  local columns = { { "Run", function(run) return tostring(run.number) end } }
  local function add(heading, cell_of, wanted)
    if wanted ~= false then columns[#columns + 1] = { text.title(heading), cell_of } end
  end
  local function code(run) return tostring(run.code) end
  local function length(run) return text.number(clock.unit() == "steps" and run.steps or run.time) end
  add("seed", function(run) return tostring(run.seed) end)
  add("code", code, differs(list, code))
  for _, name in ipairs(runs.names("settings")) do
    add(name, setting(name), differs(list, setting(name)) or any_change(list, name))
  end
  add(clock.unit(), length, large or differs(runs.earlier(), length))
  local shown = {}
  for _, curve in ipairs(plot and plot.curves or {}) do
    shown[curve.name] = true
    add(curve.name, result(curve.name, "last"), not plots.is_hidden(plot, curve))
    add("peak", result(curve.name, "peak"), large and not plots.is_hidden(plot, curve))
  end
  for _, name in ipairs(runs.names("results")) do
    add(name, result(name, "last"), not shown[name])
  end
  return columns
end

--- In the column's next rows.
---@param id string
---@param plot? Plot|Histogram
---@param large boolean
function history.draw(id, plot, large)
  local list, shown = runs.list(), {}
  local columns, rows = columns_for(list, plot, large), { {} }
  for i = #list, large and 1 or math.max(#list - SMALL_ROWS + 1, 1), -1 do
    shown[#shown + 1], rows[#rows + 1] = list[i], {}
  end
  for c, column in ipairs(columns) do
    rows[1][c] = column[1]
    for i, run in ipairs(shown) do
      rows[i + 1][c] = column[2](run)
    end
  end
  local pointed = shown[draw_table(id, rows, large and theme.TEXT or theme.SMALL)]
  -- The charts above have been drawn already.
  layout.remember(id .. "/pointed", pointed and pointed.number or 0)
  plots.pick(id, pointed)
end

return history
