-- Each fault in a scene gets `file:line: message` and status 1, the same compiled or interpreted.
local test = require "support.test"
local throng = require "support.throng"

-- The message must start at the line marked "--!", and hold each of the texts.
local function assert_fault(text, ...)
  local file = throng.scene(text, "fish.lua")
  local line = select(2, text:match("^(.-)%-%-!"):gsub("\n", "")) + 1
  local compiled, interpreted =
    throng.attempt(file, { steps = 3 }), throng.attempt(file, { steps = 3, interpret = true })
  test.equal(compiled.status, 1, "status")
  test.equal(interpreted.status, 1, "status when interpreted")
  test.equal(compiled.err, interpreted.err)
  test.equal(compiled.out, "")
  test.matches(compiled.err, "^fish%.lua:" .. line .. ": [^\n]+\n")
  test.lacks(compiled.err, "userdata")
  for _, part in ipairs { ... } do
    test.contains(compiled.err, part)
  end
end

local FISH = [[
world { size = vec(10, 10) }
param "sight" { default = 2, min = 0, max = 5 }
local Fish = species "fish" { vars = { energy = 1, goal = vec(), mood = "calm", hungry = true, friend = false } }
function scene.setup() for _ = 1, 100 do Fish:spawn { speed = 1 } end end
]]

-- Only some agents reach the fault, and not in the first step.
local function in_step(statement)
  return FISH
    .. "function Fish:step()\n self.energy = self.energy + 1\n local other = self:nearest(20)\n"
    .. "if self.energy > 2 and self.id % 7 == 3 then\n"
    .. statement
    .. " --!\nend end"
end

local function in_update(statement)
  return FISH
    .. "function scene.update() for self in Fish:all() do local other = self:nearest(20)\n"
    .. statement
    .. " --!\nend end"
end

for _, fault in ipairs {
  { "self:cast(1)", "direction", "vector" },
  { "self:cast(self.vel / 0)", "direction", "finite" },
  { "self:cast(self.vel, -1)", "reach" },
  { "self:nearest_obstacle(0 / 0)", "reach" },
  { "world:blocked(self)", "position", "vector" },
  { "self.energy = self.enrgy", "a fish has no variable 'enrgy'. Did you mean 'energy'?" },
  { "self.enrgy = 1", "'enrgy'", "'energy'" },
  { "self.energy = other.velocity.x", "'velocity'", "'vel'" },
  { "for _ in self:neighbours(1) do end", "'neighbours'", "'neighbors'" },
  { "self.energy = params.sihgt", "'sihgt'", "'sight'" },
  { "self.energy = self.pos:lenght()", "'lenght'", "'length'" },
  { "self.energy = self.pos.w", "'w'" },
  { "self.energy = world.tiem", "'tiem'", "'time'" },
  { 'self.energy = Fish:mean("enrgy")', "'enrgy'", "'energy'" },
  { 'self.energy = Fish:sum("mood")', "mood" },
  { 'self.color = "oragne"', "'oragne'", "'orange'" },
  { 'self.energy = "lots"', "energy", "number" },
  { "self.energy = nil", "energy", "number" },
  { "self.energy = self.pos", "energy", "number" },
  { "self.goal = 1", "goal", "vector" },
  { "self.mood = 1", "mood", "string" },
  { "self.hungry = 1", "hungry" },
  { "self.vel = 1", "vel", "vector" },
  { "self.speed = self.vel", "speed", "number" },
  { "self.id = 5", "id" },
  { "self.alive = false", "alive" },
  { "self.pos.x = 1", "vec" },
  { "params.sight = 1", "sight" },
  { "self.vel = self.vel + 1", "vector", "number" },
  { "self.vel = 1 / self.vel", "vector" },
  { "self.energy = self.vel:dot(1)", "vector" },
  { 'self.goal = vec("a", 1)', "number" },
  { "self.pos = self.pos / 0", "pos", "finite" },
  { "self.vel = vec(0 / 0, 0)", "vel", "finite" },
  { "self.speed = math.huge", "finite" },
  { "self.heading = vec(0 / 0, 1)", "finite" },
  { "self:turn(1 / 0)", "finite" },
  { "self.radius = -1", "radius" },
  { "self.mass = 0", "mass" },
  { "self:nearest(-1)", "radius" },
  { "self:nearest(0 / 0)", "radius" },
  { "self:nearest()", "radius" },
  { 'self:nearest(1, "fish")', "species" },
  { "self.nearest(1)", ":" },
  { "self:later(5)", "function" },
  { "self.energy = self.friend.energy", "attempt to index" },
  { "self.energy = self:nearest(0).energy", "nil" },
  { "self.energy = self.energy + missing", "missing" },
  { "self.energy = self.id // 0", "divide by zero" },
  { "self.energy = self.id % 0", "attempt to perform 'n%0'" },
  { "self.energy = self.pos.x | 1", "integer" },
  { "self.energy = math.random(self.id, 0)", "empty" },
  { "if self.mood < 1 then return end", "compare" },
  { "for _ = 1, 2, self.id - self.id do end", "step" },
  { 'error("no luck")', "no luck" },
  { 'assert(self.energy < 0, "too lively")', "too lively" },
  { "error({})" },
} do
  test("in a step: " .. fault[1], function() assert_fault(in_step(fault[1]), table.unpack(fault, 2)) end)
  test("in sequence: " .. fault[1], function() assert_fault(in_update(fault[1]), table.unpack(fault, 2)) end)
end

local MEDDLING = { "other.energy = 0", "other.vel = vec()", "other:die()", "other:turn(1)", "Fish:spawn {}" }

for _, statement in ipairs(MEDDLING) do
  test("a step is pointed to later: " .. statement, function() assert_fault(in_step(statement), "later") end)
  test(
    "a measure may not change the world: " .. statement,
    function()
      assert_fault(
        FISH .. 'measure("m", function() for other in Fish:all() do\n' .. statement .. " --!\nend return 0 end)",
        "measure"
      )
    end
  )
end

for _, fault in ipairs {
  { "local x = = 1" },
  { 'scene { titel = "Fish" }', "'titel'", "'title'" },
  { "scene { title = {} }", "title" },
  { "world { szie = vec(1, 1) }", "'szie'", "'size'" },
  { "world { size = 10 }", "size" },
  { "world { size = vec(10, 0) }", "size" },
  { "world { size = vec(10, 10, -1) }", "size" },
  { "world { size = vec(10, 1 / 0) }", "size" },
  { 'world { size = vec(10, 10), wrap = "q" }', "wrap" },
  { "world { size = vec(10, 10), dt = 0 }", "dt" },
  { "world { size = vec(10, 10), dt = 0 / 0 }", "dt" },
  { 'param "p" { defualt = 1 }', "'defualt'", "'default'" },
  { 'param "p" { min = 1 }', "default" },
  { 'param "p" { default = 11, min = 0, max = 10 }', "10" },
  { 'param "p" { default = 1, min = 2, max = 0 }' },
  { 'param "p" { default = "clam", choices = { "calm", "wild" } }', "calm" },
  { 'param "p" { default = 1 } param "p" { default = 2 }', "'p'" },
  { 'species "fish" { radios = 1 }', "'radios'", "'radius'" },
  { 'species "fish" { radius = -1 }', "radius" },
  { 'species "fish" { mass = 0 }', "mass" },
  { 'species "fish" { max_speed = -1 }', "max_speed" },
  { 'species "fish" { color = "bleu" }', "'bleu'", "'blue'" },
  { 'species "fish" { color = "#12345" }', "#12345" },
  { 'species "fish" { shape = "arow" }', "'arow'", "'arrow'" },
  { 'species "fish" { vars = { pos = 1 } }', "pos" },
  { 'species "fish" { vars = { "energy" } }', "vars" },
  { 'species "fish" { vars = 1 }', "vars" },
  { 'species "fish" {} species "fish" {}', "fish" },
  { "species { radius = 1 }", "name" },
  { 'measure("m", 5)', "function" },
  { 'measure("m", print) measure("m", print)', "'m'" },
} do
  test(
    "while loading: " .. fault[1],
    function() assert_fault("\n\n" .. fault[1] .. " --!\n", table.unpack(fault, 2)) end
  )
end

for _, fault in ipairs {
  { "Fish:spawn { enrgy = 1 }", "'enrgy'", "'energy'" },
  { "Fish:spawn { pos = 1 }", "pos", "vector" },
  { "Fish:spawn { pos = vec(1 / 0, 0) }", "finite" },
  { "Fish:spawn { id = 1 }", "id" },
  { "Fish:spawn(5)", "table" },
  { "Fish.spawn {}", ":" },
  { "Fish:spwan {}", "'spwan'", "'spawn'" },
  { "world { size = vec(5, 5) }", "world" },
} do
  test("in sequence: " .. fault[1], function() assert_fault(in_update(fault[1]), table.unpack(fault, 2)) end)
end

test(
  "a fault in a helper gives the helper's line",
  function()
    assert_fault(FISH .. [[
    local function worth(fish)
      return fish.enrgy --!
    end
    function Fish:step() self.energy = worth(self) end
  ]], "'enrgy'")
  end
)

test(
  "a fault in a later call gives its line",
  function()
    assert_fault(FISH .. [[
    local function feed(fish)
      fish.energy = {} --!
    end
    function Fish:step() self:later(feed) end
  ]], "energy")
  end
)

test(
  "a measure must give a number",
  function() assert_fault(FISH .. 'measure("mood", function() return "fine" end) --!', "mood", "number") end
)

test(
  "reading an agent that died in an earlier step says that it is dead",
  function()
    assert_fault(FISH .. [[
    function Fish:step()
      if self.id % 2 == 0 then return self:die() end
      self.friend = self.friend or self:nearest(20)
      self.energy = self.friend.energy --!
    end
  ]], "dead")
  end
)

test(
  "of many failing agents, the one with the lowest id is reported",
  function()
    assert_fault(
      [[
    world { size = vec(100, 100) }
    local Fish = species "fish" { vars = { n = 0 } }
    function scene.setup() for n = 1, 6000 do Fish:spawn { n = n } end end
    function Fish:step()
      self:nearest(1)
      if self.n > 4321 then error("later fish") end
      if self.n == 4321 then error("first fish") end --!
    end
  ]],
      "first fish"
    )
  end
)

test(
  "endless recursion is an error, not a crash",
  function()
    assert_fault(FISH .. [[
    local function deeper(n) return 1 + deeper(n + 1) end --!
    function Fish:step() self.energy = deeper(1) end
  ]], "stack overflow")
  end
)

test("a velocity that carries an agent past every number is an error or stays in the world", function()
  for _, wrap in ipairs { "true", "false" } do
    local run = throng.attempt(
      throng.scene("world { size = vec(9, 9), dt = 10, wrap = " .. wrap .. " }" .. [[
      local Fish = species "fish" {}
      function scene.setup() Fish:spawn {} Fish:spawn {} end
      function Fish:step() self:nearest(1) self.vel = vec(1e308, -1e308) end
      measure("x", function() return Fish:mean("pos").x end)
    ]]),
      { steps = 3 }
    )
    if run.status == 0 then
      test.near(run.measures.x, 4.5, 4.5)
    else
      test.contains(run.err, "finite")
    end
  end
end)
