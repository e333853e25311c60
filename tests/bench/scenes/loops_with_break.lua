-- Each walker tries directions in turn until one is free, so loops end at different times for different agents.
world { size = vec(70, 60), wrap = true }

local Walker = species "walker" { vars = { tries = 0 } }

function scene.setup()
  for _ = 1, 10000 do
    Walker:spawn { speed = 1 }
  end
end

function Walker:step()
  for try = 0, 6 do
    local way = self.heading:rotate((try + 1) // 2 * (try % 2 == 0 and 0.5 or -0.5))
    local free = true
    for _, offset in self:neighbors(1) do
      if offset:dot(way) > 0.9 * offset:length() then
        free = false
        break
      end
    end
    self.tries = self.tries + 1
    if free then
      self.heading = way
      break
    end
  end
end
