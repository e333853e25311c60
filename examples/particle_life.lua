scene {
  title = "Particle life",
  about = "Each colour likes or dislikes each other colour. Every seed gives other creatures.",
}
world { size = vec(80, 45), wrap = true }

param "particles" { default = 3000, min = 100, max = 20000, step = 1 }
param "friction" { default = 8, min = 1, max = 20 }

local COLORS = { "orange", "sky", "teal", "pink", "yellow" }
local REACH, CORE, STRENGTH = 4, 0.3, 30 -- within CORE of the reach, everyone repels

local Particle = species "particle" { radius = 0.18, vars = { kind = 1 } }
local liking = {}

function scene.setup()
  for a = 1, #COLORS do
    liking[a] = {}
    for b = 1, #COLORS do
      liking[a][b] = math.random() * 2 - 1
    end
  end
  for _ = 1, params.particles do
    local kind = math.random(#COLORS)
    Particle:spawn { kind = kind, color = COLORS[kind] }
  end
end

local function pull(nearness, like)
  if nearness < CORE then return nearness / CORE - 1 end
  return like * (1 - math.abs(2 * nearness - 1 - CORE) / (1 - CORE))
end

function Particle:step(dt)
  local force = vec()
  for other, offset in self:neighbors(REACH) do
    force = force + offset:with_length(pull(offset:length() / REACH, liking[self.kind][other.kind]))
  end
  self.vel = self.vel * math.exp(-params.friction * dt) + force * STRENGTH * dt
end

measure("speed", function() return Particle:mean "speed" end)
