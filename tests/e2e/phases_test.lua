-- What together rules ask for that waits until they have all run, and the phases that `apply` begins.
local resume = require "support.resume"
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local function compiled(text, steps) return scene.holds_compiled(text, { steps = steps }) end

test("two calls of apply are two phases, each reading the world as the last left it", function()
  local run = compiled(
    [[
    world { size = vec(100, 1), wrap = true }
    local Dot = species "dot" { vars = { value = 0 } }
    local dots, model = {}, {}
    for i = 1, 100 do dots[i], model[i] = Dot:spawn { pos = vec(i - 0.5, 0.5), value = i ^ 2 % 17 }, i ^ 2 % 17 end
    function scene.update()
      for pass = 1, 2 do
        local gain = pass + world.steps
        Dot:apply(function(self, dt)
          local sum = gain
          for other in self:neighbors(1.1) do sum = sum + other.value end
          self.value = sum % 101
        end)
        local old = table.move(model, 1, 100, 1, {})
        for i = 1, 100 do model[i] = (gain + old[(i - 2) % 100 + 1] + old[i % 100 + 1]) % 101 end
        for i = 1, 100 do same(dots[i].value, model[i]) end
      end
    end]],
    3
  )
  test.equal(run.rules["dot (applied, line 8)"], "compiled")
end)

for _, size in ipairs { "vec(13, 11)", "vec(5, 4, 6)" } do
  test("field:apply gives what a step does, in a world of " .. size, function()
    local template = [[
      world { size = %s }
      local heat = field "heat" {}
      for pos in heat:cells() do heat:set(pos, math.random(9)) end
      local function rule(self, pos, dt) if pos.x > 1 then return self:around(pos) %% 7 + dt end end
      %s]]
    local applied = template:format(size, "function scene.update() heat:apply(rule) end")
    local run = scene.assert_compiled(scene.agrees(applied, { steps = 3 }))
    test.equal(run.hash, throng.run(throng.scene(template:format(size, "heat.step = rule")), { steps = 3 }).hash)
  end)
end

test(
  "apply carries out writes, deposits, births, deaths and calls at once, and moves nobody",
  function()
    compiled [[
    local Dot, mud = species "dot" {}, field "mud" {}
    local dot, calls = Dot:spawn { pos = vec(5, 5), speed = 9 }, 0
    local function count() calls = calls + 1 end
    function scene.setup()
      Dot:apply(function(self) mud:add(self.pos, 1) mud:set(self.pos, 4) self:hatch() self:later(count) end)
      same(mud:sum(), 5.0) same(Dot:count(), 2) same(calls, 1) same(dot.pos, vec(5, 5))
      Dot:apply(function(self) if self.id == 1 then self:die() end end)
      same(dot.alive, false) same(Dot:count(), 1)
    end]]
  end
)

test(
  "each phase has random numbers of its own, evenly spread",
  function()
    compiled [[
    local Dot = species "dot" { vars = { a = 0, b = 0 } }
    for _ = 1, 4000 do Dot:spawn {} end
    local function draw(self) self.a, self.b = math.random(), self.a end
    function Dot:step() draw(self) end
    local function product() local sum = 0 for dot in Dot:all() do sum = sum + dot.a * dot.b end return sum / 4000 end
    function scene.update()
      for _ = 1, 2 do Dot:apply(draw) near(product(), 0.25, 0.015) near(Dot:mean "a", 0.5, 0.02) end
    end]]
  end
)

test(
  "apply works within a later call, a turn and a coroutine, and the calls that wait keep their arguments",
  function()
    scene.holds(
      [[
    local Dot, Boss = species "dot" { vars = { n = 0 } }, species "boss" { order = "id" }
    for _ = 1, 5 do Dot:spawn {} end
    Boss:spawn {}
    local total = 0
    local function add(_, amount) total = total + amount end
    local function inner(self) self.n = self.n + 1 self:later(add, 100) end
    local function outer(_, amount) Dot:apply(inner) total = total + amount end
    function Dot:step() self:later(outer, self.id) end
    function Boss:step() Dot:apply(inner) self.mass = 2 end
    function scene.update()
      coroutine.wrap(function() Dot:apply(inner) end)()
      same(total, world.steps * (7 * 500 + 15)) same(Dot:sum "n", world.steps * 35.0)
    end]],
      { steps = 2 }
    )
  end
)

test("an applied rule that fails changes nothing, and names its own line", function()
  scene.holds [[
    local Dot, mud = species "dot" {}, field "mud" {}
    for _ = 1, 3 do Dot:spawn {} end
    local function clumsy(self) self.mass = 5 mud:set(self.pos, 1) self:hatch() self.radius = 2 - self.id end
    fails(function() Dot:apply(clumsy) end, "radius must be")
    fails(function() mud:apply(function(_, pos) return pos.x < 50 and 1 or "wet" end) end, "must return")
    fails(function() Dot:apply(5) end, "apply needs a function")
    fails(function() mud.apply(clumsy) end, "before a colon")
    function scene.update() same(Dot:sum "mass", 3.0) same(mud:sum(), 0.0) end]]
  local text = 'local Dot = species "dot" {} Dot:spawn {}\nlocal function f(self) self.mass = 0 end\nDot:apply(f)'
  test.contains(throng.attempt(throng.scene(text), { steps = 1 }).err, "scene.lua:2: mass must be")
end)

for _, rule in ipairs { "Dot:step()", "mud:step()" } do
  test("apply in " .. rule .. " is an error with the line", function()
    local text = 'local Dot, mud = species "dot" {}, field "mud" {} Dot:spawn {}\nfunction %s\nDot:apply(print)\nend'
    local run = throng.attempt(throng.scene(text:format(rule)), { steps = 1 })
    test.contains(run.err, "scene.lua:3: apply cannot be used in a rule that runs together")
  end)
end

test(
  "in sequence, hatch gives a copy with tables of its own",
  function()
    scene.holds [[
    local Dot, mud = species "dot" { vars = { genes = {}, twin = false, mate = false, energy = 1 } }, field "mud" {}
    local Class = { __index = { kind = "fit" } }
    local parent = Dot:spawn { pos = vec(3, 4), heading = vec(0, 1), color = "red", radius = 2, energy = 7 }
    parent.genes = setmetatable({ 1, { 2 }, home = mud, of = Dot, settings = params }, Class)
    parent.genes.self, parent.twin, parent.mate = parent.genes, parent.genes, parent
    local child = parent:hatch { energy = 3, speed = 2 }
    same(child.id, 2) same(child.pos, vec(3, 4)) same(child.vel, vec(0, 2)) same(child.color, "red")
    same(child.radius, 2.0) same(child.energy, 3.0) same(parent.energy, 7.0) same(parent.speed, 0.0)
    same(child.mate, parent) same(child.genes == parent.genes, false) same(child.genes.kind, "fit")
    same(child.genes.self, child.genes) same(child.twin, child.genes)
    same(child.genes.home, mud) same(child.genes.of, Dot) same(child.genes.settings, params)
    child.genes[2][1] = 9
    same(parent.genes[2][1], 2)
    fails(function() parent:hatch { enrgy = 1 } end, "Did you mean 'energy'")
    fails(function() parent:hatch { mass = 0 } end, "mass must be")
    fails(function() parent:hatch(3) end, "use a loop")
    same(Dot:count(), 2)]]
  end
)

for _, size in ipairs { "vec(20, 20)", "vec(9, 9, 9)" } do
  test("in a together rule, hatch gives what a loop in order of id would, in a world of " .. size, function()
    local template = [[
      world { size = %s }
      local Dot = species "dot" { vars = { energy = 0, genes = {}, mother = false, mood = "calm" } }
      for i = 1, 300 do Dot:spawn { energy = i %% 7, genes = { i, { i } } } end
      local function live(self)
        self.energy = self.energy + 1
        if self.id %% 5 == 0 then self:hatch() end
        if self.energy > 5 then
          self.energy = self.energy / 2
          self:hatch { mother = self, pos = self.pos / 2, heading = vec(0, 2),
            mood = self.id %% 2 == 0 and "wild" or nil }
          self:hatch { genes = { self.genes[1] + 1 } }
          self.mood = "tired"
          if self.id %% 3 == 0 then self:die() end
        end
      end
      %s]]
    local together = template:format(size, "Dot.step = live")
    local run = scene.assert_compiled(scene.agrees(together, { steps = 5, threads = 3 }))
    local loop = template:format(size, "function scene.update() for dot in Dot:all() do live(dot) end end")
    test.equal(run.hash, throng.run(throng.scene(loop), { steps = 5 }).hash)
    assert(run.agents > 600)
  end)
end

test(
  "a child that is hatched in a together rule has its own tables",
  function()
    compiled [[
    local Dot = species "dot" { vars = { genes = {} } }
    Dot:spawn { genes = { 4 } }
    function Dot:step() self:hatch() end
    function scene.update()
      for dot in Dot:all() do dot.genes[1] = dot.genes[1] + dot.id end
      for dot in Dot:all() do same(dot.genes[1], 4 + dot.id) end
    end]]
  end
)

test(
  "of the agents that set one cell the highest id wins, with its last value, before the deposits",
  function()
    scene.holds_compiled(
      [[
    world { size = vec(8, 8) }
    local mud = field "mud" {}
    local Ant, Bee = species "ant" { vars = { saw = 0 } }, species "bee" { vars = { saw = 0 } }
    local all, old = {}, {}
    for i = 1, 700 do all[i] = (i % 3 == 0 and Bee or Ant):spawn {} end
    local function key(pos) return pos.x // 1 + pos.y // 1 * 8 end
    function Ant:step()
      self:nearest(1)
      mud:add(self.pos, 0.5)
      mud:set(self.pos, -1)
      mud:set(self.pos, self.id * world.steps)
      mud:set(vec(-5, 0), 1)
      self.saw = mud:get(self.pos)
    end
    Bee.step = Ant.step
    function scene.update()
      local new = {}
      for _, one in ipairs(all) do new[key(one.pos)] = one.id * (world.steps - 1) end
      for _, one in ipairs(all) do new[key(one.pos)] = new[key(one.pos)] + 0.5 end
      for _, one in ipairs(all) do same(mud:get(one.pos), new[key(one.pos)]) same(one.saw, old[key(one.pos)] or 0.0) end
      old = new
    end]],
      { steps = 3, threads = 3 }
    )
  end
)

test(
  "a cell's rule may set a field too: the later cell wins, also over what a cell returns",
  function()
    compiled [[
    world { size = vec(100, 2) }
    local mud = field "mud" {}
    function mud:step(pos) self:set(vec(0, 0), pos.x + pos.y) return 1 end
    function scene.update() same(mud:get(vec(0, 0)), 101.0) same(mud:sum(), 300.0) end]]
  end
)

test(
  "a scene's own hatch and apply stay its own",
  function()
    compiled [[
    hatch, apply = 1, 2
    local Hen, Egg, mud = species "hen" { vars = { hatch = 3 } }, species "egg" { vars = { apply = 0 } }, field "mud" {}
    function Egg:hatch() return 4 end
    function Hen:apply() return 5 end
    function mud:apply() return 6 end
    local hen, egg = Hen:spawn {}, Egg:spawn {}
    function Egg:step() self.apply = hatch + apply + hen.hatch + self:hatch() + Hen:apply() + mud:apply() end
    function scene.update() same(egg.apply, 21.0) same(Egg:count(), 1) end]]
  end
)

test(
  "a run with apply, hatch and set resumes",
  function()
    resume.text [[
    local Dot, mud = species "dot" { vars = { genes = {} } }, field "mud" {}
    for _ = 1, 40 do Dot:spawn { speed = 30, genes = { 1 } } end
    local hatch = Dot:spawn {}.hatch
    function Dot:step() if math.random() < 0.1 then hatch(self) end mud:set(self.pos, self.id) end
    function scene.update()
      Dot:apply(function(self) for _, way in self:neighbors(20) do self.vel = self.vel + way * math.random() end end)
      mud:apply(function(self, pos) return self:get(pos) * math.random() end)
      print(Dot:count(), mud:sum())
    end]]
  end
)

test("using the child of a together rule says why there is none yet", function()
  local text = 'local A = species "a" {} A:spawn {}\nfunction A:step()\nlocal kid = self:hatch()\nkid.mass = 2 end'
  test.contains(throng.attempt(throng.scene(text), { steps = 1 }).err, "scene.lua:4: 'kid' is nil, because")
end)
