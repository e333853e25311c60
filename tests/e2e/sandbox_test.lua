-- A scene reaches the files beside it and those that the user names, and nothing else.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local REFUSAL = "may read only files in its own folder"

local function attempt(text, options)
  shell.run [[
    mkdir -p class/lib class2 elsewhere && echo 'return "classified"' | tee secret.lua class2/a.lua >elsewhere/b.lua
    echo 'hello' >class/lib/data.txt
    ln -sfn ../secret.lua class/link.lua && ln -sfn ../elsewhere class/door && ln -sfn lib/data.txt class/near.txt
    test -p class/pipe || mkfifo class/pipe]]
  return throng.attempt(throng.scene(text, "class/scene.lua"), throng.with({ steps = 1 }, options or {}))
end

local function assert_prints(text, expected, options)
  local run = attempt(text, options)
  test.equal(run.err, expected)
  test.equal(run.status, 0)
end

local function assert_refused(text, reason, options)
  local run = attempt(text, options)
  test.equal(run.status, 1)
  test.matches(run.err, "^class/scene%.lua:1: ")
  test.contains(run.err, reason)
  test.lacks(run.err, "classified")
end

test(
  "there are no files, processes, native modules or debug library",
  function()
    scene.holds [[
    for _, name in ipairs { "io", "os", "debug", "package", "dofile", "loadfile" } do same(_G[name], nil) end
    for _, name in ipairs { "io", "os", "debug", "engine", "scene.check" } do fails(function() require(name) end) end
    same(string.dump, nil)
  ]]
  end
)

test("load takes text, and never a binary chunk", function()
  local binary = ("%q"):format(string.dump(function() return 1 end))
  scene.holds(([[
    for _, mode in ipairs { "b", "bt", "t" } do same(load(%s, "x", mode), nil) end
    same(load("return 1 + ...")(2), 3)
    same(load("return x", "x", "t", { x = 5 })(), 5)
    same(load(("return 4 2"):gsub("4 ", "4"):gmatch ".")(), 42)
    same(select(2, load("x =", "=mine")):sub(1, 7), "mine:1:")
  ]]):format(binary))
  shell.run "mkdir -p class"
  shell.write(shell.scratch "class/binary.lua", string.dump(function() end))
  assert_refused('require "binary"', "binary chunk")
end)

test("data files are read from the scene's folder and below", function()
  for _, name in ipairs { "lib/data.txt", "./lib/../lib/data.txt", "near.txt", "lib\\\\data.txt" } do
    assert_prints(('print(read_file "%s")'):format(name), "hello\n\n")
  end
end)

test("a module runs once, under any of its file's names", function()
  attempt ""
  for _, file in ipairs { "lib/one.lua", "lib/two.LUA", "lib/three.lua.txt" } do
    shell.write(shell.scratch("class/" .. file), "runs = (runs or 0) + 1 return {}")
  end
  assert_prints(
    'print(require "lib.one" == require "lib.one", require "lib/two" == require "lib.three", runs)',
    "true\tfalse\t3\n"
  )
end)

test("a module's fault names the module's file and line", function()
  attempt ""
  shell.write(shell.scratch "class/lib/faulty.lua", "\nreturn function() error 'oops' end")
  shell.write(shell.scratch "class/lib/unfinished.lua", "\n\nlocal x = = 1")
  test.equal(attempt('require "lib.faulty" ()').err, "class/lib/faulty.lua:2: oops\n")
  test.matches(attempt('require "lib.unfinished"').err, "^class/lib/unfinished%.lua:3: ")
end)

test("a rule that calls a module still compiles", function()
  shell.write(shell.scratch "helpers.lua", "return { twice = function(x) return 2 * x end }")
  scene.holds_compiled [[
    local helpers = require "helpers"
    local Dot = species "dot" { vars = { n = 4 } }
    function scene.setup() Dot:spawn {} end
    function Dot:step() self.n = helpers.twice(self.n) end
    function scene.update() same(Dot:sum "n", 8.0) end
  ]]
end)

test("nothing outside is read, through .. or links, whether it exists or not", function()
  local outside = { "../secret.lua", "../absent.lua", "../class2/a.lua", "lib/../../secret.lua", "..\\\\secret.lua" }
  table.move({ "link.lua", "door/b.lua", "door/absent.lua", shell.scratch "secret.lua" }, 1, 4, #outside + 1, outside)
  for _, name in ipairs(outside) do
    assert_refused(('print(read_file "%s")'):format(name), REFUSAL)
    assert_refused(('print(require "%s")'):format(name), REFUSAL)
  end
  assert_refused('print(require "door.b")', REFUSAL)
  assert_refused('print(require "secret")', "no such file")
end)

test("a pipe or a folder is refused without waiting", function()
  assert_refused('read_file "pipe"', "not a file")
  assert_refused('read_file "lib"', "not a file")
  assert_refused('read_file "lib/data.txt\\0"', "a name in quotes")
end)

test("a file named with --set is read, and only that one", function()
  local text = 'param "data" { default = "../secret.lua" } print(read_file(params.data))'
  assert_refused(text, REFUSAL)
  for _, name in ipairs { "secret.lua", shell.scratch "secret.lua" } do
    assert_prints(text, 'return "classified"\n\n', { set = { data = name } })
  end
  assert_prints(text, "hello\n\n", { set = { data = "lib/data.txt" } })
  assert_refused(
    'param "data" { default = "" } print(read_file(params.data .. "/b.lua"))',
    "no such file",
    { set = { data = "elsewhere" } }
  )
end)
