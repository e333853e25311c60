-- Notes on code that Lua accepts. Each is at the line marked "--!" here, and sound code gets none.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local FISH = 'local Fish = species "fish" { vars = { seen = {} } }\nFish:spawn {}\n'

local function assert_noted(text, output, words)
  local line = select(2, text:match("^(.-)%-%-!"):gsub("\n", "")) + 1
  local notes = {}
  for note in output:gmatch "[^\n]*: note: [^\n]*" do
    if not note:find "runs slowly" then notes[#notes + 1] = note end
  end
  test.equal(#notes, 1, output)
  test.matches(notes[1], "^scene%.lua:" .. line .. ": note: ")
  test.contains(notes[1], words)
end

local function check(text, ...)
  local result = throng.call("check", throng.scene(text), ...)
  test.equal(result.status, 0, result.err)
  return result.out
end

local function noted(name, text, words)
  test(name, function() assert_noted(FISH .. text, check(FISH .. text), words) end)
end

local function silent(name, text)
  test(name .. " gets no note", function() test.lacks(check(FISH .. text), "note:") end)
end

test("a list with gaps is noted in a run, and again after resuming", function()
  local text = [[
local t = { name = "nest" }
function scene.update()
  t[#t + 1] = world.steps
  t[math.random(#t + 1)] = nil --!
end]]
  assert_noted(text, throng.call("run", throng.scene(text), "--steps", 9, "--save", "gaps.throng").err, "gap in 't'")
  assert_noted(text, throng.call("run", "--load", "gaps.throng", "--steps", 9).err, "used in line 3")
end)

noted("a gap made in a loop", "local t = {}\nfor i = 1, #t do\n if t[i] then t[i] = nil end --!\nend", "gap in 't'")
noted("a gap in a member", "local function f(a, k)\n a.seen[k] = nil --!\n table.insert(a.seen, 1)\nend", "'a.seen'")
noted("a gap in a row", "local g = {}\nlocal function f(x, y)\n g[x][y] = nil --!\n return #g[x]\nend", "'g[...]'")
noted("a gap made by a helper", "local t = {}\nlocal function drop(l, i) l[i] = nil end --!\ndrop(t, #t // 2)", "'l'")
silent("popping the last item", "local t = { 1, 2 }\nt[1] = t[#t]\nt[#t] = nil\nlocal n = #t\nt[n] = nil")
silent("clearing a list", "local t = { 1, 2 }\nfor i = #t, 1, -1 do t[i] = nil end")
silent("a set with a list's name", "local function f(t, k) t[k] = nil end\nlocal function g(t) return #t end")

for _, use in ipairs { "ipairs", "pairs" } do
  noted(use .. " of a species", "local function f() for _ in " .. use .. "(Fish) do end end --!", "Fish:all()")
end
noted("the length of a species", "local n = #Fish --!", "Fish:count()")
noted("a species' first item", "local first = Fish[1] --!", "[1] finds no agents")
noted("sorting a species", "table.sort(Fish) --!", "table.sort finds no agents")
noted("a species passed as a list", "local function size(kind) return #kind end --!\nsize(Fish)", "'kind' is a species")
noted("a field as a list", 'local grass = field "grass" {}\nfor _ in ipairs(grass) do end --!', "grass:get(pos)")
silent("a species that the scene fills", "table.insert(Fish, 1)\nlocal n = #Fish")
silent("a list that hides a species", "local function size(Fish) return #Fish end\nFish.known = {}\nsize(Fish.known)")

noted("a second step", "function Fish:step() end\nfunction Fish:step() end --!", "line 3 of scene.lua never runs")
noted("a second update", "function scene.update() end\nscene.update = function() end --!", "scene.update is defined")
silent("a wrapped callback", "function scene.update() end\nlocal old = scene.update\nfunction scene.update() old() end")
silent("a chosen callback", "function scene.update() end\nif world.dt > 1 then function scene.update() end end")

test("a callback that a module defines too", function()
  shell.write(shell.scratch "helper.lua", "function scene.setup() end")
  local text = 'require "helper"\nfunction scene.setup() end --!'
  assert_noted(text, check(text), "also defined in line 1 of helper.lua")
end)

test("a later call that its agent's death drops, compiled or not", function()
  local text = FISH
    .. "local function split() Fish:spawn {} end --!\nfunction Fish:step() self:later(split) self:die() end"
  test.contains(check(text), "step is compiled")
  assert_noted(text, check(text), "the fish that asked for it")
  assert_noted(text, throng.call("run", "scene.lua", "--steps", 1, "--interpret").err, "the fish that asked for it")
end)

silent(
  "a later call whose agent is eaten first",
  [[Fish:spawn {}
  local function eat(_, other) other:die() end
  function Fish:step() self:later(eat, self:nearest(1000)) end]]
)

test("a file that is not UTF-8 still opens, with a note at its first such line", function()
  local text = "-- café\r\n\r\n-- \xe9 --!\r\nprint 'na\xefve'"
  local result = throng.call("run", throng.scene(text), "--steps", 0)
  assert_noted(text, result.err, "Windows-1252")
  test.contains(result.out .. result.err, "naïve")
  test.lacks(check "-- café", "note:")
  shell.write(shell.scratch "old.lua", "\n-- \xe9")
  shell.write(shell.scratch "old.csv", "a\rb\r\xe9")
  local notes = check 'require "old" read_file "old.csv"'
  test.contains(notes, "old.lua:2: note: this line is not UTF-8")
  test.contains(notes, "old.csv:3: note: this line is not UTF-8")
end)
