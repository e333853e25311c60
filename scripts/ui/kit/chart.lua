-- Line plots and histograms, with axes and the values under the mouse.
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local chart = {}

local color = theme.color
local LABEL_SIZE = 10.5

--- Round numbers from `low` to `high`, about `count` of them.
---@return number[]
function chart.ticks(low, high, count)
  local rough = (high - low) / count
  local step = 10 ^ math.floor(math.log(rough, 10))
  step = step * (rough > 5 * step and 10 or rough > 2 * step and 5 or rough > step and 2 or 1)
  local ticks, first = {}, math.ceil(low / step - 1e-9)
  for i = 0, count + 1 do
    if (first + i) * step <= high + step * 1e-9 then ticks[i + 1] = (first + i) * step end
  end
  return ticks
end

local function brief(number)
  local size = math.abs(number)
  if size >= 1e4 and size < 1e9 then
    return size < 1e6 and ("%.6gk"):format(number / 1e3) or ("%.6gM"):format(number / 1e6)
  end
  return ("%.6g"):format(number)
end

--- A range that has some height, and starts at zero if it nearly does.
local function roomy(low, high)
  if low > high then return 0, 1 end
  if low > 0 and low < high / 2 then low = 0 end
  if high - low > math.abs(high) * 1e-5 then return low, high + (high - low) * 0.05 end
  return low == 0 and 0 or low - math.abs(low) / 10, high == 0 and 1 or high + math.abs(high) / 10
end

--- Draws the axes, and gives the rect inside them.
---@param names? string[] stand at 1, 2, 3... in place of numbers
---@return Rect
local function axes(rect, left, right, low, high, names)
  local levels, margin = chart.ticks(low, high, math.max(math.floor(rect.h / 30), 3)), 0
  for _, level in ipairs(levels) do
    margin = math.max(margin, gfx.text_width(brief(level), "regular", LABEL_SIZE))
  end
  margin = math.ceil(margin / 12) * 12 + 5 -- in steps, so that the plot does not twitch as its labels change
  local inner = layout.rect(rect.x + margin, rect.y + 5, rect.w - margin, rect.h - 21)
  local style = { size = LABEL_SIZE, color = color.faint, align = 1 }
  for _, level in ipairs(levels) do
    local y = inner.y + inner.h * (high - level) / (high - low)
    gfx.box(inner.x, y, inner.w, 1, color.control)
    text.draw(brief(level), layout.rect(rect.x, y - 8, margin - 5, 16), style)
  end
  gfx.box(inner.x, inner.y + inner.h, inner.w, 1, color.hover)
  for i, name in ipairs(names or {}) do
    local width = inner.w / #names
    style.align = 0.5
    text.draw(name, layout.rect(inner.x + (i - 1) * width, rect.y + rect.h - 13, width, 16), style)
  end
  for _, tick in ipairs(names and {} or chart.ticks(left, right, math.max(math.floor(inner.w / 45), 2))) do
    local x, label = inner.x + inner.w * (tick - left) / (right - left), brief(tick)
    local width = gfx.text_width(label, "regular", LABEL_SIZE)
    gfx.box(x - 1, inner.y + inner.h, 1, 4, color.hover)
    gfx.text(
      label,
      math.min(x - width / 2, rect.x + rect.w - width),
      rect.y + rect.h - 5,
      color.faint,
      "regular",
      LABEL_SIZE
    )
  end
  return inner
end

local function legend(name, tone, value)
  local row = layout.row(theme.LINE - 2)
  local width = math.min(text.width(value), row.w * 0.6)
  gfx.box(row.x, row.y + row.h / 2 - 1.5, 12, 3, tone, 1)
  text.draw(name, layout.rect(row.x + 18, row.y, row.w - 24 - width, row.h))
  text.draw(value, layout.rect(row.x + row.w - width, row.y, width, row.h))
end

--- One line through the buckets' extremes, at most one stroke to a point of width.
local function trace(series, measure, inner, last_step, low, high)
  local lows, highs, steps, points, count = series.lows[measure], series.highs[measure], series.steps, {}, 0
  local per_step, per_value, floor = inner.w / last_step, inner.h / (high - low), inner.y + inner.h
  for i = 1, #steps do
    if lows[i] <= highs[i] then
      local x, first, second =
        inner.x + steps[i] * per_step, floor - (lows[i] - low) * per_value, floor - (highs[i] - low) * per_value
      if first - second < 1.5 then
        points[count + 1], points[count + 2], count = x, (first + second) / 2, count + 2
      else
        if count > 0 and points[count] < (first + second) / 2 then
          first, second = second, first
        end
        points[count + 1], points[count + 2], points[count + 3], points[count + 4], count =
          x, first, x, second, count + 4
      end
    end
  end
  return points
end

--- Plots measures against the step, under their legend.
---@param series Series
---@param measures integer[]
---@param height number
function chart.lines(series, measures, height)
  local column = layout.column
  layout.space(2)
  local keys = layout.row(#measures * (theme.LINE - 2 + theme.GAP) - theme.GAP)
  local rect, last_step = layout.row(height), math.max(series.latest[1] or 0, 10)
  if not layout.visible(layout.rect(keys.x, keys.y, keys.w, column.y - keys.y)) then return end
  local low, high = math.huge, -math.huge
  for _, measure in ipairs(measures) do
    low, high = math.min(low, series.least[measure]), math.max(high, series.most[measure])
  end
  low, high = roomy(low, high)
  local inner = axes(rect, 0, last_step, low, high)
  for _, measure in ipairs(measures) do
    gfx.lines(trace(series, measure, inner, last_step, low, high), 1.5, theme.series(measure))
  end

  local sample, hovered = series.latest, layout.hovered(inner)
  if (hovered or series.cursor) and series.count > 0 then
    sample = series:nearest(hovered and (input.x - inner.x) / inner.w * last_step or assert(series.cursor))
    local x = inner.x + sample[1] / last_step * inner.w
    gfx.box(x, inner.y, 1, inner.h, color.faint)
    local tip = { text = "step " .. text.count(sample[1]), rect = layout.rect(x, inner.y + inner.h + 34, 0, 0) }
    if hovered then layout.tip = tip end
    for _, measure in ipairs(measures) do
      gfx.disc(x, inner.y + inner.h * (high - sample[measure + 2]) / (high - low), 3, theme.series(measure))
    end
  end
  layout.stack(keys.x, keys.y, keys.w, function()
    for _, measure in ipairs(measures) do
      legend(text.title(series.names[measure]), theme.series(measure), text.number(sample[measure + 2] or (0 / 0)))
    end
  end)
end

---@param histogram Histogram
---@param tone integer
---@param height number
function chart.bars(histogram, tone, height)
  local key, rect, counts = layout.row(theme.LINE - 2), layout.row(height), histogram.counts
  local _, most = roomy(0, math.max(3, table.unpack(counts)))
  local inner = axes(rect, histogram.min, histogram.max, 0, most)
  local width, span, reading = inner.w / #counts, (histogram.max - histogram.min) / #counts, ""
  for i, count in ipairs(counts) do
    local place, rise = layout.rect(inner.x + (i - 1) * width, inner.y, width, inner.h), inner.h * count / most
    local hovered = layout.hovered(place)
    gfx.box(place.x, inner.y + inner.h - rise, math.max(width - 1, 1), rise, hovered and color.text or tone)
    if hovered then
      reading = ("%.3g to %.3g: %s"):format(histogram.min + (i - 1) * span, histogram.min + i * span, text.count(count))
    end
  end
  layout.stack(key.x, key.y, key.w, function() legend(text.title(histogram.name), tone, reading) end)
end

--- Where the values stand along the axis: at their numbers if they all are numbers, and otherwise evenly.
local function positions_of(values)
  local positions = {}
  for i, value in ipairs(values) do
    positions[i] = tonumber(value)
    if not positions[i] then break end
  end
  if #positions == #values and #values > 1 then return positions, true end
  for i = 1, #values do
    positions[i] = i
  end
  return positions, false
end

--- A mean for each of a parameter's values, with a bar of one standard deviation each way.
---@param measure { name: string, spreads: Spread[] }
---@param values string[]
---@param tone integer
---@param height number
function chart.spreads(measure, values, tone, height)
  local key, rect, positions, numeric = layout.row(theme.LINE - 2), layout.row(height), positions_of(values)
  local left, right, low, high = math.huge, -math.huge, math.huge, -math.huge
  for i, spread in ipairs(measure.spreads) do
    left, right = math.min(left, positions[i]), math.max(right, positions[i])
    if spread.mean == spread.mean then
      low, high = math.min(low, spread.mean - spread.deviation), math.max(high, spread.mean + spread.deviation)
    end
  end
  local room = numeric and right > left and (right - left) * 0.03 or 0.5
  left, right, low, high = left - room, right + room, roomy(low, high)
  local inner, points, reading, nearest = axes(rect, left, right, low, high, not numeric and values or nil), {}, "", 20
  for i, spread in ipairs(measure.spreads) do
    local x, y =
      inner.x + inner.w * (positions[i] - left) / (right - left),
      inner.y + inner.h * (high - spread.mean) / (high - low)
    local reach = inner.h * spread.deviation / (high - low)
    if y == y then
      gfx.box(x - 1.5, y - reach, 3, 2 * reach, theme.fade(tone, 0.45))
      gfx.disc(x, y, 2.5, tone)
      points[#points + 1], points[#points + 2] = x, y
    end
    if y == y and layout.hovered(inner) and math.abs(input.x - x) < nearest then
      nearest, reading = math.abs(input.x - x), ("%s: %.3g ± %.2g"):format(values[i], spread.mean, spread.deviation)
    end
  end
  if numeric then gfx.lines(points, 1.5, tone) end
  layout.stack(key.x, key.y, key.w, function() legend(text.title(measure.name), tone, reading) end)
end

return chart
