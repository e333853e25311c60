scene {
  title = "The double bridge",
  subject = "Living things",
  time_unit = "seconds",
  pace = 8,
  about = [[
Ants find the shorter way to their food, though no ant ever compares the two.

# What you see
A nest on the left, food on the right, and two branches that turn purple with scent. Ants with a load are on their
way home. The plot shows what percentage of the recent ants took the upper, shorter branch.

# The rules
An ant marks a branch with scent as it steps on and as it steps off. At a fork it chooses by chance, but prefers the
stronger scent. The short branch is the first to be marked from both ends.

# Try this
- Restart with several seeds. Do the ants always get it right?
- Make the branches equal. Do the ants share them evenly?
- Restart with the short branch closed, and open it after a while. Do they switch?

# Change the code
Real scent fades. In scene.update, multiply all four amounts by 0.995, and then by 0.95. How fast may it fade before
the ants stop agreeing?

# Source
Goss, Aron, Deneubourg and Pasteels, "Self-organized shortcuts in the Argentine ant" (1989).]],
}
world { size = vec(26, 28), dt = 0.2 }

param "ratio" { default = 2, min = 1, max = 2, label = "Long branch over short branch" }
param "open" { default = true, label = "The short branch is open" }
param "flow" { default = 1, min = 0.1, max = 3, label = "Ants a second, each way" }

local SHORT, LONG = 1, 2
local CROSSING = 20 -- seconds, by the short branch
local INDIFFERENCE = 20 -- much less scent than this makes no difference
local NEST, FOOD = vec(4, 6.8), vec(22, 6.8)

local Ant = species "ant" {
  shape = "ant",
  radius = 0.3,
  color = "white",
  vars = { branch = SHORT, along = 0, load = false },
}
local scent = { nest = { 0, 0 }, food = { 0, 0 } } -- at each fork, on each branch
local recent = 50

local function length_of(branch) return CROSSING * (branch == SHORT and 1 or params.ratio) end

-- A branch is two straight halves, bent as far as its length needs. `along` runs from 0 at the nest to 1 at the food.
local function place(branch, along)
  local bend = math.sqrt(length_of(branch) ^ 2 - (FOOD.x - NEST.x) ^ 2) * math.min(along, 1 - along)
  return NEST + (FOOD - NEST) * along + vec(0, branch == SHORT and -bend or bend)
end

local function mark(ant, fork) scent[fork][ant.branch] = scent[fork][ant.branch] + 1 end

local function set_out(fork, along)
  local short, long = (INDIFFERENCE + scent[fork][SHORT]) ^ 2, (INDIFFERENCE + scent[fork][LONG]) ^ 2
  local branch = params.open and math.random() < short / (short + long) and SHORT or LONG
  mark(Ant:spawn { load = fork == "food", branch = branch, along = along, pos = place(branch, along) }, fork)
  recent = recent + ((branch == SHORT and 100 or 0) - recent) / 50
end

local function arrive(ant)
  mark(ant, ant.load and "nest" or "food")
  ant:die()
end

function Ant:step(dt)
  self.along = self.along + (self.load and -dt or dt) / length_of(self.branch)
  self.heading = place(self.branch, self.along) - self.pos
  self.pos = place(self.branch, self.along)
  if self.along >= 1 or self.along <= 0 then self:later(arrive) end
end

function scene.update(dt)
  if math.random() < params.flow * dt then set_out("nest", 0) end
  if math.random() < params.flow * dt then set_out("food", 1) end
end

function scene.draw(g)
  for branch = params.open and SHORT or LONG, LONG do
    local marks = scent.nest[branch] + scent.food[branch]
    local style = { color = "purple", width = 18, opacity = 0.15 + 0.85 * marks / (marks + 300), under = true }
    g:line(NEST, place(branch, 0.5), style)
    g:line(FOOD, place(branch, 0.5), style)
  end
  g:circle(NEST - vec(1, 0), 1.5, { color = "brown", fill = true })
  g:circle(FOOD + vec(1, 0), 1.5, { color = "green", fill = true })
end

measure("short branch", function() return recent end)
plot "the ants' choice" {
  "short branch",
  y_label = "percent",
  min = 0,
  max = 100,
  colors = { ["short branch"] = "purple" },
}
