-- Declarations that give functions or options a name, and have no state in the world: measures, and the window's.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local live = require "scene.api.window"
local plots = require "scene.api.plots"

local globals = engine.globals

---@param name string
---@param fn function
local function declare_measure(name, fn)
  engine.require_sequence "add a measure"
  check.name("measure", name, 'measure("rabbits", function() return Rabbit:count() end)')
  if type(fn) ~= "function" then check.fail("the measure '%s' needs a function, not %s.", name, engine.describe(fn)) end
  for _, other in ipairs(declarations.made.measures) do
    if other.name == name then check.fail("there is already a measure '%s'.", name) end
  end
  engine.add_measure(name, fn)
  table.insert(declarations.made.measures, { name = name, fn = fn })
end

local function same_name(name) return name end

---@param name string
---@param form "options"|"function"
---@param entries? table[]
---@return DeclarationKind
local function callback_kind(name, form, entries)
  entries = entries or live.declared[name]
  ---@type DeclarationKind
  local kind = { name = name, form = form, entries = entries, canonical = same_name }

  function kind.save(add)
    for _, one in ipairs(entries) do
      add { name = one.name, about = one.about, fn = one.fn, options = one.options }
    end
  end

  function kind.restore(record)
    if record.options then return globals[name](record.name)(record.options) end
    if record.about then return globals[name](record.name, record.about, record.fn) end
    globals[name](record.name, record.fn)
  end

  function kind.merged(entry) return entry.fn or entry.options end

  function kind.redeclare(base, fresh)
    for _, version in ipairs { base, fresh } do
      for _, entry in ipairs(version) do
        declarations.remove(entries, kind.canonical(entry.name))
      end
    end
    for i, entry in ipairs(fresh) do
      entry.name = kind.canonical(entry.name)
      table.insert(entries, i, entry)
    end
  end

  return kind
end

local measure = callback_kind("measure", "function", declarations.made.measures)
measure.declare = declare_measure

function measure.finish_reloading()
  engine.forget_measures()
  for _, entry in ipairs(declarations.made.measures) do
    engine.add_measure(entry.name, entry.fn)
  end
end

local key = callback_kind("key", "function")
key.canonical = live.key_name

local plot = callback_kind("plot", "options")
plot.declare, plot.yields, plot.finish_restoring = plots.declare, true, plots.finish_loading

return {
  measure,
  callback_kind("button", "function"),
  key,
  callback_kind("tool", "options"),
  callback_kind("panel", "function"),
  callback_kind("histogram", "options"),
  plot,
}
