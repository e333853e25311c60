scene {
  title = "Ants",
  subject = "Living things",
  time_unit = "seconds",
  pace = 2,
  about = [[
No ant knows where the food is, yet the colony finds a short way to it.

An ant marks the ground as it walks: one marker on its way from the nest, another on its way from food. The longer it
has walked, the weaker it marks. So a short way smells stronger than a long one, and ants turn to the stronger.

Switch the markers off. Drop a rock on a trail. What happens to a trail when its food runs out?]],
}

param "ants" { default = 800, min = 1, max = 100000, step = 1, label = "Ants at the start" }
param "colonies" { default = 1, min = 1, max = 64, step = 1, label = "Colonies" }
param "avoid" { default = "sidestep", choices = { "sidestep", "brake", "off" }, label = "Before a collision" }
param "markers" { default = true, label = "Lay markers" }
param "fading" { default = 0.12, min = 0, max = 1, label = "How fast markers fade" }
param "wander" { default = 5, min = 0, max = 25, label = "How much ants wander" }

local SCALE = math.max(1, math.sqrt(params.ants / 2000)) -- the world grows to fit the ants
world { size = vec(160, 90) * SCALE }
local MIDDLE, TURN, RADIUS, SPEED, AGILITY = world.size / 2, 2 * math.pi, 0.15, 5, 7
local NOSE, SMELL_RANGE, FAINTEST, KEENNESS = 6, 5, 0.001, 10
local MARKING, TIRING = 2, 0.15 / SCALE -- how fast an ant tops up a marker, and how fast its marks weaken as it walks
local WEAR = 0.05 -- ants rub out the marker that they follow, so a trail to nowhere soon goes
local ANTS_TO_A_LOAD = 70 -- a colony must eat a load for each so many of its ants before another hatches

local colonies, delivered = {}, 0
local function add_colony(pos)
  local hue = #colonies * 2.4
  local color = vec(0.72 + 0.28 * math.cos(hue), 0.72 + 0.2 * math.sin(hue), 0.7 - 0.3 * math.cos(hue))
  local home = field("home " .. #colonies + 1) { diffuse = 0.25, full = 3, color = color * color * vec(0.4, 0.4, 1) }
  local trail = field("trail " .. #colonies + 1) { diffuse = 0.25, full = 1.5, color = color * color * color }
  colonies[#colonies + 1] = { pos = pos, color = color, home = home, trail = trail, radius = 2, ants = 0, store = 0 }
  return colonies[#colonies]
end
for n = 1, params.colonies do
  add_colony(MIDDLE - vec.polar(((n - 0.5) / params.colonies - 0.5) * 0.8 * TURN, 35 * SCALE))
end

local food = field "food" { color = "#8ef05a", full = 60, decay = 0.0002 }
local Ant = species "ant" {
  shape = "ant",
  color = colonies[1].color,
  radius = RADIUS,
  solid = true,
  avoid = params.avoid,
  horizon = 0.7,
  vars = { colony = colonies[1], load = 0, way = vec(), lane = 0, strength = 0, contacts = 0 },
}

local function hatch(colony, count)
  for nth = 1, count do
    local offset = vec.polar((colony.ants + 1) * 2.39996, 0.45 * math.sqrt(nth)) -- spaced like a sunflower's seeds
    local ant = Ant:spawn { colony = colony, color = colony.color, pos = colony.pos + offset, way = offset:unit() }
    ant.lane, ant.strength = (math.random() - 0.5) * 1.6, math.exp(-TIRING * offset:length() / SPEED)
    colony.ants, colony.radius = colony.ants + 1, 1.5 + 0.14 * math.sqrt(colony.ants)
  end
end

local function add_food(center, radius)
  for pos in food:cells() do
    if (pos - center):length() < radius then food:add(pos, 160 * (1 - (pos - center):length() / radius)) end
  end
end

function scene.setup()
  local rock = {}
  for i = 1, 40 do
    rock[i] = MIDDLE + vec.polar(i / 40 * TURN, 6 + 0.4 * math.sin(i * 0.47 + 1)) * vec(1, 1.7) * SCALE
  end
  obstacle { polygon = rock }
  add_food(MIDDLE + vec(35, 0) * SCALE, 8 * SCALE)
  for n, colony in ipairs(colonies) do
    hatch(colony, (params.ants + n - 1) // #colonies)
  end
end

local function pick_up(ant)
  if food:get(ant.pos) == 0 then return end -- another ant was first
  food:add(ant.pos, -math.min(food:get(ant.pos), 1))
  ant.load, ant.mass, ant.strength, ant.way = 1, 3, 1, -ant.way
end

local function deliver(ant, colony)
  ant.load, ant.mass, ant.way = 0, 1, -ant.way
  delivered, colony.store = delivered + 1, colony.store + ANTS_TO_A_LOAD / (colony.ants + ANTS_TO_A_LOAD)
  hatch(colony, colony.store // 1)
  colony.store = colony.store % 1
end

local function in_nest(colony, pos) return (pos - colony.pos):length() < colony.radius end

function Ant:smell(marker, offset)
  local pos, hidden = self.pos + offset, self:cast(offset, offset:length())
  return hidden and 0 or marker:get(pos) + (self.load == 0 and food:get(pos) or in_nest(self.colony, pos) and 10 or 0)
end

-- An ant sniffs one way and the opposite way. Each holds its nose a little to one side, so a big colony has wide roads.
function Ant:steer(marker, dt)
  local nose = self.way * NOSE + vec(self.way.y, -self.way.x) * self.lane * self.colony.radius
  local sniff = vec.polar(math.random() * TURN)
  local this, that = self:smell(marker, nose + sniff * SMELL_RANGE), self:smell(marker, nose - sniff * SMELL_RANGE)
  local urge = sniff * (params.wander + KEENNESS * (this - that) / (this + that + FAINTEST))
  local ahead, _, away = self.pos + self.way - MIDDLE, self:cast(self.way, NOSE)
  if math.abs(ahead.x) > MIDDLE.x or math.abs(ahead.y) > MIDDLE.y then away = -ahead:unit() end
  self.way = (self.way + (away and urge + away * KEENNESS or urge) * dt):unit()
  self.vel = (self.vel + (self.way * SPEED - self.vel) * AGILITY * dt):limit(SPEED)
end

function Ant:step(dt)
  local home, trail, at_home = self.colony.home, self.colony.trail, in_nest(self.colony, self.pos)
  local follow, lay = self.load > 0 and home or trail, self.load > 0 and trail or home
  self:steer(follow, dt)
  self.strength = at_home and self.load == 0 and 1 or self.strength * (1 - TIRING * dt)
  if self.load > 0 and at_home then self:later(deliver, self.colony) end
  if self.load == 0 and food:get(self.pos) > 0 then self:later(pick_up) end
  if params.markers then lay:add(self.pos, math.max(0, self.strength - lay:get(self.pos)) * MARKING * dt) end
  follow:add(self.pos, -follow:get(self.pos) * WEAR * dt)
  if world.steps % 60 > 0 then return end -- contacts are counted once a second
  for _ in self:neighbors(2.02 * RADIUS) do
    self.contacts = self.contacts + 0.5 -- the other ant counts the other half
  end
end

function scene.update()
  for _, colony in ipairs(colonies) do
    colony.home.decay, colony.trail.decay = params.fading / SCALE, params.fading / SCALE
  end
  if world.steps % 600 == 0 and food:sum() < 4 * Ant:count() then -- a windfall
    add_food(MIDDLE + vec.polar((math.random() - 0.5) * 0.6 * TURN, 0.8) * MIDDLE, 4 + math.sqrt(Ant:count()) / 15)
  end
end

function scene.draw(g)
  for _, colony in ipairs(colonies) do
    for ring = 0, 5 do -- a mound, with a hole in its top
      local color = colony.color * (ring == 5 and 0.05 or 0.25 + ring * 0.07)
      g:circle(colony.pos, colony.radius * (1 - ring * 0.14), { color = color, fill = true, under = true })
    end
  end
end

tool "Food" { about = "Click to drop food.", press = function(mouse) add_food(mouse.pos, 5 * SCALE) end }
tool "Rock" { about = "Click for a rock.", press = function(mouse) obstacle { center = mouse.pos, radius = 4 } end }
tool "Colony" { about = "Click to found a colony.", press = function(mouse) hatch(add_colony(mouse.pos), 300) end }

measure("population", function() return Ant:count() end)
measure("delivered", function() return delivered end)
measure("contacts", function() return Ant:sum "contacts" end)
plot "food brought home" { "delivered", y_label = "loads", colors = { delivered = food } }
