-- Designs a sweep of the open scene, and charts its measures as the runs come in.
local chart = require("ui.kit.chart")
local experiment = require("ui.model.experiment")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local HEIGHT, INTERVALS = 150, 10

---@type Design
local design = { values = "", repeats = 5, steps = 600 }
local designed_for ---@type string?

---@param param Control
---@return string
local function default_values(param)
  if type(param.value) == "boolean" then return "false,true" end
  if param.choices then
    local names = {}
    for i, choice in ipairs(param.choices) do
      names[i] = tostring(choice)
    end
    return table.concat(names, ",")
  end
  if not (param.min and param.max and param.max > param.min) then return tostring(param.value) end
  local rough = (param.max - param.min) / INTERVALS
  local unit = 10 ^ math.floor(math.log(rough, 10))
  unit = unit * (rough > 5 * unit and 10 or rough > 2 * unit and 5 or rough > unit and 2 or 1)
  local step = math.max(unit, param.step or 0)
  local first, last = math.ceil(param.min / unit - 1e-9) * unit, math.floor(param.max / unit + 1e-9) * unit
  return ("%.10g:%.10g:%.10g"):format(step == param.step and param.min or first, last, step)
end

local function draw_count(name, label, least)
  local count = widgets.slider("experiment/" .. name, label, design[name] --[[@as integer]], { min = least })
  design[name] = count and math.tointeger(count // 1) or design[name]
end

local function draw_design(params)
  local names, by_name = {}, {}
  for i, param in ipairs(params) do
    names[i], by_name[param.name] = param.name, param
  end
  local kept = designed_for == session.name and by_name[design.param] and design.param
  local chosen = widgets.chooser("experiment/vary", "Vary", kept or names[1], names) or not kept and names[1]
  if chosen then
    designed_for, design.param, design.values = session.name, chosen, default_values(by_name[chosen])
  end
  design.values = widgets.text_box("experiment/values", "Values", design.values) or design.values
  widgets.note("from:to:step, or a list with commas")
  draw_count("repeats", "Runs for each", 1)
  draw_count("steps", "Steps in a run", 0)
  local label = experiment.can_go_on(design) and "Go on" or "Start"
  if widgets.button("experiment/start", layout.row(theme.ROW), { label = label, primary = true }) then
    experiment.start(design)
  end
end

local function draw_results()
  if experiment.doubt then widgets.note(experiment.doubt, theme.color.warning) end
  if experiment.said ~= "" then widgets.note(experiment.said, not experiment.path and theme.color.danger or nil) end
  if experiment.failures > 0 then
    widgets.note(("%d failed: %s says why."):format(experiment.failures, experiment.path), theme.color.warning)
  end
  if experiment.rows == 0 then return end
  for _, measure in ipairs(experiment.measures) do
    chart.spreads(measure, experiment.param, experiment.values, HEIGHT)
  end
  widgets.note("Mean and standard deviation at the end.")
end

local function draw()
  if not experiment.possible then return widgets.note("Experiments need Throng installed on a computer.") end
  if experiment.running then
    if widgets.button("experiment/stop", layout.row(theme.ROW), { label = "Stop" }) then experiment.stop() end
  elseif #session.report.params == 0 or #session.report.measures == 0 then
    widgets.note("An experiment needs a param to vary and a measure to record.")
  else
    draw_design(session.report.params)
  end
  if experiment.running or experiment.scene == session.name then draw_results() end
end

---@type Panel
return { id = "experiment", title = "Experiment", side = "right", draw = draw }
