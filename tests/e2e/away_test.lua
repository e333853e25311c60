-- Agents that are away, and searches in sequence amid moves, births and deaths, against brute force.
local resume = require "support.resume"
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local BRUTE = [[
  local function brute(kind, center, radius, skip)
    local sum, nearest, least = 0, nil, math.huge
    for other in kind:all() do
      local distance = world:offset(center, other.pos):length()
      if other ~= skip and other.term <= 0 and distance <= radius then
        sum = sum + other.id ^ 2
        if distance < least then nearest, least = other, distance end
      end
    end
    return sum + 0.0, nearest
  end
  local function total(...)
    local sum = 0.0
    for other in ... do sum = sum + other.id ^ 2 end
    return sum
  end
]]

for _, size in ipairs { "vec(14, 11), wrap = true", "vec(6, 5, 6)" } do
  test(
    "searches in sequence follow each move, birth, death and absence, in a world of " .. size,
    function()
      scene.holds(BRUTE .. "world { size = " .. size .. [[ }
      local Dot = species "dot" { order = "random", vars = { term = 0 }, away_while = "term" }
      for _ = 1, 130 do Dot:spawn { pos = world:free_cell() } end
      function Dot:step()
        local radius = ({ 0.1, 1, 2.5, 30 })[math.random(4)]
        local sum, nearest = brute(Dot, self.pos, radius, self)
        same(total(self:neighbors(radius)), sum)
        same(self:nearest(radius), nearest)
        same(self:neighbors(radius, Dot, 1)(), nearest)
        same(total(Dot:near(self.pos, radius)), (brute(Dot, self.pos, radius)))
        local free, luck = world:free_cell(), math.random()
        if free then same(brute(Dot, free, 0.1), 0.0) end
        if free then self.pos = free end
        self.term = self.term - 1
        if nearest and luck < 0.2 then nearest.term = 2 end
        if nearest and luck > 0.9 then nearest:die() end
        if free and luck > 0.85 then self:hatch() end
      end]], { steps = 5 })
    end
  )

  for _, index in ipairs { "grid", "tree", "dbscan" } do
    test(
      ("a together rule does not find those away, with the %s in a world of %s"):format(index, size),
      function()
        scene.holds_compiled(BRUTE .. "world { size = " .. size .. [[ }
        local Dot = species "dot" { vars = { term = 0, sum = 0, closest = false }, away_while = "term" }
        local expected = {}
        local function foresee()
          for dot in Dot:all() do expected[dot] = { brute(Dot, dot.pos, 2, dot) } end
        end
        for i = 1, 100 do Dot:spawn { term = i % 3 } end
        foresee()
        function Dot:step()
          self.term = world.steps == 2 and 1 or math.random(-1, 1)
          self.sum, self.closest = 0, self:nearest(2) or false
          for other in self:neighbors(2) do self.sum = self.sum + other.id ^ 2 end
        end
        function scene.update()
          for dot in Dot:all() do same(dot.sum, expected[dot][1]) same(dot.closest or nil, expected[dot][2]) end
          foresee()
        end]], { steps = 5, index = index })
      end
    )
  end
end

test(
  "the cell of one who is away is free, also on a full board",
  function()
    scene.holds [[
    world { size = vec(30, 30) }
    local Dot = species "dot" { vars = { jailed = false }, away_while = "jailed" }
    local dots = {}
    for i = 1, 900 do dots[i] = Dot:spawn { pos = world:free_cell() } end
    for i = 1, 40 do
      same(world:free_cell(), nil)
      dots[i].jailed = true
      same(world:free_cell(), dots[i].pos)
      if i % 2 == 0 then dots[i].jailed = false else dots[i]:hatch { jailed = false } dots[i]:die() end
    end
    same(Dot:count(), 900)]]
  end
)

test("solid agents move as if those away did not exist", function()
  local template = [[
    world { size = vec(12, 12) }
    local Ball = species "ball" { solid = true, vars = { gone = false }, away_while = "gone" }
    local balls = {}
    for i = 1, 90 do balls[i] = Ball:spawn { pos = vec(1 + i %% 10, 1 + i / 9), speed = 3 } end
    for i = 1, 90, 3 do %s end
    measure("where", function()
      local sum = 0
      for i = 2, 90, 3 do sum = sum + balls[i].pos.x * i + balls[i].pos.y end
      return sum
    end)]]
  local function where(what) return throng.run(throng.scene(template:format(what)), { steps = 20 }).measures.where end
  test.equal(where "balls[i].gone = true", where "balls[i]:die()")
  test.differ(where "balls[i].gone = true", where "")
  throng.run(throng.scene(template:format "for _, ball in ipairs(balls) do ball.gone = true end"), { steps = 2 })
end)

local function picture(text)
  throng.run(throng.scene(text), { steps = 0, png = "picture.png" })
  return shell.read(shell.scratch "picture.png")
end

test("one who is away is not drawn", function()
  local text = 'local Dot = species "dot" { radius = 9, vars = { term = 0 }, away_while = "term" } '
  assert(picture(text .. "Dot:spawn { term = 3 }") == picture(text))
  assert(picture(text .. "Dot:spawn {}") ~= picture(text))
end)

test(
  "a snapshot keeps who is away",
  function()
    resume.text [[
    local Dot = species "dot" { solid = true, vars = { a = 1, term = 0, z = 1 }, away_while = "term" }
    for _ = 1, 60 do Dot:spawn { speed = 9 } end
    function Dot:step() self.term, self.a = math.random(0, 1), (self:nearest(50) or self).id end
    function scene.update() print(Dot:sum "a") end]]
  end
)

test(
  "away_while must name a number or a switch among the vars",
  function()
    scene.holds [[
    fails(function() species "a" { vars = { jailed = false }, away_while = "jaild" } end, "Did you mean 'jailed'")
    fails(function() species "a" { vars = { mood = "calm" }, away_while = "mood" } end, "starts as a number")
    fails(function() species "a" { away_while = true } end, "must be a string")
    local Dot, Own = species "dot" { vars = { a = 0 }, away_while = "a" }, species "own" { vars = { away_while = 1 } }
    fails(function() Dot.away_while = "b" end, "cannot change")
    Own.away_while = 5
    same(Own.away_while + Own:spawn {}.away_while, 6.0)]]
  end
)

test(
  "the nearest of a far pile is right while its members die, leave and come back",
  function()
    scene.holds(BRUTE .. [[
    local Dot = species "dot" { vars = { term = 0 }, away_while = "term" }
    local fox, jail = species "fox" {}:spawn { pos = vec(90, 90) }, {}
    for i = 1, 400 do Dot:spawn { pos = i % 2 == 0 and vec(1, 1) or vec(math.random(), math.random()) } end
    function scene.update()
      for i = 1, 500 do
        local _, nearest = brute(Dot, fox.pos, 1000)
        same(fox:nearest(1000, Dot), nearest)
        if nearest and i % 2 == 0 then nearest:die() end
        if nearest and i % 2 == 1 then nearest.term, jail[#jail + 1] = 1, nearest end
        if i % 7 == 0 then table.remove(jail, math.random(#jail)).term = 0 end
      end
    end]])
  end
)
