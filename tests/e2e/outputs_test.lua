-- The files that `run` and `sweep` write: none takes the place of an input, and none is lost however the run ends.
local csv = require "support.csv"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local COUNTER = 'measure("twice", function() return 2 * world.steps end)\n'

local function read(name) return shell.read(shell.scratch(name)) end

-- Empties the folder, and writes these files.
local function begin(files)
  shell.run "find . -mindepth 1 ! -name .stderr -delete"
  for name, text in pairs(files) do
    shell.write(shell.scratch(name), text)
  end
end

local function command(words) return throng.command {} .. " " .. words end
local function call(words) return shell.run(command(words)) end

local function refused(words, complaint)
  local result = call(words)
  test.equal(result.status, 2, words .. ": " .. result.err)
  test.contains(result.err, complaint, words)
end

test("no output replaces the scene, a module or a data file, by any name", function()
  local files = {
    ["scene.lua"] = 'require "tools" function scene.setup() read_file "data.txt" end ' .. COUNTER,
    ["tools.lua"] = "return {}",
    ["data.txt"] = "1 2 3",
  }
  for name, text in pairs(files) do
    begin(files)
    shell.run(("mkdir sub; ln -s %s soft.png; ln %s hard.png"):format(name, name))
    for _, path in ipairs { name, "sub/../" .. name, "soft.png", "hard.png" } do
      for _, option in ipairs { "--csv", "--png", "--save" } do
        refused(("run scene.lua %s %s"):format(option, path), "replace")
      end
      refused("sweep scene.lua --steps 1 --overwrite --out " .. path, "replace")
    end
    refused("sweep scene.lua --steps 1 --overwrite --series hard.png", "replace")
    refused("sweep scene.lua --steps 1 --overwrite --series s.csv --chart soft.png", "replace")
    test.equal(read(name), text)
  end
end)

test("a map is an input", function()
  local map = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))"
  begin { ["scene.lua"] = 'world { map = "plan.wkt" }', ["plan.wkt"] = map }
  refused("run scene.lua --csv plan.wkt", "would replace")
  test.equal(read "plan.wkt", map)
end)

test("a file that is read only later is not lost either, even if the scene catches the error", function()
  begin {
    ["scene.lua"] = 'function scene.update() if world.steps == 3 then pcall(read_file, "late.txt") end end',
    ["late.txt"] = "mine",
  }
  for _, words in ipairs { "run scene.lua --csv", "run scene.lua --save", "sweep scene.lua --overwrite --out" } do
    refused(words .. " late.txt --steps 5", "would replace")
    test.equal(read "late.txt", "mine", words)
  end
end)

test("two outputs cannot be one file, though it is yet to be made", function()
  begin { ["scene.lua"] = "print 'ran'" }
  shell.run "ln -s . here; ln -s out dangling"
  for _, other in ipairs { "out", "./out", "here/out", "dangling" } do
    refused("run scene.lua --csv out --png " .. other, "two different outputs")
    refused("run scene.lua --png out --save " .. other, "two different outputs")
    refused("sweep scene.lua --out out --series " .. other, "two different outputs")
  end
  test.equal(call("run scene.lua --steps 1 --csv /dev/null --save /dev/null").status, 0)
  test.equal(call("run scene.lua --steps 1 --csv dangling").status, 0)
  test.contains(read "out", "step,time", "a link to no file is followed")
end)

test("a run goes on in its own snapshot and table, with each step once", function()
  begin { ["scene.lua"] = COUNTER }
  call "run scene.lua --steps 9 --csv whole.csv"
  call "run scene.lua --steps 3 --csv parts.csv --save a.throng"
  refused("run --load a.throng --csv ./a.throng", "the snapshot")
  test.equal(call("run --load a.throng --steps 2 --csv parts.csv --save a.throng").err, "")
  -- A run that was killed leaves rows after its last snapshot, and perhaps half of one.
  call "run --load a.throng --steps 3 --csv parts.csv; printf 9,0. >>parts.csv"
  test.contains(call("run --load a.throng --steps 4 --csv parts.csv").err, "up to step 8, are replaced")
  test.equal(read "parts.csv", read "whole.csv")

  shell.write(shell.scratch "other.csv", "step,time,wolves\n0,0,7\n")
  test.contains(call("run --load a.throng --csv other.csv").err, "its header is not as this run writes it")
  test.equal(read "other.csv", "step,time,wolves\n0,0,7\n")
end)

local function saved_step() return throng.run("scene.lua", { load = "a.throng", steps = 0 }).steps end

test("a signal ends the run with its snapshot", function()
  for signal, status in pairs { TERM = 143, HUP = 129, INT = 130 } do
    begin { ["scene.lua"] = COUNTER }
    local run = "env --default-signal=HUP " .. command "run scene.lua --steps 1e12 --csv t.csv --save a.throng"
    local result =
      shell.run(shell.WAITING .. ("%s & await 'grep -qs ^3, t.csv'; kill -%s $!; finish"):format(run, signal))
    test.equal(result.status, status, signal)
    test.equal(saved_step(), #csv.decode(read "t.csv") - 1, signal)
  end
end)

test("so does a closed pipe, or a table that cannot grow", function()
  local run = command "run scene.lua --steps 1e6 --save a.throng"
  for line, complaint in pairs {
    [run .. " | head -1"] = "cannot write the output",
    [run .. " --csv - | head -1"] = "standard output: cannot write",
    ["ulimit -f 64; " .. run .. " --csv t.csv >/dev/null"] = "t.csv: cannot write",
  } do
    begin { ["scene.lua"] = COUNTER .. "function scene.update() print(world.steps) end" }
    test.contains(shell.run(line).err, complaint)
    assert(saved_step() > 0 and saved_step() < 1e6, line)
  end
end)

test("a picture that fails leaves the old one, and one that must fail is refused before the run", function()
  begin { ["scene.lua"] = "print 'ran'", ["old.png"] = "old" }
  local result = shell.run("trap '' XFSZ; ulimit -f 1; " .. command "run flock --set birds=50 --steps 0 --png old.png")
  test.equal(result.status, 1)
  test.equal(read "old.png", "old")
  result = call "run scene.lua --png missing/a.png"
  test.equal(result.status .. result.out, "1")
  refused("run scene.lua --png out.GIF", "'out.png'")
end)

test("a killed save leaves no draft for good", function()
  begin { ["scene.lua"] = 'big = ("x"):rep(1e5)', [".throng-1.part"] = "of a save that was killed" }
  assert(shell.run("ulimit -c 0; ulimit -f 16; " .. command "run scene.lua --steps 0 --save a.throng").status > 128)
  test.equal(call("run scene.lua --steps 0 --save a.throng").status, 0)
  test.lacks(shell.run("ls -A").out, ".part")
end)

test("output that is lost is an error", function()
  if shell.run("test -c /dev/full").status ~= 0 then test.skip "there is no /dev/full" end
  begin { ["scene.lua"] = COUNTER }
  for _, words in ipairs { "run scene.lua", "run scene.lua --json", "sweep scene.lua", "check scene.lua", "list" } do
    local result = call(words .. " >/dev/full")
    test.equal(result.status, 1, words)
    test.contains(result.err, "cannot write the output", words)
  end
end)

test("--csv - is standard output, which then holds nothing else", function()
  begin { ["scene.lua"] = "world { dt = 1 } print 'hello' " .. COUNTER }
  local result = call "run scene.lua --steps 1 --csv -"
  test.equal(result.out, "step,time,twice\n0,0,0\n1,1,2\n")
  test.matches(result.err, "hello\n1 steps")
  test.equal(shell.run("ls").out, "scene.lua\n")
  refused("run scene.lua --png -", "needs a file's name")
end)
