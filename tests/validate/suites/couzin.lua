-- The four shapes of Couzin et al. (2002), as a replication gives them: the last 500 of 2,500 steps.
local validate = require "validate.validate"

local SEEDS, LOW = 3, validate.at_most(0.35)
local SHAPES = {
  { name = "swarm", zone = 0, polarisation = LOW, momentum = LOW },
  { name = "torus", zone = 1.5, polarisation = LOW, momentum = validate.at_least(0.65) },
  { name = "dynamic parallel", zone = 5, polarisation = validate.between(0.8, 0.97), momentum = LOW },
  { name = "highly parallel", zone = 10, polarisation = validate.at_least(0.98), momentum = LOW },
}

for _, shape in ipairs(SHAPES) do
  local polarisation, momentum = {}, {}
  for seed = 1, SEEDS do
    local series = validate.series("couzin", { steps = 2500, seed = seed, set = { orientation = shape.zone } })
    polarisation[seed] = validate.mean(series.polarisation, 500)
    momentum[seed] = validate.mean(series["angular momentum"], 500)
  end
  local label = ("%s, zone %g: "):format(shape.name, shape.zone)
  validate.report(label .. "polarisation", validate.mean(polarisation), shape.polarisation)
  validate.report(label .. "angular momentum", validate.mean(momentum), shape.momentum)
end
