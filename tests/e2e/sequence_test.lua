-- Code in sequence compiles, and stays invisible: also when it gives up half-way.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

-- Runs on the scalar machine and as machine code, and gives the first of those runs.
local function agrees(text, steps)
  local file, options = throng.scene(text), { steps = steps or 4 }
  local interpreted = throng.attempt(file, throng.with(options, { interpret = true }))
  local first
  for _, backend in ipairs { "batch", "scalar" } do
    local run = throng.attempt(file, throng.with(options, { backend = backend }))
    test.equal(run.err, interpreted.err, backend .. ": what it printed")
    test.equal(run.status, interpreted.status, backend .. ": status")
    test.equal(run.hash, interpreted.hash, backend .. ": hash")
    for name, value in pairs(interpreted.measures or {}) do
      test.equal(run.measures[name], value, backend .. ": " .. name)
    end
    first = first or run
  end
  return first
end

local function checked(steps) return throng.call("check", "scene.lua", "--steps", tostring(steps or 4)).out end

local function update_compiles(text, steps)
  local run = agrees(text, steps)
  test.equal(run.status, 0, run.err)
  test.equal(run.update, "compiled", checked())
  return run
end

local MEADOW = [[
world { size = vec(12, 9), wrap = "x", dt = 1 }
local grass = field "grass" {}
local Hare = species "hare" { ORDER vars = { food = 3, friend = false, seen = {} } }
local Fox = species "fox" { vars = { food = 1 } }
local meals, last, diary = 0, nil, {}
BORN = 0
function scene.setup()
  for i = 1, 40 do Hare:spawn { pos = world:free_cell(), food = i % 5 } end
  for _ = 1, 30 do Fox:spawn {} end
end
measure("state", function()
  local sum = meals + BORN * 1000 + (last and last.id or 0) * 0.001 + #diary * 7
  for i, id in ipairs(diary) do sum = sum + i * id end
  for hare in Hare:all() do sum = sum + #hare.seen * hare.id + (hare.seen[1] or 0) end
  return sum
end)
]]

-- Each line changes something that giving up must take back.
local TURN = {
  "self.food = self.food + math.random()",
  "self.pos = self.pos + vec.random()",
  "local child = Hare:spawn { pos = self.pos, food = self.food / 2, friend = self }",
  "BORN = BORN + 1",
  "local fox = self:nearest(1.4, Fox)",
  "if fox then fox:die() meals, last = meals + 0.5, fox end",
  "grass:add(self.pos, Fox:count())",
  "local kit = Fox:spawn { radius = 0.3 }",
  "for other in Hare:at(self.pos) do other.food = other.food + 1 end",
  "table.insert(self.seen, kit.id)",
  "diary[#diary + 1] = child.id",
  "local victim = Hare:random() victim:die()",
  "child.pos = world:free_cell() or child.pos",
  "if math.random() < 0.3 then kit:hatch { food = 2 }:turn(1) kit:die() end",
  "self.seen = { grass:sum(), Hare:sum 'food' }",
  "for other, way in self:neighbors(1.5) do other.pos = other.pos + way end",
}

local FORMS = {
  order = { 'order = "random",', "function Hare:step()\n%s\nend" },
  later = { "", "local function act(self)\n%s\nend\nfunction Hare:step() self:later(act) end" },
  update = { "", "function scene.update()\nfor self in Hare:shuffled() do\n%s\nend\nend" },
}

local function meadow(form, point, statement)
  local lines = table.move(TURN, 1, #TURN, 1, {})
  if point then table.insert(lines, point, statement) end
  return MEADOW:gsub("ORDER", FORMS[form][1]) .. FORMS[form][2]:format(table.concat(lines, "\n"))
end

for _, form in ipairs { "order", "later", "update" } do
  test(form .. ": a turn may change anything, and compiles", function()
    local run = agrees(meadow(form))
    test.equal(run.status, 0, run.err)
    local said =
      { order = "hare: step is compiled", later = "later calls: compiled", update = "scene.update: compiled" }
    test.matches(checked(), said[form])
    test.matches(checked(), "measure 'state': compiled")
  end)

  for point = 1, #TURN + 1 do
    test(("%s: giving up before line %d of a turn changes nothing"):format(form, point), function()
      local run = agrees(meadow(form, point, "if self.id % 31 == 7 then print(self.id, math.random(), BORN) end"), 3)
      test.matches(run.err, "^%d+\t")
    end)
  end

  test(form .. ": an error half-way is the interpreter's", function()
    local run = agrees(meadow(form, 9, "if BORN == 50 then print(Hare:count(), #diary) self.food = kit.pos end"))
    test.matches(run.err, "scene%.lua:%d+: .*food")
  end)

  test(form .. ": an endless loop that keeps writing is stopped at its line", function()
    local text = meadow(form, 1, "while true do self.food = self.food + 1 end")
    local line = select(2, text:sub(1, (text:find "while true")):gsub("\n", "")) + 1
    local result = throng.call("run", throng.scene(text), "--steps", "1", "--timeout", "1")
    test.differ(result.status, 0)
    test.matches(result.err, "^scene%.lua:" .. line .. ": ")
  end)
end

test(
  "a field's step sees the cells that came before it",
  function()
    scene.assert_compiled(agrees [[
world { size = vec(9, 7), wrap = true }
local heat = field "heat" { order = "random" }
function heat:step(cell)
  if math.random() < 0.2 then return end
  self:add(cell + vec(1, 0), 0.25)
  return self:around(cell) / 8 + self:count(0) + self:max()
end]])
  end
)

test(
  "variables and tables outside the code keep their values, kinds and identities",
  function()
    update_compiles(
      [[
local count, best, a, b, totals = 0, nil, { 1 }, { 2 }, { n = 0, sum = 0 }
local grid, queue = {}, {}
for x = 1, 20 do grid[x] = { 0, 0, 0 } end
NAME = "x"
local function bump() count = count + 1 end
function scene.update()
  for i = 1, 20 do
    bump()
    count = i == 15 and count / 2 or count
    a, b = b, a
    a[1] = a[1] + b[1] % 7
    grid[i][math.random(3)] = grid[1][1] + count
    totals.n, totals.sum = totals.n + 1, totals.sum + grid[i][2]
    if not best or math.random() < 0.2 then best = { at = vec(i, count) } end
    queue[#queue + 1] = best
    NAME = NAME == "x" and i % 3 == 0 and "y" or "x"
  end
  for i = 1, 15 do table.remove(queue) end
end
measure("count", function() return count + (math.type(count) == "float" and 0.125 or 0) + (NAME == "x" and 1 or 0) end)
measure("tables", function() return a[1] * 100 + b[1] + totals.sum + totals.n + best.at.y + #queue end)
measure("same", function() return queue[1] == queue[2] or queue[2] == queue[3] end)]],
      6
    )
  end
)

test("a loop keeps the agents and ways that it began with, and skips those who die meanwhile", function()
  for _, size in ipairs { "vec(6.5, 7)", "vec(5, 5, 5)", "vec(2, 1)", "vec(3000, 3000)" } do
    update_compiles(("world { size = %s, wrap = 'y' }"):format(size) .. [[
local Ant = species "ant" { vars = { met = 0, way = vec(), jailed = false }, away_while = "jailed" }
function scene.setup()
  for _ = 1, 90 do Ant:spawn { pos = vec(math.random(0, 14), math.random(-4, 14), math.random(9)) / 2 } end
end
function scene.update()
  for ant in Ant:shuffled() do
    for other, way in ant:neighbors(ant.id % 4 / 2) do
      ant.way, ant.met = ant.way + way, ant.met * 0.5 + other.id
      local next = other:nearest(1)
      if next then next.pos = next.pos + vec(0.5, -0.5) end
      if next and math.random() < 0.02 then next:die() Ant:spawn { pos = ant.pos } end
    end
    for other in Ant:at(ant.pos + vec(0.5, -1)) do ant.met = ant.met * 0.5 + other.id end
    ant.jailed = math.random() < 0.1
  end
end]])
  end
end)

test(
  "an iterator may be asked for its first agent, and what does not compile may wait in a branch",
  function()
    update_compiles [[
world { size = vec(6, 6) }
local Ant = species "ant" { vars = { met = 0 } }
function scene.setup() for _ = 1, 40 do Ant:spawn {} end end
local function factorial(n) return n < 2 and 1 or n * factorial(n - 1) end
function scene.update()
  for ant in Ant:all() do
    local other, way = ant:neighbors(0.7)()
    local ahead = Ant:at(ant.pos + vec(1, 0))()
    if not ahead then ant.pos = ant.pos + vec(1, 0) elseif math.random() < 0.1 then ahead:die() end
    ant.met = ant.met + (other and other.id + way.x or 0) + (world.steps == 2 and factorial(ant.id % 9) or 0)
  end
end]]
  end
)

test(
  "a table that the code makes lasts as long as anything holds it",
  function()
    update_compiles [[
local total = 0
local function squares(n)
  local list = {}
  for i = 1, n do list[i] = i * i end
  return list
end
local function churn() for i = 1, 20 do total = total + #squares(i) end end
function scene.update()
  churn()
  do
    local kept = squares(17)
    churn()
    total = total + kept[17]
  end
  local last
  for i = 14, 40 do
    total = total + (last and last[i - 1] or 0)
    last = squares(i)
  end
end
measure("total", function() return total end)]]
  end
)

test(
  "a log of millions of writes is undone",
  function()
    agrees(
      [[
local Ant = species "ant" { vars = { n = 0 } }
function scene.setup() for _ = 1, 3 do Ant:spawn {} end end
function scene.update()
  for ant in Ant:all() do
    for i = 1, 400000 do ant.n = ant.n + 1 end
    if ant.id == 3 then print(Ant:sum "n") end
  end
end]],
      1
    )
  end
)

test("a measure that would change the world raises the interpreter's error", function()
  local run = agrees [[
local Ant = species "ant" { vars = { n = 0 } }
function scene.setup() Ant:spawn {} end
measure("n", function() for ant in Ant:all() do ant.n = 1 end end)]]
  test.matches(run.err, "^scene%.lua:3: ")
end)

test("check names the line and the reason", function()
  local run = agrees [[
local Ant = species "ant" { order = "id" }
function scene.setup() Ant:spawn {} end
function Ant:step() NAME = "ant" .. self.id end
function scene.update()
  for ant in Ant:all() do
    for _ in pairs {} do end
  end
end
measure("ants", function() return Ant:count() end)]]
  test.equal(run.rules.ant, "interpreted")
  test.equal(run.update, "interpreted")
  local said = checked()
  test.matches(said, "scene%.lua:3: note: step runs slowly, because joining strings")
  test.matches(said, "scene%.update: interpreted.*\n  scene%.lua:6: scene%.update runs slowly, because pairs")
  assert(not said:find "measure 'ants'", "a measure that is too short to gain is worth no line")
end)

test("setup's loops see the parameters, and their errors are the interpreter's", function()
  local text = [[
param "ants" { default = 300, min = 0, max = 999, step = 1 }
param "way" { default = "up", choices = { "up", "down" } }
local Ant = species "ant" { solid = true, vars = { n = 0, genes = {} } }
local all = {}
function scene.setup()
  for i = 1, params.ants do
    all[i] = Ant:spawn { radius = math.random(), n = params.way == "up" and i or -i, genes = { i } }
    if i == LAST then Ant:spawn { n = params.wya } end
  end
end
measure("genes", function() return all[300].genes[1] + #all end)]]
  test.equal(agrees("local LAST = 0 " .. text, 1).measures.genes, 600)
  test.matches(agrees("local LAST = 200 " .. text, 1).err, "^scene%.lua:8: .*wya")
end)

test("the classic models compile", function()
  for _, path in ipairs { "scenes/wolves_bench", "bench/workloads/sugarscape" } do
    update_compiles(shell.read(shell.root .. "/tests/" .. path .. ".lua"), 2)
  end
end)

for _, action in ipairs {
  "prey:die()",
  "prey.n = prey.n + 1",
  "prey.pos = self.pos",
  "prey.vel = vec(1, 0) prey:turn(1) prey.speed = 2",
  "prey:hatch()",
  "prey:later(function(it) it.n = 7 end)",
  "if prey:nearest(3) then self.n = self.n + prey.n + 1 end",
} do
  test("an agent whose species varies: " .. action, function()
    local run = agrees(([[
      world { size = vec(12, 9) }
      local kinds = {}
      for i = 1, 3 do kinds[i] = species("kind" .. i) { vars = { n = 0 } } end
      local Fox = species "fox" { order = "id", vars = { n = 0, prey = false } }
      for i = 1, 30 do Fox:spawn { prey = kinds[i %% 3 + 1]:spawn {} } end
      function Fox:step()
        local prey = self.prey
        if prey.alive and math.random() < 0.5 then %s end
      end]]):format(action))
    test.equal(run.status, 0, run.err)
    test.equal(run.rules.fox, "compiled", checked())
  end)
end
