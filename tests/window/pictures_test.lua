-- `--png`, and the errors that shapes, drawings and a scene's interface give without a window.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function picture(scene, options)
  throng.run(scene, throng.with({ steps = 5, png = "out.png" }, options))
  return shell.read(shell.scratch "out.png")
end

local function size_of(png) return ("%dx%d"):format(string.unpack(">I4I4", png, 17)) end

test("a picture has the world's proportions, or the size asked for", function()
  local tall = throng.scene "world { size = vec(10, 20) }"
  test.equal(size_of(picture(tall)), "480x960")
  test.equal(size_of(picture(tall, { size = "33x7" })), "33x7")
end)

test("a picture is the same on any number of threads, and differs from another view", function()
  local small = { size = "160x90", set = { birds = 500 } }
  local one = picture("flock", throng.with(small, { threads = 1 }))
  test.equal(picture("flock", throng.with(small, { threads = 3 })) == one, true)
  test.equal(picture("flock", throng.with(small, { view = "4,10,10" })) == one, false)
end)

test("a field's colours come back from a snapshot", function()
  local text = 'field "land" { colors = { %q } }:fill(1)'
  local other = picture(throng.scene(text:format "blue"), { size = "8x8" })
  local scene = throng.scene(text:format "red")
  local saved = picture(scene, { size = "8x8", save = "land.throng" })
  test.equal(picture(scene, { size = "8x8", load = "land.throng" }) == saved, true)
  test.equal(other == saved, false)
end)

test("with no display, the window says what to do instead", function()
  local result = shell.run("env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=offscreen " .. throng.command { "flock" })
  test.equal(result.status, 1)
  test.contains(result.err, "--png")
end)

for _, option in ipairs { "--size=12", "--size=0x5", "--size=99999x5", "--view=0", "--view=2,3", "--view=2,nan,1" } do
  test(option .. " is wrong usage", function()
    local result = throng.call("run", "flock", "--png", "out.png", option)
    test.equal(result.status, 2)
    test.contains(result.err, option:match "^[^=]+" .. " takes")
  end)
end

local MISTAKES = {
  { 'species "a" { shape = { ball = vec() } }', "a list of parts" },
  { 'species "a" { shape = { { bal = vec() } } }', "'ball'" },
  { 'species "a" { shape = { { radius = 1 } } }', "one ball, line or polygon" },
  { 'species "a" { shape = { { polygon = { vec(), vec(1) } } } }', "3 to 32" },
  { 'species "a" { shape = { { ball = vec(0 / 0) } } }', "ball must be" },
  { 'species "a" { vars = { load = 0 }, shape = { { ball = vec(), when = "lod" } } }', "'load'" },
  { 'species "a" { shape = { { line = { vec(), vec(1) }, swing = { vec() } } } }', "2 points" },
  { "function scene.draw(g) g.line(vec(), vec()) end", "g:line" },
  { "function scene.draw(g) g:circel(vec(), 1) end", "'circle'" },
  { 'function scene.draw(g) g:line(vec(), vec(), { colour = "red" }) end', "'color'" },
  { "function scene.draw(g) while true do g:line(vec(), vec()) end end", "at most" },
  { 'field "a" { colors = "red" }', "a list of 1 to 64 colours" },
  { 'field "a" { colors = { "red", "gren" } }', "'green'" },
  { 'field "a" {}.colors = { "red" }', "where it is declared" },
  { 'button("Go")', "needs a function" },
  { 'key("spcae", "Go", print)', "'space'" },
  { 'tool "Pen" { pres = print }', "'press'" },
  { 'histogram "sped" { of = species "a" {} }', "'speed'" },
}

for _, mistake in ipairs(MISTAKES) do
  test(mistake[1], function()
    local result = throng.attempt(throng.scene("\n" .. mistake[1]), { steps = 0, png = "out.png", size = "8x8" })
    test.equal(result.status, 1)
    test.matches(result.err, "^scene.lua:2: ")
    test.contains(result.err, mistake[2])
  end)
end
