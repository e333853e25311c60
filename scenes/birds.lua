scene {
  title = "Birds",
  subject = "Flocks and schools",
  time_unit = "seconds",
  about = [[
Twenty thousand starlings wheel between floating boulders, in three dimensions.

Each bird follows the three rules of a flock, and two more: turn away from a boulder, and turn back from the edge of the
sky. No bird knows the shape of the cloud. Drag to look at it from the side.

Watch a flock meet a boulder: does it split, and does it join again? Take away cohesion, then alignment. Let the birds
notice boulders only at the last moment.

In the code, make the sky half as high. Do the flocks grow or shrink?]],
}
world { size = vec(200, 200, 90) }

param "birds" { default = 20000, min = 10, max = 200000, step = 1, label = "Birds" }
param "boulders" { default = 7, min = 0, max = 30, step = 1, label = "Boulders" }
param "sight" { default = 4.5, min = 0, max = 8, label = "How far a bird sees others" }
param "caution" { default = 10, min = 0, max = 20, label = "How early it turns from a boulder" }
param "separation" { default = 1, min = 0, max = 3, label = "Don't crowd them" }
param "alignment" { default = 1, min = 0, max = 3, label = "Fly the way they fly" }
param "cohesion" { default = 1, min = 0, max = 3, label = "Stay with them" }

local SPEED = 18
local ELBOW_ROOM = 2.4
local MARGIN = 20 -- this near the edge, a bird starts to turn back
local AGILITY = 3

local Bird = species "bird" { shape = "bird", radius = 0.55 }

function scene.setup()
  for i = 1, params.boulders do
    local place = world.size / 2 + vec.polar(i * 2.4, 25 + math.random() * 45) + vec(0, 0, math.random(-20, 20))
    obstacle { center = place, radius = math.random(7, 14) }
  end
  for _ = 1, params.birds do
    Bird:spawn { speed = SPEED }
  end
end

local function keep_clear(bird)
  local distance, direction = bird:nearest_obstacle(params.caution)
  if not distance then return vec() end
  return steer.flee(bird, bird.pos + direction * distance, params.caution)
end

function Bird:step()
  local weights = { 3 * params.separation, 1.5 * params.alignment, 0.25 * params.cohesion }
  local wish = steer.flock(self, params.sight, ELBOW_ROOM, weights)
  wish = wish + keep_clear(self) * 4 + steer.stay_inside(self, MARGIN)
  steer.turn(self, wish * AGILITY)
  self.speed = SPEED
  self.color = vec(0.68 + 0.3 * self.heading.x, 0.72 + 0.16 * self.heading.y, 0.76 - 0.22 * self.heading.x)
end

measure("polarisation", function() return Bird:mean("heading"):length() end)
plot "flying as one" { "polarisation", min = 0, max = 1 }
