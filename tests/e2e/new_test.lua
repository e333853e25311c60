-- `throng new`.
local json = require "support.json"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function read(name) return shell.read(shell.scratch(name)) end

test("the starter scene compiles, and its fish come to swim one way", function()
  test.equal(throng.call("new", "fish").status, 0)
  local run = throng.run("fish.lua", { steps = 1500 })
  test.equal(run.rules.fish, "compiled")
  assert(run.measures.order > 3 * throng.run("fish.lua", { steps = 0 }).measures.order)
end)

test("an editor finds every annotation beside the scene", function()
  shell.run "mkdir 'my class'"
  test.contains(throng.call("new", "my class/Ålar.lua").out, 'throng "my class/Ålar.lua"')
  local library = json.decode(read "my class/.luarc.json")["workspace.library"][1]
  for _, path in ipairs(shell.files "scripts/annotations/*.lua") do
    test.equal(read("my class/" .. library .. path:match "/[^/]*$"), shell.read(path), path)
  end
end)

test("an editor does not offer the libraries that scenes lack", function()
  shell.run "mkdir fresh"
  throng.call("new", "fresh/fish")
  for _, library in ipairs { "io", "os", "debug" } do
    test.equal(json.decode(read "fresh/.luarc.json")["runtime.builtin"][library], "disable", library)
  end
end)

test("no file is ever overwritten", function()
  shell.run "mkdir -p own/.throng"
  local files = { "own/mine.lua", "own/.luarc.json", "own/.throng/vec.lua" }
  for _, name in ipairs(files) do
    shell.write(shell.scratch(name), "my work")
  end
  local result = throng.call("new", "own/mine")
  test.equal(result.status, 1)
  test.contains(result.err, "exists already")
  test.equal(throng.call("new", "own/other").status, 0)
  for _, name in ipairs(files) do
    test.equal(read(name), "my work", name)
  end
end)

test("a name that cannot be a file is refused", function()
  test.equal(throng.call("new").status, 2)
  for _, name in ipairs { "", ".lua", "own/", ("x"):rep(5000) } do
    test.equal(throng.call("new", name).status, 2, name)
  end
  test.contains(throng.call("new", "missing/fish").err, "missing/fish.lua: cannot write")
end)
