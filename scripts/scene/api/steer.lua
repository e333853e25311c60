-- Stock behaviours, after Craig Reynolds, "Steering Behaviors For Autonomous Characters" (1999).
--
-- Each gives a wish: a vector that says which way, and by its length from 0 to 1 how much. Weight wishes, add them up,
-- and hand the sum to steer.turn or steer.move. The last argument, `view`, is the whole opening of the field of view.
-- Past the next line there is only what any scene can use, so a behaviour can be copied and changed.
local world = require("engine").globals.world

local steer = {}

local ZERO, EAST, NORTH, UP = vec(), vec(1, 0), vec(0, 1), vec(0, 0, 1)
local FLOCK_WEIGHTS = { 6, 3, 1 }
local STRAIGHT_BEHIND = -1 + 1e-14 -- as a cosine, give or take rounding
local FAN = 1.6 -- the usual opening of the antennas

-- Compiled, these checks cost nothing.
local function expect(holds, name, what)
  if not holds then error(name .. " needs " .. what .. ".") end
end

local function expect_agent(self, name)
  if getmetatable(self) ~= "agent" then
    error(name .. " needs the agent first, as in steer." .. name .. "(self, ...).")
  end
end

local function expect_distance(distance, name)
  expect(type(distance) == "number" and distance >= 0, name, "a distance of 0 or more")
end

local function expect_wish(wish, name)
  expect(getmetatable(wish) == "vector", name, "a wish, such as steer.wander(self) * 2")
end

local function expect_view(view, name)
  expect(
    not view or type(view) == "number" and view >= 0 and view < 7,
    name,
    "a view in radians, such as math.rad(270)"
  )
end

local function look(self, name, reach, view)
  expect_agent(self, name)
  expect_distance(reach, name)
  expect_view(view, name)
  if view and reach < math.huge then self:show_view(reach, view) end
end

local function look_among(self, name, reach, kind, view)
  look(self, name, reach, view)
  expect(type(kind) ~= "number", name, "a species or nil before the view")
end

local function sees(self, offset, view)
  return not view or view >= 2 * math.pi or self.heading:dot(offset) >= math.cos(view / 2) * offset:length()
end

-- 1 at no distance, fading to 0 at the reach. With an endless reach it never fades.
local function nearness(distance, reach) return distance < reach and 1 - distance / reach or 0 end

-- Unit vectors ahead of the agent, to its side and above it. In 2D the last is zero.
local function frame(self)
  local ahead = self.heading
  if world.size.z == 0 then return ahead, vec(-ahead.y, ahead.x), ZERO end
  local side = (math.abs(ahead.z) < 0.999 and UP or EAST):cross(ahead):unit()
  return ahead, side, ahead:cross(side)
end

-- Acting on wishes

function steer.turn(self, wish, speed)
  expect_agent(self, "turn")
  expect_wish(wish, "turn")
  self:show_arrow(wish:limit(3) * self.radius * 3)
  -- A wish from straight behind has no side to turn to, so it is given one.
  if wish:dot(self.heading) < STRAIGHT_BEHIND * wish:length() then wish = select(2, frame(self)) * wish:length() end
  self.heading = self.heading + wish * world.dt
  if speed then self.speed = speed end
end

function steer.move(self, wish, speed, agility)
  expect_agent(self, "move")
  expect_wish(wish, "move")
  expect(type(speed) == "number", "move", "a speed after the wish")
  self:show_arrow(wish:limit(1) * self.radius * 9)
  self.vel = self.vel + (wish:limit(1) * speed - self.vel) * math.min((agility or 4) * world.dt, 1)
end

-- Among others

local function crowding(offset, room)
  local distance = offset:length()
  return offset * (distance > 0 and 1 / distance - 1 / room or 0)
end

function steer.separate(self, room, kind, view)
  look_among(self, "separate", room, kind, view)
  local away = ZERO
  for _, offset in self:neighbors(room, kind) do
    if sees(self, offset, view) then away = away - crowding(offset, room) end
  end
  return away:limit(1)
end

function steer.align(self, sight, kind, view)
  look_among(self, "align", sight, kind, view)
  local along = ZERO
  for other, offset in self:neighbors(sight, kind) do
    if sees(self, offset, view) then along = along + other.vel end
  end
  return along:unit()
end

function steer.cohere(self, sight, kind, view)
  look_among(self, "cohere", sight, kind, view)
  local towards = ZERO
  for _, offset in self:neighbors(sight, kind) do
    if sees(self, offset, view) then towards = towards + offset end
  end
  return towards:unit()
end

-- The weighted sum of those three, in one loop.
function steer.flock(self, sight, room, weights, view)
  look(self, "flock", sight, view)
  expect_distance(room, "flock")
  weights = weights or FLOCK_WEIGHTS
  expect(type(weights) == "table" and #weights == 3, "flock", "a list of three weights, such as { 6, 3, 1 }")
  local away, along, towards = ZERO, ZERO, ZERO
  for other, offset in self:neighbors(sight) do
    if sees(self, offset, view) then
      if offset:length() <= room then away = away - crowding(offset, room) end
      along, towards = along + other.vel, towards + offset
    end
  end
  return away:limit(1) * weights[1] + along:unit() * weights[2] + towards:unit() * weights[3]
end

-- Towards and away from places

local function way_to(self, pos, view)
  local offset = pos and world:offset(self.pos, pos)
  return offset and sees(self, offset, view) and offset or ZERO
end

local function look_at(self, name, pos, reach, view)
  look(self, name, reach, view)
  local wanted = "a position, such as other.pos. For an agent or a species, there are pursue and evade"
  expect(not pos or getmetatable(pos) == "vector", name, wanted)
  return way_to(self, pos, view)
end

local function drawn_by(offset, reach) return offset:with_length(nearness(offset:length(), reach)) end

function steer.seek(self, pos, reach, view)
  reach = reach or math.huge
  return drawn_by(look_at(self, "seek", pos, reach, view), reach)
end

function steer.flee(self, pos, reach, view)
  reach = reach or math.huge
  return -drawn_by(look_at(self, "flee", pos, reach, view), reach)
end

function steer.arrive(self, pos, slowing, view)
  local offset = look_at(self, "arrive", pos, slowing, view)
  return offset:length() < slowing and offset / slowing or offset:unit()
end

-- After and away from other agents

local function nearest_seen(self, kind, reach, view)
  if not view then return (self:nearest(reach, kind)) end
  local nearest, least = nil, math.huge
  for other, offset in self:neighbors(reach, kind) do
    local distance = offset:length()
    if distance < least and sees(self, offset, view) then
      nearest, least = other, distance
    end
  end
  return nearest
end

-- Towards where the target will be in the time that the two would take to meet head on.
local function intercept(self, name, target, reach, view)
  expect(type(reach) == "number", name, "a reach after the target. For the nearest of a species, give that species")
  look(self, name, reach, view)
  if getmetatable(target) == "species" then target = nearest_seen(self, target, reach, view) end
  expect(not target or getmetatable(target) == "agent", name, "an agent or a species")
  if not (target and target.alive) then return ZERO end
  local offset = way_to(self, target.pos, view)
  local distance, closing = offset:length(), self.speed + target.speed
  local lead = closing > 0 and target.vel * (distance / closing) or ZERO
  return (offset + lead):with_length(nearness(distance, reach))
end

function steer.pursue(self, target, reach, view) return intercept(self, "pursue", target, reach or math.huge, view) end
function steer.evade(self, target, reach, view) return -intercept(self, "evade", target, reach or math.huge, view) end

-- Alone

-- Drifts smoothly between -1 and 1, differently for each agent, and needs no memory.
local function drift(self, pace)
  local time = world.time * pace * (0.8 + self.id * 0.618034 % 0.4)
  return (math.sin(time + self.id * 2.39996) + math.sin(time * 2.41421 + self.id * 4.11032)) / 2
end

function steer.wander(self, view)
  look(self, "wander", math.huge, view)
  local ahead, side, above = frame(self)
  local swing = side * drift(self, 1)
  if world.size.z > 0 then swing = (swing + above * drift(self, 0.73)):limit(1) end
  local angle = swing:length() * (view or math.pi) / 2
  return ahead * math.cos(angle) + swing:with_length(math.sin(angle))
end

-- The leg of the path that passes nearest, and how far along that leg.
local function nearest_leg(self, path)
  local leg, along, least = 1, 0, math.huge
  for i = 1, #path - 1 do
    local way = path[i + 1] - path[i]
    local length, from_start = way:length(), way / 2 + world:offset(path[i] + way / 2, self.pos)
    local gone = math.max(0, math.min(from_start:dot(way:unit()), length))
    local distance = (from_start - way:with_length(gone)):length()
    if distance <= least then
      leg, along, least = i, gone, distance
    end
  end
  return leg, along
end

function steer.follow_path(self, path, ahead, view)
  look(self, "follow_path", ahead, view)
  expect(type(path) == "table" and #path >= 2, "follow_path", "a list of at least two positions")
  local leg, along = nearest_leg(self, path)
  local left, aim = along + ahead, path[#path]
  for _ = 2, #path do
    local way = path[leg + 1] - path[leg]
    if left <= way:length() then
      aim = path[leg] + way:with_length(left)
      break
    end
    left, leg = left - way:length(), leg + 1
    if leg == #path and path[1] ~= aim then break end
    if leg == #path then leg = 1 end
  end
  return steer.arrive(self, aim, ahead / 2, view)
end

-- Among things

local function inwards(self, axis, margin, min, max, view)
  local low, high, at = (min or ZERO):dot(axis), (max or world.size):dot(axis), self.pos:dot(axis)
  local wraps = world:offset(ZERO, axis * world.size:dot(axis) * 0.75):dot(axis) < 0
  if high <= low or (wraps and not max) then return ZERO end
  local up = (at < low or sees(self, -axis, view)) and nearness(at - low, margin) or 0
  local down = (at > high or sees(self, axis, view)) and nearness(high - at, margin) or 0
  return axis * (up - down)
end

function steer.stay_inside(self, margin, min, max, view)
  look(self, "stay_inside", margin, view)
  expect(type(min) ~= "number" and type(max) ~= "number", "stay_inside", "two corners, or nil twice, before the view")
  local push = inwards(self, EAST, margin, min, max, view) + inwards(self, NORTH, margin, min, max, view)
  if world.size.z > 0 then push = push + inwards(self, UP, margin, min, max, view) end
  return push:limit(1)
end

function steer.antennas(self, view)
  look(self, "antennas", math.huge, view)
  local ahead, side, above = frame(self)
  local half = (view or FAN) / 2
  local forward, across = ahead * math.cos(half), side * math.sin(half)
  -- The last two point up and down in 3D, and half way to each side in 2D.
  local inner = world.size.z > 0 and half or half / 2
  local inner_forward, inner_across = ahead * math.cos(inner), (world.size.z > 0 and above or side) * math.sin(inner)
  return { ahead, forward + across, forward - across, inner_forward + inner_across, inner_forward - inner_across }
end

function steer.avoid_obstacles(self, reach, view)
  expect_agent(self, "avoid_obstacles")
  expect_distance(reach, "avoid_obstacles")
  local away, urgency = ZERO, 0
  for _, antenna in ipairs(steer.antennas(self, view)) do
    local distance, normal = self:cast(antenna, reach)
    if distance then
      local closeness = nearness(distance, reach)
      away, urgency = away + normal * closeness, math.max(urgency, closeness)
    end
  end
  -- Backing off alone would never turn an agent that meets a wall head on.
  local ahead, side = frame(self)
  local aside = away:unit() - ahead * away:unit():dot(ahead)
  return ((aside:length() > 1e-6 and aside:unit() or side) + away:unit()):with_length(urgency)
end

return steer
