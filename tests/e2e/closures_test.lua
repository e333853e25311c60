-- Functions that a rule makes: they compile, and give what the interpreter gives.
local rules = require "support.rules"
local test = require "support.test"
local throng = require "support.throng"

local compiles, interprets = rules.compiles, rules.interprets

compiles "a function reads and assigns the locals that it captures" [[
  local sum, calls = self.pos.x, 0
  local function add(x) sum, calls = sum + x, calls + 1 end
  add(1)
  sum = sum * 2
  if self.kind == 2 then add(self.pos.y) end
  for other in self:neighbors(1) do add(other.kind) end
  self.out = sum + calls
]]

compiles "a function is given to a helper, which it calls again" [[
  local function each(ant, radius, visit) for other in ant:neighbors(radius) do visit(other) end end
  function Ant:step()
    local pairs_seen = 0
    each(self, 0.7, function(first)
      each(first, 0.5, function(second) if second.kind == first.kind then pairs_seen = pairs_seen + 1 end end)
    end)
    self.out = pairs_seen
  end
]]

compiles "a captured local outlives its function, and each call has its own" [[
  local function counter(n) return function() n = n + 1 return n end, function() return n end end
  local a, peek = counter(self.kind)
  local b = counter(10)
  for _ = 1, self.id % 4 do a() end
  self.out = a() * 100 + b() + peek() / 8
]]

compiles "each turn of a loop has its own locals" [[
  local made = {}
  for i = 1, 3 do
    local x = self.pos.x * i
    made[i] = function() x = x + i return x end
    x = x > 4 and 1 or x
  end
  self.out = made[1]() + made[2]() * made[2]() - made[3]() + (type(made[1]) == "function" and 1 or 0)
]]

compiles "later takes a function with the values that it captures" [[
  local meals = 0
  function Ant:step()
    local best, way
    for other, to in self:neighbors(1) do if other.kind > self.kind then best, way = other, to end end
    if best then
      self:later(function(me, share)
        meals = meals + 1
        way = way * share
        best.out, me.way = best.out + meals + self.kind, way
      end, 0.5)
    end
  end
]]

compiles "later takes a function in each turn of a loop" [[
  for other in self:neighbors(0.6) do
    local gift = other.kind * self.pos.x
    self:later(function() other.out = other.out / 2 + gift end)
  end
]]

compiles "later sees the locals of each call to apply" [[
  function Ant:step() self.kind = self.id end
  function scene.update()
    for round = 1, 3 do
      Ant:apply(function(ant) ant:later(function(me) me.out = me.out * 2 + round * me.kind end) end)
    end
  end
]]

interprets("later sees a change made after it was called", "'x' may change") [[
  local x = 1
  self:later(function(me) me.out = x end)
  x = self.pos.x
]]

interprets("later sees a change made in a later turn", "'x' may change") [[
  local x = 0
  for other in self:neighbors(1) do
    x = other.kind
    self:later(function(me) me.out = me.out + x end)
  end
]]

interprets("two later calls share a local", "'x' may change") [[
  local x = self.kind
  self:later(function() x = x * 2 end)
  self:later(function(me) me.out = x end)
]]

interprets("a function that it makes calls itself", "calls itself") [[
  local function depth(n) return n < 1 and 0 or 1 + depth(n - 1) end
  self.out = depth(self.kind)
]]

test("an error in a later function reads as it does when interpreted", function()
  local file = throng.scene(rules.scene [[
    local prey = self.friend
    self:later(function(me)
      me.out = prey.kind
    end)
  ]])
  local compiled = throng.attempt(file, { steps = 1 })
  test.matches(compiled.err, "^scene%.lua:%d+: .*prey")
  test.equal(compiled.err, throng.attempt(file, { steps = 1, interpret = true }).err)
end)
