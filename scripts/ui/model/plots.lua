-- The open scene's plots and histograms as charts, with what the user has chosen to see of them.
local clock = require("ui.model.clock")
local native = require("native.chart")
local points = require("ui.model.points")
local runs = require("ui.model.runs")
local session = require("ui.model.session")

---@class PlotChoices
---@field hidden table<string, boolean> by the plot's name and the curve's
---@field log table<string, boolean> by the plot's name and the axis, where the user has overruled the scene
---@field together boolean the measures that the scene has put on no plot share one
---@field no_earlier boolean
---@field large? integer the place in the list of the one that is shown large

local plots = {}

local MIN_STEPS = 10

local choices = {} ---@type table<string, PlotChoices> by the scene's name
local picked, picked_by ---@type Run?, string?

--- Makes an earlier run's curves stand out, until whoever asked for that gives nil.
---@param by string
---@param run? Run
function plots.pick(by, run)
  if run or by == picked_by then
    picked, picked_by = run, by
  end
end

---@return PlotChoices
function plots.choices()
  local name = session.name or ""
  choices[name] = choices[name] or { hidden = {}, log = {}, together = false, no_earlier = false }
  return choices[name]
end

--- Whether the scene leaves the arrangement of several measures to the user.
---@return boolean
function plots.can_join() return #session.report.plots > 1 and not session.report.plots[1].declared end

--- The plots, and then the histograms, which have `counts`.
---@return (Plot|Histogram)[]
function plots.list()
  local report = session.report
  if not report then return {} end
  local list = { table.unpack(report.plots) }
  if plots.choices().together and plots.can_join() then
    list = { { name = "measures", curves = {}, x = report.plots[1].x, y = {} } }
    for i, plot in ipairs(report.plots) do
      list[1].curves[i] = plot.curves[1]
    end
  end
  return table.move(report.histograms, 1, #report.histograms, #list + 1, list)
end

---@param plot Plot
---@param curve { name: string }
---@return boolean
function plots.is_hidden(plot, curve) return plots.choices().hidden[plot.name .. "\n" .. curve.name] == true end

---@param plot Plot
---@param curve { name: string }
function plots.toggle(plot, curve)
  plots.choices().hidden[plot.name .. "\n" .. curve.name] = not plots.is_hidden(plot, curve)
end

---@param plot Plot
---@param axis "x"|"y"
---@return boolean
function plots.is_log(plot, axis)
  local chosen = plots.choices().log[plot.name .. "\n" .. axis]
  if chosen == nil then return plot[axis].log == true end
  return chosen
end

---@param plot Plot
---@param axis "x"|"y"
function plots.toggle_log(plot, axis) plots.choices().log[plot.name .. "\n" .. axis] = not plots.is_log(plot, axis) end

--- An earlier run may have had other measures, so they are found by name.
---@param series Series
local function curve_in(series, plot, curve)
  local x, y = not plot.x.name and plot.x.column or nil, nil
  for i, name in ipairs(series.names) do
    x, y = name == plot.x.name and i + 2 or x, name == curve.name and i + 2 or y
  end
  return x and y and series:curve(x, y) or ""
end

local function time_axis(axis)
  local series, per_step = session.series, clock.per_step()
  local first = series.count > 0 and series:sample(1)[1] or 0
  axis.whole = clock.unit() == "steps"
  axis.min = first * per_step
  axis.max = math.max(session.until_step or 0, first + MIN_STEPS) * per_step
end

---@param plot Plot
---@return Chart
local function line_chart(plot)
  local x = { label = plot.x.label, log = plots.is_log(plot, "x") }
  local y = { label = plot.y.label, log = plots.is_log(plot, "y"), min = plot.y.min, max = plot.y.max }
  if not plot.x.name then time_axis(x) end
  -- A run that went on far beyond the end that the user has set would squeeze the others.
  local last = not plot.x.name and session.until_step and math.max(x.max, session.series.latest[plot.x.column] or 0)
  local lines, earlier, own_style = {}, {}, "curve"
  for _, run in ipairs(runs.earlier()) do
    if run.series and (run == picked or not plots.choices().no_earlier) then earlier[#earlier + 1] = run end
    if run.series and run == picked then own_style = "earlier" end
  end
  for _, curve in ipairs(plot.curves) do
    if not plots.is_hidden(plot, curve) then
      for _, run in ipairs(earlier) do
        local drawn, style = curve_in(run.series, plot, curve), run == picked and "curve" or "earlier"
        lines[#lines + 1] = { points = last and points.up_to(drawn, last) or drawn, color = curve.color, style = style }
      end
      local drawn = curve_in(session.series, plot, curve)
      lines[#lines + 1] = { points = drawn, color = curve.color, style = own_style, curve = curve }
    end
  end
  return { x = x, y = y, lines = lines }
end

--- The two ends of a bin.
---@param histogram Histogram
---@param bin integer
---@return number, number
function plots.bin(histogram, bin)
  local width = (histogram.max - histogram.min) / #histogram.counts
  return histogram.min + (bin - 1) * width, histogram.min + bin * width
end

---@param histogram Histogram
---@return Chart
local function bar_chart(histogram)
  local bars, width = {}, (histogram.max - histogram.min) / #histogram.counts
  for i, count in ipairs(histogram.counts) do
    bars[i] = points.pack(plots.bin(histogram, i) + width / 2, count)
  end
  return {
    x = { label = histogram.name, min = histogram.min, max = histogram.max },
    y = { label = "agents", whole = true, max = 3 },
    lines = { { points = table.concat(bars), color = histogram.color, style = "bars", bar_width = width } },
  }
end

--- Without a title or a legend, which a panel makes of widgets.
---@param plot Plot|Histogram
---@return Chart
function plots.chart(plot)
  return plot.counts and bar_chart(plot --[[@as Histogram]]) or line_chart(plot --[[@as Plot]])
end

--- Writes a PNG file on white, with titles and legends.
---@param path string
---@param list? (Plot|Histogram)[] all by default
---@return boolean written
---@return string problem
function plots.save_png(path, list)
  local charts = {}
  for i, plot in ipairs(list or plots.list()) do
    local chart, faint = plots.chart(plot), false
    for _, line in ipairs(chart.lines) do
      ---@cast line ChartLine|{ curve: { name: string }? }
      line.name, faint = line.curve and line.curve.name, faint or line.style == "earlier"
    end
    local remark = plot.counts and (", step %d"):format(session.frame.steps)
      or faint and ". Earlier runs are faint."
      or ""
    chart.title, chart.subtitle = plot.name, ("%s, seed %d%s"):format(session.title(), session.seed, remark)
    charts[i] = chart
  end
  return native.save(path, charts)
end

return plots
