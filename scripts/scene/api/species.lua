-- The `species` declaration.
local check = require "scene.check"
local engine = require "engine"
local order = require "scene.api.order"
local shapes = require "scene.api.shapes"

local species = {}

---@class SpeciesEntry: OrderedEntry
---@field name string
---@field options SpeciesOptions As the scene declared them.
---@field handle Species
---@field shape PackedShape
---@field behind table What its options read as until the scene sets them.
---@field default_color string
---@field set? table What the scene had set when the engine was last told.

---In order of declaration.
---@type SpeciesEntry[]
species.list = {}

---@type table<string, boolean>
local taken = {}

---The names of what every agent has.
---@type table<string, true>
species.PROPERTIES = {}

---@type Check
local function variables(vars)
  local wanted = "a table of names and first values, such as { energy = 10 }"
  if type(vars) ~= "table" then return wanted end
  for name in pairs(vars) do
    if type(name) ~= "string" then check.fail("vars must be %s.", wanted) end
  end
  for _, name in ipairs(check.names(vars)) do
    if species.PROPERTIES[name] then
      check.fail("every agent has a %s already, so vars cannot declare it. Choose another name.", name)
    end
  end
end

---@type Check
local function avoidance(mode)
  if mode == "off" or mode == "brake" or mode == "sidestep" then return end
  return '"off", "brake" or "sidestep"'
end

---@type Check
local function view(angle)
  return check.between(0, 2 * math.pi)(angle) and "an angle in radians, from 0 to 2 * math.pi" or nil
end

---@type Check
local function interval(steps)
  return (check.between(1, 1000)(steps) or steps % 1 ~= 0) and "a whole number of steps, from 1 to 1000" or nil
end

local OPTIONS = {
  vars = variables,
  order = order.check,
  away_while = check.text,
  solid = check.boolean,
  avoid = avoidance,
  horizon = check.between(0, 1e6),
  view = view,
  look_every = interval,
  max_speed = check.between(0, math.huge),
  shape = check.anything,
  color = check.anything,
}

local SETTABLE = { "avoid", "color", "horizon", "look_every", "max_speed", "solid", "view" }
local METHODS = { __index = engine.species_meta.__index }
local USUAL = {
  avoid = "off",
  horizon = 2.5,
  look_every = 2,
  max_speed = math.huge,
  solid = false,
  view = math.pi,
}

-- A property that has a default is an option too.
for _, property in ipairs(engine.properties) do
  species.PROPERTIES[property.name] = true
  if property.default then
    OPTIONS[property.name] = function(value) return engine.check_property(property, value) end
    USUAL[property.name] = math.tointeger(property.default) or property.default
    table.insert(SETTABLE, property.name)
  end
end

---Declared options lie behind the species' table, which holds only those that the scene has set since.
---@param entry table
---@param options SpeciesOptions
function species.make_readable(entry, options)
  for _, name in ipairs(SETTABLE) do
    entry.behind[name] = options[name] or name == "color" and entry.default_color or USUAL[name]
  end
  entry.behind.order, entry.behind.away_while = options.order, options.away_while
end

---Fills an entry of the list.
---@param entry table
---@param options SpeciesOptions
function species.describe(entry, options)
  entry.shape, entry.options = shapes.pack(options), check.copy(options, 3)
  entry.options.vars = check.copy(options.vars or {})
  species.make_readable(entry, options)
end

---@param options SpeciesOptions
local function check_away_while(options)
  local name, vars = options.away_while, options.vars or {}
  if not name then return end
  if vars[name] == nil then
    check.fail(
      "away_while must name one of the vars, and '%s' is not one.%s",
      name,
      engine.suggest(name, check.names(vars))
    )
  end
  if type(vars[name]) ~= "number" and type(vars[name]) ~= "boolean" then
    check.fail("away_while must name a variable that starts as a number, true or false, and '%s' does not.", name)
  end
end

---@param name string
---@return fun(options: SpeciesOptions): Species
function species.declare(name, ...)
  check.heading("species", name, 'species "fox" { color = "orange" }', ...)
  return function(options)
    engine.require_sequence "add a species"
    check.options("species", options, OPTIONS)
    check_away_while(options)
    if taken[name] then check.fail("there is already a species '%s'.", name) end
    local entry =
      { name = name, behind = setmetatable({}, METHODS), default_color = engine.series_color(#species.list) }
    species.describe(entry, options)
    entry.handle = engine.add_species(name, options, check.names(options.vars or {}))
    order.meet(entry)
    order.impose(entry)
    local meta = check.copy(engine.species_meta)
    meta.__index = entry.behind
    engine.debug.setmetatable(entry.handle, meta)
    species.list[#species.list + 1], taken[name] = entry, true
    return entry.handle
  end
end

-- To Lua a species is an ordinary table, so what a scene sets in it, as in `Fox.max_speed = 3`, is saved and reloaded
-- like any other value. The engine hears of it before the next step. A function is a method, whatever its name.
local function check_setting(name, value)
  if name == "vars" or name == "shape" then check.fail("a species' %s cannot change once it is declared.", name) end
  check.options("species", { [name] = value }, OPTIONS)
  if name == "color" then engine.check_color(value) end
end

function engine.species_meta.__newindex(handle, name, value)
  if name == "order" then
    order.check_assignment(handle, value)
  elseif name == "away_while" then
    local is_declared = handle.away_while ~= nil and type(value) ~= "function"
    if is_declared then check.fail "a species' away_while cannot change once it is declared." end
  elseif OPTIONS[name] and value ~= nil and type(value) ~= "function" then
    check_setting(name, value)
  end
  rawset(handle, name, value)
end

local function setting(entry, name)
  local value = rawget(entry.handle, name)
  if type(value) ~= "function" then return value end
end

---Gives the engine a species' options as declared, with what the scene has set since.
---@param entry table
function species.tune(entry)
  local options, set = check.copy(entry.options), {}
  for _, name in ipairs(SETTABLE) do
    set[name] = setting(entry, name)
    if set[name] ~= nil then
      check_setting(name, set[name])
      options[name] = set[name]
    end
  end
  engine.tune_species(entry.handle, options)
  entry.set = set
end

function species.heed_settings()
  for _, entry in ipairs(species.list) do
    for _, name in ipairs(SETTABLE) do
      if not entry.set or setting(entry, name) ~= entry.set[name] then species.tune(entry) end
    end
  end
end

return species
