scene {
  title = "Swarm, mill or school",
  subject = "Flocks and schools",
  time_unit = "seconds",
  pace = 3,
  about = [[
The same fish swarm, circle or school, and only one distance decides which.

# What you see
Fish in open water. Polarisation is 1 when they all swim the same way. Angular momentum is 1 when they all circle the
same way round their centre.

# The rules
A fish has three zones around it, like the layers of an onion. It swims away from any fish in the innermost. If there
is none, it lines up with those in the second and swims towards those in the third. It cannot see behind itself, and
it turns slowly.

# Try this
- Set the lining-up zone to 0, 1.5, 5 and 10. Name each shape.
- Go slowly from 1.5 up to 4 and back. Does the shape change at the same value both ways?
- Let the fish see all the way round. What becomes of the circling?

# Change the code
Give every tenth fish a speed of 4 and another colour. Where in the school do they end up?

# Source
Couzin, Krause, James, Ruxton and Franks, "Collective memory and spatial sorting in animal groups" (2002).]],
}
world { size = vec(45, 45, 45), wrap = true, dt = 0.1 }

param "orientation" { default = 1.5, min = 0, max = 12, label = "Width of the lining-up zone" }
param "attraction" { default = 14, min = 0, max = 15, label = "Width of the attraction zone" }
param "view" { default = 270, min = 90, max = 360, label = "Field of view, in degrees" }
param "fish" { default = 100, min = 10, max = 1000, step = 1, label = "Fish" }

local REPULSION, SPEED, START_RADIUS = 1, 3, 7.5
local TURNING = math.rad(40) -- in a second
local NOISE = 0.05 -- radians

local Fish = species "fish" { shape = "fish", radius = 0.9, color = "sky" }

function scene.setup()
  for _ = 1, params.fish do
    Fish:spawn { pos = world.size / 2 + vec.random() * START_RADIUS * math.pow(math.random(), 1 / 3), speed = SPEED }
  end
end

-- Swings one unit vector by an angle, in the direction of another.
local function swing(from, towards, angle)
  local sideways = (towards - from * from:dot(towards)):unit()
  return from * math.cos(angle) + sideways * math.sin(angle)
end

function Fish:step(dt)
  local away, along, towards = vec(), vec(), vec()
  for other, offset in self:neighbors(REPULSION + params.orientation + params.attraction) do
    local seen = offset:unit():dot(self.heading) >= math.cos(math.rad(params.view / 2))
    if offset:length() < REPULSION then
      away = away - offset:unit()
    elseif seen and offset:length() < REPULSION + params.orientation then
      along = along + other.heading
    elseif seen then
      towards = towards + offset:unit()
    end
  end
  local wish = away ~= vec() and away or along:unit() + towards:unit()
  wish = swing(wish ~= vec() and wish:unit() or self.heading, vec.random(), math.random_normal(0, NOISE))
  local within_reach = wish:dot(self.heading) > math.cos(TURNING * dt)
  self.heading = within_reach and wish or swing(self.heading, wish, TURNING * dt)
end

measure("polarisation", function() return Fish:mean("heading"):length() end)
measure("angular momentum", function()
  local center, spin = Fish:center(), vec()
  for fish in Fish:all() do
    spin = spin + world:offset(center, fish.pos):unit():cross(fish.heading)
  end
  return spin:length() / Fish:count()
end)
plot "the group's shape" { "polarisation", "angular momentum", min = 0, max = 1 }
