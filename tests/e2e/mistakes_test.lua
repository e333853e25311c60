-- Beginners' mistakes. Each message gives the student's own line, marked "--!" here, the cause, and what to write.
local test = require "support.test"
local throng = require "support.throng"

local HEAD = [[
param "sight" { default = 2 }
local Fish = species "fish" { vars = { energy = 1, friend = false } }
local SPEED, foods = 2, { "algae", "worms" }
Fish:spawn {}
]]

local INTERNALS =
  { "scripts/", "upvalue", "userdata", "traceback", "[C]", "0x", "<eof>", "<\\", "metamethod", "engine" }

local function mistake(text, ...)
  local parts = { ... }
  test(text:match "([^\n]*)%-%-!":sub(1, 80), function()
    local run = throng.attempt(throng.scene(HEAD .. text, "fish.lua"), { steps = 1 })
    local line = select(2, (HEAD .. text):match("^(.-)%-%-!"):gsub("\n", "")) + 1
    test.equal(run.status, 1)
    test.matches(run.err, "^fish%.lua:" .. line .. ": [^\n]+\n$")
    for _, part in ipairs(parts) do
      test.contains(run.err, part)
    end
    for _, internal in ipairs(INTERNALS) do
      test.lacks(run.err, internal)
    end
  end)
end

local function in_step(text, ...)
  local body = text:find "%-%-!" and text or text .. " --!"
  mistake("function Fish:step(dt)\n  " .. body:gsub("\n", "\n  ") .. "\n  self:turn(0)\nend\n", ...)
end

-- Guesses at the API, which must not pass in silence.
mistake('param("speed", { default = 3 }) --!', "no brackets", 'param "')
mistake('local Cat = species("cat", {}) --!', "no brackets", 'species "')
mistake('field("grass", {}) --!', "no brackets")
mistake('tool("Food", {}) --!', "no brackets")
mistake('histogram("energy", { of = Fish }) --!', "no brackets")
mistake("Fish:spawn({}, 10) --!", "one agent", "loop")
mistake('Fish.max_speed = "fast" --!', "max_speed must be a number")
mistake('Fish.color = "oragne" --!', "'orange'")
mistake('Fish.shape = "bird" --!', "shape cannot change")
mistake('local grass = field "grass" {}\ngrass.colour = "red" --!', "'color'")
mistake('local grass = field "grass" {}\ngrass:clear() --!', "A field has: add, ", "fill")
mistake(
  'local grass = field "grass" {}\nfunction grass:step(dt)\n return self:get(pos) --!\nend',
  "grass:step(pos, dt)"
)
mistake("local rock = obstacle { center = vec(), radius = 1 }\nrock.center = vec(5, 5) --!", "make a new one")
in_step("self.energy = #self:neighbors(3)", "count = count + 1")
in_step("self.target = self", "with false")
in_step("steer.flee(self, Fish, 5)", "evade")
in_step("steer.pursue(self, self, vec(1, 1))", "give that species")
in_step("self.energy = math.clamp(self.energy, 1)", "math.clamp(x, 0, 1)")

-- Habits from other languages.
in_step("if self.energy != 0 then end", "!=", "~=")
in_step("self.energy += 1", "+=", "self.energy = self.energy + ")
in_step("if dt > 0 then SPEED *= 2 end", "SPEED = SPEED * ")
in_step("self.energy++", "x = x + 1")
in_step("self.energy = 2 ** 3", "x ^ 2")
in_step("if dt > 0 && dt < 1 then end", "&&", "write and")
in_step("if !self.friend then end", "write not")
in_step("// swim faster", "comment starts with --")
in_step("# swim faster", "comment starts with --")
in_step("if dt > 0 { --!\n  self:die()\n}", "then")
in_step("if dt > 1: --!\n  self:die()", "then")
in_step("if dt > 1 then\nelif dt > 0 then --!\nend", "'elif'", "elseif")
in_step("if dt > 1 then\nelse if dt > 0 then --!\nend", "elseif")
in_step("var count = 0", "'var'", "local count")
in_step("for (i = 0; i < 3; i = i + 1) do end", "for i = 1, 10 do")
in_step("local sizes = [1, 2]", "{ 1, 2, 3 }")
in_step("self.energy = this.energy", "'this'", "'self'")
in_step("self.energy = sqrt(2)", "'math.sqrt'")
in_step('print("energy " + self.energy)', "two dots")
in_step("self.energy = #foods[0]", "from 1")
in_step("if 0 < dt < 1 then end", "0 < x and x < 5")
in_step("self.energy = os.time()", "'os'", "world.time")
mistake("def helper(x): --!\n  return x", "'def'", "function")

-- Pasted from slides.
in_step("self.color = “red”", "curly quote", 'straight quote, "')
in_step("self.color = ‘red’", "curly quote", "straight quote, '")
in_step('self.color = "red”', "curly quote")
in_step("self.energy = self.energy – 1", "long dash", "Type -")
in_step("— swim", "long dash", "-- for a comment")
in_step("self.energy\u{a0}= 1", "no-break space")
in_step("self.energy = 2 × 3", "*")
in_step("\27[1mself:die()", "control code")
in_step("local größe = 1", "ö", "a to z")

-- Slips.
in_step("if dt > 0 then --!\n  self:die()", "this if has no end")
in_step("for _ = 1, 3 do --!\n  if dt > 0 then\n    self:die()\n  end", "this loop has no end")
mistake("function Fish:step() --!\n  self:die()\n\nfunction scene.update()\nend", "this function has no end")
in_step("if dt > 0 then self:die() end\nend --!", "one too many")
in_step("if self.energy = 0 then end", "==")
in_step("if self.energy > 0 --!\n  self:die()\nend", "needs then")
in_step("for i = 1, 3 --!\n  self:die()\nend", "needs do")
in_step("self:turn(math.sin(1)", "never closed", ")")
in_step('print("hello)', "closing quote")
in_step("self.energy = 2dt", "2 * x")
in_step("self.energy == 2", "one =")
in_step("self:die", "brackets", ":die()")
mistake("Fish:spawn {\n  speed = 1\n  energy = 2, --!\n}", "comma", "'energy'")
mistake("fucntion Fish:step() --!\nend", "'fucntion'", "'function'")
mistake("local x = " .. ("("):rep(300) .. "1" .. (")"):rep(300) .. " --!", "nested", "200")

in_step("if dt > 1 then\nelse dt > 0 then --!\nend", "elseif")
in_step("self.pos = (1, 2)", "vec(1, 2)")
in_step("self.color = red", 'quotes: "red"')

-- Dots and colons.
in_step("self.turn(1)", "colon", "self:turn")
in_step("self.energy = self.vel.length()", "colon", "v:length")
mistake("function Fish:rest() self.speed = 0 end\nfunction Fish:step() self.rest() end --!", "dot", "self:rest(")
mistake("function Fish.step(dt)\n  self.speed = 1 --!\nend", "function Fish:step(")
mistake("function Fish:step(self, dt)\n  self.speed = 1 --!\nend", "leave self out")
mistake("function scene:update(dt)\n  SPEED = SPEED * dt --!\nend", "function scene.update(")

-- Misspelt names.
in_step("self.enrgy = 1", "'enrgy'", "'energy'")
in_step("self.speed = SPED * 2", "'SPED'", "'SPEED'")
in_step("self.speed = SPED", "'SPED'", "'SPEED'")
in_step("if energy > 1 then end", "'self.energy'")
in_step("self:nearest(sight)", "'params.sight'")
in_step("self.energy = math.sqtr(2)", "'sqtr'", "'sqrt'")
in_step("self.energy = fish:count()", "'fish'", "'Fish'")
in_step("self.energy = Fish:cuont()", "'cuont'", "'count'")
in_step("pritn(1)", "'pritn'", "'print'")
mistake('species "shark" { colour = "red" } --!', "'colour'", "'color'")
mistake("function scene.setpu() end --!", "'setpu'", "'scene.setup'")
mistake("function setup() end --!", "'scene.setup'")
mistake("function Fish:stpe() end --!", "'stpe'", "'step'")
mistake("function Fish:update() end --!", "'update'", "'step'")
mistake("function Fish:step() rest(self) end --!\nlocal function rest() end", "line 6", "further up")

-- Values of the wrong kind.
in_step("self.pos.x = 1", "cannot be changed", "self.pos = vec(")
in_step("self.vel = self.vel + 1", "a vector and a number", "vec(1, 0)")
in_step("self.pos = self.pos / self.speed", "finite", "divided by zero")
in_step("local other = self:nearest(1)\nself.energy = other.energy --!", "nearest found nothing", "if other then")
in_step("self.energy = self.friend.energy", "'friend'", "if first")
in_step("self.energy = math.random * 2", "'random'", "brackets")
in_step("self.energy = math.random(0.5)", "whole numbers", "math.random() * 0.5")
in_step("self.energy = SPEED(1 + dt)", "'SPEED'", "*")
in_step("for food in foods do end", "ipairs(list)")
in_step("for fish in Fish do end", "Fish:all()")
in_step("for _, fish in ipairs(Fish:all()) do end", "no ipairs")
in_step('print("friend: " .. self.friend)', "tostring")
mistake('local Shark = species "shark"\nShark:spawn {} --!', "braces")

for _, body in ipairs { "local way = steer.flock(self)", "return steer.wander(self)", "self:turn(1)" } do
  local step = ("function Fish:step()\n  self.flock() --! %s\nend"):format(body)
  mistake(("function Fish:flock()\n  %s\nend\n%s"):format(body, step), "self:flock(")
end
mistake("local function eat(fish) end\nfunction fish:step() --!\nend", "Did you mean 'Fish'?")
mistake('local Hunter = species "pike" {}\nfunction pike:step() --!\nend', "Did you mean 'Hunter'?")

test("counting down with -- is named", function()
  local run = throng.attempt(throng.scene "local lives = 3\nlives--\nlocal x = 1")
  test.matches(run.err, "^scene%.lua:2: .*lives = lives %- 1")
end)

test(
  "helpers that only resemble a callback are left alone",
  function()
    throng.run(throng.scene(HEAD .. [[
    function Fish:update() self.energy = 2 end
    function scene.start() for fish in Fish:all() do fish:update() end end
    function scene.colors() end
    function draw_later() end
    scene.start()]]))
  end
)

test("check notes a decimal comma in code, and not a list of values", function()
  throng.scene "local a, b = 1, 2 print(a, b, 3, 4)\nfor _ = 1, 5 do end\nlocal pace = 0,5"
  test.matches(throng.call("check", "scene.lua").out, "^scene%.lua:3: note: [^\n]*0%.5[^\n]*\nNo errors")
end)

test("check notes a name that is never given a value, and no other", function()
  throng.scene(HEAD .. [[
    total, count = 0, 0
    local hungry <const>, a = true, { b = SPEED, [count] = total }
    local function add(x, y, ...) for i, v in ipairs(a) do goto next ::next:: end return x + y end
    function later_on(z) late = z return late end
    function Fish:step(dt)
      if hungy then self.energy = add(dt, a.b) end
    end]])
  local notes = {}
  for note in throng.call("check", "scene.lua").out:gmatch "[^\n]*note:[^\n]*" do
    notes[#notes + 1] = note
  end
  test.equal(table.concat(notes, "\n"), "scene.lua:10: note: 'hungy' has no value. Did you mean 'hungry'?")
end)

test("check notes a measure or a drawing that changes a Lua variable, and no other", function()
  throng.scene [[
    local peak, log, gap, Dot = 0, { lines = {} }, 0 / 0, species "dot" {}
    local function record(n) table.insert(log.lines, n) end
    measure("peak", function() peak = math.max(peak, 3) return peak end)
    measure("logged", function() record(1) return 0 end)
    measure("calm", function() local own = { gap } own[2] = peak return #own + #log.lines end)
    measure("global", function() seen = true return 0 end)
    function scene.draw(g) Dot.frames = 1 g:circle(vec(), 1) end]]
  local notes = {}
  for line, note in throng.call("check", "scene.lua").out:gmatch ":(%d+): note: ([^\n]-')%." do
    notes[#notes + 1] = line .. " " .. note
  end
  local expected = "3 the measure 'peak' changes 'peak', 4 the measure 'logged' changes 'log', "
    .. "6 the measure 'global' changes 'seen', 7 scene.draw changes 'frames'"
  test.equal(table.concat(notes, ", "), expected)
end)

test("check finds an error in a drawing or a panel", function()
  for _, text in ipairs { "function scene.draw(g) g:circle(1) end", 'panel("P", function(ui) ui:checkbox "a" end)' } do
    local run = throng.call("check", throng.scene("\n" .. text))
    test.equal(run.status, 1)
    test.matches(run.err, "^scene%.lua:2: ")
  end
end)
