scene {
  title = "Termites",
  subject = "Living things",
  time_unit = "seconds",
  pace = 3,
  about = [[
Termites gather scattered wood into a few piles, with no plan and no foreman.

# What you see
Chips of wood, and termites that are white when empty and red when carrying. The plot shows how many of the eight
cells around a chip hold wood, on average.

# The rules
A termite wanders. If it bumps into a chip with its jaws empty, it picks the chip up. If it bumps into one while
carrying, it puts its own down nearby. Either way it then walks off.

# Try this
- Follow one small pile. Why can a pile vanish, but no new one begin?
- Restart with ten times the termites. Is it ten times as fast?
- Let them walk straighter, or more crookedly. Which builds piles sooner?

# Change the code
Let a termite take only chips with fewer than five around them, by asking wood:around. Do you get fewer piles in the
end, or more?

# Source
Resnick, "Turtles, termites, and traffic jams" (1994).]],
}
world { size = vec(128, 72), wrap = true }

param "termites" { default = 400, min = 1, max = 5000, step = 1, label = "Termites" }
param "chips" { default = 20, min = 1, max = 60, label = "Cells with wood, in percent" }
param "wiggle" { default = 0.8, min = 0, max = 3, label = "How crookedly they walk" }

local SPEED = 40
local WALK_OFF = 0.25 -- seconds

local wood = field "wood" { color = "gold", full = 1, smooth = false }
local Termite = species "termite" { shape = "arrow", radius = 0.6, color = "white", vars = { job = "seek", rest = 0 } }

function scene.setup()
  for cell in wood:cells() do
    if math.random() * 100 < params.chips then wood:set(cell, 1) end
  end
  for _ = 1, params.termites do
    Termite:spawn { speed = SPEED }
  end
end

local function pick_up(termite, cell)
  if wood:get(cell) == 0 then return end -- another was first
  wood:set(cell, 0)
  termite.job, termite.color, termite.rest = "carry", "red", WALK_OFF
end

local function put_down(termite, cell)
  if wood:get(cell) == 1 then return end
  wood:set(cell, 1)
  termite.job, termite.color, termite.rest = "seek", "white", WALK_OFF
end

function Termite:step(dt)
  local on_wood = wood:get(self.pos) == 1
  self:turn((math.random() - 0.5) * params.wiggle)
  self.rest = self.rest - dt
  if self.rest > 0 then return end
  if self.job == "seek" and on_wood then self:later(pick_up, self.pos) end
  if self.job == "carry" and on_wood then self.job = "unload" end
  if self.job == "unload" and not on_wood then self:later(put_down, self.pos) end
end

local company = field "company" { color = false }
function company:step(cell) return wood:get(cell) * wood:around(cell) end

measure("wood around a chip", function()
  if world.steps == 0 then return nil end -- not known before the first step
  return company:sum() / math.max(1, wood:sum())
end)
plot "the piles" { "wood around a chip", min = 0, max = 8 }
