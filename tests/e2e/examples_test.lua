-- The scenes in examples/ compile, and do what they are about.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function run(name, steps, set)
  local result = throng.run(shell.root .. "/examples/" .. name .. ".lua", { steps = steps, set = set, threads = 1 })
  for rule, mode in pairs(assert(next(result.rules)) and result.rules) do
    test.equal(mode, "compiled", rule)
  end
  return result
end

test(
  "particles that start at rest set each other moving",
  function() assert(run("particle_life", 30, { particles = 500 }).measures.speed > 0.5) end
)

test("a sandpile settles below four grains a cell, and loses none", function()
  local measures = run("sandpile", 150, { grains = 300 }).measures
  test.equal(measures.highest, 3)
  test.equal(measures.grains, 300)
end)

test("the dog pens every sheep", function() test.equal(run("sheepdog", 6000, { sheep = 30 }).measures.penned, 30) end)
