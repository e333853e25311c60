-- Particle life: a table of forces, indexed by the kinds of both agents.
world { size = vec(50, 40), wrap = true }

local KINDS, CORE = 5, 0.3
local Particle = species "particle" { vars = { kind = 1 } }

local FORCE = {}
for a = 1, KINDS do
  FORCE[a] = {}
  for b = 1, KINDS do
    FORCE[a][b] = math.random() * 2 - 1
  end
end

function scene.setup()
  for _ = 1, 10000 do
    Particle:spawn { kind = math.random(KINDS) }
  end
end

function Particle:step(dt)
  local forces, push = FORCE[self.kind], vec()
  for other, offset in self:neighbors(1) do
    local distance = offset:length()
    local pull = distance / CORE - 1
    if distance > CORE then pull = forces[other.kind] * (1 - math.abs(2 * distance - 1 - CORE) / (1 - CORE)) end
    push = push + offset:unit() * pull
  end
  self.vel = self.vel * 0.9 + push * 10 * dt
end
