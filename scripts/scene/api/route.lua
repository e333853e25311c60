-- The `route` declaration, and the change of a route's goals.
local check = require "scene.check"
local engine = require "engine"

local route = {}

---@class RouteRecord
---@field options RouteOptions As they are now.
---@field handle Route
---@field declared string
---@field number integer

---By handle, and only for as long as the scene holds that.
---@type table<Route, RouteRecord>
local records = setmetatable({}, { __mode = "k" })
local declared_so_far = 0

---In order of declaration.
---@return RouteRecord[]
function route.list()
  local list = {}
  for _, record in engine.raw_next, records do
    list[#list + 1] = record
  end
  table.sort(list, function(a, b) return a.number < b.number end)
  return list
end

---@param to Vec|Vec[]
---@return Vec[]
local function goals_of(to) return engine.is_vec(to) and { to } or table.move(to, 1, #to, 1, {}) end

---@param goal Vec
local function check_inside(goal)
  local size, wrap = engine.world.size, engine.wrapping_axes()
  for axis in (size.z > 0 and "xyz" or "xy"):gmatch "." do
    local inside = goal[axis] >= 0 and goal[axis] <= size[axis]
    if not (inside or wrap:find(axis) and math.abs(goal[axis]) < math.huge) then
      check.fail("the goal %s is outside the world, which spans 0 to %s.", goal, size)
    end
  end
end

---@type Check
local function goals(to)
  local wanted = "a position, or a list of positions"
  if not engine.is_vec(to) and (type(to) ~= "table" or (#to == 0 and next(to) ~= nil)) then return wanted end
  for _, goal in ipairs(goals_of(to)) do
    if not engine.is_vec(goal) then return wanted end
    check_inside(goal)
  end
end

local OPTIONS = { to = goals, radius = check.not_negative, cell = check.positive }

local METHODS = { __index = engine.route_methods }

---@param options RouteOptions
---@return Route
local function new_handle(options)
  local readable = setmetatable({}, METHODS)
  return setmetatable({}, {
    __index = readable,
    __newindex = function(handle, key, to)
      if key ~= "to" then check.fail("of a route, only 'to' can be set, not '%s'.", key) end
      engine.require_sequence "change a route's goals"
      check.options("route", { to = to or false }, OPTIONS)
      engine.aim_route(handle, goals_of(to))
      -- The scene reads a list of its own, so that changing it cannot alter what a snapshot saves.
      options.to = engine.is_vec(to) and to or goals_of(to)
      readable.to = engine.is_vec(to) and to or goals_of(to)
    end,
    __metatable = "route",
  })
end

---The same for two declarations that make the same route.
---@param options RouteOptions
---@return string
local function fingerprint(options)
  local parts = { ("dd"):pack(options.radius or -1, options.cell or 0) }
  for _, goal in ipairs(goals_of(options.to)) do
    parts[#parts + 1] = ("ddd"):pack(goal.x, goal.y, goal.z)
  end
  return table.concat(parts)
end

---While a scene's file runs again, the routes that it has found unchanged, and so keeps.
---@type table<Route, boolean>?
route.kept = nil

---@param given RouteOptions
---@return Route
function route.declare(given)
  engine.require_sequence "add a route"
  check.options("route", given, OPTIONS)
  if not given.to then check.fail "a route needs a goal, as in route { to = vec(10, 5) }." end
  local options, declared = check.copy(given), fingerprint(given)
  for _, old in ipairs(route.kept and route.list() or {}) do
    if old.declared == declared and not route.kept[old.handle] then
      route.kept[old.handle] = true
      return old.handle
    end
  end
  local handle = new_handle(options)
  engine.add_route(handle, options.radius or -1, options.cell or 0)
  declared_so_far = declared_so_far + 1
  records[handle] = { options = options, handle = handle, declared = declared, number = declared_so_far }
  if route.kept then route.kept[handle] = true end
  handle.to = options.to
  return handle
end

return route
