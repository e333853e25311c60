-- The scene in format1.throng. It uses every kind of state that format 1 holds, and prints what it finds of each.
-- The snapshot was saved after three steps with seed 7, `--set mood=wild`, and the two files below beside the scene:
--   tally.lua   local n = 0 return { next = function() n = n + 1 return n end }
--   hall.map    a MovingAI map of 16 by 8 cells, with a wall in column 8 from row 0 to row 3
scene { title = "Everything", about = "A snapshot that must always open." }
world { map = "hall.map", dt = 0.1, index = "tree", leaf_capacity = 4 }
param "sight" { default = 2, min = 0, max = 5, label = "Sight" }
param "ants" { default = 6, min = 1, max = 9, step = 1 }
param "mood" { choices = { "calm", "wild" } }
param "lit" { default = true }

local tally = require "tally"
local scent = field "scent" { cell = 2, diffuse = 1, decay = 0.1, color = "green" }
local count = field "count" { cell = 4, color = false }
local way = route { to = vec(1, 1) }
local door = obstacle { from = vec(8, 4), to = vec(8, 6) }
obstacle { center = vec(4, 4), radius = 1, color = "red" }
obstacle { min = vec(12, 6), max = vec(13, 7) }
obstacle { polygon = { vec(10, 1), vec(15, 1), vec(13, 5) }, holes = { { vec(12, 2), vec(14, 2), vec(13, 3) } } }

local Ant = species "ant" {
  solid = true,
  avoid = "sidestep",
  radius = 0.2,
  max_speed = 2,
  shape = { { ball = vec() }, { line = { vec(), vec(2, 0) }, when = "awake" } },
  vars = { age = 0, awake = true, name = "", home = vec(), friend = false, diary = {}, think = false, smell = scent },
}
local Queen = species "queen" { color = vec(1, 0.5, 0), mass = 9 }

local Account = {}
Account.__index = Account
function Account:add(n) self.sum = self.sum + n end
local account = setmetatable({ sum = 0 }, Account)

local function counter()
  local n = 0
  return function() n = n + 1 end, function() return n end
end
local raise, read = counter()
local ranks, ants, sin, ring = {}, {}, math.sin, {}
local odd = { math.mininteger, -0.0, 1 / 0, "a\0b", [vec(1, 2, 3)] = "keyed" }
local doubled = load "local n = 1 return function() n = n * 2 return n end"()
ring.next = { next = ring }
rounds, utf8.codes = 0, nil
function math.twice(x) return 2 * x end

function scene.setup()
  for i = 1, params.ants do
    local thoughts = 0
    local function think()
      thoughts = thoughts + i
      return thoughts
    end
    ants[i] = Ant:spawn { name = "ant" .. i, home = vec(i, 1), friend = ants[i - 1] or false, think = think }
    ranks[ants[i]] = i * 10
  end
  Queen:spawn { pos = vec(2, 6), color = "purple" }
end

function Ant:step()
  self.age = self.age + 1
  self.vel = way:direction(self.pos) + steer.separate(self, params.sight)
  self.smell:add(self.pos, 1)
end

function count:step(pos) return self:get(pos) + 1 end

function scene.update()
  rounds = rounds + 1
  raise()
  account:add(5)
  table.insert(ants[3].diary, world.steps)
  if world.steps == 2 then
    ants[2]:die()
    way.to, scent.decay = { vec(15, 7) }, 0.5
  end
  if world.steps == 4 then door:remove() end
  local third, key = ants[3], next(odd, 4)
  print("clock", world.steps, world.size, Ant:count(), Queen:count(), params.mood, params.ants, params.lit)
  print("locals", rounds, read(), account.sum, tally.next(), doubled(), ring.next.next == ring, ring)
  print("values", odd[1], odd[2], odd[3], #odd[4], key, odd[key], math.twice(sin(0)), utf8.codes)
  print("agent", third.name, third.age, third.home, third.think(), table.concat(third.diary, ","), ranks[third])
  print("dead", third.friend, third.friend.alive, ranks[third.friend], third.friend == ants[2])
  print("places", world:blocked(vec(4, 4)), world:blocked(vec(8.5, 1)), world:blocked(vec(13, 2.5)), count:sum())
  print("ways", way:distance(vec(15, 7)) < 1, scent.decay, scent:sum() > 10, third.smell == scent)
end

function scene.draw(g) g:circle(vec(2, 6), 1) end

measure("ants", function() return Ant:count() end)
button("Raise", raise)
key("b", "Raise", raise)
panel("Nest", function(ui) ui:figure("Sum", account.sum) end)
tool "Goal" { press = function(mouse) way.to = mouse.pos end }
histogram "age" { of = Ant }
