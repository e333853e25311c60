-- `param "name" { ... }`.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local live = require "scene.api.window"
local params = require "scene.api.params"

---@type DeclarationKind
local kind = { name = "param", declare = params.declare, form = "options" }

function kind.save(add)
  for _, param in ipairs(params.list) do
    local options = {}
    for name in pairs(params.OPTIONS) do
      options[name] = param[name]
    end
    add { name = param.name, options = options, value = params.values[param.name], restart = param.needs_restart }
  end
end

function kind.restore(record)
  engine.globals.param(record.name)(record.options)
  local param = params.by_name[record.name]
  param.needs_restart = record.restart == true
  local fault = params.set(param, record.value)
  if fault then check.fail("%s", fault) end
end

function kind.finish_restoring(own_params)
  for _, param in ipairs(own_params and {} or params.list) do
    if engine.settings[param.name] then params.set_on_resuming(param, engine.settings[param.name]) end
  end
  params.check_settings()
  params.start()
end

function kind.recognize(name) return params.by_name[name] end

---Both files must see the parameters that the run began with, or a change that waits for a restart would half happen.
local function swap_first_values()
  for _, param in ipairs(params.list) do
    if param.first_value ~= nil then
      params.values[param.name], param.first_value = param.first_value, params.values[param.name]
    end
  end
end

function kind.begin_rerun()
  swap_first_values()
  return swap_first_values
end

---A value that the user has set stays, if it still fits. Any other follows the default.
function kind.redeclare(base, fresh)
  for _, entry in ipairs(base) do
    if not live.find(fresh, entry.name) then
      declarations.remove(params.list, entry.name)
      params.by_name[entry.name], params.values[entry.name] = nil, nil
    end
  end
  for _, entry in ipairs(fresh) do
    local before, value = assert(declarations.remove(params.list, entry.name)), params.values[entry.name]
    params.by_name[entry.name], engine.settings[entry.name] = nil, nil
    engine.globals.param(entry.name)(entry.options)
    local param = params.by_name[entry.name]
    param.needs_restart, param.first_value = before.needs_restart, before.first_value
    if value ~= before.default then params.set(param, value) end
  end
end

return { kind }
