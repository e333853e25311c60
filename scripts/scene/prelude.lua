-- Gives a scene its globals. The functions here check declarations; the engine then carries them out.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local field = require "scene.api.field"
local indexes = require "scene.api.indexes"
local obstacles = require "scene.api.obstacles"
local params = require "scene.api.params"
local plots = require "scene.api.plots"
local route = require "scene.api.route"
local species = require "scene.api.species"

local globals = engine.globals

---@type Check
local function time_unit(name)
  return (check.text(name) or not name:find "%S" or #name > 40) and 'a word in the plural, such as "days"' or nil
end

local SCENE_OPTIONS =
  { title = check.text, about = check.text, time_unit = time_unit, pace = check.between(1e-12, 1e15) }

globals.scene = setmetatable(engine.scene, {
  __call = function(_, options)
    check.options("scene", options, SCENE_OPTIONS)
    engine.describe_scene(options.title or "", options.about or "")
    declarations.made.scene = check.copy(options)
  end,
})

---@type Check
local function world_size(size)
  local function fits(length) return length >= 1e-9 and length <= 1e15 end
  if engine.is_vec(size) and fits(size.x) and fits(size.y) and (size.z == 0 or fits(size.z)) then return end
  return "a vector of lengths from 1e-9 to 1e15, such as vec(80, 45)"
end

---@type Check
local function world_wrap(wrap)
  if type(wrap) == "boolean" or (type(wrap) == "string" and wrap:match "^[xyz]*$") then return end
  return 'true, false, or axes such as "x" or "xy"'
end

local WORLD_OPTIONS = {
  size = world_size,
  wrap = world_wrap,
  dt = check.between(1e-12, 1e12),
  map = check.text,
  scale = check.between(1e-6, 1e6),
  index = indexes.check_name,
  leaf_capacity = indexes.check_leaf_capacity,
}

check.guard_reads(engine.world, "world has no")
globals.world = setmetatable({}, {
  __index = engine.world,
  __newindex = function(_, name) check.fail("world.%s cannot be set. Shape the world with world { ... }.", name) end,
  __call = function(_, options)
    engine.require_sequence "reshape the world"
    check.options("world", options, WORLD_OPTIONS)
    if indexes.choose(options) then return end
    local wrap = options.wrap == true and "xyz" or options.wrap or ""
    engine.shape_world(options.size or engine.world.size, wrap, options.dt or engine.world.dt)
    local cell = options.map and options.map ~= "" and engine.load_map(options.map, options.scale or 1)
    declarations.made.map = cell and { name = options.map, origin = engine.world.origin, cell = cell } or nil
    declarations.made.world = { size = engine.world.size, wrap = wrap, dt = engine.world.dt }
  end,
  __metatable = "world",
})

---@param name string
---@param fn function
function globals.measure(name, fn)
  engine.require_sequence "add a measure"
  check.name("measure", name, 'measure("rabbits", function() return Rabbit:count() end)')
  if type(fn) ~= "function" then check.fail("the measure '%s' needs a function, not %s.", name, engine.describe(fn)) end
  for _, other in ipairs(declarations.made.measures) do
    if other.name == name then check.fail("there is already a measure '%s'.", name) end
  end
  engine.add_measure(name, fn)
  table.insert(declarations.made.measures, { name = name, fn = fn })
end

local numbers = require "scene.api.numbers"
globals.math.clamp, globals.math.random_normal = numbers.clamp, numbers.random_normal
globals.vec.random = numbers.random_vec

globals.field = field.declare
globals.obstacle = obstacles.declare
globals.param = params.declare
globals.params = params.view
globals.plot = plots.declare
globals.route = route.declare
globals.species = species.declare
globals.steer = require "scene.api.steer"
check.guard_reads(globals.steer, "steer has no behaviour")

require "scene.api.window"

return globals
