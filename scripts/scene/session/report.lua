-- What the window's panels show of a scene, as plain data. scripts/ui/annotations/report.lua describes it.
local codec = require "wire.codec"
local declarations = require "scene.declarations"
local engine = require "engine"
local inspector = require "scene.session.inspector"
local live = require "scene.api.window"
local panels = require "scene.session.panels"
local params = require "scene.api.params"
local plots = require "scene.session.plots"
local tools = require "scene.session.tools"

local report = {}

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
    default = param.default,
    min = param.min,
    max = param.max,
    step = param.step,
    choices = param.choices and map(param.choices, function(choice) return type(choice) ~= "table" and choice end),
    restart = param.needs_restart,
  }
end

local computed = { panels = {}, histograms = {} }

---The parts that run the scene's own code.
function report.compute()
  computed = { panels = {}, histograms = {}, inspected = inspector.describe() }
  for i, panel in ipairs(live.declared.panel) do
    computed.panels[i] = { name = panel.name, controls = panels.run(panel) }
  end
  computed.histograms = plots.histograms()
end

---@param facts table What the engine knows: title, about, timing, rules and measures.
---@param inspected integer The id of the agent that this viewer inspects, or 0.
---@return string bytes
function report.encode(facts, inspected)
  facts.index, facts.indexes = engine.choose_index(), engine.indexes
  facts.time_unit, facts.pace = declarations.made.scene.time_unit, declarations.made.scene.pace
  facts.plots = plots.list()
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
