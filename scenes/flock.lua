scene {
  title = "Flock",
  about = [[
Thousands of birds fly as one, and nobody leads.

Each bird sees only those nearby, and follows three rules: don't crowd them, fly the way they fly, and stay with them.
Polarisation is 0 when the birds point every way, and 1 when they all point the same way.

Set each rule to 0 in turn. Which one can a flock not do without? How little can a bird see and still find a flock?]],
}
world { size = vec(160, 90), wrap = true }

param "birds" { default = 4000, min = 10, max = 50000, step = 1, label = "Birds" }
param "sight" { default = 2.5, min = 0, max = 6, label = "How far a bird sees" }
param "separation" { default = 1, min = 0, max = 3, label = "Don't crowd them" }
param "alignment" { default = 1, min = 0, max = 3, label = "Fly the way they fly" }
param "cohesion" { default = 1, min = 0, max = 3, label = "Stay with them" }

local SPEED = 9
local ELBOW_ROOM = 1 -- any closer is crowding
local AGILITY = 3 -- how quickly a bird turns
local WHIM = 2 -- how much it turns for no reason

local Bird = species "bird" { shape = "arrow", radius = 0.35 }

function scene.setup()
  for _ = 1, params.birds do
    Bird:spawn { speed = SPEED }
  end
end

-- Birds that fly the same way get the same colour.
local function color_of(way) return vec(0.62 + 0.38 * way.x, 0.68 + 0.2 * way.y, 0.72 - 0.28 * way.x) end

function Bird:step(dt)
  local away, along, towards = vec(), vec(), vec()
  for other, offset in self:neighbors(params.sight) do
    if offset:length() < ELBOW_ROOM then away = away - offset:with_length(ELBOW_ROOM - offset:length()) end
    along = along + other.heading
    towards = towards + offset
  end
  local wish = away * 2 * params.separation + along:unit() * params.alignment + towards:unit() * 0.5 * params.cohesion
  self.heading = self.heading + wish * AGILITY * dt
  self:turn((math.random() - 0.5) * WHIM * dt)
  self.color = color_of(self.heading)
end

measure("polarisation", function() return Bird:mean("heading"):length() end)
