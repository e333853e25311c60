scene {
  title = "Flock",
  subject = "Flocks and schools",
  time_unit = "seconds",
  about = [[
Thousands of birds fly as one, and nobody leads.

Each bird sees only those nearby, and follows three rules: don't crowd them, fly the way they fly, and stay with them.
Polarisation is 0 when the birds point every way, and 1 when they all point the same way.

Switch each rule off in turn. Which one can a flock not do without? How little can a bird see and still find a flock?
Narrow the field of view: what shape do the flocks take when a bird sees only those in front?

In the code, give the birds a fourth rule: add steer.seek(self, world.size / 2) * 0.3 to the wish.

The rules are Craig Reynolds's, from "Flocks, Herds, and Schools" (1987).]],
}
world { size = vec(160, 90), wrap = true }

param "birds" { default = 4000, min = 10, max = 50000, step = 1, label = "Birds" }
param "sight" { default = 2.5, min = 0, max = 6, label = "How far a bird sees" }
param "view" { default = 360, min = 30, max = 360, label = "Field of view, in degrees" }
param "separate" { default = true, label = "Don't crowd them" }
param "separation" { default = 1, min = 0, max = 3, label = "Weight of separation" }
param "align" { default = true, label = "Fly the way they fly" }
param "alignment" { default = 1, min = 0, max = 3, label = "Weight of alignment" }
param "cohere" { default = true, label = "Stay with them" }
param "cohesion" { default = 1, min = 0, max = 3, label = "Weight of cohesion" }

local SPEED = 9
local ELBOW_ROOM = 1.2 -- any closer is crowding
local AGILITY = 3 -- how quickly a bird turns
local WHIM = 0.25 -- how much it turns for no reason

local Bird = species "bird" { shape = "arrow", radius = 0.35 }

function scene.setup()
  for _ = 1, params.birds do
    Bird:spawn { speed = SPEED }
  end
end

-- Birds that fly the same way get the same colour.
local function color_of(way) return vec(0.62 + 0.38 * way.x, 0.68 + 0.2 * way.y, 0.72 - 0.28 * way.x) end

function Bird:step()
  local view = math.rad(params.view)
  local wish = steer.wander(self) * WHIM
  if params.separate then wish = wish + steer.separate(self, ELBOW_ROOM, Bird, view) * 3 * params.separation end
  if params.align then wish = wish + steer.align(self, params.sight, Bird, view) * params.alignment end
  if params.cohere then wish = wish + steer.cohere(self, params.sight, Bird, view) * 0.2 * params.cohesion end
  steer.turn(self, wish * AGILITY)
  self.color = color_of(self.heading)
end

measure("polarisation", function() return Bird:mean("heading"):length() end)
plot "flying as one" { "polarisation", min = 0, max = 1 }
