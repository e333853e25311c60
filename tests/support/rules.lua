-- Runs a rule for ants both compiled and interpreted, and compares the two.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local rules = {}

local STAGE = [[
  world { size = vec(9, 7), wrap = true }
  param "gain" { default = 1.5, min = 0, max = 9 }
  local Ant = species "ant" { vars = { out = 0, kind = 1, way = vec(), on = true, mood = "calm", friend = false } }
  local Bee = species "bee" { vars = { way = vec(1, 2), kind = 7 } }
  function scene.setup()
    for i = 1, 150 do Ant:spawn { speed = 1 + i % 3, kind = i % 3 + 1, mood = i % 2 == 0 and "calm" or "wild" } end
    for _ = 1, 40 do Bee:spawn { speed = 2 } end
  end
  measure("different", function()
    local seen, different = {}, 0
    for ant in Ant:all() do
      local key = ("%a"):format(ant.out)
      if not seen[key] then seen[key], different = true, different + 1 end
    end
    return different
  end)
]]

-- The text is a step's body, unless it declares the step itself.
function rules.scene(text)
  return STAGE .. (text:find "function Ant:step" and text or "function Ant:step(dt)\n" .. text .. "\nend")
end

-- `out` must come to differ between agents, or the rule has shown nothing.
function rules.run(text)
  local result = scene.agrees(rules.scene(text), { steps = 4 })
  assert(result.measures.different > 1, "every agent got the same result")
  return result
end

function rules.compiles(name)
  return function(text)
    test(name, function() scene.assert_compiled(rules.run(text)) end)
  end
end

-- For a rule that must be left to the interpreter, for a reason that matches the pattern.
function rules.interprets(name, reason)
  return function(text)
    test(name, function()
      test.equal(rules.run(text).rules.ant, "interpreted")
      test.matches(throng.call("check", throng.scene(rules.scene(text))).out, "runs slowly, because .*" .. reason)
    end)
  end
end

return rules
