scene {
  title = "Fleet",
  subject = "Computing",
  time_unit = "seconds",
  about = [[
The rules that make a school of fish also make a battle in space.

Every ship flocks with its own side, chases the nearest enemy in front of it, breaks away from one that is too close,
and fires when it has one in its sights. New ships arrive at each side's corner. The blue fleet follows your mouse, and
the orange one follows nobody.

Lead the blue fleet round behind the orange one. Can you win by keeping it together? Let ships see all round them, and
then only ahead. Set flocking to 0: is there still a battle, or only duels?

In the code, let only the blue ships flock, and see which side gains.]],
}
world { size = vec(160, 120, 70) }

param "ships" { default = 200, min = 1, max = 5000, step = 1, label = "Ships on each side" }
param "flocking" { default = 1, min = 0, max = 3, label = "Flocking" }
param "obedience" { default = 1, min = 0, max = 3, label = "How closely blue follows the mouse" }
param "view" { default = 200, min = 30, max = 360, label = "Field of view, in degrees" }

local SPEED, SIGHT, ELBOW_ROOM, RADAR = 14, 7, 3.5, 24
local SHOT_SPEED, RANGE, RELOAD = 60, 18, 1.5
local AIM = 0.995 -- the cosine of the angle within which a ship fires
local ARRIVAL_STEPS = 8 -- between new ships

local Blue = species "blue" { shape = "arrow", radius = 1.5, color = "sky", vars = { reload = 0 } }
local Orange = species "orange" { shape = "arrow", radius = 1.5, color = "orange", vars = { reload = 0 } }
local BOLT = { { line = { vec(-4, 0), vec(2, 0) }, width = 0.8 } }
local Shot = species "shot" { shape = BOLT, radius = 0.4, vars = { enemy = false, fuel = RANGE / SHOT_SPEED } }

local pointer = world.size / 2
local function point(mouse) pointer = mouse.pos end
tool "Lead" { about = "The blue fleet follows the mouse.", in_hand = true, hover = point, drag = point }

local function launch(Side)
  local corner = Side == Blue and vec(5, 5, 20) or world.size - vec(35, 35, 50)
  local pos = corner + vec(math.random(), math.random(), math.random()) * 30
  Side:spawn { pos = pos, heading = world.size / 2 - pos, speed = SPEED }
end

function scene.setup()
  for _ = 1, params.ships do
    launch(Blue)
    launch(Orange)
  end
end

function scene.update()
  if world.steps % ARRIVAL_STEPS ~= 0 then return end
  if Blue:count() < params.ships then launch(Blue) end
  if Orange:count() < params.ships then launch(Orange) end
end

local function fire(ship, Enemy)
  Shot:spawn { pos = ship.pos, vel = ship.heading * SHOT_SPEED, color = ship.color, enemy = Enemy }
end

local function fly(ship, Enemy, orders, dt)
  local chase = steer.pursue(ship, Enemy, RADAR, math.rad(params.view))
  local flock = steer.align(ship, SIGHT) * 1.5 + steer.cohere(ship, SIGHT) * 0.7
  local care = steer.separate(ship, ELBOW_ROOM) * 4 + steer.evade(ship, Enemy, 5) * 8 + steer.stay_inside(ship, 14) * 5
  steer.turn(ship, chase * 4 + flock * params.flocking + care + orders)
  ship.speed = SPEED
  ship.reload = ship.reload - dt
  if ship.reload <= 0 and chase:unit():dot(ship.heading) > AIM then
    ship.reload = RELOAD
    ship:later(fire, Enemy)
  end
end

function Blue:step(dt) fly(self, Orange, steer.seek(self, pointer) * params.obedience, dt) end
function Orange:step(dt) fly(self, Blue, steer.pursue(self, Blue) * 0.6, dt) end

local function hit(shot, ship)
  if not ship.alive then return end -- another shot was first
  ship:die()
  shot:die()
end

function Shot:step(dt)
  local ship = self:nearest(1.5, self.enemy)
  self.fuel = self.fuel - dt
  if self.fuel < 0 then
    self:die()
  elseif ship then
    self:later(hit, ship)
  end
end

function scene.draw(g) g:circle(pointer, 2, { color = "sky" }) end

measure("blue ships", function() return Blue:count() end)
measure("orange ships", function() return Orange:count() end)
plot "the fleets" { "blue ships", "orange ships", min = 0 }
