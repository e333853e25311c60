-- Past a limit, or past the time allowed, a run ends with status 1 and a message that names the limit and the line.
local clock = require "support.clock"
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

-- The clock stands until the scene prints "now", and then passes the limit once, unless the script says otherwise.
local function timed(text, options, script)
  local words = throng.run_words(throng.scene(text), throng.with({ steps = 2, timeout = 0.1 }, options or {}))
  return clock.run(throng.command(words), script or "said now; pass 200")
end

local function assert_timed_out(run, line)
  test.equal(run.status, 1, run.err:sub(-300))
  test.matches(run.err, ("\nscene%%.lua:%d: [^\n]*%%-%%-timeout[^\n]*\n$"):format(line))
  test.lacks(run.err, "stuck")
end

local FOREVER = "function() print 'now' while true do end end"

for _, text in ipairs {
  "while true do end",
  "::again:: goto again",
  "local function again() return again() end again()",
  "function scene.update() print 'now' repeat until false end",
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
  test(
    "--timeout ends " .. text,
    function()
      assert_timed_out(
        timed(DOTS .. "\n" .. ((text:find "^function" or text:find "^measure") and text or "print 'now' " .. text)),
        2
      )
    end
  )
end

-- A compiled rule cannot print. It loops from its second step, just after an interpreted one has.
local HERALD = 'local Herald = species "herald" {} Herald:spawn {} '
  .. "function Herald:step() if world.steps > 0 then print 'now' end end "
local SOON = "said now; sleep 0.1; pass 200"

test("--timeout ends a compiled loop, and names the loop's line", function()
  local text = HERALD
    .. DOTS
    .. " function Dot:step() self.n = world.steps\n while self.n > 0 do self.n = self.n + 1 end\n end"
  test.equal(throng.run(throng.scene(text), { steps = 1 }).rules.dot, "compiled")
  for _, options in ipairs { { threads = 1 }, { threads = 3 }, { interpret = true } } do
    assert_timed_out(timed(text, options, SOON), 2)
  end
  local cells = 'local f = field "f" {} function f:step(pos) while world.steps > 0 and pos.x >= 0 do end return 1 end'
  assert_timed_out(timed(HERALD .. "\n" .. cells, {}, SOON), 2)
end)

for _, call in ipairs {
  { '("a"):rep(300):find((".-"):rep(30) .. "b")' },
  { "table.move({}, 1, 1e15, 2)" },
  { "text:find(part, 1, true)", calls_c_library = true },
} do
  test("--timeout ends one endless call: " .. call[1], function()
    local text = 'local text, part = ("a"):rep(8e6), ("a"):rep(4e6) .. "b"\nprint "now" local _ = ' .. call[1]
    local finds_line = call.calls_c_library or not throng.defers_signals()
    local run = timed(text, {}, finds_line and SOON or SOON .. "; keep_ticking")
    test.equal(run.status, 1)
    test.matches(run.err, "^now\nscene%.lua:" .. (finds_line and "2:" or "") .. " .*%-%-timeout.*stuck")
  end)
end

-- unit/index checks that a search under way gives up. This one is small, so that no machine finds it slow.
test("--timeout ends a search for clusters among agents on one point", function()
  local grow = "function scene.update() for _ = 1, 2000 do Dot:spawn { pos = vec(1, 1) } end"
  local text = grow .. " if world.steps == 2 then print 'now' while true do Dot:clusters { radius = 1 } end end end"
  assert_timed_out(timed(DOTS .. "\n" .. text, { steps = 3, threads = 1 }, SOON), 2)
end)

test("--timeout bounds each call, and not the run", function()
  local text = "function scene.update() print('step ' .. world.steps)\n"
    .. "repeat until #read_file 'leave' >= world.steps end"
  shell.write(shell.scratch "leave", "")
  local script = [[
    for step in 1 2 3; do said "step $step"; pass 80; sleep 0.05; echo >>leave; done
    said "step 4"; pass 80; lives_on; pass 80]]
  local run = timed(text, { steps = 4 }, script)
  test.equal(run.out, "lived on\n", run.err)
  assert_timed_out(run, 2)
end)

local AN_HOUR_ASLEEP = "sleep 0.1; pass 3600000; lives_on; "

test("--timeout leaves out the time for which a run was suspended", function()
  local run = timed("print 'now'\nwhile true do end", {}, "said now; " .. AN_HOUR_ASLEEP .. "pass 200")
  test.equal(run.out, "lived on\n", run.err)
  assert_timed_out(run, 2)
end)

test("--timeout leaves out the time for which a sweep was suspended", function()
  local command =
    throng.command { "sweep", throng.scene("function scene.update() while true do end end"), "--timeout", 0.5 }
  local run = clock.run(command, "await '[ -f runs.csv.journal ]'; " .. AN_HOUR_ASLEEP .. "keep_ticking")
  test.equal(run.out, "lived on\n", run.err)
  test.contains(run.err, "timed out")
end)

test("Ctrl-C in an endless loop shows the line", function()
  local run =
    timed("print 'now'\nwhile true do end", { timeout = false }, "said now; kill -INT $!; await 'pass 200; false'")
  test.equal(run.status, 130)
  test.matches(run.err, "\nscene%.lua:2: the scene was stopped")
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
  for _, value in ipairs { "0", "-1", "lots", "nan", "", "0,0" } do
    local run = throng.call("run", "flock", "--timeout", value)
    test.equal(run.status, 2, value)
    test.contains(run.err, "above 0")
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
