-- Snapshots that cannot be written or read, and scenes that cannot be saved.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local SMALL = 'local Dot = species "dot" {} function scene.update() for _ = 1, 100 do Dot:spawn {} end end'

local function saved(steps)
  throng.run(throng.scene(SMALL), { steps = steps or 1, save = "good.throng" })
  return shell.read(shell.scratch "good.throng")
end

local function refused(bytes, reason)
  shell.write(shell.scratch "bad.throng", bytes)
  local result = throng.call("run", "--load", "bad.throng", "--json")
  test.equal(result.status, 1, result.err)
  test.equal(result.out, "")
  test.matches(result.err, "^bad%.throng: .*" .. reason)
end

local function replaced(bytes, at, new) return bytes:sub(1, at - 1) .. new .. bytes:sub(at + #new) end

-- Its hash is not checked, since a release may change the engine's arithmetic. What it prints follows from its code.
test("the kept snapshot of format 1 opens whole, and runs", function()
  local kept = shell.root .. "/tests/snapshots/format1.throng"
  local result = throng.call("run", kept, "--steps", 1)
  test.equal(result.status, 0, result.err)
  test.contains(
    (result.out:gsub("\t", " ")),
    [[
clock 4 vec(16, 8) 5 1 wild 6 true
locals 4 4 20 4 16 true table: 1
values -9223372036854775808 -0.0 inf 3 vec(1, 2, 3) keyed 0.0 nil
agent ant3 4.0 vec(3, 1) 12 1,2,3,4 30
dead ant 2 false 20 true
places true true false 32.0
ways true 0.5 true true
4 steps, 6 agents, seed 7,]]
  )
  local longer = throng.run(kept, { steps = 30, save = "again.throng", png = "kept.png" })
  test.equal(longer.measures.ants, 5)
  test.equal(longer.rules.ant, "compiled")
  test.equal(throng.run("again.throng", { steps = 0 }).hash, longer.hash)
  test.contains(shell.read(kept), shell.read(shell.root .. "/tests/snapshots/format1.lua"), "the scene beside it")
end)

test("the kept snapshot of format 2 opens whole, and runs", function()
  local kept = shell.root .. "/tests/snapshots/format2.throng"
  test.contains(throng.call("run", kept, "--steps", 1).out, "3: guard land prisoner prisoner; 1 in sight")
  test.contains(shell.read(kept), shell.read(shell.root .. "/tests/snapshots/format2.lua"), "the scene beside it")
end)

test("a snapshot that is cut short is refused", function()
  local bytes = saved()
  refused("", "empty")
  for _, size in ipairs { 1, 8, 31, 32, #bytes // 2, #bytes - 1 } do
    refused(bytes:sub(1, size), "cut short")
  end
end)

test("an altered snapshot is refused", function()
  local bytes = saved()
  for at = #bytes, 25, -#bytes // 20 do
    refused(replaced(bytes, at, string.char(bytes:byte(at) ~ 1 << at % 8)), "altered")
  end
  refused(bytes .. "\n", "altered")
  refused((bytes:gsub("\n", "\r\n")), "not a snapshot")
  refused(SMALL, "not a snapshot")
end)

test(
  "a newer snapshot is refused",
  function() refused(replaced(saved(), 9, string.pack("<I8", 99)), "format 99, from a newer Throng") end
)

test("the envelope is as docs/formats.md says", function()
  local bytes = saved()
  local magic, format, size = string.unpack("<c8I8I8", bytes)
  test.equal(magic, "\137THRONG\n")
  test.equal(format, 1)
  test.equal(size, #bytes)
  local sum, padded = size - 8, bytes:sub(1, -9) .. ("\0"):rep(8)
  for at = 1, size - 7, 8 do
    sum = sum ~ string.unpack("<i8", padded, at)
    sum = (sum ~ sum >> 30) * 0xbf58476d1ce4e5b9
    sum = (sum ~ sum >> 27) * 0x94d049bb133111eb
    sum = sum ~ sum >> 31
  end
  test.equal(string.unpack("<i8", bytes, -8), sum)
  test.contains(bytes, SMALL)
  test.lacks(bytes, "\27Lua", "bytecode")
end)

test("a full disk or a kill leaves the previous file whole", function()
  local before = saved()
  local again = throng.command(throng.run_words("scene.lua", { steps = 20, save = "good.throng" }))
  local full = shell.run("trap '' XFSZ; ulimit -f 16; " .. again)
  test.equal(full.status, 1)
  test.contains(full.err, "good.throng: cannot write this file")
  test.contains(full.out, '"steps": 20', "the summary")
  test.lacks(shell.run("ls -A").out, ".part")
  test.equal(shell.read(shell.scratch "good.throng"), before)
  assert(shell.run("ulimit -c 0; ulimit -f 16; " .. again).status > 128, "the size limit's signal must kill it")
  test.equal(shell.read(shell.scratch "good.throng"), before)
  test.differ(saved(20), before)
end)

test("saving follows a link, and keeps the file's permissions", function()
  saved()
  shell.run "chmod 600 good.throng && ln -sf good.throng link.throng"
  throng.run("scene.lua", { steps = 2, save = "link.throng" })
  test.equal(throng.run("scene.lua", { steps = 0, load = "good.throng" }).steps, 2)
  test.matches(shell.run("ls -l good.throng").out, "^%-rw%-%-%-%-%-%-%-")
end)

test("a path that will not do is refused before the run", function()
  throng.scene "print 'ran'"
  for path, status in pairs { ["missing/a.throng"] = 1, ["."] = 1, ["scene.lua"] = 2 } do
    local result = throng.attempt("scene.lua", { save = path })
    test.equal(result.status, status, path)
    test.lacks(result.err, "ran\n")
  end
  test.equal(shell.read(shell.scratch "scene.lua"), "print 'ran'")
  test.contains(throng.attempt("scene.lua", { load = "none.throng" }).err, "none.throng: cannot read this file")
end)

test("what cannot be saved is named", function()
  local before = saved()
  for text, reason in pairs {
    ["local tale = coroutine.create(print) function scene.update() return tale end"] = "the local tale is a coroutine",
    ["jobs = { {}, { run = coroutine.wrap(print) } }"] = "the global jobs[2].run is a function that Throng made",
    ["scene.words = ('a'):gmatch 'a'"] = "scene.words is a function",
    ['species "ant" { vars = { plan = false } }:spawn { plan = { coroutine.create(print) } }'] = "an ant's plan[1] is",
    ['local Ant = species "ant" {} Ant.queue = Ant:all()'] = "the species 'ant'.queue is a function",
  } do
    local result = throng.attempt(throng.scene(text), { steps = 1, save = "good.throng" })
    test.equal(result.status, 1, text)
    test.contains(result.err, "scene.lua: cannot save, because " .. reason)
  end
  test.equal(shell.read(shell.scratch "good.throng"), before)
end)

test("a loaded scene reads only beside its snapshot, or beside the scene that is named", function()
  shell.run "mkdir -p home away && echo home > home/note.txt && echo away > away/note.txt"
  throng.scene("function scene.update() print(read_file 'note.txt') end", "home/scene.lua")
  throng.run("home/scene.lua", { steps = 0, save = "away/run.throng" })
  test.contains(throng.call("run", "--load", "away/run.throng", "--steps", 1).out, "away\n")
  test.contains(throng.run("home/scene.lua", { load = "away/run.throng", steps = 1 }).err, "home\n")
end)
