scene {
  title = "Crowd",
  subject = "People",
  time_unit = "seconds",
  about = [[
Twenty thousand walkers cross a square with pillars, half of them going east and half west.

Nobody is told to keep to a side. Each only walks its own way and steps round those it would bump into, and yet lanes
form. Progress is 1 when everyone walks their way at full speed.

Zoom in, and watch a lane meet a pillar. Set avoidance to "off": do lanes still form, and what happens to progress? With
four directions instead of two, what pattern takes the place of lanes?

In the code, make one walker in a hundred a giant: give it radius = 1 and mass = 20.

Such lanes are described by Helbing and Molnar, "Social Force Model for Pedestrian Dynamics" (1995).]],
}

param "walkers" { default = 20000, min = 100, max = 200000, step = 1, label = "Walkers" }
param "density" { default = 0.7, min = 0.1, max = 2, label = "Walkers on a square metre" }
param "directions" { default = 2, min = 1, max = 8, step = 1, label = "Directions" }
param "avoid" { default = "sidestep", choices = { "sidestep", "brake", "off" }, label = "Seeing a bump coming" }

local SPEED = 1.4
local AGILITY = 3 -- how quickly a walker gets back on course
local COLORS = { "orange", "blue", "green", "pink", "yellow", "purple", "red", "white" }

local depth = math.sqrt(params.walkers / params.density * 9 / 16)
world { size = vec(depth * 16 / 9, depth), wrap = true }

local Walker = species "walker" {
  radius = 0.25,
  max_speed = SPEED,
  solid = true,
  avoid = params.avoid,
  vars = { way = vec(), progress = 0 },
}

function scene.setup()
  for _, place in ipairs { vec(0.2, 0.3), vec(0.5, 0.5), vec(0.8, 0.7) } do
    obstacle { center = world.size * place, radius = depth / 30 }
  end
  for i = 1, params.walkers do
    local group = i % params.directions
    local way = vec.polar(2 * math.pi * group / params.directions)
    Walker:spawn { way = way, vel = way * SPEED, color = COLORS[group + 1] }
  end
end

function Walker:step(dt)
  self.progress = self.vel:dot(self.way) / SPEED
  self.vel = self.vel + (self.way * SPEED - self.vel) * AGILITY * dt
end

measure("progress", function()
  if world.steps == 0 then return nil end -- not known before the first step
  return Walker:mean("progress")
end)
plot "getting across" { "progress", min = 0, max = 1 }
