-- Choosing agents and summing them up, against loops written by hand and against the interpreter.
local resume = require "support.resume"
local rules = require "support.rules"
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local compiles, interprets = rules.compiles, rules.interprets

local DOTS = [[
  local Dot = species "dot" { vars = { level = 0, way = vec(), tag = false, out = 0 } }
  local function odd(dot) return dot.id % 2 == 1 end
  local function make(n) for _ = 1, n do Dot:spawn { level = math.random(9), way = vec.random() } end end
  local function evenly(counts, kinds, draws)
    local chi, expected, seen = 0, draws / kinds, 0
    for _, count in pairs(counts) do chi, seen = chi + (count - expected) ^ 2 / expected, seen + 1 end
    same(seen, kinds)
    near(chi, kinds - 1, 4 * math.sqrt(2 * kinds))
  end
]]

local function in_setup(name)
  return function(body)
    test(name, function() scene.holds(DOTS .. "function scene.setup()\n" .. body .. "\nend") end)
  end
end

in_setup "sums, extremes and lists agree with a loop" [[
  make(90)
  for dot in Dot:all() do if dot.id % 7 == 0 then dot:die() end end
  local list, sum, way, best, least = {}, 0.0, vec(), nil, math.huge
  for dot in Dot:all() do
    if odd(dot) then
      list[#list + 1], sum, way, least = dot.level, sum + dot.level, way + dot.way, math.min(least, dot.level)
      if not best or dot.level > best.level then best = dot end
    end
  end
  same(Dot:count(odd), #list)
  for _, level in ipairs { "level", function(dot) return dot.level end } do
    same(Dot:sum(level, odd), sum)
    same(Dot:mean(level, odd), sum / #list)
    same(Dot:min(level, odd), least)
    same(Dot:max(level, odd), best.level)
    same(Dot:best(level, odd), best)
    same(table.concat(Dot:values(level, odd), " "), table.concat(list, " "))
  end
  same(Dot:sum("way", odd), way)
  same(Dot:best "level", Dot:best(function(dot) return dot.level end))
  same(Dot:best("mass").id, 1)
  Dot:random(odd).level = 0 / 0
  for _, word in ipairs { "sum", "mean", "min", "max" } do
    local result = Dot[word](Dot, "level", odd)
    same(result ~= result, true)
  end
]]

in_setup "picking from nobody gives nil, and summing nobody 0" [[
  for _, where in ipairs { odd, function() end } do
    same(Dot:random(where), nil)
    same(Dot:best("level", where), nil)
    same(#Dot:sample(3, where) + #Dot:values("level", where) + Dot:count(where), 0)
    same(Dot:mean("level", where) + Dot:max("level", where), 0.0)
    same(Dot:mean("way", where), vec())
    same(Dot:random() == nil and Dot:best "level" == nil, Dot:count() == 0)
    make(9)
  end
  same(Dot:random():random_neighbor(0), nil)
  same(math.pick {}, nil)
]]

in_setup "random is the n-th of the living, through births and deaths" [[
  make(200)
  for turn = 1, 600 do
    if turn % 3 == 0 then make(2) else Dot:random():die() end
    same(Dot:random().alive, true)
  end
  while Dot:count() > 12 do Dot:random():die() end
  local all, few, odds = {}, {}, Dot:count(odd)
  for _ = 1, 3000 do
    local any, one = Dot:random(), Dot:random(odd)
    all[any], few[one] = (all[any] or 0) + 1, (few[one] or 0) + 1
    assert(any.alive and odd(one))
  end
  evenly(all, 12, 3000)
  evenly(few, odds, 3000)
]]

in_setup "random and sample ask few when many qualify" [[
  make(2000)
  local asked = 0
  local function counted(dot) asked = asked + 1 return odd(dot) end
  for _ = 1, 50 do Dot:random(counted) Dot:sample(3, counted) end
  near(asked, 400, 100)
]]

in_setup "a sample has different agents, each as likely in each place" [[
  make(16)
  for _, size in ipairs { 1, 3, 8, 20 } do
    local firsts, lasts = {}, {}
    for _ = 1, 800 do
      local sample, seen = Dot:sample(size, odd), {}
      same(#sample, math.min(size, 8))
      for _, dot in ipairs(sample) do
        assert(odd(dot) and not seen[dot])
        seen[dot] = true
      end
      firsts[sample[1] ], lasts[sample[#sample] ] = (firsts[sample[1] ] or 0) + 1, (lasts[sample[#sample] ] or 0) + 1
    end
    evenly(firsts, 8, 800)
    evenly(lasts, 8, 800)
  end
  same(#Dot:sample(0) + #Dot:sample(2.5) + #Dot:sample(math.huge), 18)
]]

in_setup "a random neighbour is any within the radius, with the way to it" [[
  make(300)
  local me, counts, choices = Dot:spawn { pos = vec(50, 50) }, {}, 0
  for other in me:neighbors(15) do choices = choices + (odd(other) and 1 or 0) end
  for _ = 1, 1000 do
    local other, way = me:random_neighbor(15, Dot, odd)
    assert(odd(other) and way:length() <= 15 and way == other.pos - me.pos)
    counts[other] = (counts[other] or 0) + 1
  end
  evenly(counts, choices, 1000)
]]

-- The expected values are those of Python's `statistics`, with method = "inclusive".
in_setup "statistics agree with their definitions" [[
  local list = { 9, 2, 4, 4, 5, 7, 4, 5 }
  same(stats.median(list), 4.5)
  same(stats.median { 3, 1, 2 }, 2.0)
  same(stats.quantile(list, 0.75), 5.5)
  same(stats.quantile(list, 0) + stats.quantile(list, 1), 11.0)
  near(stats.deviation(list), math.sqrt(32 / 7))
  local differences = 0
  for _, a in ipairs(list) do for _, b in ipairs(list) do differences = differences + math.abs(a - b) end end
  near(stats.gini(list), differences / 64 / (2 * 5))
  same(list[1], 9)
  same(stats.gini { 0, 0 } + stats.deviation { 3 }, 0.0)
  for _, statistic in pairs(stats) do
    local result = statistic({ 1, 0 / 0, 2 }, 0)
    same(result ~= result, true)
  end
]]

in_setup "pick follows the weights, and shuffle gives every order" [[
  local picks, orders = { 0, 0, 0, 0 }, {}
  for _ = 1, 3000 do
    local pick, order = math.pick({ 1, 2, 3, 4 }, { 1, 0, 3, 0 }), table.concat(math.shuffle { 1, 2, 3 })
    picks[pick], orders[order] = picks[pick] + 1, (orders[order] or 0) + 1
  end
  same(picks[2] + picks[4], 0)
  near(picks[1], 750, 95)
  evenly(orders, 6, 3000)
]]

in_setup "random counts and times have the mean, variance and skew of their distributions" [[
  local function follows(mean, variance, skew, draw, ...)
    local n, first, second, third = 4000, 0, 0, 0
    for _ = 1, n do
      local z = (draw(...) - mean) / math.sqrt(variance)
      first, second, third = first + z / n, second + z ^ 2 / n, third + z ^ 3 / n
    end
    near(first, 0, 0.07)
    near(second, 1, 0.1 + 0.06 * math.abs(skew))
    near(third, skew, 0.25 + 0.3 * math.abs(skew))
  end
  for _, mean in ipairs { 0.5, 9, 17, 300, 1e12 } do follows(mean, mean, mean ^ -0.5, math.random_poisson, mean) end
  for n, p in pairs { [5] = 0.3, [17] = 0.5, [200] = 0.02, [1000] = 0.9, [1e12] = 0.25 } do
    local variance = n * p * (1 - p)
    follows(n * p, variance, (1 - 2 * p) / math.sqrt(variance), math.random_binomial, n, p)
  end
  for _, shape in ipairs { 0.4, 1, 7.5 } do
    follows(shape * 3, shape * 9, 2 / math.sqrt(shape), math.random_gamma, shape, 3)
  end
  same(math.random_poisson(0) + math.random_binomial(50, 0) + math.random_binomial(50, 1), 50)
]]

for call, words in pairs {
  ["Dot:sample(-1)"] = "the size of a sample must be 0 or more",
  ["Dot:random(true)"] = "random chooses agents with a function",
  ['Dot:mean("level", "tag")'] = "mean chooses agents with a function",
  ['Dot:values("levle")'] = "Did you mean 'level'",
  ['Dot:best("tag", function() return true end)'] = "only numbers have a least and a greatest",
  ["Dot:sum(function() end)"] = "only numbers and vectors can be summed",
  ["math.pick({ 1, 2 }, { 1, -1 })"] = "a weight must be 0 or more",
  ["math.pick({ 1, 2 }, { 0, 0 })"] = "the weights are all zero",
  ["math.pick({ 1, 2 }, { 1 })"] = "has 2 items and 1 weights",
  ["math.pick(Dot)"] = "needs a list, not a species",
  ["stats.median {}"] = "the list is empty",
  ["stats.gini { 1, 'a' }"] = "item 2 is",
  ["stats.quantile({ 1 }, 90)"] = "from 0 to 1",
  ["math.random_binomial(3, 2)"] = "the chance must be from 0 to 1",
  ["math.random_poisson(-1)"] = "the mean must be",
  ["math.random_gamma(0, 1)"] = "the shape must be more than 0",
  ['for _ in world:cells_around(self.pos, 1, "round") do end'] = '"square" or "diamond"',
  ["Dot:count(function(dot) dot.level = 1 end)"] = "step can only change",
} do
  test(call .. " is an error with its line", function()
    local file = throng.scene(([[local Dot = species "dot" { vars = { level = 0, tag = false } }
      Dot:spawn {}
      function Dot:step()
        %s
      end]]):format(call))
    local err = throng.call("run", file, "--steps", "1").err
    test.contains(err, "scene.lua:4: ")
    test.contains(err, words)
  end)
end

compiles "every aggregate, of a name or a function" [[
  local function calm(ant) return ant.mood == "calm" end
  local kind = self.kind
  self.out = self.pos.x + Ant:count(calm) + Ant:sum("speed", calm) + Ant:mean(function(ant) return ant.pos.y end)
    + Ant:min("out", function(ant) return ant.kind == kind end)
    + Bee:max(function(bee) return bee.pos.x * params.gain end)
    + Ant:count("kind", self.kind) + Ant:best("out").id + Ant:best("out", calm).pos.x
    + Bee:mean("way", function() return true end).y
]]

compiles "a function from outside the rule, and one that names the agent" [[
  local function wild(ant) return ant.mood == "wild" end
  function Ant:step()
    self.out = self.pos.x
    local nearest = Bee:best(function(bee) return -world:offset(self.pos, bee.pos):length() end)
    self.out = Ant:count(function(ant) return ant.out < self.out end) + Ant:sum("out", wild) / 99 + nearest.id
  end
]]

compiles "a captured agent that is sometimes the one who asks" [[
  self.out = self.pos.x
  local other = Ant:sample(1, function(ant) return ant.id < 9 end)[1]
  self.out = Ant:sum(function(ant) return ant.out * other.kind end) / 999 + self.pos.y
]]

compiles "random, sample and random_neighbor" [[
  local rare, other, way = Ant:random(function(ant) return ant.id == 5 end), self:random_neighbor(1, Bee)
  self.friend = Ant:random()
  self.out = rare.pos.x + (other and other.id + way.x or 0) + Bee:random().id
  for i, ant in ipairs(Ant:sample(self.id % 70)) do self.out = self.out + i * ant.id end
  if math.random() < 0.03 and self.id ~= 5 then self:die() end
]]

compiles "lists and distributions" [[
  local list = Ant:values("speed", function(ant) return ant.id % 9 == 0 end)
  list[1] = self.pos.x
  self.out = stats.median(list) + stats.gini(list) + stats.deviation(list) + stats.quantile(math.shuffle(list), 0.3)
    + math.pick(list, list) + math.pick { 1, 2 } + stats.quantile(Ant:values "out", 0.9)
    + stats.gini(Ant:values "speed")
    + math.random_poisson(self.id) + math.random_binomial(self.id, 0.3) + math.random_gamma(self.kind, 2)
]]

compiles "a function that draws, searches or counts its calls is asked by each agent" [[
  local calls = 0
  local function crowded(bee) for _ in bee:neighbors(0.5) do return true end end
  self.out = Bee:count(function() return math.random() < 0.5 end) + Bee:count(crowded)
    + Bee:count(function() calls = calls + 1 end) + calls
]]

interprets("a function that changes something", "also changes something") [[
  local id = self.id
  self.out = id + Bee:count(function(bee) if id < 0 then bee:die() end end)
]]

test(
  "in a step, a function sees the asking agent as it was, unless it names it",
  function()
    scene.holds_compiled(DOTS .. [[
    function scene.setup() for _ = 1, 70 do Dot:spawn { level = 1 } end end
    function Dot:step()
      self.level = 5
      self.way = vec(Dot:sum(function(dot) return dot.level end),
        Dot:sum(function(dot) return dot.level * self.level end))
      self.out = self.level
    end
    function scene.update() for dot in Dot:all() do same(dot.way, vec(70, 5 * 74)) same(dot.out, 5.0) end end
  ]])
  end
)

test(
  "an error that is caught inside a step leaves the agent free to change itself",
  function()
    scene.holds(DOTS .. [[
    function scene.setup() make(2) end
    function Dot:step()
      fails(function() Dot:count(function() error "no" end) end, "no")
      self.out = 3
      same(self.out, 3.0)
    end
  ]])
  end
)

test(
  "picks are the same after a snapshot, though it leaves the dead out",
  function()
    resume.text [[
    local Dot = species "dot" { order = "random" }
    local median, pick = stats.median, Dot.random
    function scene.setup() for _ = 1, 200 do Dot:spawn {} end end
    function Dot:step()
      if math.random() < 0.03 then pick(Dot):die() end
      if self.id % 50 == 0 then print(Dot:random(), median(Dot:values "id"), Dot:sample(2)[2], Dot:at(self.pos)()) end
    end
  ]]
  end
)

test(
  "a scene's own names win, even where it first tests them for nil",
  function()
    resume.text [[
    local Dot = species "dot" { vars = { at = 2, sample = 3 } }
    local grass = field "grass" {}
    function Dot:random() return 4 end
    math.pick = math.pick or function() return 5 end
    function scene.update()
      local dot = Dot:spawn {}
      assert(dot.at + dot.sample + dot:random() + Dot:random() + math.pick {} == 18)
      if world.steps < 5 then return print(stats, Dot.best, grass.count) end
      stats = stats or { 0 }
      Dot.best, grass.count, stats[1] = (Dot.best or 0) + 1, (grass.count or 0) + 1, stats[1] + 1
      print(Dot.best, grass.count, stats[1])
    end
  ]]
  end
)
