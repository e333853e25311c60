scene {
  title = "Epidemic",
  subject = "People",
  time_unit = "days",
  pace = 3,
  about = [[
An illness sweeps through a town, and stops before it has reached everyone.

# What you see
People who are healthy (blue), sick (orange) or immune (grey). The plot counts each kind.

# The rules
Anyone close to a sick person may catch the illness. The sick recover after five days on average, and are then
immune. R0 is how many people one case would infect if they were all healthy and kept meeting strangers.

# Try this
- Restart with R0 at 0.8, 1.5 and 3. How many are never ill?
- With R0 at 3, vaccinate more and more. How many does it take to protect the others?
- Slow people down, then let everyone meet everyone. Which gives the higher peak?

# Change the code
Let immunity wear off after some 60 days, in the way that the sick recover. Does the illness come back in waves?

# Source
Kermack and McKendrick, "A contribution to the mathematical theory of epidemics" (1927).]],
}
world { size = vec(160, 90), wrap = true, dt = 0.05 }

param "r0" { default = 2.5, min = 0, max = 8, label = "R0" }
param "travel" { default = 4, min = 0, max = 20, label = "How far people walk in a day" }
param "mixed" { default = false, label = "Everyone meets everyone" }
param "vaccinated" { default = 0, min = 0, max = 100, label = "Vaccinated, in percent" }
param "people" { default = 4000, min = 100, max = 50000, step = 1, label = "People" }

local REACH, DAYS_SICK, FIRST_CASES = 1.5, 5, 10
local COLORS = { healthy = "sky", sick = "orange", immune = "gray" }
local COMPANY = params.people * math.pi * REACH * REACH / (world.size.x * world.size.y) -- others in reach, on average

local Person = species "person" { radius = 0.45, vars = { state = "healthy" } }

function scene.setup()
  for i = 1, params.people do
    local state = i <= FIRST_CASES and "sick" or math.random() * 100 < params.vaccinated and "immune" or "healthy"
    Person:spawn { state = state, color = COLORS[state] }
  end
end

function Person:step(dt)
  if self.state == "healthy" then
    local risk = params.r0 / DAYS_SICK / COMPANY * dt
    for other in self:neighbors(REACH) do
      if other.state == "sick" and math.random() < risk then self.state = "sick" end
    end
  elseif self.state == "sick" and math.random() < dt / DAYS_SICK then
    self.state = "immune"
  end
  self.color = COLORS[self.state]
  self.speed = params.travel
  self:turn(math.random() - 0.5)
  if params.mixed then self.pos = vec(math.random() * world.size.x, math.random() * world.size.y) end
end

measure("healthy", function() return Person:count("state", "healthy") end)
measure("sick", function() return Person:count("state", "sick") end)
measure("immune", function() return Person:count("state", "immune") end)
plot "the outbreak" { "healthy", "sick", "immune", y_label = "people", colors = COLORS }
