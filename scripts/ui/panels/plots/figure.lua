-- One plot or histogram with its legend, small or large.
local chart = require("ui.kit.chart")
local clock = require("ui.model.clock")
local gfx = require("native.gfx")
local layout = require("ui.kit.layout")
local plots = require("ui.model.plots")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local figure = {}

local KEY_WIDTH, WIDEST_KEY, KEY_SPACING = 160, 220, 24

local function key_height() return math.max(20, theme.TARGET) end

local function keys_across(width) return math.max((width + KEY_SPACING) // (KEY_WIDTH + KEY_SPACING), 1) end

--- How much of a figure's height its legend takes.
---@param plot Plot|Histogram
---@param width number
---@return number
function figure.legend_height(plot, width)
  local rows = math.ceil(#(plot.curves or {}) / keys_across(width))
  return rows * key_height()
end

local function draw_legend(id, plot, rect, sample)
  local across = keys_across(rect.w)
  local width = across > 1 and #plot.curves > 1 and math.min((rect.w + KEY_SPACING) / across - KEY_SPACING, WIDEST_KEY)
    or rect.w
  for i, curve in ipairs(plot.curves) do
    local x, y = rect.x + (i - 1) % across * (width + KEY_SPACING), rect.y + (i - 1) // across * key_height()
    local place = layout.rect(x, y, width, math.max(16, theme.TARGET))
    local clicked = chart.key(id .. "/" .. curve.name, place, {
      name = text.title(curve.name),
      color = curve.color,
      value = text.number(sample[curve.column] or (0 / 0)),
      hidden = plots.is_hidden(plot, curve),
    })
    if clicked then plots.toggle(plot, curve) end
  end
end

--- Marks the moment under the mouse, or else the one that the run is rewound to.
---@return number[] sample of that moment, or else the latest
local function mark_moment(plot, x, y)
  local series, against = session.series, plot.x.name ~= nil
  if series.count == 0 then return series.latest end
  local pointed = not against and chart.pointed_at(x, y)
  local sample = pointed and series:nearest(pointed, plot.x.column) or series.cursor and series:nearest(series.cursor)
  if not (sample or against) then return series.latest end
  sample = sample or series.latest
  local across = sample[plot.x.column] or (0 / 0)
  if not against then chart.cursor(x, y, across, pointed and text.number(across) .. " " .. clock.unit() or nil) end
  for _, curve in ipairs(plot.curves) do
    local down = not plots.is_hidden(plot, curve) and sample[curve.column]
    if down then gfx.disc(chart.place(x, across), chart.place(y, down), 3, theme.color.text) end
  end
  return sample
end

local function mark_bin(histogram, x, y)
  local pointed = chart.pointed_at(x, y)
  local bin = pointed
    and math.floor((pointed - histogram.min) / (histogram.max - histogram.min) * #histogram.counts) + 1
  if not (bin and histogram.counts[bin]) then return end
  local from, to = plots.bin(histogram, bin)
  chart.cursor(x, y, (from + to) / 2, ("%.3g to %.3g: %s"):format(from, to, text.count(histogram.counts[bin])))
end

---@param id string
---@param plot Plot|Histogram
---@param rect Rect
---@return boolean clicked on the chart itself
function figure.draw(id, plot, rect)
  local legend = figure.legend_height(plot, rect.w)
  local area = layout.rect(rect.x, rect.y + legend, rect.w, rect.h - legend)
  local x, y = chart.draw(plots.chart(plot), area)
  if plot.curves then
    draw_legend(id, plot, rect, x and mark_moment(plot, x, y) or session.series.latest)
  elseif x then
    mark_bin(plot, x, y)
  end
  return (layout.touch(id, area, { role = "button", label = "Chart of " .. text.title(plot.name) }))
end

return figure
