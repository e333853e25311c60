-- Lua's own tables in compiled rules: in agents' variables, outside the rule, and made to keep.
local rules = require "support.rules"
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local compiles, interprets = rules.compiles, rules.interprets

-- Gives each ant a table in `friend` before the first step, and shows all that it holds to the comparison.
local function with(constructor, rule)
  return ([[
    local Class = { rate = 2 }
    Class.__index = Class
    function Class:grow(by) self.size = self.size + by * self.rate return self.size end
    local setup = scene.setup
    function scene.setup()
      setup()
      for i = 1, 450 do Ant:spawn { kind = i %% 3 + 1 } end
      for ant in Ant:all() do ant.friend = %s end
    end
    local function show(value, depth)
      if type(value) ~= "table" or depth == 0 then return type(value) == "function" and "f" or tostring(value) end
      local parts = {}
      for key, item in pairs(value) do parts[#parts + 1] = show(key, depth - 1) .. "=" .. show(item, depth - 1) end
      return "{" .. table.concat(parts, ",") .. "}"
    end
    measure("contents", function()
      local digest = 0
      for ant in Ant:all() do
        for byte in show(ant.friend, 4):gmatch "." do digest = (digest * 31 + byte:byte()) %% 1000000007 end
      end
      return digest
    end)
    function Ant:step(dt)
      local own = self.friend
      %s
    end
  ]]):format(constructor, rule)
end

compiles("reading one's own tables and the neighbours'")(
  with(
    '{ genes = { ant.pos.x, ant.id, ant.kind == 1 and 2 or 0.5 }, name = "n" .. ant.id, home = ant.pos, mate = ant }',
    [[
    local sum = own.home.x + own.mate.kind + #own.genes + (own.missing or 0)
    for other in self:neighbors(0.4) do
      for i, gene in ipairs(other.friend.genes) do sum = sum + gene * own.genes[i] end
      if other.friend.name == "n7" or other.friend == own or type(other.friend) ~= "table" then sum = -sum end
    end
    self.out, self.mood = sum, own.name
  ]]
  )
)

compiles("a small network learns")(with(
  "{ { math.random(), 1, 2 }, { 0.5, math.random(), -1 } }",
  [[
    for _, weights in ipairs(own) do
      local sum = 0
      for i = 1, #weights do sum = sum + weights[i] * self.pos.x end
      for i = 1, #weights do weights[i] = weights[i] - 0.01 * sum end
      self.out = self.out + weights[2]
    end
  ]]
))

compiles("a memory grows and shrinks at either end")(with(
  "{}",
  [[
    table.insert(own, self.kind == 1 and self.pos or self.pos.x)
    table.insert(own, math.random(#own + 1), self.kind == 2 and self or self.mood)
    own[#own + 1] = self.id
    if math.random() < 0.5 then table.remove(own, 1) end
    if math.random() < 0.5 then self.on = table.remove(own) == self.id end
    self.out = #own
  ]]
))

compiles("keys of every kind")(
  with(
    '{ [0.5] = 1, [true] = 2, [-3] = 3, [1 << 40] = 4, [("long "):rep(9)] = 5, [ant] = 6, [Class] = 7 }',
    [[
    for other in self:neighbors(0.3) do own[other] = (own[other] or 0) + 1 end
    local long = "long long long long long long long long long "
    self.out = own[0.5] + own[true] + own[-3.0] + own[1 << 40] + own[long] + own[self] + own[Class] + (own[false] or 0)
    own[0.5], own[self.mood], own[Class] = own[0.5] + self.kind, self.out, self.id
    own[false] = not own[false] and 1 or nil
  ]]
  )
)

compiles("a table made in the rule is kept, with all that it refers to")(with(
  "{ list = { 1, 2 } }",
  [[
    local child = { list = {}, old = own.list, at = self.pos }
    for i, x in ipairs(own.list) do child.list[i] = x + math.random() end
    if self.kind == 2 then child.list[#child.list + 1], child.same = 0, child.list end
    if math.random() < 0.7 then self.friend = child else own.list, own.spare = child.list, own.list end
    self.out = self.friend.list[1] + (self.friend.same == self.friend.list and 1 or 0)
    local note = { self.out }
    self:later(function(me, list) me.out = note[1] + (list == me.friend.list and #list or 0) end, child.list)
    note[1] = note[1] * 2
  ]]
))

compiles("a child gets a copy of a table that its parent has just made and changed")(with(
  "{ ant.id }",
  [[
    own[1] = own[1] + 1
    if self.id % 50 == 0 then self:hatch() end
    if self.id % 50 == 1 then self:hatch { friend = { own[1] / 2 } } end
    if self.id % 50 == 2 then self.friend = { 0, own } self:hatch() end
    self.out = own[1]
  ]]
))

compiles("tables change places")(
  with(
    "{ { ant.id }, { 0 } }",
    "own[1], own[2] = own[2], own[1] own[1][1] = own[1][1] + 1 self.out = own[2][1] + own[1][1]"
  )
)

compiles("objects with methods, and functions and species in tables")(
  with(
    "setmetatable({ size = ant.pos.x, prey = ant.kind == 1 and Ant or Bee, bend = math.sin }, Class)",
    "self.out = own.bend(own:grow(self.kind)) + (self:nearest(1, own.prey) and 1 or 0)"
  )
)

compiles("a long list of strings")(
  with(
    '(function() local t = {} for i = 1, ant.id == 1 and 500 or 2 do t[i] = "s" .. i .. ant.id end return t end)()',
    'for i, word in ipairs(own) do if word ~= "s11" then self.out, self.mood = i + self.id, word end end'
  )
)

interprets("an agent reads what another changes", "one agent changes a table that another")(
  with(
    "{ ant.pos.x }",
    "for other in self:neighbors(0.5) do own[1] = (own[1] + other.friend[1]) / 2 end self.out = own[1]"
  )
)

interprets("a table is changed through a variable and read by its name", "one agent changes a table")(
  with("ant.id == 140 and Class or { rate = 1 }", "own.rate = own.rate + 1 self.out = Class.rate")
)

interprets("one agent's odd value undoes the changes of all", "a list with gaps")(
  with(
    "{ 1, ant.id ~= 149 and 2 or nil, 3 }",
    "own[1], own.seen = own[1] + self.id, (own.seen or 0) + 1 self.out = #own + own[1]"
  )
)

test("changes are the same on any number of threads, and so are errors", function()
  local rule = "own[1] = own[1] + self.pos.x own[#own + 1] = { self.id } self.out = own[1]"
  local file = throng.scene(rules.scene(with("{ 0 }", rule)))
  local expected = throng.run(file, { steps = 3, interpret = true }).measures.contents
  for _, options in ipairs { { threads = 1 }, { threads = 3 }, { reference = 1 } } do
    test.equal(scene.assert_compiled(throng.run(file, throng.with(options, { steps = 3 }))).measures.contents, expected)
  end
  for _, slip in ipairs { "own[own.no] = 1", "own[1].x = 1", "table.insert(own, 9, 1)", "table.remove(own, 0)" } do
    file = throng.scene(rules.scene(with("{ 0 }", rule .. " if self.id == 99 then " .. slip .. " end")))
    local failed = throng.attempt(file, { steps = 1, threads = 3 })
    test.equal(failed.status, 1)
    test.equal(failed.err, throng.attempt(file, { steps = 1, interpret = true }).err)
  end
end)

test(
  "a variable may hold any number of tables in turn",
  function()
    scene.assert_compiled(scene.agrees(
      [[
      local Ant = species "ant" { vars = { genes = { v = 1 }, x = 0 } }
      function scene.setup() for _ = 1, 30 do Ant:spawn {} end end
      function scene.update() for ant in Ant:all() do ant.genes = { v = ant.x + ant.id } end end
      function Ant:step() self.x = self.genes.v % 1000 end
    ]],
      { steps = 400 }
    ))
  end
)

compiles "a large table outside the rule, which is changed and replaced" [[
  local links, heights = {}, {}
  function scene.update()
    heights = {}
    for i = 1, 2000 do heights[i] = math.random() end
    for ant in Ant:all() do links[ant.id] = { ant:nearest(9), ant:nearest(9, Bee), nil } end
  end
  function Ant:step()
    for _, other in ipairs(links[self.id] or {}) do self.out = self.out + heights[other.id] + #heights end
  end
]]

local COUNTS = [[
  local eaten, weight = 0, 0.0
  TOTAL = { seen = 0 }
  local function eat(n) eaten = eaten + n end
  function scene.update()
    for ant in Ant:all() do ant.out = ant.out / 2 + ant.id end
    print(eaten, weight, TOTAL.seen)
  end
  function Ant:step() %s end
]]

compiles("counting into locals and fields")(COUNTS:format [[
  for other in self:neighbors(0.5) do eaten, TOTAL.seen = eaten + 1, 2 + TOTAL.seen - other.id end
  if self.kind == 2 then eat(-3) end
  weight = weight + self.kind
]])
compiles("a count becomes a float with the first float")(
  COUNTS:format "eat(self.id == 77 and world.steps == 2 and 1.0 or 1)"
)
interprets("a count that is read", "'eaten', which all agents share")(COUNTS:format "eat(1) self.out = eaten")
interprets("a count that is stored twice", "'eaten'")(COUNTS:format "local old = eaten eat(1) eaten = old + 2")
interprets("a sum of fractions", "other than whole numbers")(COUNTS:format "weight = weight + self.pos.x")
interprets("a count that is read by a key that varies", "one agent changes")(
  COUNTS:format 'TOTAL.seen = TOTAL.seen + 1 self.out = TOTAL[self.id % 2 == 0 and "seen" or "no"] or 0'
)

test("tables and later functions survive the collector, a snapshot and its resumption", function()
  local file = throng.scene(rules.scene(with(
    "{ { ant.id }, { 0 }, act = math.abs }",
    [[
      local first = own[1]
      own[1], own[2] = { first[1] + 1, own[2] }, first
      own[1][2][2] = nil
      self.out = own.act(own[1][1])
      if self.id % 100 > 0 then return end
      self:later(function(me)
        collectgarbage()
        local start = first[1]
        me.friend.act = function(x) return x * Class.rate + start + self.id end
      end)
    ]]
  )))
  local expected = throng.run(file, { steps = 4, interpret = true })
  scene.assert_compiled(throng.run(file, { steps = 2, save = "half.throng" }))
  local resumed = scene.assert_compiled(throng.run("half.throng", { steps = 2 }))
  test.equal(resumed.hash, expected.hash)
  test.equal(resumed.measures.contents, expected.measures.contents)
end)
