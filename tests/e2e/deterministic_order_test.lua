-- What varies between runs of Lua itself is the same in every run of a scene.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local function printed(text) return throng.run(throng.scene(text), { steps = 1 }).err end

test(
  "pairs and next go through a list, other numbers, strings, booleans, agents and species",
  function()
    test.equal(
      printed [[
    local Dot = species "dot" {}
    local first, second = Dot:spawn {}, Dot:spawn {}
    local keys = { 1, 2, 7, math.maxinteger, -3, 0, 0.5, "", "a", "a\0", "ab", "b", false, true, first, second, Dot }
    for _ = 1, 30 do
      local map, order, seen = {}, table.move(keys, 1, #keys, 1, {}), {}
      while #order > 0 do map[table.remove(order, math.random(#order))] = true end
      for key in pairs(map) do seen[#seen + 1] = key end
      for key in next, map do seen[#seen + 1] = key end
      assert(#seen == 2 * #keys)
      for i, key in ipairs(keys) do
        assert(seen[i] == key and seen[#keys + i] == key and next(map, key) == keys[i + 1])
      end
    end]],
      ""
    )
  end
)

test(
  "a loop may clear and change entries, nest, and be left and begun again",
  function()
    scene.holds [[
    local map, seen = { a = 1, b = 2, c = 3, d = 4, e = 5 }, ""
    for outer, value in pairs(map) do
      map[outer], map.c, map.e = nil, nil, map.e and 50
      seen = seen .. outer .. value .. "("
      for inner in pairs(map) do seen = seen .. inner end
      seen = seen .. ")"
    end
    same(seen, "a1(bde)b2(de)d4(e)e50()")
    same(next(map), nil)
    map, seen = { a = 1, b = 2, d = 3, e = 4 }, ""
    for key in pairs(map) do if key == "b" then break end end
    map.c = 0
    for key in pairs(map) do seen = seen .. key end
    same(seen, "abcde")
    same(pairs(setmetatable({}, { __pairs = function() return print end })), print)
  ]]
  end
)

test("tables as keys get one note, at their line", function()
  local notes = printed "local set = { [{}] = 1, [{}] = 2 }\nfor _ = 1, 3 do for _ in pairs(set) do end end"
  test.matches(notes, "^scene%.lua:2: note: [^\n]*different order[^\n]*\n$")
  test.equal(printed "for _ in pairs { [{}] = 1, a = 2 } do end", "")
  test.matches(printed 'setmetatable({}, { __mode = "k" })', "^scene%.lua:1: note: [^\n]*__mode[^\n]*\n$")
end)

test(
  "table.sort keeps ties in order, as an insertion sort does",
  function()
    scene.holds [[
    for _, count in ipairs { 0, 1, 2, 3, 17, 300 } do
      local list, expected, plain = {}, {}, {}
      for i = 1, count do
        list[i] = { rank = math.random(5) }
        local at = i
        while at > 1 and expected[at - 1].rank > list[i].rank do at = at - 1 end
        table.insert(expected, at, list[i])
        plain[i] = list[i].rank
      end
      table.sort(list, function(a, b) return a.rank < b.rank end)
      table.sort(plain)
      for i = 1, count do same(list[i], expected[i]) same(plain[i], expected[i].rank) end
    end
    local mixed = { 3, "a", 1 }
    fails(function() table.sort(mixed) end, "compare")
    same(table.concat(mixed), "3a1")
  ]]
  end
)

test("printed names hold no address, and measures do not change them", function()
  local text = [[
    local a, b = {}, setmetatable({}, { __name = "box" })
    print(a, b, tostring(a), ("%d%% %-10s|%s"):format(5, print, b), coroutine.create(print),
      (pcall(string.format, "%p", a)))
    measure("m", function() return #tostring {} end)
    function scene.update() print {} end]]
  local expected = "table: 1\tbox: 3\ttable: 1\t5% function: 2|box: 3\tthread: 4\tfalse\ntable: 5\ntable: 6\n"
  test.equal(throng.run(throng.scene(text), { steps = 2 }).err, expected)
  test.equal(throng.run("scene.lua", { steps = 2, csv = "out.csv" }).err, expected)
end)
