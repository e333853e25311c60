scene {
  title = "Wolves, sheep and grass",
  subject = "Living things",
  time_unit = "seconds",
  pace = 3,
  about = [[
Hunters and hunted rise and fall in waves, and neither dies out.

# What you see
White sheep and red wolves on a meadow. The plots count the sheep, the wolves and the grass, and show the wolves
against the sheep.

# The rules
Every animal wanders, and slowly burns its energy. Sheep gain energy from grown grass, and wolves from sheep. An
animal with none left dies. Now and then one has a young, which takes half of its energy. Grass grows back.

# Try this
- Compare the curves. Which peak comes first, and how far ahead? Which way does the cycle turn?
- Restart with no wolves. What limits the sheep now, and what becomes of the grass?
- Let the grass grow back in one second. Is more food good for everyone?

# Change the code
Let a wolf hunt. Have it look for the nearest sheep within 3, and set its heading to the offset. Do better hunters
make more wolves?

# Source
Volterra, "Fluctuations in the abundance of a species considered mathematically" (1926), as agents after Wilensky and
Reisman, "Thinking like a wolf, a sheep, or a firefly" (2006).]],
}
world { size = vec(128, 72), wrap = true, dt = 0.05 }

param "regrowth" { default = 6, min = 1, max = 20, label = "Seconds for grass to grow back" }
param "lambs" { default = 0.2, min = 0, max = 0.6, label = "Lambs to a sheep, each second" }
param "cubs" { default = 0.2, min = 0, max = 0.6, label = "Cubs to a wolf, each second" }
param "sheep" { default = 600, min = 0, max = 3000, step = 1, label = "Sheep at the start" }
param "wolves" { default = 150, min = 0, max = 1000, step = 1, label = "Wolves at the start" }

local SPEED, BITE = 5, 0.42
local GRASS_MEAL, SHEEP_MEAL = 0.9, 5 -- energy is in seconds of life

local grass = field "grass" { color = "#2f7d46", full = 1 }
local Sheep = species "sheep" { color = "white", radius = 0.45, vars = { energy = 2 } }
local Wolf = species "wolf" { color = "red", shape = "arrow", radius = 0.8, vars = { energy = 4 } }

function scene.setup()
  for cell in grass:cells() do
    grass:set(cell, math.min(1, math.random() * 2))
  end
  for i = 1, params.sheep + params.wolves do
    local kind = i <= params.sheep and Sheep or Wolf
    kind:spawn { speed = SPEED, energy = math.random() * SHEEP_MEAL }
  end
end

function grass:step(cell, dt) return math.min(1, self:get(cell) + dt / params.regrowth) end

local function give_birth(parent, kind)
  parent.energy = parent.energy / 2
  kind:spawn { pos = parent.pos, speed = SPEED, energy = parent.energy }
end

local function live(animal, kind, births, dt)
  animal:turn(math.random() - 0.5)
  animal.energy = animal.energy - dt
  if animal.energy < 0 then
    animal:die()
  elseif math.random() < births * dt then
    animal:later(give_birth, kind)
  end
end

local function graze(sheep, cell)
  if grass:get(cell) < 1 then return end -- another was first
  grass:set(cell, 0)
  sheep.energy = sheep.energy + GRASS_MEAL
end

local function eat(wolf, sheep)
  if not sheep.alive then return end
  sheep:die()
  wolf.energy = wolf.energy + SHEEP_MEAL
end

function Sheep:step(dt)
  live(self, Sheep, params.lambs, dt)
  if self.energy >= 0 and grass:get(self.pos) == 1 then self:later(graze, self.pos) end
end

function Wolf:step(dt)
  live(self, Wolf, params.cubs, dt)
  local sheep = self:nearest(BITE, Sheep)
  if sheep and self.energy >= 0 then self:later(eat, sheep) end
end

measure("sheep", function() return Sheep:count() end)
measure("wolves", function() return Wolf:count() end)
measure("grass", function() return grass:sum() end)
plot "animals" { "sheep", "wolves", min = 0 }
plot "the cycle" { "wolves", against = "sheep" }
