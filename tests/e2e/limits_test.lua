-- Past a limit, or past the time allowed, a run ends with status 1 and a message that names the limit and the line.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local DOTS =
  'local Dot = species "dot" { vars = { n = 0 } } function scene.setup() for _ = 1, 900 do Dot:spawn {} end end'

-- The text is the scene's second line.
local function assert_ends(text, flag, value, options)
  local run = throng.attempt(throng.scene(DOTS .. "\n" .. text), throng.with(options, { steps = 2, [flag] = value }))
  test.equal(run.status, 1, run.err:sub(-300))
  local message = run.err:sub(-400):match "([^\n]*)\n$"
  test.contains(message, "--" .. flag)
  test.matches(message, "^scene%.lua:2: ")
  return run
end

local FOREVER = "function() while true do end end"

for _, text in ipairs {
  "while true do end",
  "::again:: goto again",
  "local function again() return again() end again()",
  "function scene.update() repeat until false end",
  'measure("m", ' .. FOREVER .. ")",
  "function Dot:step() self:later(" .. FOREVER .. ") end",
  "while true do pcall(" .. FOREVER .. ") end",
  "return pcall(" .. FOREVER .. ")",
  "local function again() pcall(again) pcall(again) end again()",
  "while true do xpcall(" .. FOREVER .. ", " .. FOREVER .. ") end",
  "xpcall(error, " .. FOREVER .. ")",
  "while true do coroutine.resume(coroutine.create(" .. FOREVER .. ")) end",
  "coroutine.wrap(function() while true do pcall(coroutine.wrap(" .. FOREVER .. ")) end end)()",
  "coroutine.wrap(function() local _ <close> = setmetatable({}, { __close = "
    .. FOREVER
    .. " }) while true do end end)()",
  "local _ <close> = setmetatable({}, { __close = " .. FOREVER .. " }) while true do end",
  "error(setmetatable({}, { __tostring = " .. FOREVER .. " }))",
  "table.sort({ 1, 2 }, " .. FOREVER .. ")",
  'load("while true do end")()',
} do
  test("--timeout ends " .. text, function() test.lacks(assert_ends(text, "timeout", 0.25).err, "stuck") end)
end

test("--timeout ends a compiled loop, and names the loop's line", function()
  local text = "function Dot:step() self.n = 1\n while self.n > 0 do self.n = self.n + 1 end\n end"
  scene.assert_compiled(throng.run(throng.scene(DOTS .. " " .. text), { steps = 0 }))
  for _, options in ipairs { { threads = 1 }, { threads = 3 }, { interpret = true } } do
    local run = throng.attempt("scene.lua", throng.with(options, { timeout = 0.25 }))
    test.equal(run.status, 1)
    test.matches(run.err, "^scene%.lua:2: .*%-%-timeout")
  end
  assert_ends('local f = field "f" {} function f:step(pos) while pos.x >= 0 do end return 1 end', "timeout", 0.25)
end)

for _, text in ipairs { '("a"):rep(300):find((".-"):rep(30) .. "b")', "table.move({}, 1, 1e15, 2)" } do
  test("--timeout ends one endless call: " .. text, function()
    local run = throng.attempt(throng.scene("print 'begun'\nlocal _ = " .. text), { timeout = 0.25 })
    test.equal(run.status, 1)
    -- Under ThreadSanitizer there are no signals to find the line with.
    test.matches(run.err, "^begun\nscene%.lua:2?:? .*%-%-timeout.*stuck")
  end)
end

test("--timeout ends a search for clusters among agents on one point", function()
  local grow = "function scene.update() for _ = 1, 2000 do Dot:spawn { pos = vec(1, 1) } end"
  local text = grow .. " if world.steps == 100 then Dot:clusters { radius = 1 } end end"
  local run = throng.attempt(throng.scene(DOTS .. "\n" .. text), { steps = 101, timeout = 1, threads = 1 })
  test.equal(run.status, 1)
  test.matches(run.err, "^scene%.lua:2: .*%-%-timeout")
  test.lacks(run.err, "stuck")
end)

test("--timeout bounds each call, and not the run", function()
  local text = "function scene.update() for _ = 1, 1e5 do end end"
  test.equal(throng.run(throng.scene(text), { steps = 1500, timeout = 0.5 }).steps, 1500)
end)

test("Ctrl-C in an endless loop shows the line", function()
  throng.scene "print 'looping'\nwhile true do end"
  local run = shell.run(
    ("rm -f said; %s >said & until [ -s said ]; do sleep 0.02; done; kill -INT $!; wait $!"):format(
      throng.command { "run", "scene.lua" }
    )
  )
  test.equal(run.status, 130)
  test.matches(run.err, "^scene%.lua:2: the scene was stopped")
end)

for _, text in ipairs {
  "local all = {} while true do all[#all + 1] = { 1, 2, 3 } all = { all } end",
  'local text = "x" while true do text = text .. text end',
  'local _ = ("x"):rep(1e9)',
  'while true do pcall(string.rep, "x", 1e9) end',
  'while true do coroutine.resume(coroutine.create(string.rep), "x", 1e9) end',
  'field "f" { cell = 0.02 }',
} do
  test("--max-memory ends " .. text, function() assert_ends(text, "max-memory", 8) end)
end

test("--max-memory counts the engine's memory, and not Lua's garbage", function()
  local run = throng.attempt(throng.scene(DOTS .. " while true do Dot:spawn {} end"), { ["max-memory"] = 8 })
  test.matches(run.err, "^scene%.lua.*limit of 8 MB")
  throng.run(
    throng.scene 'local kept = ("x"):rep(2e6) for _ = 1, 50 do local _ = kept .. "y" end',
    { ["max-memory"] = 8 }
  )
end)

test("--max-agents allows that many alive at once, and no more", function()
  assert_ends("function scene.update() while true do pcall(Dot.spawn, Dot, {}) end end", "max-agents", 1000)
  throng.scene(DOTS .. " function scene.update() for dot in Dot:all() do dot:die() Dot:spawn {} end end")
  test.equal(throng.run("scene.lua", { steps = 3, ["max-agents"] = 900 }).agents, 900)
  test.equal(throng.attempt("scene.lua", { ["max-agents"] = 899 }).status, 1)
end)

test("--max-cells counts all fields", function()
  local text = 'field "a" { cell = 1 } field "b" { cell = 1 }'
  assert_ends(text, "max-cells", 19999)
  throng.run("scene.lua", { steps = 1, ["max-cells"] = 20000 })
end)

test("--max-file holds for scenes, data and endless devices", function()
  shell.write(shell.scratch "big.lua", ("-- padding\n"):rep(1e5))
  assert_ends('read_file "big.lua"', "max-file", 1)
  throng.run("scene.lua", { steps = 1, ["max-file"] = 2 })
  for _, file in ipairs { "big.lua", "/dev/zero" } do
    local run = throng.attempt(file, { ["max-file"] = 1 })
    test.equal(run.status, 1)
    test.matches(run.err, "^" .. file .. ": .*limit of 1 MB")
  end
end)

test("--max-nesting holds for coroutines and modules", function()
  local text = "local function dive(n) if n > 0 then coroutine.wrap(dive)(n - 1) end end dive(45)"
  assert_ends(text, "max-nesting", 45)
  throng.run("scene.lua", { steps = 1, ["max-nesting"] = 46 })
  test.matches(throng.attempt(throng.scene 'require "scene"').err, "^scene%.lua:1: .*nested deeper than the limit")
end)

test("--max-output holds for each step, and not for the run", function()
  assert_ends("while true do pcall(print) end", "max-output", 0.1)
  throng.run(
    throng.scene "function Dot() end function scene.update() print(('x'):rep(6e4)) end",
    { steps = 3, ["max-output"] = 0.1 }
  )
end)

test("a limit's value must be a number above 0", function()
  for _, value in ipairs { "0", "-1", "lots", "nan", "", "0,5" } do
    local run = throng.call("run", "flock", "--timeout", value)
    test.equal(run.status, 2, value)
    test.contains(run.err, value == "0,5" and "0.5" or "above 0")
  end
  test.contains(throng.call("run", "flock", "--max-agent", "5").err, "'--max-agents'")
end)

test("pcall, xpcall and coroutines behave as in Lua itself", function()
  local text = [[
    print(pcall(function(...) return ... end, 1, nil, 3)) print(pcall(error, "plain")) print(pcall(error))
    print(xpcall(function(a, b) return a + b end, error, 1, 2))
    print(xpcall(error, function(e) return e .. "!", 2 end, "x"))
    local co = coroutine.create(function(a)
      print(pcall(function() print(coroutine.yield(a)) error("inside", 0) end))
      print(xpcall(coroutine.yield, print, "second")) print(coroutine.resume(coroutine.running()))
      return "done", nil
    end)
    for i = 1, 4 do print(coroutine.resume(co, i, -i)) print(coroutine.status(co)) end
    local closing = setmetatable({}, { __close = function(_, e) print("closed", e) end })
    local wrapped = coroutine.wrap(function(...) local _ <close> = closing coroutine.yield(...) error(42) end)
    print(wrapped(1, 2, nil)) print(pcall(wrapped)) print(pcall(wrapped))
    co = coroutine.create(function() local _ <close> = closing coroutine.yield() end)
    print(coroutine.resume(co)) print(coroutine.close(co)) print(("ab"):rep(3, "-"), (""):rep(3, "-"), #(""):rep(9))
  ]]
  test.equal(throng.run(throng.scene(text)).err, shell.run(shell.command { shell.interpreter, "scene.lua" }).out)
end)

test(
  "what cannot be bounded is refused or answered at once",
  function()
    scene.holds [[
    fails(function() setmetatable({}, { __gc = print }) end, "__gc")
    same((""):rep(1e15), "")
  ]]
  end
)
