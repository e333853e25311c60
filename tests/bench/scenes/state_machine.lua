-- Branches on a string, timers and random numbers, and no neighbours at all.
world { size = vec(200, 200) }

local HOME = vec(100, 100)
local Forager = species "forager" { vars = { state = "rest", timer = 0, load = 0 } }

function scene.setup()
  for i = 1, 20000 do
    Forager:spawn { state = ({ "rest", "search", "return" })[i % 3 + 1], timer = math.random() * 0.3 }
  end
end

function Forager:step(dt)
  self.timer = self.timer - dt
  if self.state == "rest" then
    self.speed = 0
    if self.timer < 0 then
      self.state, self.timer = "search", 0.1 + math.random() * 0.2
    end
  elseif self.state == "search" then
    self.speed = 3
    self:turn((math.random() - 0.5) * 8 * dt)
    if self.timer < 0 then
      self.state, self.timer, self.load = "return", 0.2, math.random(3)
    end
  else
    local way = HOME - self.pos
    self.vel = way:with_length(3 / (1 + self.load))
    if way:length() < 1 or self.timer < 0 then
      self.state, self.timer, self.load = "rest", 0.1, 0
    end
  end
end
