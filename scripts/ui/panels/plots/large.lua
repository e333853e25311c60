-- One plot in place of the world, above the table of runs. The controls beside it stay in reach.
local figure = require("ui.panels.plots.figure")
local gfx = require("native.gfx")
local history = require("ui.panels.plots.history")
local layout = require("ui.kit.layout")
local plots = require("ui.model.plots")
local runs = require("ui.model.runs")
local saving = require("ui.panels.plots.saving")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local large = {}

local MARGIN, TABLE_SHARE, MIN_CHART = 8, 0.28, 150

---@return boolean
function large.showing() return plots.list()[plots.choices().large] ~= nil end

function large.close()
  plots.choices().large = nil
  plots.pick("large/runs", nil)
end

local function draw_buttons(plot)
  local place, choices, earlier = layout.flow(), plots.choices(), #runs.earlier() > 0
  local function button(label, on)
    return widgets.button("large/" .. label, place(widgets.button_width(label)), { label = label, on = on })
  end
  for _, axis in ipairs(plot.curves and { "x", "y" } or {}) do
    if button("Log " .. axis, plots.is_log(plot, axis)) then plots.toggle_log(plot, axis) end
  end
  if earlier and plot.curves and button("Earlier runs", not choices.no_earlier) then
    choices.no_earlier = not choices.no_earlier
  end
  if button("Save PNG") then saving.png(plot) end
  if #runs.list() > 0 and button("Save runs") then saving.runs() end
  if earlier and button("Forget runs") then saving.forget_runs() end
end

local function draw_inside(inner)
  local list, choices = plots.list(), plots.choices()
  local plot, place = list[choices.large], layout.flow()
  local closed = widgets.heading("large", text.title(plot.name))
  for i, other in ipairs(#list > 1 and list or {}) do
    local options = { label = text.title(other.name), on = other == plot, quiet = true }
    if widgets.button("large/plot/" .. i, place(widgets.button_width(options.label)), options) then
      choices.large = i
    end
  end
  local rows = #runs.list() > 0 and math.min(layout.recall("large/runs"), inner.h * TABLE_SHARE) or 0
  local left = inner.y + inner.h - layout.column.y - rows - layout.recall("large/buttons") - 2 * theme.GAP - 1
  local least = MIN_CHART + figure.legend_height(plot, inner.w)
  figure.draw("large/figure", plot, layout.row(math.max(left, least)))
  local buttons = layout.row(layout.recall("large/buttons"))
  layout.remember("large/buttons", layout.stack(buttons.x, buttons.y, buttons.w, function() draw_buttons(plot) end))
  if #runs.list() > 0 then
    layout.scroll("large/runs", layout.row(rows), 4, function() history.draw("large/runs", plot, true) end)
  end
  if closed then large.close() end
end

--- Does nothing unless a plot has been chosen.
---@param area Rect
function large.draw(area)
  if not large.showing() then return end
  local rect = layout.inset(area, MARGIN)
  layout.cover(area)
  gfx.box(area.x, area.y, area.w, area.h, theme.color.backdrop)
  widgets.surface(rect)
  layout.scroll("large", rect, theme.PAD, function()
    local column = layout.column
    draw_inside(layout.rect(column.x, column.y, column.w, rect.h - 2 * theme.PAD))
  end)
end

return large
