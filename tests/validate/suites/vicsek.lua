-- Order against noise for 100 birds in a 5 x 5 world (Vicsek et al. 1995), as two replications give it.
local validate = require "validate.validate"

for noise, order in ipairs { 0.95, 0.82, 0.62, 0.36, 0.13 } do
  local series = validate.series("vicsek", { steps = 5000, set = { birds = 100, noise = noise } })
  validate.report("order at noise " .. noise, validate.mean(series.order, 4500), validate.about(order, 0.03))
end
