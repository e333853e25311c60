-- A scene's plots and histograms as plain data, the same for the window and for `throng run`.
-- scripts/ui/annotations/report.lua describes it.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local species = require "scene.api.species"

local plots = {}

local BINS, SERIES_COLORS = 20, 7
local STEP_COLUMN, TIME_COLUMN = 1, 2 -- of a sample; the measures follow

---@param color any A colour, a species or a field.
---@return string? name_or_code
local function color_text(color)
  if type(color) == "table" then color = color.color end
  if not engine.is_vec(color) then return type(color) == "string" and color or nil end
  local function byte(level) return level > 0 and math.floor(math.min(level, 1) * 255.999) or 0 end
  return ("#%02x%02x%02x"):format(byte(color.x), byte(color.y), byte(color.z))
end

local PLURALS = { { "$", "" }, { "$", "s" }, { "$", "es" }, { "fe?$", "ves" }, { "y$", "ies" } }

---The species or field that a measure's name starts with, as "wolves" and "blue ships" do.
local function owner_of(measure)
  for _, list in ipairs { species.list, field.list } do
    for _, owner in ipairs(list) do
      for _, plural in ipairs(PLURALS) do
        local word = owner.name:lower():gsub(plural[1], plural[2], 1) .. " "
        if (measure:lower():gsub("_", " ") .. " "):sub(1, #word) == word then return owner.handle end
      end
    end
  end
end

---The scene's choice comes first, then the agents' colour, and then one that the plot does not have yet.
local function color_curves(curves, chosen)
  local taken = {}
  local function give(curve, color)
    if color then
      curve.color, taken[color] = color, true
    end
  end
  for _, curve in ipairs(curves) do
    give(curve, color_text(chosen[curve.name]))
  end
  for _, curve in ipairs(curves) do
    local color = not curve.color and color_text(owner_of(curve.name))
    give(curve, not taken[color] and color)
  end
  for _, curve in ipairs(curves) do
    for n = 0, SERIES_COLORS do
      local color = engine.series_color(curve.column - TIME_COLUMN - 1 + n)
      give(curve, not curve.color and (n == SERIES_COLORS or not taken[color]) and color)
    end
  end
end

local function describe(name, options, columns, colors)
  local curves, unit, log = {}, declarations.made.scene.time_unit or "steps", options.log or ""
  for _, measure in ipairs(options) do
    curves[#curves + 1] = columns[measure] and { name = measure, column = columns[measure] }
  end
  color_curves(curves, colors)
  local against = columns[options.against] and options.against
  return {
    name = name,
    curves = curves,
    x = {
      name = against,
      column = columns[against] or unit == "steps" and STEP_COLUMN or TIME_COLUMN,
      label = options.x_label or against or unit,
      log = log:find "x" ~= nil,
    },
    y = { label = options.y_label, log = log:find "y" ~= nil, min = options.min, max = options.max },
  }
end

---Those that the scene declares, and then one for each measure that is on none of them.
---@return table[]
function plots.list()
  local list, columns, plotted, colors = {}, {}, {}, {}
  for i, measure in ipairs(declarations.made.measures) do
    columns[measure.name] = TIME_COLUMN + i
  end
  for i, plot in ipairs(live.declared.plot) do
    -- A measure keeps its colour in the plots that follow.
    for name, color in pairs(plot.options.colors or {}) do
      colors[name] = color
    end
    list[i] = describe(plot.name, plot.options, columns, colors)
    list[i].declared = true
    for _, name in ipairs(plot.options) do
      plotted[name] = true
    end
  end
  for _, measure in ipairs(declarations.made.measures) do
    if not plotted[measure.name] then list[#list + 1] = describe(measure.name, { measure.name }, columns, colors) end
  end
  return list
end

local function values_of(histogram)
  local values, value = {}, histogram.options.value or histogram.name
  local low, high = math.huge, -math.huge
  for agent in histogram.options.of:all() do
    local number = type(value) == "string" and agent[value] or type(value) == "function" and value(agent) ---@type any
    if engine.is_vec(number) then number = number:length() end
    if type(number) == "number" and math.abs(number) < 1e300 then
      values[#values + 1], low, high = number, math.min(low, number), math.max(high, number)
    end
  end
  return values, #values > 0 and low or 0, #values > 0 and high or 1
end

---Values beyond a range that the scene gave count in the bin at that end.
local function count_up(histogram)
  local values, low, high = values_of(histogram)
  local bins, counts = math.tointeger(histogram.options.bins or BINS), {}
  low, high = histogram.options.min or low, histogram.options.max or high
  if high - low <= math.abs(low) * 1e-9 then high = low + math.max(math.abs(low), 1) end
  for i = 1, bins do
    counts[i] = 0
  end
  for _, number in ipairs(values) do
    local bin = math.floor(math.max(math.min((number - low) / (high - low) * bins, bins - 1), 0)) + 1
    counts[bin] = counts[bin] + 1
  end
  local of = histogram.options.of
  return { name = histogram.name, min = low, max = high, counts = counts, color = color_text(of) }
end

---It runs the scene's own code.
---@return table[]
function plots.histograms()
  local list = {}
  for i, histogram in ipairs(live.declared.histogram) do
    list[i] = count_up(histogram)
  end
  return list
end

local function alone(name, list)
  for _, plot in ipairs(list) do
    for _, curve in ipairs(plot.curves) do
      if curve.name == name and not plot.x.name then
        return { name = name, curves = { curve }, x = plot.x, y = plot.y }
      end
    end
  end
  for i, measure in ipairs(declarations.made.measures) do
    if measure.name == name then return describe(name, { name }, { [name] = TIME_COLUMN + i }, {}) end
  end
end

---For `throng run`, with the histograms last and shaped like plots. See engine/session/plots.h.
---@param name? string
---@return table[]
function plots.named(name)
  local all, found, names = plots.list(), {}, {}
  for _, plot in ipairs(all) do
    names[plot.name], found[#found + 1] = true, (not name or plot.name == name) and plot or nil
  end
  for _, measure in ipairs(declarations.made.measures) do
    names[measure.name] = true
  end
  found[1] = found[1] or alone(name, all)
  for _, declared in ipairs(live.declared.histogram) do
    local bars = (not name or declared.name == name) and count_up(declared)
    names[declared.name] = true
    if bars then
      bars.x, bars.y = { label = bars.name, min = bars.min, max = bars.max }, { label = "agents" }
      bars.curves, found[#found + 1] = { { color = bars.color } }, bars
    end
  end
  if not next(names) then
    engine.wrong_usage "there is nothing to plot, because the scene has no measure or histogram."
  end
  if #found == 0 then
    engine.wrong_usage(("there is no plot '%s'.%s"):format(name, engine.suggest(name, check.names(names))))
  end
  return found
end

return plots
