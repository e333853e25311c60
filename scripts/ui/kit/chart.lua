-- Charts as widgets: the engine draws them, and this adds legends that can be clicked, and the values under the mouse.
local Findings = require("ui.model.findings")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local native = require("native.chart")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local chart = {}

local SMALL_TEXT, LARGE_TEXT, LARGE_FROM, KEY_WIDTH = 10.5, 13, 420, 14
local MOST_SPOKEN = 30

--- Draws it into the rect, if that is in view.
---@param drawn Chart
---@param rect Rect
---@return ChartScale? x
---@return ChartScale? y
function chart.draw(drawn, rect)
  if not layout.visible(rect) then return end
  return native.draw(
    drawn,
    rect.x,
    rect.y,
    rect.w,
    rect.h,
    text.size { size = rect.w >= LARGE_FROM and LARGE_TEXT or SMALL_TEXT }
  )
end

--- Where a value is drawn.
---@param scale ChartScale
---@param value number
---@return number
function chart.place(scale, value)
  local measure = scale.log and math.log(value, 10) or value
  return scale.from + (measure - scale.low) / (scale.high - scale.low) * (scale.to - scale.from)
end

--- The value at the mouse, while that is on the chart.
---@param x ChartScale
---@param y ChartScale
---@return number?
function chart.pointed_at(x, y)
  if not layout.hovered(layout.rect(x.from, y.to, x.to - x.from, y.from - y.to)) then return nil end
  local measure = x.low + (input.x - x.from) / (x.to - x.from) * (x.high - x.low)
  return x.log and 10 ^ measure or measure
end

--- A line down the chart, with words above it if there are any.
---@param x ChartScale
---@param y ChartScale
---@param value number
---@param words? string
function chart.cursor(x, y, value, words)
  local at = chart.place(x, value)
  gfx.box(at, y.to, 1, y.from - y.to, theme.color.faint)
  if words then layout.tip = { text = words, rect = layout.rect(at, y.from + 34, 0, 0) } end
end

--- One entry of a legend, which is a switch for its curve.
---@param id string
---@param rect Rect
---@param entry { name: string, color: string?, value: string, hidden: boolean? }
---@return boolean clicked
function chart.key(id, rect, entry)
  layout.describe(rect, { role = "text", label = entry.name .. ": " .. entry.value })
  local clicked, hovered =
    layout.touch(id, rect, { role = "switch", label = "Show " .. entry.name, on = not entry.hidden })
  local style, width =
    { color = entry.hidden and theme.color.faint or nil }, math.min(text.width(entry.value), rect.w * 0.5)
  if hovered then
    gfx.box(rect.x - 4, rect.y - 2, rect.w + 8, rect.h + 4, theme.color.control, 4)
    layout.tip = { text = entry.hidden and "Show this curve" or "Hide this curve", rect = rect }
  end
  if not entry.hidden then native.key(rect.x + 2, rect.y + rect.h / 2, KEY_WIDTH - 4, entry.color, SMALL_TEXT) end
  local left = rect.x + KEY_WIDTH + 6
  local right = text.draw(entry.name, layout.rect(left, rect.y, rect.x + rect.w - left - width - 4, rect.h), style)
  if entry.hidden then gfx.box(left, rect.y + rect.h / 2, right - left, 1, theme.color.faint) end
  text.draw(entry.value, layout.rect(rect.x + rect.w - width, rect.y, width, rect.h), style)
  return clicked
end

--- A mean for each of a parameter's values, with one standard deviation each way, in the column's next row.
---@param measure { name: string, spreads: Spread[] }
---@param param string
---@param values string[]
---@param height number
function chart.spreads(measure, param, values, height)
  local drawn, places = Findings.chart(measure, param, values)
  local rect, means = layout.row(height), {}
  for i, spread in ipairs(measure.spreads) do
    if spread.runs > 0 and #means < MOST_SPOKEN then
      means[#means + 1] = ("%s at %s"):format(text.number(spread.mean), values[i])
    end
  end
  local label = ("%s against %s: %s"):format(measure.name, param, table.concat(means, ", "))
  layout.describe(rect, { role = "text", label = label })
  local x, y = chart.draw(drawn, rect)
  local pointed = x and y and chart.pointed_at(x, y)
  if not (pointed and places[1]) then return end
  local nearest = 1
  for i, place in ipairs(places) do
    if math.abs(place - pointed) < math.abs(places[nearest] - pointed) then nearest = i end
  end
  local spread = measure.spreads[nearest]
  if spread.runs == 0 then return end
  chart.cursor(
    assert(x),
    assert(y),
    places[nearest],
    ("%s: %s ± %.2g"):format(values[nearest], text.number(spread.mean), spread.deviation)
  )
end

return chart
