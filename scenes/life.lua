scene {
  title = "The Game of Life",
  subject = "Computing",
  time_unit = "steps",
  pace = 15,
  about = [[
Two rules on squared paper make things that glide, blink and breed.

# What you see
Cells that are alive (bright) or dead (dark). The plot shows what percentage are alive.

# The rules
Every cell counts the living among its eight neighbours. A dead cell with exactly three is born. A living cell with
two or three lives on, and all others die. Nothing is left to chance after the start.

# Try this
- Wait until it calms down. Find a shape that stands still, one that blinks, and one that travels.
- Restart with 10%, 35% and 60% alive. Does the start decide where the plot ends?
- Clear the board and drop the five cells of an R. How long do they keep going?

# Change the code
Let a dead cell also be born with six neighbours. That world is called HighLife. What is new in it?

# Source
Conway's game, in Gardner, "Mathematical games", Scientific American (October 1970).]],
}
world { size = vec(160, 90), wrap = true, dt = 0.08 }

param "start" { default = 30, min = 0, max = 100, label = "Alive at the start, in percent" }
param "birth" { default = 3, min = 1, max = 8, step = 1, label = "Neighbours for a birth" }
param "fewest" { default = 2, min = 0, max = 8, step = 1, label = "Fewest to live on" }
param "most" { default = 3, min = 0, max = 8, step = 1, label = "Most to live on" }

local GLIDER = { vec(1, 0), vec(2, 1), vec(0, 2), vec(1, 2), vec(2, 2) }
local R = { vec(1, 0), vec(2, 0), vec(0, 1), vec(1, 1), vec(1, 2) }

local life = field "life" { color = "lime", full = 1, smooth = false }

local function scatter(percent)
  for cell in life:cells() do
    life:set(cell, math.random() * 100 < percent and 1 or 0)
  end
end

function scene.setup() scatter(params.start) end

function life:step(cell)
  local around = self:around(cell)
  if self:get(cell) == 0 then return around == params.birth and 1 or 0 end
  return around >= params.fewest and around <= params.most and 1 or 0
end

local function drop(pattern, pos)
  for _, offset in ipairs(pattern) do
    life:set(pos + offset, 1)
  end
end

button("Clear", function() scatter(0) end)
tool "Glider" { about = "Click to drop a glider.", press = function(mouse) drop(GLIDER, mouse.pos) end }
tool "R" { about = "Click to drop an R.", press = function(mouse) drop(R, mouse.pos) end }

measure("alive", function() return 100 * life:sum() / (world.size.x * world.size.y) end)
plot "the population" { "alive", y_label = "percent", min = 0, colors = { alive = life } }
