-- Each species looks for the nearest of the other, and foxes eat in sequence.
world { size = vec(200, 120), wrap = true }

local Rabbit = species "rabbit" { max_speed = 3 }
local Fox = species "fox" { vars = { energy = 10 } }

function scene.setup()
  for _ = 1, 18000 do
    Rabbit:spawn { speed = 2 }
  end
  for _ = 1, 2000 do
    Fox:spawn { speed = 3 }
  end
end

function Rabbit:step(dt)
  local fox, offset = self:nearest(3, Fox)
  if fox then self.vel = self.vel - offset:unit() * 10 * dt end
  self:turn((math.random() - 0.5) * dt)
end

local function eat(fox, rabbit)
  if not rabbit.alive then return end
  rabbit:die()
  fox.energy = fox.energy + 4
end

function Fox:step(dt)
  self.energy = self.energy - dt
  if self.energy < 0 then return self:die() end
  local rabbit, offset = self:nearest(3, Rabbit)
  if not rabbit then return end
  self.heading = offset
  if offset:length() < 0.2 then self:later(eat, rabbit) end
end
