-- What the window's panels show of a scene, as plain data. scripts/ui/annotations/report.lua describes it.
local codec = require "wire.codec"
local engine = require "engine"
local inspector = require "scene.session.inspector"
local live = require "scene.api.window"
local panels = require "scene.session.panels"
local params = require "scene.api.params"
local tools = require "scene.session.tools"

local report = {}

local BINS = 20

local function map(list, fn)
  local result = {}
  for i, item in ipairs(list) do
    result[i] = fn(item)
  end
  return result
end

---@param param Param
---@return Control
local function control_of(param)
  return {
    name = param.name,
    label = param.label,
    value = params.values[param.name],
    min = param.min,
    max = param.max,
    step = param.step,
    choices = param.choices and map(param.choices, function(choice) return type(choice) ~= "table" and choice end),
    restart = param.needs_restart,
  }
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
  return { name = histogram.name, min = low, max = high, counts = counts }
end

local computed = { panels = {}, histograms = {} }

---The parts that run the scene's own code.
function report.compute()
  computed = { panels = {}, histograms = {}, inspected = inspector.describe() }
  for i, panel in ipairs(live.declared.panel) do
    computed.panels[i] = { name = panel.name, controls = panels.run(panel) }
  end
  for i, histogram in ipairs(live.declared.histogram) do
    computed.histograms[i] = count_up(histogram)
  end
end

---@param facts table What the engine knows: title, about, timing, rules and measures.
---@param inspected integer The id of the agent that this viewer inspects, or 0.
---@return string bytes
function report.encode(facts, inspected)
  for _, rule in ipairs(facts.rules) do
    local notes = {}
    for note in rule.notes:gmatch "[^\n]+" do
      notes[#notes + 1] = note
    end
    rule.notes = notes
  end
  facts.index, facts.indexes = engine.choose_index(), engine.indexes
  facts.params = map(params.list, control_of)
  facts.buttons = map(live.declared.button, function(button) return button.name end)
  facts.keys = map(live.declared.key, function(key) return { key = key.name, about = key.about } end)
  facts.tools = map(tools.list(), function(tool)
    local options = tool.options
    return {
      name = tool.name,
      about = options.about,
      choices = options.choices and map(options.choices, tostring),
      in_hand = options.in_hand,
      spacing = options.spacing,
      hovers = options.hover ~= nil,
    }
  end)
  facts.panels, facts.histograms = computed.panels, computed.histograms
  -- A scene that had to be stopped is not asked again, so what was computed may be another viewer's.
  if computed.inspected and computed.inspected.id == inspected then facts.inspected = computed.inspected end
  return codec.encode(facts)
end

return report
