-- `field "name" { ... }`. The cells are saved by engine/script/snapshot/fields.c.
local check = require "scene.check"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"

---@type DeclarationKind
local kind = {
  name = "field",
  declare = field.declare,
  form = "options",
  entries = field.list,
  is_shared = true,
  methods = { ["Field.cells"] = engine.field_methods.cells },
}

function kind.save(add)
  for _, one in ipairs(field.list) do
    local options = {}
    for name in pairs(field.OPTIONS) do
      options[name] = one.handle[name]
    end
    options.cell, options.colors = one.options.cell, one.options.colors
    add({ name = one.name, options = options }, one.handle)
  end
end

function kind.restore(record) return engine.globals.field(record.name)(record.options) end

function kind.recognize(name) return live.find(field.list, name) end

function kind.redeclare(_, fresh)
  for _, entry in ipairs(fresh) do
    local known = assert(live.find(field.list, entry.name))
    if (known.options.cell or 1) ~= (entry.options.cell or 1) then
      check.fail("the cells of the field '%s' have changed.", entry.name)
    end
    for _, options in ipairs { known.options, entry.options } do
      for name in pairs(options) do
        local value = entry.options[name]
        if value == nil then value = field.defaults(entry.name)[name] end
        local settable = name ~= "cell" and name ~= "colors"
        if settable and value ~= known.options[name] then known.handle[name] = value end
      end
    end
    field.describe(known, entry.options)
  end
end

return { kind }
