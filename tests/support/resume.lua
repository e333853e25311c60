-- Checks that N steps equal K steps, a save, a load and N - K more: in hash, in measures and in all that is printed.
local test = require "support.test"
local throng = require "support.throng"

local resume = {}

function resume.same_lines(actual, expected)
  local next_line = actual:gmatch "[^\n]*"
  for line in expected:gmatch "[^\n]*" do
    test.equal(next_line(), line, "a printed line")
  end
  test.equal(#actual, #expected, "the length of what was printed")
end

-- Gives the resumed run, which has another number of threads.
function resume.check(scene, pause, steps, options)
  local whole = throng.run(scene, throng.with(options, { steps = steps, threads = 1 }))
  local first = throng.run(scene, throng.with(options, { steps = pause, threads = 1, save = "half.throng" }))
  local second = throng.run(scene, { steps = steps - pause, threads = 2, load = "half.throng" })
  resume.same_lines(first.err .. second.err, whole.err)
  for _, field in ipairs { "hash", "steps", "agents", "seed" } do
    test.equal(second[field], whole[field], field)
  end
  for _, group in ipairs { "measures", "rules" } do
    for name, value in pairs(whole[group]) do
      test.equal(second[group][name], value, name)
    end
  end
  return second
end

-- For a scene's text, which must print what it knows in every step.
function resume.text(text, pause, steps)
  local second = resume.check(throng.scene(text), pause or 3, steps or 6)
  test.differ(second.err, "", "what the scene printed")
  return second
end

return resume
