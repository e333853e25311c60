-- Integer arithmetic and chance: an infection with several strains, whose immunities are the bits of one number.
world { size = vec(110, 100), wrap = true, dt = 1 }

local Person = species "person" { vars = { strain = 0, days = 0, immune = 0 } }

function scene.setup()
  for i = 1, 20000 do
    Person:spawn { speed = 0.3, strain = i % 50 < 4 and i % 50 + 1 or 0 }
  end
end

function Person:step()
  self:turn(math.random() - 0.5)
  if self.strain > 0 then
    self.days = self.days + 1
    if self.days > 4 + self.id % 3 then
      self.immune, self.strain, self.days = self.immune | 1 << self.strain, 0, 0
    end
    return
  end
  for other, offset in self:neighbors(1) do
    if other.strain > 0 and self.immune >> other.strain & 1 == 0 then
      if math.random() < 0.2 * math.exp(-offset:length()) then self.strain = other.strain end
    end
  end
end
