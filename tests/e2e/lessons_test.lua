-- The lessons: each is whole, runs compiled, and shows what its text promises.
-- ./dev validate has the longer comparisons.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"
local validate = require "validate.validate"

-- With settings that keep the interpreter's run short.
local LESSONS = {
  { "bridge", { flow = 3 } },
  { "couzin", { fish = 30 } },
  { "epidemic", { people = 500 } },
  { "evacuation", { people = 50 } },
  { "fireflies", { fireflies = 200 } },
  { "life" },
  { "segregation", { side = 20 } },
  { "slime", { specks = 500 } },
  { "termites", { termites = 50 } },
  { "traffic" },
  { "vicsek", { birds = 100 } },
  { "wolves", { sheep = 200 } },
}

for _, lesson in ipairs(LESSONS) do
  test(lesson[1] .. " has its text, and runs compiled as it does interpreted", function()
    local text = shell.read(("%s/scenes/%s.lua"):format(shell.root, lesson[1]))
    test.matches(
      text,
      "# What you see\n.*# The rules\n.*# Try this\n%- .*\n%- .*\n%- .*# Change the code\n.*# Source\n"
    )
    local run = scene.assert_compiled(scene.agrees(text, { steps = 5, set = lesson[2] }))
    assert(next(run.measures), "it plots nothing")
  end)
end

for _, suite in ipairs { "segregation", "traffic", "routes" } do
  test("published results: " .. suite, function()
    local missed = validate.missed
    dofile(validate.suites()[suite])
    test.equal(validate.missed, missed, "misses")
  end)
end

local function measures(name, steps, set) return validate.run(name, { steps = steps, set = set }).measures end

test("fireflies agree only if they push each other", function()
  test.near(measures("fireflies", 1200, { fireflies = 300, sight = 12 }).synchrony, 1, 0.15)
  test.near(measures("fireflies", 100, { fireflies = 300, push = 0 }).synchrony, 0, 0.15)
end)

test("termites gather wood, and lose none", function()
  local file = validate.instrumented(
    "termites",
    [[
    measure("chips", function() return wood:sum() + Termite:count() - Termite:count("job", "seek") end)
  ]]
  )
  local first, last = measures(file, 1), measures(file, 1000)
  test.equal(last.chips, first.chips)
  test.near(first["wood around a chip"], 8 * 0.2, 0.2)
  assert(last["wood around a chip"] > 4, "no piles")
end)

test("a glider crosses the board of life", function()
  local file = validate.instrumented(
    "life",
    [[
    function scene.setup() drop(GLIDER, vec(10.5, 10.5)) end
    measure("arrived", function()
      local found = 0
      for _, offset in ipairs(GLIDER) do found = found + life:get(vec(15.5, 15.5) + offset) end
      return found == 5 and life:sum() == 5
    end)
  ]]
  )
  test.equal(measures(file, 20).arrived, 1)
end)

test("everyone leaves the school, and those walled in are counted", function()
  test.equal(measures("evacuation", 3000, { people = 60 }).inside, 0)
  shell.write(shell.scratch "sealed.map", "type octile\nheight 2\nwidth 7\nmap\n...@...\n...@...\n")
  local run = throng.run("evacuation", { steps = 3000, set = { people = 20, map = "sealed.map" } })
  assert(run.steps < 3000, "it never stopped")
  test.near(run.measures.inside, 10, 7)
end)
