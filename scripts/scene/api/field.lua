-- The `field` declaration, and the settings that a scene may change afterwards.
local check = require "scene.check"
local engine = require "engine"
local order = require "scene.api.order"

local field = {}

---Each field's name and options as the scene gave them, in order of declaration.
---@type { name: string, options: FieldOptions, handle: Field, rank: integer, settings: table }[]
field.list = {}

---@type Check
local function color(value)
  if value ~= false then engine.check_color(value) end
end

local MAX_COLORS = 64

---The values that have a colour, rising.
---@param colors table
---@return integer[]
function field.states(colors)
  local states = {}
  for key in engine.raw_next, colors do
    if math.type(key) == "integer" then states[#states + 1] = key end
  end
  table.sort(states)
  return states
end

---@type Check
local function colors(map)
  local wanted = 'a list of 1 to %d colours, such as { "green", "orange" }, or a table of them by whole numbers, '
    .. 'such as { [-1] = "blue", [1] = "red" }'
  local states = type(map) == "table" and not getmetatable(map) and field.states(map) or {}
  if #states < 1 or #states > MAX_COLORS then return wanted:format(MAX_COLORS) end
  for _, state in ipairs(states) do
    engine.check_color(map[state])
  end
  for key in engine.raw_next, map do
    if math.type(key) ~= "integer" then return engine.note_here "colors ignores a key that is not a whole number." end
  end
end

field.OPTIONS = {
  cell = check.positive,
  diffuse = check.not_negative,
  decay = check.not_negative,
  color = color,
  colors = colors,
  full = check.positive,
  smooth = check.boolean,
}

-- `order` is apart, because a scene may keep an `order` or a `border` of its own in a field's table.
local DECLARED = check.copy(field.OPTIONS)
DECLARED.order = order.check

local METHODS = { __index = engine.field_methods }

---@param self Field
---@return fun(): Vec?
function engine.field_methods.cells(self)
  if getmetatable(self) ~= "field" then check.fail "cells needs a field before a colon, as in grass:cells()." end
  local count, side, done = self.resolution, self.cell, -1
  return function()
    done = done + 1
    local row = done // count.x
    if row >= count.y * count.z then return nil end
    return vec(done % count.x + 0.5, row % count.y + 0.5, row // count.y + 0.5) * side
  end
end

---@param handle Field
local function tune(handle)
  engine.tune_field(handle, handle.diffuse, handle.decay, handle.color, handle.full or 0, handle.smooth)
end

---Settings lie behind the field's table, so that a change to one is checked at its own line.
---@param settings table<string, any>
---@return Field
local function new_handle(settings)
  return setmetatable({}, {
    __index = setmetatable(settings, METHODS),
    __newindex = function(handle, key, value)
      if key == "cell" or key == "resolution" then check.fail("a field's cells cannot change once it is made.") end
      if key == "colors" then check.fail "a field's colors are given where it is declared. Did you mean 'color'?" end
      if key == "order" then order.check_assignment(handle, value) end
      if not field.OPTIONS[key] then
        local hint = type(value) ~= "function" and engine.suggest(tostring(key), check.names(field.OPTIONS)) or ""
        if hint:find "^ Did you mean" then check.fail("a field has no option '%s'.%s", key, hint) end
        rawset(handle, key, value)
        return
      end
      engine.require_sequence "change a field's settings"
      if value == settings[key] then return end
      if value == nil and key ~= "full" then check.fail("a field's %s cannot be nil.", key) end
      check.options("field", { [key] = value }, field.OPTIONS)
      settings[key] = value
      tune(handle)
    end,
    __metatable = "field",
  })
end

---The settings of a field that gives none.
---@param name string
---@return table<string, any>
function field.defaults(name)
  local place = 1
  while field.list[place] and field.list[place].name ~= name do
    place = place + 1
  end
  return { diffuse = 0, decay = 0, smooth = true, color = engine.series_color(place) }
end

---Fills an entry of the list.
---@param entry table
---@param options FieldOptions
function field.describe(entry, options)
  entry.options = check.copy(options, 1)
  entry.settings.order = options.order
  local map = entry.options.colors or {}
  engine.color_field(entry.handle, map, field.states(map))
  order.impose(entry)
end

---@param name string
---@return fun(options: FieldOptions): Field
function field.declare(name, ...)
  check.heading("field", name, 'field "grass" { color = "green" }', ...)
  return function(options)
    engine.require_sequence "add a field"
    check.options("field", options, DECLARED)
    for _, other in ipairs(field.list) do
      if other.name == name then check.fail("there is already a field '%s'.", name) end
    end
    local settings = field.defaults(name)
    for key, value in pairs(options) do
      settings[key] = value
    end
    settings.colors = nil
    local handle = new_handle(settings)
    settings.cell, settings.resolution = engine.add_field(handle, name, options.cell or 1)
    tune(handle)
    local entry = { name = name, handle = handle, settings = settings }
    field.list[#field.list + 1] = entry
    order.meet(entry)
    field.describe(entry, options)
    return handle
  end
end

return field
