scene {
  title = "Reef",
  subject = "Flocks and schools",
  time_unit = "seconds",
  about = [[
Fish feel their way among rocks with five invisible antennas.

Each antenna is a ray. Where one meets a rock or the sea floor, the fish turns away, and the harder the nearer the
rock is. The fish also school, swim to food that sinks from above, and flee from a shark that has antennas of its own.

Show the antennas: they are white when clear, and red on a hit. Switch them off, and watch the plot of bumps. How short
can they be before the fish start to bump? Is a wide fan better than a narrow one? Click to drop food.

In the code, make the fish twice as fast. How long must their antennas be now?]],
}
world { size = vec(90, 70, 34) }

param "fish" { default = 900, min = 1, max = 20000, step = 1, label = "Fish" }
param "antennas" { default = true, label = "Steer by antennas" }
param "show" { default = false, label = "Show some of them" }
param "reach" { default = 5, min = 0.5, max = 10, label = "Their length" }
param "fan" { default = 100, min = 10, max = 180, label = "Their spread, in degrees" }
param "feeding" { default = 0.5, min = 0, max = 5, label = "Food dropped each second" }

local SPEED, SHARK_SPEED, SINKING = 5, 6, 1.5
local SIGHT, ELBOW_ROOM, SMELL, FEAR = 3.5, 1.6, 16, 9
local ROCKS, BITES = 14, 25 -- how many fish one piece of food feeds
local COLORS = { "orange", "yellow", "sky" }

local Fish = species "fish" { shape = "fish", radius = 0.5, solid = true, vars = { touching = false, bumps = 0 } }
local Shark = species "shark" { shape = "shark", radius = 2.4, solid = true, mass = 50, color = "#aab6c8" }
local Food = species "food" { radius = 0.6, color = "green", vars = { bites = BITES } }

local function floor_at(x, y) return 5 + 3 * math.sin(x / 11) * math.cos(y / 9) + 1.5 * math.sin((x + 2 * y) / 13) end

local function drop_food(x, y) Food:spawn { pos = vec(x, y, world.size.z - 1), vel = vec(0, 0, -SINKING) } end
tool "Food" { about = "Click to drop food.", press = function(mouse) drop_food(mouse.pos.x, mouse.pos.y) end }

function scene.setup()
  local heights = {}
  for row = 0, 14 do
    heights[row + 1] = {}
    for column = 0, 18 do
      heights[row + 1][column + 1] = floor_at(column * 5, row * 5)
    end
  end
  obstacle { heights = heights, color = "#8a7a58" }
  for _ = 1, ROCKS do
    local x, y, radius = math.random(10, 80), math.random(10, 60), 3 + math.random() * 4
    obstacle { center = vec(x, y, floor_at(x, y) + radius / 2), radius = radius }
  end
  for i = 1, params.fish do
    Fish:spawn { speed = SPEED, color = COLORS[i % #COLORS + 1] }
  end
  Shark:spawn { pos = vec(10, 10, 26), speed = SHARK_SPEED }
end

function scene.update(dt)
  if math.random() < params.feeding * dt then drop_food(math.random(10, 80), math.random(10, 60)) end
end

local function bite(_, food)
  if not food.alive then return end
  food.bites = food.bites - 1
  if food.bites == 0 then food:die() end
end

function Fish:step()
  local food, offset = self:nearest(SMELL, Food)
  if food and offset:length() < 1 then self:later(bite, food) end
  local wish = steer.flock(self, SIGHT, ELBOW_ROOM, { 6, 2, 0.7 })
    + steer.seek(self, food and food.pos, SMELL) * 3
    + steer.evade(self, Shark, FEAR) * 8
    + steer.stay_inside(self, 6) * 6
  if params.antennas then wish = wish + steer.avoid_obstacles(self, params.reach, math.rad(params.fan)) * 20 end
  steer.turn(self, wish, SPEED)

  local touching = self:nearest_obstacle(self.radius * 1.05) ~= nil
  if touching and not self.touching then self.bumps = self.bumps + 1 end
  self.touching = touching
end

function Shark:step()
  local wish = steer.pursue(self, Fish, 25) + steer.wander(self) * 0.4 - vec(0, 0, self.heading.z)
  steer.turn(self, wish + steer.avoid_obstacles(self, 12) * 5 + steer.stay_inside(self, 10) * 3, SHARK_SPEED)
end

function Food:step()
  if self:nearest_obstacle(3) then self:die() end
end

local CLEAR, HIT = { color = "white", opacity = 0.5, width = 1 }, { color = "red", width = 1.5 }

function scene.draw(g)
  if not (params.show and params.antennas) then return end
  for fish in Fish:all() do
    if fish.id > 80 then break end
    for _, antenna in ipairs(steer.antennas(fish, math.rad(params.fan))) do
      local distance = fish:cast(antenna, params.reach)
      g:line(fish.pos, fish.pos + antenna * (distance or params.reach), distance and HIT or CLEAR)
    end
  end
end

measure("bumps per fish", function() return Fish:mean "bumps" end)
plot "hitting the rocks" { "bumps per fish", min = 0 }
