-- Designs a sweep of the open scene, and charts its measures as the runs come in.
local Findings = require("ui.model.findings")
local chart = require("ui.kit.chart")
local document = require("ui.model.document")
local experiment = require("ui.model.experiment")
local files = require("ui.model.files")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local HEIGHT, INTERVALS = 150, 10
local SUMMARIES = { "end", "mean", "peak", "stop" }
local SUMMARY_WORDS = {
  ["end"] = "each measure at the end of a run",
  mean = "each measure's mean over a whole run",
  peak = "each measure's highest value in a run",
  stop = "the step at which a run stopped",
}

---@type Design
local design = { values = "", repeats = 5, steps = 600 }
local designed_for ---@type string?
local revealed = true -- the first result has been scrolled into view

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

local function draw_summary()
  experiment.summary = widgets.chooser("experiment/summary", "Chart", experiment.summary, SUMMARIES)
    or experiment.summary
  widgets.note(SUMMARY_WORDS[experiment.summary])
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
end

local function draw_saving(has_chart)
  local download, labels = experiment.sweeper.download, { has_chart and "Save chart" or nil }
  labels[#labels + 1] = download and "Save table"
  local clicked = labels[widgets.buttons("experiment", labels)]
  if clicked == "Save table" and download then download() end
  if clicked ~= "Save chart" then return end
  local function write(path) return experiment.save_png(path, experiment.summary) end
  notices.saved(files.create(document.stem .. "-sweep", ".png", write))
end

local function draw_start(label)
  if not widgets.button("experiment/start", layout.row(theme.ROW), { label = label, primary = true }) then return end
  experiment.start(design)
  state.reveal, revealed = "experiment", false
end

local function draw_progress(findings)
  if findings.doubt then widgets.note(findings.doubt, theme.color.warning) end
  local place = experiment.sweeper.download and "" or " in " .. experiment.path
  local progress = ("%d of %d runs%s"):format(findings.done, findings.planned, place)
  widgets.note(
    findings.planned == 0 and "Starting…" or experiment.stopped and "Stopped after " .. progress or progress
  )
  if findings.failures > 0 then
    widgets.note(("%d failed. The first: %s"):format(findings.failures, findings.first_error), theme.color.warning)
  end
end

local function draw_charts(findings)
  if Findings.needs_every_step(experiment.summary) and not experiment.reads_every_step then
    return widgets.note("These runs did not record that. Start again to see it.")
  end
  local measures = findings:measures(experiment.summary)
  if #measures == 0 and findings.done > findings.failures then widgets.note("No measure gave a number.") end
  draw_saving(#measures > 0)
  for _, measure in ipairs(measures) do
    chart.spreads(measure, experiment.design.param, findings.values, HEIGHT)
  end
  if #measures > 0 then widgets.note("Each dot is the mean of its runs. The band is one standard deviation.") end
end

--- Results come before the design, so that they are in view while they come in and afterwards.
local function draw()
  local findings, is_ours = experiment.findings, experiment.running or experiment.scene == session.name
  local has_results, can_go_on = is_ours and experiment.path, design.param and experiment.can_go_on(design)
  if experiment.running then
    if widgets.button("experiment/stop", layout.row(theme.ROW), { label = "Stop" }) then experiment.stop() end
  elseif can_go_on then
    draw_start("Go on")
  end
  if is_ours and findings.failure then widgets.note(findings.failure, theme.color.danger) end
  if has_results and experiment.path then
    draw_summary()
    draw_progress(findings)
    if findings.done > 0 then draw_charts(findings) end
  end
  if not revealed and (findings.done > 0 or findings.failure) then
    state.reveal, revealed = "experiment", true
  end
  if experiment.running then return end
  if #session.report.params == 0 then return widgets.note("An experiment needs a param to vary.") end
  draw_design(session.report.params)
  if not has_results then draw_summary() end
  if not can_go_on then draw_start("Start") end
end

---@type Panel
return { id = "experiment", title = "Experiment", side = "right", draw = draw }
