scene {
  title = "Shark",
  subject = "Flocks and schools",
  time_unit = "seconds",
  about = [[
Is a fish safer in a school?

The blue fish school, and the yellow ones swim alone. Otherwise they are the same. Each fears the shark the more the
nearer it is, and the shark is drawn to each fish the more the nearer it is. A fish that it touches turns red. The plot
shows how many of each kind it has never touched.

A fish that schools turns when its neighbours do, before it has seen the shark itself. But where the shark finds one
fish it finds many, and this shark is never full and never confused. Which matters more? Try a slow shark and a fast
one, and fish that see it late. Switch schooling off, to check that the two kinds then fare alike. Then choose "mouse",
and hunt better than the shark does. What would the shark need before schools paid as they do in the sea?

In the code, make a touched fish die: write self:die() where it turns red.]],
}
world { size = vec(160, 90), wrap = true }

param "fish" { default = 500, min = 1, max = 10000, step = 1, label = "Fish of each kind" }
param "schooling" { default = true, label = "Blue fish school" }
param "fear" { default = 7, min = 0, max = 25, label = "How far a fish sees the shark" }
param "shark" { default = "hunts", choices = { "hunts", "mouse" }, label = "The shark" }
param "shark_speed" { default = 15, min = 0, max = 30, label = "The shark's speed" }

local SPEED, DASH = 6, 4 -- a frightened fish is faster by up to DASH
local SIGHT, ELBOW_ROOM = 3.5, 1.3
local SCENT = 16 -- how far the shark senses fish
local JAWS = 1.8 -- any nearer is touched

local Shark = species "shark" { shape = "shark", radius = 2.6, color = "#aab6c8" }
local Schooler = species "schooler" { shape = "fish", radius = 0.5, solid = true, color = "sky", vars = { safe = 1 } }
local Loner = species "loner" { shape = "fish", radius = 0.5, solid = true, color = "yellow", vars = { safe = 1 } }

local pointer = world.size / 2
local function point(mouse) pointer = mouse.pos end
tool "Lead the shark" { about = 'Set the shark to "mouse" first.', in_hand = true, hover = point, drag = point }

function scene.setup()
  Shark:spawn { pos = pointer }
  for _ = 1, params.fish do
    Schooler:spawn { speed = SPEED }
    Loner:spawn { speed = SPEED }
  end
end

local function swim(fish, schools)
  local fright = steer.evade(fish, Shark, params.fear)
  local wish = fright * 14 + steer.separate(fish, ELBOW_ROOM) * 6 + steer.wander(fish) * 0.8
  if schools then wish = wish + steer.align(fish, SIGHT) * 4 + steer.cohere(fish, SIGHT) * 0.6 end
  steer.turn(fish, wish)
  fish.speed = SPEED + DASH * fright:length()
  if fish:nearest(JAWS, Shark) then
    fish.safe, fish.color = 0, "red"
  end
end

function Schooler:step() swim(self, params.schooling) end
function Loner:step() swim(self, false) end

-- Every fish that it has not touched draws it, and a near one far more than a distant one.
local function appetite(shark, Kind)
  local pull = vec()
  for fish, offset in shark:neighbors(SCENT, Kind) do
    pull = pull + offset:with_length(fish.safe / (1 + offset:dot(offset)))
  end
  return pull
end

function Shark:step()
  if params.shark == "mouse" then
    steer.move(self, steer.arrive(self, pointer, 8), params.shark_speed)
  else
    steer.turn(self, (appetite(self, Schooler) + appetite(self, Loner)):unit() * 3 + steer.wander(self))
    self.speed = params.shark_speed
  end
end

measure("schoolers untouched", function() return Schooler:mean "safe" end)
measure("loners untouched", function() return Loner:mean "safe" end)
plot "who is safer" { "schoolers untouched", "loners untouched", min = 0, max = 1 }
