-- Vectors, maths, random numbers and parameters.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

test(
  "vec fills missing components with 0, and compares by value",
  function()
    scene.holds [[
    local v = vec(1, 2)
    same(v.x, 1.0) same(v.y, 2.0) same(v.z, 0.0)
    same(vec(), vec(0, 0, 0)) same(vec(3), vec(3, 0, 0))
    same(v == vec(1, 2, 1), false) same(v == 1, false)
    fails(function() v.x = 5 end)
    same(v.x, 1.0)
  ]]
  end
)

test(
  "vec arithmetic",
  function()
    scene.holds [[
    local a, b = vec(1, 2, 3), vec(4, -5, 6)
    same(a + b, vec(5, -3, 9)) same(a - b, vec(-3, 7, -3)) same(-a, vec(-1, -2, -3))
    same(a * 2, vec(2, 4, 6)) same(2 * a, vec(2, 4, 6)) same(a / 4, vec(0.25, 0.5, 0.75))
    same(a:dot(b), 12.0) same(a:cross(b), vec(27, 6, -13)) same(vec(2, 3, 6):length(), 7.0)
  ]]
  end
)

test(
  "unit, with_length and limit, also of a zero vector",
  function()
    scene.holds [[
    near(vec(3, 4):unit(), vec(0.6, 0.8)) near(vec(2, 3, 6):with_length(14), vec(4, 6, 12))
    near(vec(3, 4):limit(2.5), vec(1.5, 2)) same(vec(3, 4):limit(5), vec(3, 4)) same(vec(3, 4):limit(9), vec(3, 4))
    same(vec():unit(), vec()) same(vec():with_length(3), vec()) same(vec():limit(0), vec())
  ]]
  end
)

test(
  "angles are radians from the x axis towards the y axis",
  function()
    scene.holds [[
    near(vec.polar(math.pi / 2), vec(0, 1)) near(vec.polar(math.pi / 6, 2), vec(math.sqrt(3), 1))
    near(vec(1, 2, 3):rotate(math.pi / 2), vec(-2, 1, 3))
    near(vec(1, 1):angle(), math.pi / 4) near(vec(0, -2):angle(), -math.pi / 2) same(vec():angle(), 0.0)
  ]]
  end
)

test("a scene's maths agrees with the C library's", function()
  local lines = {}
  for _, call in ipairs {
    "sin(1)",
    "cos(2)",
    "tan(0.3)",
    "asin(0.4)",
    "acos(-0.4)",
    "atan(3)",
    "atan(-1, -2)",
    "exp(1.5)",
    "log(7)",
    "log(7, 3)",
    "sqrt(2)",
    "fmod(-7.5, 2)",
    "rad(30)",
    "deg(1)",
  } do
    lines[#lines + 1] = ("near(math.%s, %.17g, 1e-14)"):format(call, load("return math." .. call)())
  end
  scene.holds(table.concat(lines, "\n") .. " same(math.pow(2, 10), 1024.0) same(math.log(1000, 10), 3.0)")
end)

test(
  "math.random has Lua's three forms, and covers each range evenly",
  function()
    scene.holds [[
    local sum, faces, spots = 0, { 0, 0, 0, 0, 0, 0 }, { [-1] = 0, [0] = 0, [1] = 0 }
    for _ = 1, 6000 do
      local x, face, spot = math.random(), math.random(6), math.random(-1, 1)
      same(x >= 0 and x < 1, true) same(math.type(face), "integer")
      sum, faces[face], spots[spot] = sum + x, faces[face] + 1, spots[spot] + 1
    end
    near(sum / 6000, 0.5, 0.015)
    for face = 1, 6 do near(faces[face], 1000, 120) end
    for spot = -1, 1 do near(spots[spot], 2000, 150) end
    same(math.random(4, 4), 4)
    same(math.type(math.random(0)), "integer")
    same(math.type(math.random(math.mininteger, math.maxinteger)), "integer")
    fails(function() math.random(2, 1) end, "empty")
    fails(function() math.random(1.5) end)
  ]]
  end
)

test(
  "in a step, every agent, step and draw gets a number of its own",
  function()
    scene.holds_compiled(
      [[
    local Die = species "die" { vars = { first = 0, second = 0 } }
    function scene.setup() for _ = 1, 200 do Die:spawn {} end end
    function Die:step() self.first, self.second = math.random(), math.random() end
    local seen = {}
    function scene.update()
      for die in Die:all() do
        for _, x in ipairs { die.first, die.second, math.random() } do same(seen[x], nil) seen[x] = true end
      end
      near(Die:mean("first"), 0.5, 0.08)
    end
  ]],
      { steps = 5 }
    )
  end
)

local PARAMS = [[
  param "sight" { default = 4, min = 1, max = 10 }
  param "count" { default = 5, min = 0, max = 100, step = 5, label = "How many" }
  param "share" { default = 1, min = 0, max = 2, step = 0.5 }
  param "lit" { default = true }
  param "mode" { default = "calm", choices = { "calm", "wild" } }
  param "motto" { default = "hello" }
]]

test(
  "a parameter reads as its default, an integer only if step and default are whole",
  function()
    scene.holds(PARAMS .. [[
    same(params.sight, 4.0) same(params.count, 5) same(params.share, 1.0)
    same(params.lit, true) same(params.mode, "calm") same(params.motto, "hello")
  ]])
  end
)

test(
  "--set gives a parameter any value in its range, the ends included",
  function()
    scene.holds(PARAMS .. [[
    same(params.sight, 10.0) same(params.count, 7) same(params.share, 0.3)
    same(params.lit, false) same(params.mode, "wild") same(params.motto, "a = b")
  ]], { set = { sight = 10, count = 7, share = 0.3, lit = false, mode = "wild", motto = "a = b" } })
  end
)

test("the seed decides the random numbers, and is 1 by default", function()
  local file = throng.scene 'local drawn = math.random() measure("drawn", function() return drawn end)'
  local function drawn(seed) return throng.run(file, { steps = 0, seed = seed }).measures.drawn end
  test.equal(drawn(7), drawn(7))
  test.equal(drawn(nil), drawn(1))
  test.differ(drawn(7), drawn(8))
end)

test(
  "clamp keeps a number within its bounds, and whole if they are",
  function()
    scene.holds [[
    same(math.clamp(5, 0, 3), 3)
    same(math.clamp(-0.5, 0, 3), 0)
    same(math.clamp(1.5, 0, 3), 1.5)]]
  end
)

for dimensions, size in pairs { [2] = "vec(9, 9)", [3] = "vec(9, 9, 9)" } do
  test(
    "random directions and normal numbers have the moments that they should, in " .. size,
    function()
      scene.holds_compiled(("world { size = %s } local DIMENSIONS = %d"):format(size, dimensions) .. [[

      local Dot = species "dot" { vars = { way = vec(), squares = vec(), size = 0, spread = 0, usual = true } }
      for _ = 1, 20000 do Dot:spawn {} end
      function Dot:step()
        self.way, self.size = vec.random(2), math.random_normal(10, 3)
        self.squares, self.spread = self.way * self.way, (self.size - 10) ^ 2
        self.usual = math.abs(math.random_normal()) < 1
      end
      function scene.update()
        near(Dot:mean "way", vec(), 0.05)
        near(Dot:mean "squares", vec(4, 4, (DIMENSIONS - 2) * 4) / DIMENSIONS, 0.05)
        near(Dot:mean "size", 10, 0.1)
        near(Dot:mean "spread", 9, 0.4)
        near(Dot:count "usual" / 20000, 0.6827, 0.015)
        near(vec.random():length(), 1)
      end]])
    end
  )
end
