scene {
  title = "Order out of noise",
  subject = "Flocks and schools",
  time_unit = "steps",
  pace = 60,
  about = [[
One rule makes a flock, until a little more noise suddenly breaks it.

# What you see
Birds that all fly at one speed, coloured by their direction. Order is 1 when they all fly the same way, and near 0
when they fly every way.

# The rules
In each step a bird takes the mean heading of the birds within its sight, its own included. Then it turns by a random
angle, which is the noise.

# Try this
- Raise the noise slowly. At which value does the order collapse?
- Lower it again. Does the flock return, and does it fly the same way as before?
- Restart with a density of 1. Does a thin flock stand more noise, or less?

# Change the code
Starlings watch about seven neighbours, however far away they are. Write self:neighbors(10, Bird, 7), and try the
thin flock again.

# Source
Vicsek, Czirók, Ben-Jacob, Cohen and Shochet, "Novel type of phase transition in a system of self-driven particles"
(1995).]],
}

param "noise" { default = 1.5, min = 0, max = 6.28, label = "Noise, in radians" }
param "birds" { default = 2000, min = 10, max = 50000, step = 1, label = "Birds" }
param "density" { default = 4, min = 0.1, max = 10, label = "Birds to a square" }

local SIGHT, SPEED = 1, 0.03
local SIDE = math.sqrt(params.birds / params.density)
world { size = vec(SIDE, SIDE), wrap = true, dt = 1 }

local Bird = species "bird" { shape = "arrow", radius = 0.12 }

function scene.setup()
  for _ = 1, params.birds do
    Bird:spawn { speed = SPEED }
  end
end

local function color_of(way) return vec(0.62 + 0.38 * way.x, 0.68 + 0.2 * way.y, 0.72 - 0.28 * way.x) end

function Bird:step()
  local together = self.heading
  for other in self:neighbors(SIGHT) do
    together = together + other.heading
  end
  self.heading = together:rotate((math.random() - 0.5) * params.noise)
  self.color = color_of(self.heading)
end

measure("order", function() return Bird:mean("heading"):length() end)
plot "flying as one" { "order", min = 0, max = 1 }
