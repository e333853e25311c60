-- Built-in functions and operators: the same on every computer and in both ways of running, and told of when misused.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

test(
  "the functions of older Lua are right, and compile",
  function()
    scene.holds_compiled [[
    local NAMES = { "atan2", "log10", "cosh", "sinh", "tanh", "ldexp", "fraction", "twos" }
    local vars = { x = 0 }
    for _, name in ipairs(NAMES) do vars[name] = 0 end
    local A = species "a" { vars = vars }
    function scene.setup() for i = 1, 100 do A:spawn { x = i / 16 } end end
    function A:step()
      local x = self.x
      self.atan2, self.log10, self.ldexp = math.atan2(x, -2), math.log10(x), math.ldexp(x, self.id - 50)
      self.cosh, self.sinh, self.tanh = math.cosh(x), math.sinh(x), math.tanh(x)
      self.fraction, self.twos = math.frexp(x)
    end
    function scene.update()
      for a in A:all() do
        local up, down = math.exp(a.x), math.exp(-a.x)
        near(a.atan2, math.pi - math.atan(a.x / 2))
        near(10 ^ a.log10, a.x)
        near(a.cosh, (up + down) / 2)
        near(a.sinh, (up - down) / 2)
        near(a.tanh, (up - down) / (up + down))
        same(a.ldexp, a.x * 2 ^ (a.id - 50))
        same(a.fraction * 2 ^ a.twos, a.x)
        same(a.fraction >= 0.5 and a.fraction < 1, true)
      end
      same(math.log10(1000), 3.0)
      same(select(2, math.frexp(8)), 4)
      same(math.ldexp(1, 1 << 40), math.huge)
      same(math.atan2("1"), math.pi / 4)
      fails(function() return math.ldexp(1, 0.5) end, "integer")
    end
  ]]
  end
)

test("a rule that steers by atan2 gives one run, with one way of running", function()
  local file = throng.scene [[
    local A = species "a" {}
    function scene.setup() for _ = 1, 100 do A:spawn { speed = 5 } end end
    function A:step()
      local other, offset = self:nearest(10)
      if other then self.heading = vec.polar(math.atan2(offset.y, offset.x) + 1) end
    end
  ]]
  local hash = throng.run(file, { steps = 5, interpret = true }).hash
  for _ = 1, 8 do
    test.equal(scene.assert_compiled(throng.run(file, { steps = 5 })).hash, hash)
  end
end)

test("^ is math.pow when parsed, interpreted and compiled, and needs no note", function()
  scene.holds_compiled [[
    local A = species "a" { vars = { x = 0, y = 0, folded = 0 } }
    function scene.setup() for i = 1, 200 do A:spawn { x = i * 1.37 } end end
    function A:step()
      local base = 91.7
      self.y, self.folded = self.x ^ 1.5, base ^ 7.3
    end
    function scene.update()
      for a in A:all() do
        same(a.y, math.pow(a.x, 1.5))
        same(a.folded, math.pow(91.7, 7.3))
        same(load(("return %a ^ 1.5"):format(a.x))(), a.y)
      end
      same(4 ^ 1.5, 8.0)
      same(27 ^ (1 / 3), 3.0)
    end
  ]]
  test.lacks(throng.call("check", "scene.lua").out, "note")
end)

test(
  "tables are ordered by __lt and __le, and <= falls back on __lt, compiled",
  function()
    scene.holds_compiled [[
    local function worth(a) return type(a) == "table" and a.rank or a end
    local Rank = { __lt = function(a, b) return worth(a) < worth(b) end }
    local Never = { __lt = Rank.__lt, __le = function() return nil end }
    local RANKS = {}
    for i = 1, 3 do RANKS[i] = setmetatable({ rank = i }, Rank) end
    local ODD = setmetatable({ rank = 9 }, Never)
    local A = species "a" { vars = { below = true, within = true, above = true, odd = true } }
    function scene.setup() for _ = 1, 9 do A:spawn {} end end
    function A:step()
      local mine = RANKS[self.id % 3 + 1]
      self.below, self.within, self.above, self.odd = mine < RANKS[2], mine <= RANKS[2], mine >= 2, mine <= ODD
    end
    function scene.update()
      for a in A:all() do
        local rank = a.id % 3 + 1
        same(a.below, rank < 2)
        same(a.within, rank <= 2)
        same(a.above, rank >= 2)
        same(a.odd, false)
      end
    end
  ]]
  end
)

test(
  "vectors with NaN in the same places are equal, be they one object or two",
  function()
    scene.holds_compiled [[
    local A = species "a" { vars = { itself = true, twin = true, other = true, way = vec() } }
    function scene.setup() A:spawn {} end
    function A:step()
      local v = self.vel / self.speed
      self.way = v
      self.itself, self.twin, self.other = v == v, v == self.way, v == vec(v.x, 0)
    end
    function scene.update()
      same(A:count "itself", 1)
      same(A:count "twin", 1)
      same(A:count "other", 0)
      same(A:count("way", vec(0 / 0, 0 / 0)), 1)
    end
  ]]
  end
)

test(
  "one NaN makes every aggregate NaN, whoever holds it",
  function()
    scene.holds_compiled [[
    local A = species "a" { vars = { x = 0, least = 0 } }
    function scene.setup() for _ = 1, 3 do A:spawn {} end end
    function A:step() self.least = A:min "x" end
    function scene.update()
      for holder in A:all() do
        for a in A:all() do a.x = a == holder and 0 / 0 or a.id end
        for _, aggregate in ipairs { "sum", "mean", "min", "max" } do same(tostring(A[aggregate](A, "x")), "nan") end
        same(A:count("x", 0 / 0), 0)
      end
    end
  ]]
  end
)

test("a property has one range, in options, in spawn, in sequence and in a rule", function()
  scene.holds [[
    local A = species "a" {}
    function scene.setup()
      same(A.mass, 1)
      same(A:spawn({}).radius, 0.5)
      same(A:spawn({ radius = 0, mass = 5e-324 }).mass, 5e-324)
      fails(function() species "b" { mass = 0 } end, "mass must be a finite number, more than 0, not 0.")
      fails(function() A.radius = "big" end, "radius must be a finite number, 0 or more")
      fails(function() A:spawn { mass = 0 } end, "mass must be more than 0, not 0.")
      fails(function() A:spawn({}).radius = math.huge end, "radius must be finite")
    end
  ]]
  throng.scene 'local A = species "a" {} A:spawn {} function A:step() self.mass = self.id - 1 end'
  test.contains(throng.call("run", "scene.lua").err, "mass must be more than 0, not 0.")
end)

test("random_exponential has its distribution, and takes its turn among a compiled rule's draws", function()
  scene.holds_compiled [[
    local A = species "a" { vars = { wait = 0, after = 0 } }
    function scene.setup() for _ = 1, 10000 do A:spawn {} end end
    function A:step()
      for _ = 1, self.id % 3 do math.random_exponential(1) end
      self.wait, self.after = math.random_exponential(2), math.random()
    end
    function scene.update()
      near(A:mean "wait", 2, 0.08)
      for _, time in ipairs { 0.1, 1, 2, 6 } do
        local longer = 0
        for a in A:all() do longer = longer + (a.wait > time and 1 or 0) end
        near(longer / A:count(), math.exp(-time / 2), 0.02)
      end
      same(math.random_exponential(0), 0.0)
      fails(function() return math.random_exponential() end, "the mean must be a number, not nothing.")
      fails(function() return math.random_exponential(math.huge) end, "the mean must be finite.")
    end
  ]]
  throng.scene 'local A = species "a" {} A:spawn {} function A:step() math.random_exponential(-self.id) end'
  test.contains(throng.call("run", "scene.lua").err, "scene.lua:1: the mean must be 0 or more, not -1.")
end)

local function notes_on(code)
  throng.scene(([[
    local A = species "a" { vars = { w = 0, count = 0 } }
    local grass, way = field "grass" {}, route { to = vec(1, 1) }
    local scent = field "scent" {}
    function A:unused(g, ui) %s end
  ]]):format(code))
  local result = throng.call("check", "scene.lua")
  test.equal(result.status, 0, result.err)
  return result.out .. result.err
end

test("check notes arguments that a built-in function would drop", function()
  local calls = {
    ['A:count("w", ">", 2)'] = "count takes 2 arguments, but is given 3. The last one is ignored.",
    ["self:die(1, 2)"] = "die takes no arguments, but is given 2. The last 2 are ignored.",
    ["self:cast(self.vel, math.max(1, 2), 3)"] = "cast takes 2 arguments",
    ["self.vel:length(2)"] = "length takes no arguments",
    ["scent:sum(self.pos)"] = "sum takes no arguments",
    ["grass:cells(2)"] = "cells takes no arguments",
    ["way:distance(self.pos, self.pos)"] = "distance takes 1 argument,",
    ["world:blocked(self.pos, 2)"] = "blocked takes 1 argument,",
    ["math.floor(1.25, 1)"] = "floor takes 1 argument,",
    ["vec(1, 2, 3, 4)"] = "vec takes 3 arguments",
    ["vec.random(1, 2)"] = "random takes 1 argument,",
    ["math.clamp(1, 2, 3, 4)"] = "clamp takes 3 arguments",
    ["steer.turn(self, vec(), 1, 2)"] = "turn takes 3 arguments",
    ['measure("m", function() return 1, 2 end, 3)'] = "measure takes 2 arguments, but is given 3.",
    ["A:clusters({ radius = 1, at_least = 2 }, 3)"] = "clusters takes 1 argument, but is given 2.",
    ["g:circle(self.pos, 1, {}, 2)"] = "circle takes 3 arguments",
    ['ui:label("a", "b")'] = "label takes 1 argument,",
  }
  local code = {}
  for call in pairs(calls) do
    code[#code + 1] = call
  end
  local notes = notes_on(table.concat(code, "; "))
  for _, note in pairs(calls) do
    test.contains(notes, "scene.lua:4: note: " .. note)
  end
end)

test("check has no note for calls that fit, nor for a scene's own functions", function()
  local notes = notes_on [[
    A:count("w", 2); grass:get(self.pos); self:later(print, 1, 2, 3); math.max(1, 2, 3); self:show_view(1, 2)
    function A:turn(a, b) end; self:turn(1, 2)
    local list = { length = function() end }; list:length(1)
    function math.clamp(a, b, c, d) end; math.clamp(1, 2, 3, 4)
    local function measure(a, b, c) end; measure(1, 2, 3)
  ]]
  test.lacks(notes, " takes ")
end)
