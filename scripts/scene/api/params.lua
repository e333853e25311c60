-- Parameters: values that the user changes, from the command line or the window.
local check = require "scene.check"
local engine = require "engine"

---@class Param: ParamOptions
---@field name string
---@field whole boolean It reads as an integer.
---@field needs_restart boolean The scene read it while loading or in setup.
---@field first_value? any What it read then, if the user has changed it since.

local params = {}

---In order of declaration.
---@type Param[]
params.list = {}

---@type table<string, Param>
params.by_name = {}

---@type table<string, any>
params.values = {}
check.guard_reads(params.values, "there is no parameter")

local view_meta = {
  __newindex = function(_, name) check.fail("params.%s belongs to the user, so a scene cannot change it.", name) end,
  __pairs = function()
    local i = 0
    return function()
      i = i + 1
      local param = params.list[i]
      if param then return param.name, params.view[param.name] end
    end
  end,
  __metatable = "params",
}

-- Until the run starts. From then on reads go straight to the values, where compiled rules can fetch them.
function view_meta.__index(_, name)
  local value = params.values[name]
  params.by_name[name].needs_restart = true
  return value
end

---What scenes know as `params`.
params.view = setmetatable({}, view_meta)

params.OPTIONS = {
  default = function(value) return not params.KINDS[type(value)] and "a number, true, false or a string" or nil end,
  min = check.number,
  max = check.number,
  step = check.positive,
  label = check.text,
  choices = function(list) return (type(list) ~= "table" or #list == 0) and 'a list, such as { "a", "b" }' or nil end,
}

params.KINDS = { number = "a number", boolean = "true or false", string = "a string" }

local SWITCH_WORDS =
  { ["true"] = true, on = true, yes = true, ["1"] = true, ["false"] = false, off = false, no = false, ["0"] = false }

---@param param Param
---@param value any
---@return string? fault
local function choice_fault(param, value)
  local names = {}
  for i, choice in ipairs(param.choices) do
    if choice == value then return end
    names[i] = tostring(choice)
  end
  return ("cannot be '%s'.%s"):format(value, engine.suggest(tostring(value), names))
end

---@param param Param
---@param value number
---@return string? fault
local function number_fault(param, value)
  local least, most = param.min or -math.huge, param.max or math.huge
  if value ~= value or math.abs(value) == math.huge then return "must be finite." end
  if param.min and param.max and (value < least or value > most) then
    return ("must be from %.14g to %.14g, not %.14g."):format(least, most, value)
  end
  if value < least then return ("must be at least %.14g, not %.14g."):format(least, value) end
  if value > most then return ("must be at most %.14g, not %.14g."):format(most, value) end
  if param.whole and not math.tointeger(value) then return ("must be a whole number, not %.14g."):format(value) end
end

---Gives a parameter a value. If it cannot have it, returns why not.
---@param param Param
---@param value any
---@return string? fault
function params.set(param, value)
  local kind = type(param.default)
  local fault
  if type(value) ~= kind then
    fault = ("must be %s, not %s."):format(params.KINDS[kind], check.show(value))
  else
    fault = kind == "number" and number_fault(param, value) or param.choices and choice_fault(param, value)
  end
  if fault then return ("the parameter '%s' %s"):format(param.name, fault) end
  if kind == "number" then value = param.whole and math.tointeger(value) or value + 0.0 end
  params.values[param.name] = value
end

---The choice that was typed, in any letter case.
---@param choices any[]
---@param text string
---@return string
local function choice_typed(choices, text)
  local found, loose = {}, text:lower():match "^%s*(.*%S)"
  for _, choice in ipairs(choices) do
    if choice == text then return text end
    if type(choice) == "string" and choice:lower() == loose then found[#found + 1] = choice end
  end
  return #found == 1 and found[1] or text
end

---The same, for a value as the user typed it.
---@param param Param
---@param text string
---@return string? fault
---@return string? doubt What was understood, if something else may have been meant.
function params.set_text(param, text)
  local kind = type(param.default)
  if kind == "string" then return params.set(param, param.choices and choice_typed(param.choices, text) or text) end
  if kind == "boolean" then
    local switch = SWITCH_WORDS[text:lower():match "^%s*(.*%S)"]
    return params.set(param, switch == nil and text or switch)
  end
  local number, doubt = engine.read_number(text)
  if not number and doubt then return ("the parameter '%s' is not clear: %s"):format(param.name, doubt) end
  if number and text:find("%", 1, true) and (param.max or param.default) >= 10 then
    doubt = ("'%s' is read as %.12g. If you meant %.12g, write that."):format(text, number, number * 100)
  end
  local fault = params.set(param, number or text)
  if fault then return doubt and fault .. " " .. doubt or fault end
  return nil, doubt and ("for the parameter '%s', %s"):format(param.name, doubt)
end

---Gives a parameter from a snapshot the user's setting.
---@param param Param
---@param text string
function params.set_on_resuming(param, text)
  local saved = params.values[param.name]
  params.set_text(param, text)
  if not param.needs_restart or params.values[param.name] == saved then return end
  local note =
    "the parameter '%s' needs a restart: the scene read it when the run began, and what it made from %s stays."
  engine.note_setting(
    note:format(param.name, type(saved) == "number" and ("%.14g"):format(saved) or check.show(saved))
      .. " To use the new value, run the scene without --load."
  )
end

---@param name string
---@param options ParamOptions
---@return Param
local function new_param(name, options)
  local default = options.default
  if default == nil and options.choices then default = options.choices[1] end
  if default == nil then check.fail("the parameter '%s' needs a default, as in { default = 1 }.", name) end
  local whole = type(default) == "number" and options.step and options.step % 1 == 0 and default % 1 == 0
  return {
    name = name,
    default = default,
    min = options.min,
    max = options.max,
    step = options.step,
    choices = options.choices and check.copy(options.choices),
    label = options.label,
    whole = whole or false,
    needs_restart = false,
  }
end

---@param name string
---@return fun(options: ParamOptions)
function params.declare(name, ...)
  check.heading("param", name, 'param "sight" { default = 4 }', ...)
  return function(options)
    engine.require_sequence "add a parameter"
    check.options("param", options, params.OPTIONS)
    if params.by_name[name] then check.fail("there is already a parameter '%s'.", name) end
    local param = new_param(name, options)
    local fault = params.set(param, param.default)
    if fault then check.fail("the default of %s", fault) end
    if engine.settings[name] and not engine.forgiving then
      local wrong, doubt = params.set_text(param, engine.settings[name])
      if wrong then engine.wrong_usage(wrong) end
      if doubt then engine.note_setting(doubt) end
    elseif engine.settings[name] then
      params.set_text(param, engine.settings[name])
    end
    params.list[#params.list + 1], params.by_name[name] = param, param
  end
end

---Call once the scene has loaded.
function params.check_settings()
  for _, name in ipairs(check.names(engine.settings)) do
    if not params.by_name[name] and not engine.forgiving then
      engine.wrong_usage(
        ("there is no parameter '%s'.%s"):format(name, engine.suggest(name, check.names(params.by_name)))
      )
    end
  end
end

---Call once setup has run.
function params.start() view_meta.__index = params.values end

return params
