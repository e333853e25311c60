scene {
  title = "A jam from nothing",
  subject = "People",
  time_unit = "seconds",
  pace = 3,
  stock_tools = false, -- each car knows the one ahead, so none may come or go
  about = [[
No crash, no lights, no roadworks: the cars still come to a stop.

# What you see
Cars on a ring road 230 m long, blue when moving and orange when stopped. The plot shows the fastest and the slowest,
and how fast the jam itself travels, in km/h. Below 0 is backwards.

# The rules
A driver wants a speed that suits the gap ahead, up to the limit, and takes a moment to adjust to it. No foot is
quite steady.

# Try this
- Watch the jam. Which way do the cars go, and which way does the jam?
- Restart with fewer cars. How many can the road take without a jam?
- Let the drivers adjust more quickly. Can that dissolve a jam?

# Change the code
Give just one car, the one whose id is 1, a limit of 15 km/h. Can one calm driver clear the road for all?

# Source
The experiment of Sugiyama and others, "Traffic jams without bottlenecks" (2008), with the drivers of Bando and
others, "Dynamical model of traffic congestion and numerical simulation" (1995).]],
}
world { size = vec(90, 90), dt = 0.05 }

param "cars" { default = 22, min = 2, max = 36, step = 1, label = "Cars" }
param "limit" { default = 40, min = 10, max = 80, label = "Speed limit, in km/h" }
param "reaction" { default = 0.5, min = 0.1, max = 1, label = "Seconds to adjust the speed" }
param "headway" { default = 0.55, min = 0.4, max = 2, label = "Seconds behind the car ahead" }

local ROAD, CAR_LENGTH, STANDING_GAP = 230, 4.5, 1.5 -- metres
local UNSTEADY = 1 -- m/s²
local KMH = 3.6 -- in one m/s
local RADIUS, CENTER = ROAD / (2 * math.pi), world.size / 2
local STOPPED, MOVING = vec(0.95, 0.45, 0.05), vec(0.35, 0.7, 0.95)

local BODY = { polygon = { vec(-1, -0.42), vec(0.85, -0.42), vec(1, 0), vec(0.85, 0.42), vec(-1, 0.42) } }
local ROOF = { ball = vec(-0.15, 0), radius = vec(0.5, 0.32, 0.3), shade = -0.5 }

local Car = species "car" {
  shape = { BODY, ROOF },
  radius = CAR_LENGTH / 2,
  vars = { driven = 0, pace = 0, ahead = false, stood_at = 0, stood_until = 0, jam_speed = 0 },
}

function Car:drive(metres)
  self.driven = self.driven + metres
  self.pos = CENTER + vec.polar(self.driven / RADIUS, RADIUS)
  self.heading = vec.polar(self.driven / RADIUS + math.pi / 2)
  self.color = STOPPED + (MOVING - STOPPED) * math.min(1, self.pace * KMH / 20)
end

function scene.setup()
  local cars = {}
  for i = 1, params.cars do
    cars[i] = Car:spawn { pace = 30 / KMH }
    cars[i]:drive(i * ROAD / params.cars)
  end
  for i, car in ipairs(cars) do
    car.ahead = cars[i % #cars + 1]
  end
end

function Car:step(dt)
  local gap = (self.ahead.driven - self.driven) % ROAD - CAR_LENGTH
  local wanted = math.min(params.limit / KMH, math.max(0, gap - STANDING_GAP) / params.headway)
  self.pace = self.pace + ((wanted - self.pace) / params.reaction + (math.random() - 0.5) * UNSTEADY) * dt
  self.pace = math.max(0, math.min(self.pace, (gap - 0.5) / dt)) -- never backwards, and never into the car ahead
  self:drive(self.pace * dt)
  if self.pace < 1 then
    self.stood_at, self.stood_until = self.driven, world.time
  end
  -- The jam's front moves from where the car ahead pulled away to where this one did.
  local later = self.stood_until - self.ahead.stood_until
  if self.pace > 1 and later > 0 then self.jam_speed = -((self.ahead.stood_at - self.stood_at) % ROAD) / later end
  if self.stood_until < world.time - 60 or later > 5 then self.jam_speed = 0 end
end

function scene.draw(g) g:circle(CENTER, RADIUS, { color = "gray", opacity = 0.25, width = 30, under = true }) end

measure("fastest", function() return Car:max "pace" * KMH end)
measure("slowest", function() return Car:min "pace" * KMH end)
measure("jam speed", function() return Car:mean "jam_speed" * KMH end)
plot "speeds" { "fastest", "slowest", "jam speed", y_label = "km/h", colors = { fastest = MOVING, slowest = STOPPED } }
