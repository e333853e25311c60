-- `plot`: which measures share a chart, and how it looks. scene.session.plots turns these into what is drawn.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local live = require "scene.api.window"

local plots = {}

local MAX_CURVES = 12
local EXAMPLE = 'plot "people" { "healthy", "sick" }'
local LOG_AXES = { x = true, y = true, xy = true }

local limit = check.between(-1e299, 1e299)

local OPTIONS = {
  against = function(name) return check.text(name) and "a measure's name, in quotes" or nil end,
  colors = function(colors)
    local by_name = type(colors) == "table" and not getmetatable(colors) and colors[1] == nil
    return not by_name and 'a colour for each measure, as in { sick = "orange" }' or nil
  end,
  log = function(axes) return not LOG_AXES[axes] and '"x", "y" or "xy"' or nil end,
  max = limit,
  min = limit,
  x_label = check.text,
  y_label = check.text,
}

---A plot may stand above its measures, so those of the file wait here, each with the place of its line.
---@type { options: table, place: string }[]?
local unchecked = {}

local function check_measures(options, place)
  local names, known = {}, {}
  for i, measure in ipairs(declarations.made.measures) do
    names[i], known[measure.name] = measure.name, true
  end
  for _, name in ipairs(table.move(options, 1, #options, options.against and 2 or 1, { options.against })) do
    if not known[name] then
      local advice = #names > 0 and engine.suggest(name, names) or (' Declare it with measure("%s", ...).'):format(name)
      error(("%sthere is no measure '%s' to plot.%s"):format(place, name, advice), 0)
    end
  end
end

---@return table<string, boolean> curves
local function check_curves(name, options)
  local curves, named = {}, {}
  for key, value in pairs(options) do
    if type(key) == "string" then
      named[key] = value
    elseif type(value) ~= "string" or math.type(key) ~= "integer" or key < 1 or key > #options then
      check.fail("a plot takes the names of measures in quotes, as in %s, not %s.", EXAMPLE, check.show(value))
    elseif curves[value] then
      check.fail("the plot '%s' has the measure '%s' twice.", name, value)
    else
      curves[value] = true
    end
  end
  check.options("plot", named, OPTIONS)
  if #options == 0 then check.fail("a plot needs the name of a measure in quotes, as in %s.", EXAMPLE) end
  if #options > MAX_CURVES then check.fail("a plot can have %d measures, not %d.", MAX_CURVES, #options) end
  return curves
end

local function check_plot(name, options)
  if type(options) ~= "table" then check.fail("a plot takes its measures in { }, as in %s.", EXAMPLE) end
  local curves = check_curves(name, options)
  for _, measure in ipairs(check.names(options.colors or {})) do
    if not curves[measure] then
      check.fail(
        "the plot '%s' has no curve '%s' to colour.%s",
        name,
        measure,
        engine.suggest(measure, check.names(curves))
      )
    end
    local color = options.colors[measure]
    if not plots.OWNERS[getmetatable(color) or ""] then engine.check_color(color) end
  end
  if options.min and options.max and options.min >= options.max then
    check.fail "a plot's min must be below its max."
  end
  if (options.log or ""):find "y" and math.min(options.min or 1, options.max or 1) <= 0 then
    check.fail "on a log scale, a plot's min and max must be above 0."
  end
end

---What may stand for its own colour, by metatable.
plots.OWNERS = { species = true, field = true }

local function place_of_caller()
  local caller = engine.debug.getinfo(3, "Sl")
  return caller and caller.source:find "^@" and ("%s:%d: "):format(caller.source:sub(2), caller.currentline) or ""
end

function plots.declare(name, ...)
  check.heading("plot", name, EXAMPLE, ...)
  return function(options)
    check_plot(name, options)
    options = check.copy(options, 1)
    if unchecked then
      unchecked[#unchecked + 1] = { options = options, place = place_of_caller() }
    else
      check_measures(options, "")
    end
    live.declare("plot", { name = name, options = options })
  end
end

---From here on a plot is checked at once. A snapshot's are never: one whose measure has gone just lacks that curve.
function plots.finish_loading() unchecked = nil end

---Call once the scene's file has run.
function plots.check_file()
  for _, plot in ipairs(unchecked or {}) do
    check_measures(plot.options, plot.place)
  end
  plots.finish_loading()
end

return plots
