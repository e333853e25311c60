scene {
  title = "Crossing",
  subject = "People",
  time_unit = "seconds",
  pace = 2,
  about = [[
Two groups walk through each other, again and again.

Each walker works out when it would bump into those it sees. With "sidestep" it brushes past them, with "brake" it slows
down, and with "off" it walks on until it hits them. A walker turns white while it touches another.

Compare the three ways. Which gets through quickest, and which touches least? Change the angle to 90 degrees: do stripes
form? Make the orange walkers heavy: who gives way?

In the code, give the walkers a horizon of 0.3 seconds, and then of 10.

The method is from Weiss, Litteneker, Jiang and Terzopoulos, "Position-Based Multi-Agent Dynamics for Real-Time Crowd
Simulation" (2017).]],
}
world { size = vec(64, 44) }

param "avoid" { default = "sidestep", choices = { "sidestep", "brake", "off" }, label = "Seeing a bump coming" }
param "angle" { default = 180, min = 30, max = 180, label = "Angle between the groups, in degrees" }
param "weight" { default = 1, min = 1, max = 20, label = "Mass of an orange walker" }

local RADIUS, SPEED = 0.25, 1.4
local AGILITY = 3 -- how quickly a walker gets back on course
local ROWS, WALK = 10, 28 -- each group is a square, and walks this far

local Walker = species "walker" {
  radius = RADIUS,
  max_speed = SPEED,
  solid = true,
  avoid = params.avoid,
  horizon = 2.5,
  vars = { home = vec(), way = vec(), team = "orange", touching = 0 },
}

local function spawn_group(way, team, mass)
  local corner = world.size / 2 - way * WALK / 2 - vec(ROWS - 1, ROWS - 1) / 2
  for i = 0, ROWS * ROWS - 1 do
    local home = corner + vec(i % ROWS, i // ROWS) + vec(math.random(), math.random()) * 0.1
    Walker:spawn { pos = home, home = home, way = way, vel = way * SPEED, team = team, color = team, mass = mass }
  end
end

function scene.setup()
  spawn_group(vec(1, 0), "orange", params.weight)
  spawn_group(vec.polar(math.rad(params.angle)), "blue", 1)
end

function Walker:step(dt)
  self.vel = self.vel + (self.way * SPEED - self.vel) * AGILITY * dt
  self.touching = self:nearest(2.02 * RADIUS) and 1 or 0
  self.color = self.touching == 1 and "white" or self.team
end

-- When nearly all are through, everyone starts again.
function scene.update()
  local through = 0
  for walker in Walker:all() do
    if (walker.pos - walker.home):dot(walker.way) > WALK * 0.9 then through = through + 1 end
  end
  if through < 0.95 * Walker:count() then return end
  for walker in Walker:all() do
    walker.pos = walker.home
  end
end

measure("touching", function() return Walker:sum("touching") end)
measure("speed", function() return Walker:mean("speed") end)
plot "bumps" { "touching", y_label = "walkers", colors = { touching = "white" } }
plot "getting through" { "speed", y_label = "metres a second", min = 0, max = SPEED }
