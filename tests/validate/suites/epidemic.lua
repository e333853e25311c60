-- The share z of a well-mixed town that falls ill solves z = 1 - exp(-R0 z) (Kermack and McKendrick 1927).
local validate = require "validate.validate"

local function final_size(r0)
  local z = 1
  for _ = 1, 200 do
    z = 1 - math.exp(-r0 * z)
  end
  return z
end

local file = validate.instrumented(
  "epidemic",
  [[
  function scene.update() if Person:count("state", "sick") == 0 then world:stop() end end
]]
)

for _, r0 in ipairs { 1.5, 2, 3 } do
  local sizes = validate.over_seeds(3, function(seed)
    local run = validate.run(file, { steps = 20000, seed = seed, set = { r0 = r0, mixed = true } })
    return run.measures.immune / run.agents
  end)
  validate.report("final size at R0 " .. r0, validate.mean(sizes), validate.about(final_size(r0), 0.05))
end
