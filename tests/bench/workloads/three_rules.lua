-- The three flocking rules from the behaviour library, and the same sums as one loop written by hand.
param "form" { choices = { "hand", "together", "apart" } }

local COUNT, SIGHT, ROOM = 100000, 1, 0.4
local side = math.sqrt(COUNT * math.pi / 16)
world { size = vec(side, side), wrap = true }

local Boid = species "boid" { radius = 0.1 }

function scene.setup()
  for _ = 1, COUNT do
    Boid:spawn { speed = 3 }
  end
end

local FORMS = {}

function FORMS.hand(self, dt)
  local away, along, towards = vec(), vec(), vec()
  for other, offset in self:neighbors(SIGHT) do
    local distance = offset:length()
    if distance <= ROOM then away = away - offset * (1 / distance - 1 / ROOM) end
    along, towards = along + other.vel, towards + offset
  end
  self.heading = self.heading + (away:limit(1) * 6 + along:unit() * 3 + towards:unit()) * dt
end

function FORMS.together(self) steer.turn(self, steer.flock(self, SIGHT, ROOM)) end

function FORMS.apart(self)
  steer.turn(self, steer.separate(self, ROOM) * 6 + steer.align(self, SIGHT) * 3 + steer.cohere(self, SIGHT))
end

Boid.step = FORMS[params.form]
