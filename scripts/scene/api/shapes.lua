-- Checks the shape that a species is given, and packs it as engine/wire/shape.h describes.
local check = require "scene.check"
local engine = require "engine"
local stock = require "scene.api.stock_shapes"

local shapes = {}

---@class PackedShape
---@field parts string
---@field points string
---@field switches string[] The variables that parts depend on.
---@field stride number
---@field reach number

local MAX_PARTS, MAX_POINTS, MAX_SWITCHES, FARTHEST = 64, 32, 8, 100
local KINDS = { ball = 0, line = 1, polygon = 2 }
local LINE_WIDTH, STRIDE = 0.12, 2

---@type Check
local function point(value)
  if engine.is_vec(value) and value:length() <= FARTHEST then return end
  return ("a vector of at most %d radii, such as vec(1, 0)"):format(FARTHEST)
end

---@param least integer
---@return Check
local function points(least)
  local wanted = ("a list of %d to %d vectors, each of at most %d radii"):format(least, MAX_POINTS, FARTHEST)
  return function(list)
    if type(list) ~= "table" or #list < least or #list > MAX_POINTS then return wanted end
    for i = 1, #list do
      if point(list[i]) then return wanted end
    end
  end
end

local length = check.between(0, FARTHEST)

local PART_OPTIONS = {
  ball = point,
  line = points(2),
  polygon = points(3),
  radius = function(radius) return point(radius) and length(radius) and "a radius, or a vector of radii" or nil end,
  width = length,
  color = check.anything,
  shade = check.between(-1, 1),
  gloss = check.between(0, 1),
  detail = check.between(0, 1000),
  swing = function(swing) return point(swing) and points(1)(swing) and "a vector, or one for each point" or nil end,
  phase = check.between(-1, 1),
  mirror = function(mirror) return mirror ~= "alternate" and check.boolean(mirror) and 'true or "alternate"' or nil end,
  when = check.text,
}

---@param part ShapePart
---@return string
local function kind_of(part)
  check.options("a shape's part", part, PART_OPTIONS)
  local count = (part.ball and 1 or 0) + (part.line and 1 or 0) + (part.polygon and 1 or 0)
  if count ~= 1 then
    check.fail "each part of a shape is one ball, line or polygon, as in { ball = vec(0, 0), radius = 1 }."
  end
  return part.ball and "ball" or part.line and "line" or "polygon"
end

---One vector swings a line about its first point, and anything else as a whole.
---@param part ShapePart
---@return Vec
local function swing_of(part, i, count)
  local swing = part.swing or vec()
  if engine.is_vec(swing) then return part.line and swing * ((i - 1) / (count - 1)) or swing end
  if #swing ~= count then check.fail("swing lists %d vectors, but the part has %d points.", #swing, count) end
  return swing[i]
end

---@param part ShapePart
---@return Vec
local function size_of(part)
  local size = part.radius or 1
  if not part.ball then return vec(part.line and (part.width or LINE_WIDTH) or 0) end
  if type(size) == "number" then return vec(size, size, size) end
  return vec(math.abs(size.x), math.abs(size.y), math.abs(size.z ~= 0 and size.z or size.y))
end

local function switch_bit(built, name, vars)
  if not name then return 0 end
  if vars[name] == nil then
    check.fail(
      "a part shows when '%s', but the species has no such variable.%s",
      name,
      engine.suggest(name, check.names(vars))
    )
  end
  local place = 1
  while built.switches[place] and built.switches[place] ~= name do
    place = place + 1
  end
  if place > MAX_SWITCHES then check.fail("a shape can depend on at most %d variables.", MAX_SWITCHES) end
  built.switches[place] = name
  return 1 << (place - 1)
end

---@param part ShapePart
---@param side 1|-1
local function add_part(built, part, side, vars)
  local kind = kind_of(part)
  local places, size = part.line or part.polygon or { part.ball }, size_of(part)
  local phase = (part.phase or 0) + (side < 0 and part.mirror == "alternate" and 0.5 or 0)
  if #built.parts == MAX_PARTS then
    check.fail("a shape can have at most %d parts, with its mirrored ones.", MAX_PARTS)
  end
  local color, bit = part.color and engine.color(part.color) or 0, switch_bit(built, part.when, vars)
  built.parts[#built.parts + 1] = string.pack("I4I4I4I4I4", KINDS[kind], #built.points, #places, bit, color)
    .. string.pack("fffffff", part.shade or 0, part.gloss or 0, part.detail or 0, phase, size.x, size.y, size.z)
  for i, at in ipairs(places) do
    local swing = swing_of(part, i, #places)
    built.points[#built.points + 1] = string.pack("ffffff", at.x, at.y * side, at.z, swing.x, swing.y * side, swing.z)
    built.reach = math.max(built.reach, at:length() + swing:length() + math.max(size.x, size.y, size.z))
    built.swings = built.swings or swing ~= vec()
  end
end

---@param shape any
---@return table parts
local function parts_of(shape)
  if shape == nil then return stock.disc end
  if type(shape) == "string" then
    return stock[shape] or check.fail("there is no shape '%s'.%s", shape, engine.suggest(shape, check.names(stock)))
  end
  if type(shape) ~= "table" or #shape == 0 then
    check.fail('shape must be a name such as "arrow", or a list of parts, not %s.', check.show(shape))
  end
  for _, name in ipairs(check.names(shape)) do
    if name ~= "stride" then
      check.fail("a shape is a list of parts and a stride, so '%s' belongs inside a part's { }.", name)
    end
  end
  check.options("a shape", { stride = shape.stride }, { stride = check.between(0.01, 1e6) })
  return shape
end

---Raises an error that says what is wrong with it, if anything is.
---@param options SpeciesOptions
---@return PackedShape
function shapes.pack(options)
  local parts, vars = parts_of(options.shape), options.vars or {}
  local built = { parts = {}, points = {}, switches = {}, reach = 0 }
  for _, part in ipairs(parts) do
    -- Any species may borrow a stock shape, without the parts that need variables which it lacks.
    if type(options.shape) ~= "string" or not part.when or vars[part.when] ~= nil then
      add_part(built, part, 1, vars)
      if part.mirror then add_part(built, part, -1, vars) end
    end
  end
  return {
    parts = table.concat(built.parts),
    points = table.concat(built.points),
    switches = built.switches,
    stride = built.swings and (parts.stride or STRIDE) or 0,
    reach = built.reach,
  }
end

---@param number integer The species' place in the order of declaration.
---@return PackedShape
function shapes.of_species(number) return require("scene.api.species").list[number].shape end

return shapes
