-- Counting by state, a group's centre, the nearest few and free cells, each against a plain loop.
local scene = require "support.scene"
local test = require "support.test"

test(
  "count by state agrees with a loop, in sequence and in a rule",
  function()
    scene.holds_compiled(
      [[
    local Dot = species "dot" { vars = { state = "a", level = 0, flag = false, as = 0, bs = 0, twos = 0, flags = 0 } }
    local before = {}
    local function recount()
      before = { a = 0, b = 0, c = 0, twos = 0, flags = 0 }
      for dot in Dot:all() do
        before[dot.state] = before[dot.state] + 1
        before.twos, before.flags = before.twos + (dot.level == 2 and 1 or 0), before.flags + (dot.flag and 1 or 0)
      end
    end
    function scene.setup() for _ = 1, 150 do Dot:spawn {} end recount() end
    local STATES = { "a", "b", "c" }
    function Dot:step()
      self.state, self.level, self.flag = STATES[math.random(3)], math.random(3), math.random() < 0.3
      self.as, self.bs = Dot:count("state", "a"), Dot:count("state", "b")
      self.twos, self.flags = Dot:count("level", 2), Dot:count "flag"
    end
    function scene.update()
      for dot in Dot:all() do
        near(vec(dot.as, dot.bs), vec(before.a, before.b))
        near(vec(dot.twos, dot.flags), vec(before.twos, before.flags))
        if dot.id % 10 == world.steps then dot:die() end
      end
      recount()
      same(Dot:count("state", "c"), before.c)
      same(Dot:count("flag", false), Dot:count() - before.flags)
      same(Dot:count("state", 1), 0)
      same(Dot:count "alive", Dot:count())
      fails(function() Dot:count "stat" end, "Did you mean 'state'?")
    end
  ]],
      { steps = 4 }
    )
  end
)

test(
  "the centre stays with a group that straddles an edge",
  function()
    scene.holds_compiled [[
    world { size = vec(10, 10), wrap = "x" }
    local Dot = species "dot" { vars = { middle = vec() } }
    function scene.setup()
      same(Dot:center(), vec())
      for _, pos in ipairs { vec(1, 1), vec(8, 9), vec(9.5, 2) } do Dot:spawn { pos = pos } end
    end
    function Dot:step() self.middle = Dot:center() end
    function scene.update() near(Dot:mean "middle", vec(9.5, 4)) end
  ]]
  end
)

for _, shape in ipairs { "size = vec(20, 12)", "size = vec(9, 8, 7), wrap = true" } do
  test(
    "the nearest few are those of a sort: " .. shape,
    function()
      scene.holds_compiled(("world { %s }"):format(shape) .. [[
      local Dot = species "dot" { vars = { most = 0, reach = 0, code = 0 } }
      function scene.setup()
        for i = 1, 140 do
          local dot = Dot:spawn { most = i % 9, reach = i % 4 == 0 and 1.5 or math.huge }
          if i % 2 == 0 then dot.pos = vec(dot.pos.x // 2, dot.pos.y // 2) end -- ties
        end
      end
      local function code_of(dot)
        local code = 0
        for other, offset in dot:neighbors(dot.reach, Dot, dot.most) do code = code * 3 + other.id + offset.x end
        return code
      end
      function Dot:step() self.code = code_of(self) end
      function scene.update()
        for dot in Dot:all() do
          local all, code = {}, 0
          for other in Dot:all() do
            local offset = world:offset(dot.pos, other.pos)
            if other ~= dot and offset:length() <= dot.reach then
              all[#all + 1] = { offset:length(), other.id, offset.x }
            end
          end
          table.sort(all, function(a, b) return a[1] < b[1] or a[1] == b[1] and a[2] < b[2] end)
          for i = 1, math.min(#all, dot.most) do code = code * 3 + all[i][2] + all[i][3] end
          near(dot.code, code, 1e-6)
          near(code_of(dot), code, 1e-6)
        end
        fails(function() Dot:spawn {}:neighbors(1, Dot, -1) end, "0 or more")
      end
    ]])
    end
  )
end

test("free cells fill a board exactly once each, and then run out", function()
  for _, size in ipairs { "vec(20, 10)", "vec(10.7, 5, 4)" } do
    scene.holds(("world { size = %s }"):format(size) .. [[
      local kinds, taken = { species "a" {}, species "b" {} }, {}
      function scene.setup()
        for i = 1, 200 do
          local cell = world:free_cell()
          same(taken[tostring(cell)], nil)
          same(vec(cell.x % 1, cell.y % 1), vec(0.5, 0.5))
          taken[tostring(cell)] = kinds[i % 2 + 1]:spawn { pos = cell + vec(0.49, -0.5, 0.49) }
        end
        same(world:free_cell(), nil)
        local cell = tostring(world.size.z == 0 and vec(7.5, 3.5) or vec(7.5, 3.5, 1.5))
        taken[cell]:die()
        same(tostring(world:free_cell()), cell)
      end
    ]])
  end
end)

test(
  "a free cell nearby is any of the neighbours, over edges too, with equal chances",
  function()
    scene.holds [[
    world { size = vec(30, 30), wrap = "x" }
    local Dot = species "dot" {}
    function scene.setup()
      local dot, seen = Dot:spawn { pos = vec(0.5, 0.5) }, {}
      for _ = 1, 3000 do
        local cell = world:free_cell(dot.pos, 1)
        seen[cell.x] = (seen[cell.x] or 0) + 1
      end
      for _, x in ipairs { 0.5, 1.5, 29.5 } do near(seen[x], 1000, 100) end
      same(world:free_cell(dot.pos, 0), nil)
      same(world:free_cell(vec(3.5, 2.5), 0), vec(3.5, 2.5))
    end
    function Dot:step() fails(function() world:free_cell() end, "self:later") end
  ]]
  end
)

test(
  "the least and the greatest of a species and of a field agree with loops, in sequence and in a rule",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(8, 5) }
    local Dot = species "dot" { vars = { level = 0, seen = vec(), ground = vec() } }
    local heat, levels, cells = field "heat" { diffuse = 1 }, nil, nil
    local function look()
      levels, cells = vec(math.huge, -math.huge), vec(math.huge, -math.huge)
      local function widen(range, x) return vec(math.min(range.x, x), math.max(range.y, x)) end
      for dot in Dot:all() do levels = widen(levels, dot.level) end
      for pos in heat:cells() do cells = widen(cells, heat:get(pos)) end
      same(vec(Dot:min "level", Dot:max "level"), levels)
      same(vec(heat:min(), heat:max()), cells)
    end
    function scene.setup()
      same(Dot:max "level", 0.0)
      for _ = 1, 150 do Dot:spawn { level = -1 - math.random() } end
      fails(function() Dot:max "pos" end, "only numbers")
      fails(function() Dot:count(5) end, "name in quotes")
      look()
    end
    function Dot:step()
      self.level = math.random() - 0.5
      heat:add(self.pos, self.level)
      self.seen, self.ground = vec(Dot:min "level", Dot:max "level"), vec(heat:min(), heat:max())
    end
    function scene.update()
      for dot in Dot:all() do same(dot.seen, levels) same(dot.ground, cells) end
      look()
      heat:set(vec(1, 1), 100 + world.steps)
      look()
    end
  ]],
      { steps = 4 }
    )
  end
)
