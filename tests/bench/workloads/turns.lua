-- Agents that search, move, breed and die in turn, at one density whatever their number.
param "agents" { default = 10000, min = 10, max = 1e7 }
local side = math.ceil(math.sqrt(params.agents * 2))
world { size = vec(side, side), wrap = true }

local Dot = species "dot" { order = "random", vars = { seen = 0 } }

function scene.setup()
  for _ = 1, params.agents do
    Dot:spawn { pos = world:free_cell() }
  end
end

function Dot:step()
  for _ in self:neighbors(2) do
    self.seen = self.seen + 1
  end
  self.pos = self:nearest(0.01) and self.pos or world:free_cell()
  local prey = math.random() < 0.1 and self:nearest(5)
  if prey then
    prey:die()
    self:hatch { pos = world:free_cell() }
  end
end
