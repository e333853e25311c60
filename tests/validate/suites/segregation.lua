-- Schelling's town settles at 74.9 +- 1.1% alike in a replication: 51 x 51 cells, 95% full, a wish for 30%.
local validate = require "validate.validate"

local unhappy = 0
local alike = validate.over_seeds(5, function(seed)
  local measures = validate.run("segregation", { steps = 100, seed = seed }).measures
  unhappy = unhappy + measures.unhappy
  return measures.alike
end)
validate.report("% of neighbours alike", validate.mean(alike), validate.between(72, 78))
validate.report("% still unhappy", unhappy / #alike, validate.exactly(0))
