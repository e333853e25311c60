-- How many colonies mostly take the short branch after 500 seconds (Goss et al. 1989). A replication of their model
-- gives 50%, 75%, and 0% if the short branch opens late; of their real colonies, 46%, 100% and 11% did.
local validate = require "validate.validate"

local function percent_short(file, colonies, set)
  return validate.mean(validate.over_seeds(colonies, function(seed)
    local run = validate.run(file, { steps = 2500, seed = seed, set = set })
    return run.measures["short branch"] > 50 and 100 or 0
  end))
end

validate.report(
  "% of 200 colonies, equal branches",
  percent_short("bridge", 200, { ratio = 1 }),
  validate.about(50, 10)
)
validate.report("% of 200 colonies, ratio 2", percent_short("bridge", 200, { ratio = 2 }), validate.at_least(70))

-- A user would flip the switch. A scene cannot, so this one reads it through a stand-in.
local late = validate.instrumented(
  "bridge",
  [[
  local update = scene.update
  function scene.update(dt)
    params = { ratio = params.ratio, flow = params.flow, open = world.time > 250 }
    update(dt)
  end
]]
)
validate.report("% of 20 colonies, ratio 2, opened late", percent_short(late, 20), validate.at_most(11))
