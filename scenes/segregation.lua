scene {
  title = "Segregation",
  subject = "People",
  time_unit = "steps",
  pace = 3,
  about = [[
Nobody minds being in the minority, and still the town splits in two.

# What you see
A town of orange and blue households, with a few empty homes. The plot shows how many of a household's neighbours are
like it, and how many households want to move, both in percent.

# The rules
A household looks at the eight homes around it. If too few of its neighbours share its colour, it moves to an empty
home anywhere in town.

# Try this
- Each asks for only 30% alike. How many do they get?
- Raise the wish a little at a time. Where does the town jump?
- Ask for 80%. Why is the town now more mixed, and is anyone content?

# Change the code
Make households also move when all their neighbours are alike. Does a taste for variety mend the town?

# Source
Schelling, "Dynamic models of segregation" (1971).]],
}

param "wish" { default = 30, min = 0, max = 100, label = "Neighbours wanted alike, in percent" }
param "full" { default = 95, min = 10, max = 99, label = "Homes in use, in percent" }
param "side" { default = 51, min = 10, max = 300, step = 1, label = "Homes along a side" }
world { size = vec(params.side, params.side), wrap = true, dt = 0.25 }

local NEXT_DOOR = 1.5 -- far enough to reach the corners

local Household = species "household" { shape = "square", radius = 0.45, vars = { alike = 0, unhappy = false } }

function scene.setup()
  for i = 1, math.floor(params.side * params.side * params.full / 100) do
    Household:spawn { pos = world:free_cell(), heading = vec(1, 0), color = i % 2 == 0 and "orange" or "navy" }
  end
  for household in Household:all() do
    household:look_around()
  end
end

local function move(household) household.pos = world:free_cell() end

function Household:look_around()
  local same, all = 0, 0
  for other in self:neighbors(NEXT_DOOR) do
    all = all + 1
    if other.color == self.color then same = same + 1 end
  end
  self.alike = all > 0 and 100 * same / all or 100
  self.unhappy = self.alike < params.wish
end

function Household:step()
  self:look_around()
  if self.unhappy then self:later(move) end
end

measure("alike", function() return Household:mean "alike" end)
measure("unhappy", function() return 100 * Household:count "unhappy" / Household:count() end)
plot "the town" {
  "alike",
  "unhappy",
  y_label = "percent",
  min = 0,
  max = 100,
  colors = { alike = "teal", unhappy = "pink" },
}
