-- `field "name" { ... }`. The cells are saved by engine/script/snapshot/fields.c.
local check = require "scene.check"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local order = require "scene.api.order"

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
    options.cell, options.colors, options.order = one.options.cell, one.options.colors, one.options.order
    local record, states = { name = one.name, options = options }, field.states(options.colors or { true })
    if states[1] ~= 1 or states[#states] ~= #states then record.format = 2 end
    add(order.save(one, record), one.handle)
  end
end

function kind.restore(record)
  engine.globals.field(record.name)(record.options)
  return order.restore(field.list[#field.list], record)
end

function kind.recognize(name)
  local known = live.find(field.list, name)
  if known then order.meet(known) end
  return known
end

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
        local settable = name ~= "cell" and name ~= "colors" and name ~= "order"
        if settable and value ~= known.options[name] then known.handle[name] = value end
      end
    end
    field.describe(known, entry.options)
  end
end

return { kind }
