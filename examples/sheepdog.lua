scene {
  title = "Sheep and a dog",
  about = "The dog fetches the furthest stray, and drives the flock once it is together.",
}
world { size = vec(80, 45) }

param "sheep" { default = 60, min = 1, max = 300, step = 1 }

local PEN, PEN_SIZE = vec(68, 22), 8
local FEAR, TOGETHER = 12, 6

local Sheep = species "sheep" { color = "white", solid = true, radius = 0.45, vars = { penned = false } }
local Dog = species "dog" { color = "orange", shape = "arrow", radius = 0.8 }

function scene.setup()
  for _ = 1, params.sheep do
    Sheep:spawn { pos = vec(10 + math.random() * 30, 8 + math.random() * 30) }
  end
  Dog:spawn { pos = vec(2, 2) }
end

function Sheep:step()
  local fright = steer.evade(self, Dog, FEAR)
  local wish = fright * 1.5 + steer.cohere(self, 15) * fright:length() * 2 + steer.separate(self, 1.3)
  steer.move(self, wish + steer.stay_inside(self, 4) + steer.wander(self) * 0.05, 5)
  self.penned = (self.pos - PEN):length() < PEN_SIZE
end

function Dog:step()
  local middle = Sheep:mean "pos"
  local stray = middle
  for sheep in self:neighbors(math.huge, Sheep) do
    if (sheep.pos - middle):length() > (stray - middle):length() then stray = sheep.pos end
  end
  local place = middle + (middle - PEN):with_length(TOGETHER + 2)
  if (stray - middle):length() > TOGETHER then place = stray + (stray - middle):with_length(3) end
  steer.move(self, steer.arrive(self, place, 2) + steer.flee(self, middle, TOGETHER + 2) * 2, 12)
end

function scene.draw(g) g:circle(PEN, PEN_SIZE, { color = "green" }) end

function scene.update()
  if Sheep:count "penned" == params.sheep then world:stop() end
end

measure("penned", function() return Sheep:count "penned" end)
