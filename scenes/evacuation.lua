scene {
  title = "Evacuation",
  subject = "People",
  time_unit = "seconds",
  pace = 3,
  about = [[
When the alarm rings, how long until everyone is out, and where do they wait?

# What you see
People leaving a school, blue when walking and orange when held up. Anyone with no way out is purple. The plots show
how many are inside, and how many get out each second.

# The rules
Everyone takes the shortest way to an exit, and edges away from those who come too close. The less room there is
ahead, the slower they walk.

# Try this
- Restart with a front door twice as wide. Is the time halved? Where is the queue now?
- Add a second exit with the Exit tool. Where does it help most?
- Draw your own school in black on white, and save it as a PNG. Give its path as the map, and the metres in a pixel
  as the scale.

# Change the code
Give every tenth walker half the speed. How much longer do the others take?

# Source
After the speed model of Tordeux, Chraibi and Seyfried, "Collision-free speed model for pedestrian dynamics" (2016).]],
}

param "people" { default = 300, min = 1, max = 20000, step = 1, label = "People" }
param "door" { default = 1.2, min = 0.6, max = 3, label = "The school's front door, in metres" }
param "map" { default = "", label = "Another map: a PNG, WKT, GeoJSON or MovingAI file" }
param "scale" { default = 1, min = 0.001, max = 10, label = "Metres in one unit of that map" }
param "threshold" { default = 0.5, min = 0.01, max = 1, label = "In a picture, what is darker than this is wall" }
param "degrees" { default = false, label = "The plan is in degrees of longitude and latitude" }
param "north_up" { default = false, label = "Draw the plan with north up" }
param "exit_x" { default = 100, min = 0, max = 100, label = "The exit, in percent from the left" }
param "exit_y" { default = 50, min = 0, max = 100, label = "The exit, in percent from the top" }
world {
  size = vec(32, 18),
  dt = 0.04,
  map = params.map,
  scale = params.scale,
  threshold = params.threshold ~= 0.5 and params.threshold or nil, -- nil leaves the choice to the map
  degrees = params.degrees or nil,
  north_up = params.north_up or nil,
}

local RADIUS, SPEED, SHUFFLE = 0.2, 1.4, 0.15 -- metres, and metres a second
local LANE, STANDING, HEADWAY = 0.35, 0.36, 0.7 -- the width needed, the distance at rest, and seconds behind the next
local ELBOW_ROOM, SHYNESS = 0.65, 0.8 -- closer than this they edge away, and this hard at most
local ARRIVED = 1 -- this near an exit
local HELD_UP, WALKING = vec(0.95, 0.55, 0.1), vec(0.35, 0.7, 0.95)
local WALLED_IN = "%d of the %d people cannot reach an exit, because walls are in the way.\n"
  .. "Move the exit with exit_x and exit_y, or add one with the Exit tool."

local Walker = species "walker" { shape = "person", radius = RADIUS, solid = true, vars = { trapped = false } }
local exits, way_out = {}, route { to = {} }
local inside, flow = params.people, 0

local function wall(x1, y1, x2, y2) obstacle { min = vec(x1 - 0.1, y1 - 0.1), max = vec(x2 + 0.1, y2 + 0.1) } end

local function build_school()
  for x = 0, 21, 7 do
    for y = 0, 10.5, 10.5 do
      wall(x + 7, y, x + 7, y + 7.5)
      wall(x, 7.5 + y / 3.5, x + 5, 7.5 + y / 3.5)
      wall(x + 6.2, 7.5 + y / 3.5, x + 7, 7.5 + y / 3.5)
    end
  end
  wall(28, 7.5, 28, 8.9 - params.door / 2)
  wall(28, 9.1 + params.door / 2, 28, 10.5)
end

local function add_exit(pos)
  exits[#exits + 1] = pos
  way_out.to = exits
end

function scene.setup()
  if params.map == "" then build_school() end
  local wished = world.origin + (world.size - world.origin) * vec(params.exit_x, params.exit_y) / 100
  local nearest = Walker:spawn {}
  for _ = 2, params.people do
    local walker = Walker:spawn {}
    if (walker.pos - wished):length() < (nearest.pos - wished):length() then nearest = walker end
  end
  add_exit(world:blocked(wished) and nearest.pos or wished) -- never inside a wall
end

function Walker:step()
  local way, shy, room = way_out:direction(self.pos), vec(), math.huge
  for _, offset in self:neighbors(STANDING + SPEED * HEADWAY) do
    shy = shy - offset:with_length(math.max(0, 1 - offset:length() / ELBOW_ROOM))
    if offset:dot(way) > 0 and math.abs(way:cross(offset).z) < LANE then room = math.min(room, offset:length()) end
  end
  local pace = math.clamp((room - STANDING) / HEADWAY, SHUFFLE, SPEED)
  self.trapped = way_out:distance(self.pos) == math.huge
  self.vel = self.trapped and vec() or (way + shy:limit(SHYNESS)):with_length(pace)
  self.color = self.trapped and "purple" or HELD_UP + (WALKING - HELD_UP) * pace / SPEED
  if way_out:distance(self.pos) < ARRIVED then self:die() end
end

function scene.update(dt)
  flow = flow + ((inside - Walker:count()) / dt - flow) * dt / 4 -- smoothed over four seconds
  inside = Walker:count()
  if inside > Walker:count "trapped" then return end
  if inside > 0 then print(WALLED_IN:format(inside, params.people)) end
  world:stop()
end

function scene.draw(g)
  for _, exit in ipairs(exits) do
    g:circle(exit, ARRIVED, { color = "green", fill = true, opacity = 0.6, under = true })
  end
  if inside > 0 and inside == Walker:count "trapped" then
    g:text((world.origin + world.size) / 2, "No exit can be reached. Move the exit, or add one.")
  end
end

tool "Exit" { about = "Click to add an exit.", press = function(mouse) add_exit(mouse.pos) end }

measure("inside", function() return inside end)
measure("out each second", function() return flow end)
plot "the building" { "inside", y_label = "people", min = 0 }
