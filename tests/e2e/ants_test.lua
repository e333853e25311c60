-- The scene `ants` does what its lesson says. The longer runs of the same claims are in the bench suite `colony`.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local SOURCE = shell.read(shell.root .. "/scenes/ants.lua")

-- The scene, with more measures that can see its locals.
local WATCHED = SOURCE
  .. [[
local setup, food_at_first = scene.setup, 0
function scene.setup()
  setup()
  food_at_first = food:sum()
end
measure("eaten", function() return food_at_first * math.exp(-food.decay * world.time) - food:sum() end)
measure("carried", function() return Ant:sum "load" end)
measure("mass", function() return Ant:sum "mass" end)
measure("nest", function() return colonies[1].radius end)
measure("marked", function() return colonies[#colonies].home:sum() end)
measure("in rock", function()
  local count = 0
  for ant in Ant:all() do
    if (ant.pos - MIDDLE):length() < 5.5 or ant:nearest_obstacle(RADIUS / 2) then count = count + 1 end
  end
  return count
end)
]]

local function run(steps, set) return throng.run(throng.scene(WATCHED), { steps = steps, threads = 1, set = set }) end

local function assert_below(low, high, what) assert(low < high, ("%s: %g is not below %g"):format(what, low, high)) end

test("within a minute, markers bring home several times the food, and the colony grows on it", function()
  local before, with, without = run(0, {}).measures, run(3600, {}).measures, run(3600, { markers = false }).measures
  assert_below(3 * without.delivered, with.delivered, "three times the food without markers")
  test.equal(without.marked, 0)
  assert_below(before.population, with.population, "the population")
  assert_below(before.nest, with.nest, "the nest")
  test.equal(with["in rock"], 0)
  test.equal(with.mass, with.population + 2 * with.carried, "carriers weigh 3")
  -- A cell's last crumb counts as a whole load.
  test.near(with.eaten / (with.delivered + with.carried), 0.97, 0.03, "food taken for each load")
end)

test("sidestepping more than halves the contacts", function()
  local on, off = run(2700, { avoid = "sidestep" }).measures, run(2700, { avoid = "off" }).measures
  assert_below(2 * on.contacts, off.contacts, "twice the contacts")
end)

test("16 colonies run compiled, with one hash on any thread count and in the interpreter", function()
  local options = { steps = 30, threads = 1, set = { colonies = 16, ants = 1001 } }
  local first = scene.assert_compiled(scene.agrees(WATCHED, options))
  test.equal(first.measures.population, 1001)
  assert_below(0, first.measures.marked, "the last colony's markers")
  test.equal(throng.run("scene.lua", throng.with(options, { threads = 3 })).hash, first.hash)
end)

test("the world grows to fit 100,000 ants, and one ant is enough", function()
  test.equal(run(1, { ants = 100000 }).measures.population, 100000)
  test.equal(run(60, { ants = 1, colonies = 3 }).measures.population, 1)
end)

test("a run goes on from a snapshot as if it had not stopped", function()
  local options = { steps = 100, threads = 1, set = { colonies = 2, ants = 300 } }
  throng.run("ants", throng.with(options, { save = "ants.snapshot" }))
  local resumed = throng.run("ants", { steps = 100, threads = 1, load = "ants.snapshot" })
  test.equal(resumed.hash, throng.run("ants", throng.with(options, { steps = 200 })).hash)
end)
