-- A rule never turns slow without a word: `run` and `check` name the line and the reason.
local test = require "support.test"
local throng = require "support.throng"

local function scene(body, rest)
  return throng.scene(([[
    local Ant = species "ant" { vars = { list = {}, n = 0 } }
    function scene.setup() for _ = 1, 5 do Ant:spawn { list = { 1, 2, 3 } } end end
    function Ant:step()
      %s
    end
    %s
  ]]):format(body, rest or ""))
end

local function gaps_in(steps)
  return ("function scene.update() for ant in Ant:all() do ant.list[2] = not (%s) or nil end end"):format(steps)
end

test("run says once why a rule does not compile", function()
  local file = scene 'self.n = #("ant " .. self.id)'
  local notes = throng.run(file, { steps = 5 }).slow_notes
  test.equal(#notes, 1)
  test.matches(notes[1], "^scene%.lua:4: note: step runs slowly, because joining strings")
  test.equal(#throng.run(file, { steps = 5, interpret = true }).slow_notes, 0)
end)

test("run says so when a rule stops compiling in mid-run", function()
  local file = scene(
    "self.n = bend(self.id)",
    [[
    bend = math.sin
    function scene.update() if world.steps == 20 then bend = tonumber end end]]
  )
  test.equal(#throng.run(file, { steps = 20 }).slow_notes, 0)
  test.matches(throng.run(file, { steps = 21 }).slow_notes[1], "^scene%.lua:4: .*tonumber")
end)

test("a rule that keeps giving up is named, and one that does so once is not", function()
  test.equal(#throng.run(scene("self.n = #self.list", gaps_in "world.steps == 4"), { steps = 9 }).slow_notes, 0)
  local notes = throng.run(scene("self.n = #self.list", gaps_in "world.steps % 2 == 0"), { steps = 30 }).slow_notes
  test.equal(#notes, 1)
  test.matches(notes[1], "^scene%.lua:4: .*a list with gaps")
end)

test("a field's rule is named too", function()
  local file = throng.scene 'local mist = field "mist" {}\nfunction mist:step(pos) return #tostring(pos) end'
  test.matches(throng.run(file, { steps = 2 }).slow_notes[1], "^scene%.lua:2: .*tostring")
end)

test("so is a function given to apply", function()
  local file = scene("", "function scene.update() Ant:apply(function(ant) ant.n = #tostring(ant) end) end")
  test.matches(throng.run(file, { steps = 2 }).slow_notes[1], "^scene%.lua:6: .*tostring")
end)

test("an error comes without a note on speed", function()
  local failed = throng.attempt(scene "self.n = self.list[4] + 1", { steps = 5 })
  test.equal(failed.status, 1)
  test.equal(#failed.slow_notes, 0)
end)

test("check --steps finds what the first step does not", function()
  local file = scene("self.n = #self.list", gaps_in "world.steps > 3 and world.steps < 8")
  test.equal(throng.call("check", file).out:find "slowly", nil)
  local out = throng.call("check", file, "--steps", "12").out
  test.matches(out, "^ant: step is compiled\nant: it was interpreted in 4 of 12 steps\nscene%.lua:4: .*gaps")
  test.contains(out, "No errors in loading, setup and 12 steps.")
  file = scene "assert(world.steps < 5, 'too late')"
  test.equal(throng.call("check", file).status, 0)
  test.matches(throng.call("check", file, "--steps", "9").err, "scene%.lua:4: too late")
end)

test("check gives the share of each kind of code in sequence that ran", function()
  local out = throng.call(
    "check",
    scene(
      "self:later(function(me) me.n = 1 end)",
      [[
      local Bee = species "bee" { order = "id" }
      function Bee:step() end
      function scene.update() end
      measure("ants", function() return Ant:count() end)]]
    )
  ).out
  for _, part in ipairs { "steps with an order", "later calls", "scene.update", "measures" } do
    test.matches(out, "\n" .. part .. ": [%a, ]*in %d+%% of the time\n")
  end
  test.equal(throng.call("check", scene "self.n = 1").out:find "of the time", nil)
end)

test("check gives applied rules and births their own shares, and none for those of setup", function()
  local function report(code)
    local dots = 'local Dot = species "dot" { vars = { n = 0 } } Dot:spawn {} local function grow(me) me.n = 1 end '
    return throng.call("check", throng.scene(dots .. code)).out
  end
  test.contains(report "function scene.update() Dot:apply(grow) end", "\napplied rules: in ")
  test.lacks(report "function scene.setup() Dot:apply(grow) end", "applied rules")
  test.contains(report "function Dot:step() self:hatch() end", "\nbirths by hatch: in ")
end)

test("the note on world:stop in a together rule names a cure that compiles", function()
  local text = 'local Dot = species "dot" {} Dot:spawn {} function Dot:step() if world.steps == 4 then %s end end'
  local slow = throng.run(throng.scene(text:format "world:stop()"), { steps = 9 })
  local cure = throng.call("check", "scene.lua").out:match "Write ([^\n]*)%.\n"
  local quick = throng.run(throng.scene(text:format(cure)), { steps = 9 })
  test.equal(quick.rules.dot, "compiled")
  test.equal(quick.steps, slow.steps)
end)
