-- One rule for each thing that the compiler promises: it compiles, and gives what the interpreter gives.
local rules = require "support.rules"
local scene = require "support.scene"
local test = require "support.test"

local compiles, run = rules.compiles, rules.run

compiles "numbers" [[
  self.out = (self.pos.x - 3) * dt / 7 + self.pos.y ^ 2 - -self.kind
]]

compiles "booleans" [[
  local left = self.pos.x < 4
  self.on = left ~= self.on
  self.out = self.on == true and 1 or 2
]]

compiles "vectors" [[
  local v = (self.pos - vec(4, 3)):rotate(self.kind) + vec.polar(self.pos.x, 2) * 3 - -self.vel / 2
  self.way = v:limit(3) + v:unit() + v:with_length(2):cross(vec(1, 0, 2))
  self.out = self.way.z + v:dot(self.vel) + v:angle() + (v == self.way and 1 or v:length())
]]

compiles "string constants" [[
  if self.mood == "calm" then self.mood = self.kind > 1 and "wild" or "lost"
  elseif self.mood ~= "lost" then self.mood = "calm" end
  self.out = self.mood == "lost" and 1 or 0
  self.color = self.mood == "wild" and "red" or "#00ff80"
]]

compiles "nil" [[
  local best
  for _, offset in self:neighbors(0.5) do
    if best == nil or offset.x > best then best = offset.x end
  end
  self.out = best or -9
]]

compiles "agents, in locals and in variables" [[
  local fastest = self
  for other in self:neighbors(1) do
    if other.speed > fastest.speed then fastest = other end
  end
  if self.friend and self.friend.alive then self.out = self.friend.pos.x end
  self.friend = fastest ~= self and fastest
]]

compiles "locals, swapped and shadowed" [[
  local a, b = self.pos.x, self.pos.y
  if self.kind == 2 then a, b = b, a end
  do local a = a * 2 b = b + a end
  self.out = a - b
]]

compiles "if, and, or, not" [[
  local x = self.pos.x
  if x < 2 or not (x < 7) and self.kind == 1 then self.out = 1
  elseif not self.on or x > 5 then self.out = x > 6 and x or nil or -x
  else self.out = not (x > 3) and 3 or 4 end
]]

compiles "numeric for, over integers and floats, up and down" [[
  local sum = 0
  for i = 1, self.id % 5 do sum = sum + i end
  for i = self.id % 7, -3, -2 do sum = sum * 2 + i // 2 end
  for x = 0, self.pos.x, 0.7 do sum = sum + x end
  self.out = sum
]]

compiles "while" [[
  local n, steps = self.id + 1, 0
  while n ~= 1 do n, steps = n % 2 == 0 and n // 2 or 3 * n + 1, steps + 1 end
  self.out = steps
]]

compiles "repeat" [[
  repeat
    local x = math.random()
    self.out = self.out + x
  until x < 0.3
]]

compiles "break" [[
  for _ = 1, 3 do
    for other in self:neighbors(1) do
      if other.kind == 2 then break end
      self.out = self.out + other.pos.x
    end
    if self.out > 20 then break end
  end
]]

compiles "goto continue" [[
  for other in self:neighbors(1) do
    if other.kind == self.kind then goto continue end
    self.out = self.out + 1
    ::continue::
  end
]]

compiles "early return" [[
  if self.kind == 1 then return end
  for other in self:neighbors(1) do
    self.out = self.out + 1
    if other.kind == 1 then return self:turn(1) end
  end
  self.out = -self.out
]]

compiles "nested neighbour loops" [[
  for a, to_a in self:neighbors(0.8) do
    for b, to_b in self:neighbors(1.2, Bee) do self.out = self.out + to_a:dot(to_b) + b.kind end
    for c in a:neighbors(0.5) do self.out = self.out + c.kind end
  end
]]

compiles "several neighbour loops with one radius" [[
  local middle, n = vec(), 0
  for _, offset in self:neighbors(1) do middle, n = middle + offset, n + 1 end
  for _, offset in self:neighbors(1) do self.out = self.out + (offset - middle / n):length() end
]]

compiles "math" [[
  local x, m = self.pos.x - 4.5, math
  local whole, part = m.modf(x)
  self.out = m.abs(x) + m.floor(x) + m.ceil(x) + m.sqrt(m.abs(x)) + m.sin(x) + m.cos(x) + m.tan(x) + m.asin(x / 5)
    + m.acos(x / 5) + m.atan(x) + m.atan(x, 2) + m.exp(x) + m.log(x + 5) + m.log(x + 5, 3) + m.pow(x + 5, 1.5)
    + m.min(x, 1, 2) + m.max(x, 0) + m.fmod(x, 2) + m.rad(x) + m.deg(x) + m.pi + m.min(m.huge, whole) * part
]]

compiles "helpers with several results" [[
  local function ordered(a, b) if a < b then return a, b end return b, a end
  function Ant:step()
    local low, high = ordered(self.pos.x, self.pos.y)
    self.out = high - low + math.max(ordered(self.kind, 2))
  end
]]

compiles "methods" [[
  function Ant:worth() return self.kind * self.speed end
  function Ant:gain(amount) self.out = self.out + amount end
  function Ant:step()
    self:gain(self:nearest(9):worth())
  end
]]

compiles "closures made before the step" [[
  local function times(k) return function(x) return x * k end end
  local double, triple = times(2), times(3)
  function Ant:step()
    self.out = double(self.pos.x) + triple(self.pos.y)
  end
]]

compiles "tables that never leave the rule" [[
  local function weigh(options) return options.value * (options.by or 1) + (options.plus or 0) end
  function Ant:step()
    local best, counts = { distance = math.huge }, { 0, 0, 0 }
    for other, offset in self:neighbors(1) do
      counts[other.kind] = counts[other.kind] + 1
      if offset:length() < best.distance then best.distance, best.kind = offset:length(), other.kind end
    end
    self.out = counts[best.kind or 1] + #counts + weigh { value = counts[2], by = 0.5 }
  end
]]

compiles "ipairs over values" [[
  local ANGLES = { -0.5, 0, 0.5 }
  function Ant:step()
    for i, angle in ipairs(ANGLES) do self.out = self.out + self.heading:rotate(angle).x * i end
    for _, way in ipairs { self.pos, self.vel } do self.out = self.out + way.y end
  end
]]

compiles "telling vectors, agents and species apart" [[
  local WORTH = { vector = 1, agent = 10, species = 100 }
  local function worth(value) return WORTH[getmetatable(value) or ""] or 1000 end
  function Ant:step()
    self.out = worth(self.pos) + worth(Ant) + worth(3) + worth((self:nearest(0.4)))
    self.out = self.out + worth(self.on and self or self.vel)
  end
]]

compiles "ipairs over functions" [[
  local URGES = { function(ant) return ant.pos.x end, function(ant) return ant:nearest(0.4) and 1 or 0 end }
  function Ant:step()
    for _, urge in ipairs(URGES) do self.out = self.out + urge(self) end
  end
]]

compiles "tables indexed by a key of the agent's" [[
  local FORCE, PACE, BONUS = { { 1, 2, 3 }, { -1, 0.5, 0 }, { 4, 4, -2 } }, { calm = 1, wild = 2.5 }, { [7] = 100 }
  function Ant:step()
    for other in self:neighbors(1) do self.out = self.out + FORCE[self.kind][other.kind] * PACE[other.mood] end
    self.out = self.out + (BONUS[self.id] or 0)
  end
]]

compiles "functions chosen by an agent's state" [[
  local STATES = {
    calm = function(ant) ant.out = ant.out + 1 return ant.pos.x > 4 and "wild" or "calm" end,
    wild = function(ant) ant:turn(1) return "calm" end,
  }
  function Ant:step()
    self.mood = STATES[self.mood](self)
  end
]]

compiles "species chosen per agent" [[
  local KINDS = { Bee, Ant, Bee }
  function Ant:step()
    local Kind = self.mood == "calm" and Ant or Bee
    for other in self:neighbors(1, Kind) do self.out = self.out + other.kind + other.way.x end
    local other = self:nearest(2, KINDS[self.kind])
    self.out = self.out + (other and other.kind or 0) + Kind:count()
  end
]]

compiles "parameters, upvalues, globals and their tables, as they are at each step" [[
  local wind, weather = 1, { rain = { amount = 2 } }
  TIDE = 3
  function scene.update() wind, TIDE, weather.rain = wind * 1.5, TIDE + 1, { amount = math.random() } end
  function Ant:step()
    self.out = self.out + self.id * (params.gain + wind + TIDE + weather.rain.amount)
      + self.kind * (world.time + world.steps + world.size.x)
  end
]]

compiles "an upvalue that changes its type or its function" [[
  local goal, pick = nil, function(ant) return ant.kind end
  function scene.update()
    goal, pick = not goal and vec(math.random(), 0), function(ant) return -ant.pos.y end
  end
  function Ant:step()
    self.out = self.out + (goal and goal.x or pick(self))
  end
]]

compiles "integer arithmetic" [[
  local n = self.id - 75
  self.out = n // 4 + n % -7 + (n & 12 | 1 ~ n) + (self.id << 3) + (self.id >> 1) + ~n + math.fmod(n, 4)
]]

compiles "an integer has no negative zero" [[
  local zero = self.id - self.id
  self.out = self.kind == 1 and 1 / -zero or self.kind == 2 and 1 / (zero * -3) or 1 / -(zero + 0.0)
]]

compiles "math.floor and math.random(m, n) give integers" [[
  self.out = 1 / -math.floor(self.pos.x / 5) + (math.random(-2, 2) | math.floor(self.pos.y))
]]

compiles "a local that is an integer on one path and a float on another" [[
  local zero = 0
  if self.kind == 2 then zero = 0.0 end
  self.out = 1 / -zero
]]

compiles "heading, speed, turn, die and later" [[
  local function note(ant, x) ant.out = x + math.random() end
  function Ant:step()
    self.heading = self.heading + vec(0, 0.5)
    self.speed = self.speed * 0.5
    self:turn(self.kind)
    if math.random() < 0.1 then self:die() else self:later(note, self.vel.x) end
  end
]]

test("integers past 2^53 stay exact", function()
  run "self.out = ((1 << 53) + self.id) % 2"
  run "self.out = (94906267 + self.id) * 94906267 % 10"
  run "self.out = (self.id * 6364136223846793005 >> 60) + (math.maxinteger - self.id) % 10"
end)

test("a rule that cannot compile gives its result all the same", function()
  local result = run [[
    local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
    function Ant:step() self.out = factorial(self.id % 6) + #(self.mood .. self.id) end
  ]]
  test.equal(result.rules.ant, "interpreted")
end)

test("a rule sees what an earlier species' rule wrote to an upvalue", function()
  local result = scene.agrees(
    [[
    local Writer, Reader, total = species "writer" {}, species "reader" { vars = { seen = 0 } }, 0
    function scene.setup() Writer:spawn {} Writer:spawn {} Reader:spawn {} end
    function Writer:step() total = total + 1 end
    function Reader:step() self.seen = total end
    measure("seen", function() return Reader:sum("seen") end)
  ]],
    { steps = 3 }
  )
  test.equal(result.rules.reader, "compiled")
  test.equal(result.measures.seen, 6)
end)
