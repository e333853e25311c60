-- A school in three dimensions, with zones of repulsion, alignment and attraction, and a blind spot behind.
world { size = vec(30, 30, 24), wrap = true, dt = 0.1 }

local Fish = species "fish" {}

function scene.setup()
  for _ = 1, 10000 do
    Fish:spawn { speed = 1 }
  end
end

function Fish:step(dt)
  local away, along, towards = vec(), self.heading, vec()
  for other, offset in self:neighbors(2) do
    local distance, way = offset:length(), offset:unit()
    if distance < 0.5 then
      away = away - way
    elseif way:dot(self.heading) > -0.7 then
      if distance < 1.2 then
        along = along + other.heading
      else
        towards = towards + way
      end
    end
  end
  local wish = away ~= vec() and away or along:unit() + towards:unit()
  self.heading = self.heading + wish:unit() * dt
end
