-- The two ways to act: together in a step, and in sequence.
local scene = require "support.scene"
local test = require "support.test"

local WORLD = "world { size = vec(20, 20), dt = 1 } "

test(
  "a step sees its own writes, and the others as they were, across species",
  function()
    scene.holds_compiled(WORLD .. [[
    local VARS = { n = 1, own = 0, theirs = 0, where = vec() }
    local First, Second = species "first" { vars = VARS }, species "second" { vars = VARS }
    function scene.setup()
      for _, Kind in ipairs { First, Second } do
        Kind:spawn { pos = vec(1, 1) }
        Kind:spawn { pos = vec(1, 1) }
      end
    end
    function First:step()
      self.n = self.n + 1
      self.own = self.n
      for other in self:neighbors(1, First) do self.theirs, self.where = self.theirs + other.n, other.pos end
      self.pos = vec(9, 9)
    end
    Second.step = First.step
    function scene.update()
      same(First:mean("own"), 2.0) same(First:mean("theirs"), 1.0) same(First:mean("where"), vec(1, 1))
      same(Second:mean("own"), 2.0) same(Second:mean("theirs"), 2.0) same(Second:mean("where"), vec(1, 1))
    end
  ]])
  end
)

test(
  "an agent that holds itself in a variable sees its own writes through it",
  function()
    scene.holds(WORLD .. [[
    local Dot, dot = species "dot" { vars = { me = false, n = 0, seen = 0 } }
    function scene.setup() dot = Dot:spawn {} dot.me = dot end
    function Dot:step() self.n = 5 self.seen = self.me.n end
    function scene.update() same(dot.seen, 5.0) end
  ]])
  end
)

test(
  "die takes effect after all rules have run",
  function()
    scene.holds_compiled(WORLD .. [[
    local Moth = species "moth" { vars = { was_alive = false } }
    local Owl, moth, owl = species "owl" { vars = { seen = 0, counted = 0 } }
    function scene.setup() moth, owl = Moth:spawn {}, Owl:spawn {} end
    function Moth:step() self:die() self.was_alive = self.alive end
    function Owl:step()
      for other in self:neighbors(99, Moth) do if other.alive then self.seen = self.seen + 1 end end
      self.counted = Moth:count()
    end
    function scene.update()
      same(moth.was_alive, true) same(owl.seen, 1.0) same(owl.counted, 1.0)
      same(moth.alive, false) same(Moth:count(), 0) same(owl:nearest(99, Moth), nil)
    end
  ]])
  end
)

test(
  "later runs after the motion and before update, with its arguments",
  function()
    scene.holds_compiled(WORLD .. [[
    local Dot, calls = species "dot" {}, 0
    function scene.setup() Dot:spawn { pos = vec(1, 1), vel = vec(2, 0) } end
    local function note(dot, whole, float, flag, text, way, nothing, me, ...)
      calls = calls + 1
      same(dot.pos, vec(3, 1)) same(whole, dot.id + 1) same(float, 1.0) same(flag, true) same(text, "hi")
      same(way, vec(1, 1)) same(nothing, nil) same(me, dot) same(select("#", ...), 1)
    end
    function Dot:step()
      self:later(note, self.id + 1, self.pos.x, self.pos.x > 0, "hi", self.pos, nil, self, nil)
    end
    function scene.update() same(calls, 1) end
  ]])
  end
)

test(
  "later is dropped once its agent has died",
  function()
    scene.holds_compiled(WORLD .. [[
    local Dot, calls = species "dot" { vars = { doomed = false } }, 0
    function scene.setup() for i = 1, 10 do Dot:spawn { doomed = i > 3 } end end
    local function kill_all(dot)
      calls = calls + 1
      same(dot.doomed, false)
      for other in Dot:all() do other:die() end
    end
    function Dot:step()
      self:later(kill_all)
      if self.doomed then self:die() end
    end
    function scene.update() same(calls, 1) end
  ]])
  end
)

test("later may spawn, and the newborn waits for the next step", function()
  local run = scene.holds_compiled(WORLD .. [[
    local Cell = species "cell" {}
    function scene.setup() Cell:spawn {} end
    local function divide(cell) same(Cell:spawn { pos = cell.pos }.pos, cell.pos) end
    function Cell:step() self:later(divide) end
  ]], { steps = 9 })
  test.equal(run.agents, 512)
end)

local FIVE_FOXES = WORLD
  .. [[
  local Rabbit, Fox = species "rabbit" {}, species "fox" { vars = { number = 0, meals = 0 } }
  local tries, wins = 0, { 0, 0, 0, 0, 0 }
  function scene.setup()
    Rabbit:spawn { pos = vec(10, 10) }
    for i = 1, 5 do Fox:spawn { pos = vec(10, 10) + vec.polar(i, 0.3), number = i } end
  end
  local function eat(fox, rabbit)
    tries = tries + 1
    if not rabbit.alive then return end
    rabbit:die()
    fox.meals, wins[fox.number] = fox.meals + 1, wins[fox.number] + 1
  end
  function Fox:step()
    local rabbit = self:nearest(1, Rabbit)
    if rabbit then self:later(eat, rabbit) end
  end
  local rounds = 0
  function scene.update()
    rounds = rounds + 1
    same(tries, 5 * rounds) near(Fox:sum("meals"), rounds) same(Rabbit:count(), 0)
    Rabbit:spawn { pos = vec(10, 10) }
  end
  for i = 1, 5 do measure("fox" .. i, function() return wins[i] end) end
]]

test("five foxes reach one rabbit, and exactly one eats", function() scene.holds_compiled(FIVE_FOXES) end)

test("no fox is favoured", function()
  local wins = scene.holds_compiled(FIVE_FOXES, { steps = 1000 }).measures
  for i = 1, 5 do
    test.near(wins["fox" .. i], 200, 50)
  end
end)

test("the seed picks the fox", function()
  local first_fox_wins = 0
  for seed = 1, 20 do
    first_fox_wins = first_fox_wins + scene.holds(FIVE_FOXES, { seed = seed }).measures.fox1
  end
  test.near(first_fox_wins, 6, 5)
end)

test("a step may use any Lua, and then runs in order of declaration and id", function()
  local run = scene.holds(WORLD .. [[
    local Early, Late, order = species "early" { vars = { n = 0 } }, species "late" { vars = { n = 0 } }, {}
    function scene.setup()
      for n = 1, 60 do Late:spawn { n = 60 + n } Early:spawn { n = n } end
    end
    function Early:step()
      self:nearest(2)
      order[#order + 1] = self.n
      if self.n == 1 then print(("first is %d"):format(self.n)) end
    end
    Late.step = Early.step
    function scene.update()
      same(#order, 120)
      for i, n in ipairs(order) do near(n, i) end
      order = {}
    end
  ]], { steps = 2 })
  test.equal(run.rules.early, "interpreted")
  test.equal(run.err, "first is 1\nfirst is 1\n")
end)

test("a step can be replaced or removed while the scene runs", function()
  local run = scene.agrees(WORLD .. [[
    local Dot, updates = species "dot" { vars = { n = 0 } }, 0
    function scene.setup() Dot:spawn {} end
    function Dot:step() self.n = self.n + 1 end
    function scene.update()
      updates = updates + 1
      if updates == 2 then function Dot:step() self.n = self.n + 10 end end
      if updates == 5 then Dot.step = nil end
    end
    measure("n", function() return Dot:sum("n") end)
  ]], { steps = 9 })
  test.equal(run.measures.n, 32)
end)
