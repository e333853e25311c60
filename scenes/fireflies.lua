scene {
  title = "Fireflies",
  subject = "Living things",
  time_unit = "seconds",
  about = [[
A meadow of fireflies learns to flash as one, with no conductor.

# What you see
Fireflies that each flash every two seconds, at first at random. Synchrony is 1 when all their clocks agree, and near
0 when they are spread evenly.

# The rules
A firefly's clock runs from 0 to 1. Then it flashes and starts again. A flash nearby pushes its clock forward, and
pushes harder the closer it is to flashing anyway. Just after its own flash it is dazzled, and sees nothing.

# Try this
- Restart with no push. Does the synchrony ever rise?
- Shorten their sight until waves of light roll over the meadow.
- Make their clocks differ. How hard must they push to stay together?

# Change the code
Let a flash hold a clock back instead, with a minus in place of the plus. What pattern comes of that?

# Source
Mirollo and Strogatz, "Synchronization of pulse-coupled biological oscillators" (1990).]],
}
world { size = vec(80, 45), wrap = true }

param "push" { default = 0.01, min = 0, max = 0.1, label = "How hard a flash pushes" }
param "sight" { default = 6, min = 0, max = 12, label = "How far a firefly sees" }
param "variety" { default = 0, min = 0, max = 0.5, label = "How much their clocks differ" }
param "fireflies" { default = 1500, min = 10, max = 10000, step = 1, label = "Fireflies" }

local PERIOD, SPEED = 2, 1.5
local DAZZLED, GLOW = 0.25, 0.25 -- as shares of the clock's round
local DARK, BRIGHT = vec(0.16, 0.22, 0.2), vec(0.95, 1, 0.4)

local Firefly = species "firefly" {
  radius = 0.4,
  color = DARK,
  vars = { clock = 0, haste = 0, flashing = false, hand = vec() },
}

function scene.setup()
  for _ = 1, params.fireflies do
    Firefly:spawn { speed = SPEED, clock = math.random(), haste = math.random() - 0.5 }
  end
end

function Firefly:step(dt)
  self.clock = self.clock + (1 + self.haste * params.variety) * dt / PERIOD
  if self.clock > DAZZLED then
    for other in self:neighbors(params.sight) do
      if other.flashing then self.clock = self.clock + params.push * self.clock end
    end
  end
  self.flashing = self.clock >= 1
  if self.flashing then self.clock = 0 end
  self.hand = vec.polar(2 * math.pi * self.clock)
  self.color = DARK + (BRIGHT - DARK) * math.max(0, 1 - self.clock / GLOW)
  self:turn((math.random() - 0.5) * 0.3)
end

measure("synchrony", function()
  if world.steps == 0 then return nil end -- not known before the first step
  return Firefly:mean("hand"):length()
end)
plot "flashing as one" { "synchrony", min = 0, max = 1, colors = { synchrony = BRIGHT } }
