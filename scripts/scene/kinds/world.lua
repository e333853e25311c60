-- `world { ... }`, which is saved in three parts: its shape, its index and its map.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local indexes = require "scene.api.indexes"
local maps = require "scene.api.map"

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
  index = indexes.check_name,
  leaf_capacity = indexes.check_leaf_capacity,
}
for name, option in pairs(maps.OPTIONS) do
  WORLD_OPTIONS[name] = option
end

check.guard_reads(engine.world, "world has no")
local declare = setmetatable({}, {
  __index = engine.world,
  __newindex = function(_, name) check.fail("world.%s cannot be set. Shape the world with world { ... }.", name) end,
  __call = function(_, options)
    engine.require_sequence "reshape the world"
    check.options("world", options, WORLD_OPTIONS)
    if indexes.choose(options) then return end
    local wrap = options.wrap == true and "xyz" or options.wrap or ""
    engine.shape_world(options.size or engine.world.size, wrap, options.dt or engine.world.dt)
    maps.load(options)
    declarations.made.world = { size = engine.world.size, wrap = wrap, dt = engine.world.dt }
  end,
  __metatable = "world",
})

---@type DeclarationKind
local world = { name = "world", declare = declare }

function world.save(add) add { options = declarations.made.world } end

function world.restore(record) engine.globals.world(record.options) end

function world.begin_rerun()
  local shape_world = engine.shape_world
  engine.shape_world = function(_, _, _) end
  return function() engine.shape_world = shape_world end
end

---@type DeclarationKind
local index = { name = "index" }

function index.save(add)
  local name, capacity = engine.choose_index()
  add { options = { index = name, leaf_capacity = capacity } }
end

function index.restore(record) engine.globals.world(record.options) end

-- Its walls are saved with the other obstacles, so the file is not needed again.
---@type DeclarationKind
local map = {
  name = "map",
  methods = { ["world.from_map"] = maps.from_map, ["world.to_map"] = maps.to_map },
  restore = maps.recall,
}

function map.save(add)
  local record = maps.record()
  if record then add(check.copy(record)) end
end

function map.begin_rerun()
  local load_map = engine.load_map
  engine.load_map = maps.keep
  return function() engine.load_map = load_map end
end

return { world, index, map }
