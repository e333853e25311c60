-- The `obstacle` declaration.
local check = require "scene.check"
local engine = require "engine"

local obstacles = {}

---@type Check
local function point(value) return not engine.is_vec(value) and "a vector, such as vec(10, 5)" or nil end

---@param item_check Check
---@param wanted string
---@return Check
local function list_of(item_check, wanted)
  return function(list)
    if type(list) ~= "table" then return wanted end
    for _, item in ipairs(list) do
      if item_check(item) then return wanted end
    end
  end
end

local ring = list_of(point, "a list of vectors, such as { vec(0, 0), vec(4, 0), vec(0, 3) }")

local OPTIONS = {
  center = point,
  radius = check.positive,
  min = point,
  max = point,
  from = point,
  to = point,
  polygon = ring,
  holes = list_of(ring, "a list of polygons, each a list of vectors"),
  heights = list_of(list_of(check.number, ""), "rows of numbers, such as { { 1, 2 }, { 3, 1 } }"),
  color = check.anything,
}

---@param options ObstacleOptions
---@return Vec[] points, integer[] ring_ends
local function polygon_points(options)
  local points, ends = {}, {}
  for _, corners in ipairs { options.polygon, table.unpack(options.holes or {}) } do
    for _, corner in ipairs(corners) do
      points[#points + 1] = corner
    end
    ends[#ends + 1] = #points
  end
  return points, ends
end

---@param options ObstacleOptions
---@return Vec[] points, integer[] ring_ends, integer columns
local function height_points(options)
  local rows, size, points = options.heights or {}, engine.world.size, {}
  local columns = #(rows[1] or {})
  if #rows < 2 or columns < 2 then check.fail "heights need at least two rows of at least two numbers." end
  for y, row in ipairs(rows) do
    if #row ~= columns then check.fail("row %d of heights has %d numbers, but the first has %d.", y, #row, columns) end
    for x, height in ipairs(row) do
      points[#points + 1] = vec(size.x * (x - 1) / (columns - 1), size.y * (y - 1) / (#rows - 1), height)
    end
  end
  return points, {}, columns
end

---@type { kind: string, needs: string[], points: fun(options: ObstacleOptions): Vec[], integer[]?, number? }[]
local SHAPES = {
  { kind = "ball", needs = { "center", "radius" }, points = function(o) return { o.center }, {}, o.radius end },
  { kind = "box", needs = { "min", "max" }, points = function(o) return { o.min, o.max } end },
  { kind = "wall", needs = { "from", "to" }, points = function(o) return { o.from, o.to } end },
  { kind = "polygon", needs = { "polygon" }, points = polygon_points },
  { kind = "heights", needs = { "heights" }, points = height_points },
}

---@param options ObstacleOptions
local function shape_of(options)
  local found = {}
  for _, shape in ipairs(SHAPES) do
    if options[shape.needs[1]] or options[shape.needs[#shape.needs]] then found[#found + 1] = shape end
  end
  if #found ~= 1 then
    check.fail "an obstacle needs one of { center, radius }, { min, max }, { from, to }, { polygon } or { heights }."
  end
  for _, name in ipairs(found[1].needs) do
    if not options[name] then check.fail("a %s also needs its '%s'.", found[1].kind, name) end
  end
  if options.holes and not options.polygon then check.fail "only a polygon can have holes." end
  return found[1]
end

---@param handle Obstacle
function obstacles.remove(handle)
  if type(handle) ~= "table" or not handle.id then check.fail "remove needs a colon, as in wall:remove()." end
  engine.require_sequence "remove an obstacle"
  engine.remove_obstacle(handle.id)
end

---An obstacle's handle may hold whatever else the scene keeps with it.
function obstacles.refuse_change(handle, key, value)
  if OPTIONS[key] then check.fail("an obstacle's %s cannot change. Remove the obstacle, and make a new one.", key) end
  rawset(handle, key, value)
end

local META = { __newindex = obstacles.refuse_change }

---@param options ObstacleOptions
---@return Obstacle
function obstacles.declare(options)
  engine.require_sequence "add an obstacle"
  check.options("obstacle", options, OPTIONS)
  local shape = shape_of(options)
  local points, ring_ends, number = shape.points(options)
  local id = engine.add_obstacle(shape.kind, points, ring_ends or {}, number, options.color)
  return setmetatable({ id = id, remove = obstacles.remove }, META)
end

return obstacles
