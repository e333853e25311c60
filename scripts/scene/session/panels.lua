-- Runs a scene's own panels. One is run to list its widgets, when it may change nothing; and again when the user has
-- touched one, which then returns its new value.
local check = require "scene.check"
local engine = require "engine"

local panels = {}

---@class Control
---@field kind? string
---@field name string
---@field label? string
---@field value? any
---@field min? number
---@field max? number
---@field step? number
---@field choices? any[]
---@field restart? boolean

local MAX_CONTROLS = 200
local RANGE_OPTIONS = { min = check.number, max = check.number, step = check.positive }

local ui = {}
check.guard_reads(ui, "a panel has no widget")
panels.widgets = ui

local controls, touched = {}, nil ---@type Control[], { name: string, value: any }?

---@param control Control
---@return any value
local function add(self, control, label)
  if self ~= ui then check.fail("%s needs a colon, as in ui:%s(...).", control.kind, control.kind) end
  if type(label) ~= "string" then
    check.fail("a %s needs its label first, not %s.", control.kind, engine.describe(label))
  end
  if #controls == MAX_CONTROLS then check.fail("a panel can have at most %d widgets.", MAX_CONTROLS) end
  control.label, control.name = label, label
  for _, other in ipairs(controls) do
    if other.name == control.name then control.name = control.name .. "+" end
  end
  controls[#controls + 1] = control
  if touched and touched.name == control.name then return touched.value end
  return control.value
end

local function expect(kind, value, wanted)
  if wanted then check.fail("a %s's value must be %s, not %s.", kind, wanted, check.show(value)) end
  return value
end

function ui:label(text) add(self, { kind = "label", name = "" }, tostring(text)) end

function ui:figure(label, value)
  add(self, { kind = "figure", name = "", value = type(value) == "number" and value or tostring(value) }, label)
end

function ui:button(label) return add(self, { kind = "button", name = "", value = false }, label) end

function ui:switch(label, on) return add(self, { kind = "switch", name = "", value = on and true or false }, label) end

function ui:text_box(label, text)
  return add(self, { kind = "text_box", name = "", value = expect("text box", text, check.text(text)) }, label)
end

function ui:slider(label, value, range)
  range = range or {}
  check.options("slider", range, RANGE_OPTIONS)
  local control = { kind = "slider", name = "", value = value, min = range.min, max = range.max, step = range.step }
  value = add(self, control, label)
  expect("slider", control.value, check.number(control.value))
  return range.step and range.step % 1 == 0 and math.tointeger(value) or value
end

function ui:chooser(label, value, choices)
  if type(choices) ~= "table" then
    check.fail 'a chooser needs its choices, as in ui:chooser("Side", side, { "a", "b" }).'
  end
  local names = {}
  for i, choice in ipairs(choices) do
    names[i] = tostring(choice)
  end
  local chosen = add(self, { kind = "chooser", name = "", value = tostring(value), choices = names }, label)
  for i, name in ipairs(names) do
    if name == chosen and chosen ~= tostring(value) then return choices[i] end
  end
  return value
end

---@param panel { fn: function }
---@param change? { name: string, value: any }
---@return Control[]
function panels.run(panel, change)
  controls, touched = {}, change
  panel.fn(ui)
  return controls
end

function panels.try_all()
  for _, panel in ipairs(require("scene.api.window").declared.panel) do
    panels.run(panel)
  end
end

return panels
