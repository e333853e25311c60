-- The scene's plots and histograms, above the table of its runs. Their parts are in the folder plots/.
local commands = require("ui.shell.commands")
local figure = require("ui.panels.plots.figure")
local history = require("ui.panels.plots.history")
local layout = require("ui.kit.layout")
local plots = require("ui.model.plots")
local runs = require("ui.model.runs")
local saving = require("ui.panels.plots.saving")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

-- Of a chart, as shares of its width.
local TALL, SHORT = 0.66, 0.5

local function draw_plot(number, plot, share)
  local width, choices = layout.column.w, plots.choices()
  if plot.declared then
    widgets.paragraph(text.title(plot.name), { face = "bold", size = theme.SMALL })
    layout.space(-2)
  end
  local tallest = theme.touch and 180 or 240 -- a legend for fingers takes the difference
  local rect = layout.row(figure.legend_height(plot, width) + math.floor(math.min(width * share, tallest)))
  if figure.draw("plots/" .. number, plot, rect) then choices.large = choices.large ~= number and number or nil end
end

local function draw_runs(plot)
  history.draw("plots/runs", plot, false)
  local clicked = widgets.buttons("plots", { "Save runs", "Forget runs" })
  if clicked then (clicked == 1 and saving.runs or saving.forget_runs)() end
end

local function draw()
  local list, choices = plots.list(), plots.choices()
  if #list == 0 then return widgets.note('Plot a number with measure("name", function() return ... end).') end
  for i, plot in ipairs(list) do
    draw_plot(i, plot, #list > 1 and SHORT or TALL)
  end
  if plots.can_join() and widgets.switch("plots/together", "On one chart", choices.together) ~= nil then
    choices.together = not choices.together
  end
  if #runs.earlier() > 0 then draw_runs(list[1]) end
  local clicked = widgets.buttons("plots", { "Large", "Save CSV", "Save PNG", "Experiment" }, choices.large and 1)
  if clicked == 1 then choices.large = not choices.large and 1 or nil end
  if clicked == 2 then saving.csv() end
  if clicked == 3 then saving.png() end
  if clicked == 4 then commands.find("panel.experiment").run() end
end

---@type Panel
return {
  id = "plots",
  title = "Plots",
  side = "right",
  tab = true,
  draw = draw,
  on_close = function() plots.pick("plots/runs", nil) end,
}
