scene {
  title = "Slime mould",
  subject = "Living things",
  time_unit = "seconds",
  about = [[
Specks that only follow each other's trails weave a living network.

# What you see
The trail that thousands of specks leave behind them. The plot shows how much stronger the trail is under a speck
than it is on average: 1 would be an even mist.

# The rules
A speck smells the trail at three points: ahead, ahead to the left, and ahead to the right. It turns towards the
strongest, takes a step, and adds to the trail. If another speck is in the way, it stays and faces a random way
instead. The trail spreads and fades.

# Try this
- Watch one small loop of the network. Does it grow or shrink?
- Let them smell further ahead. What happens to the size of the mesh?
- Make the turn smaller than the angle between the feelers. Does the network ever settle?

# Change the code
Add food. In a scene.update, add 50 to the trail at a few places of your choice. Does the network link them?

# Source
Jones, "Characteristics of pattern formation and evolution in approximations of Physarum transport networks" (2010).]],
}
world { size = vec(400, 225), wrap = true }

param "reach" { default = 9, min = 1, max = 30, label = "How far ahead they smell" }
param "spread" { default = 22.5, min = 5, max = 90, label = "Angle between the feelers, in degrees" }
param "turn" { default = 45, min = 5, max = 90, label = "Turn, in degrees" }
param "fading" { default = 6, min = 0.5, max = 20, label = "How fast the trail fades" }
param "specks" { default = 12000, min = 100, max = 60000, step = 1, label = "Specks" }

local trail = field "trail" { diffuse = 12, color = "gold", full = 6 }
local taken = field "taken" { color = false } -- how many specks are in each cell
local Speck = species "speck" { radius = 0.12, color = "beige", vars = { smell = 0 } }

function scene.setup()
  for _ = 1, params.specks do
    taken:add(Speck:spawn({}).pos, 1)
  end
end

function Speck:feel(degrees) return trail:get(self.pos + self.heading:rotate(math.rad(degrees)) * params.reach) end

function Speck:step()
  local left, ahead, right = self:feel(-params.spread), self:feel(0), self:feel(params.spread)
  if ahead < left and ahead < right then
    self:turn(math.rad(math.random() < 0.5 and -params.turn or params.turn))
  elseif ahead < left or ahead < right then
    self:turn(math.rad(left > right and -params.turn or params.turn))
  end
  self.smell = trail:get(self.pos)
  local there = self.pos + self.heading * 1.5 -- far enough to leave its own cell
  if taken:get(there) > 0 then return self:turn(math.random() * 2 * math.pi) end
  taken:add(self.pos, -1)
  taken:add(there, 1)
  trail:add(there, 1)
  self.pos = there
end

function scene.update() trail.decay = params.fading end

measure("gathering", function()
  if world.steps == 0 then return nil end -- not known before the first step
  return Speck:mean "smell" * world.size.x * world.size.y / math.max(1, trail:sum())
end)
plot "the network" { "gathering", min = 0, colors = { gathering = trail } }
