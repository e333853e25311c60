-- The walkers of the evacuation scene against laboratory measurements, with the scene's one set of constants.
local shell = require "support.shell"
local validate = require "validate.validate"

-- The least-squares line through the 25 flows of Kretz et al. (2006) and Seyfried et al. (2009), in persons a second.
local function measured_flow(width) return 0.1 + 1.727 * width end

-- A room 10 m square, a passage 1 m long, and a yard.
local function bottleneck_map(width)
  local low, high = 5 - width / 2, 5 + width / 2
  local plan = "POLYGON ((0 0, 10 0, 10 L, 11 L, 11 2, 17 2, 17 8, 11 8, 11 H, 10 H, 10 10, 0 10, 0 0))"
  shell.write(shell.scratch "bottleneck.wkt", (plan:gsub(" ([LH])", { L = " " .. low, H = " " .. high })))
  return "bottleneck.wkt"
end

local counting = validate.instrumented(
  "evacuation",
  [[
  local waiting = math.huge
  function scene.update()
    if world.steps % 5 ~= 1 then return end
    waiting = 0
    for walker in Walker:all() do waiting = waiting + (walker.pos.x < 10.5 and 1 or 0) end
    if waiting < 70 then world:stop() end
  end
  measure("waiting", function() return waiting end)
]]
)

local function time_when(series, waiting)
  for row, count in ipairs(series.waiting) do
    if count <= waiting then return series.time[row] end
  end
  return math.huge
end

for _, width in ipairs { 0.8, 1, 1.2, 1.6, 2, 2.5 } do
  local set = { map = bottleneck_map(width), people = 350, exit_x = 95 }
  local series = validate.series(counting, { steps = 5000, set = set })
  local flow, line = 150 / (time_when(series, 70) - time_when(series, 220)), measured_flow(width)
  validate.report(("persons a second through %g m"):format(width), flow, validate.about(line, line * 0.2))
end

-- An endless corridor 1.8 m wide, in which the way out is always straight on.
local corridor = validate.instrumented(
  "evacuation",
  [[
  way_out = { direction = function() return vec(1, 0) end, distance = function() return 100 end }
  function scene.setup() for _ = 1, params.people do Walker:spawn {} end end
  measure("speed", function() return Walker:mean("vel").x end)
]],
  { ["size = vec%(32, 18%)"] = 'size = vec(30, 1.8), wrap = "x"' }
)

-- From the trajectories of Zhang, Klingsch, Schadschneider and Seyfried (2011): persons to a square metre, and m/s.
local MEASURED = { { 0.5, 1.34 }, { 1.14, 1.2 }, { 1.56, 0.99 }, { 2.06, 0.66 }, { 2.46, 0.43 }, { 3.06, 0.34 } }
local before, least_fall = math.huge, math.huge
for _, row in ipairs(MEASURED) do
  local series = validate.series(corridor, { steps = 1500, set = { people = math.floor(row[1] * 30 * 1.8 + 0.5) } })
  local speed = validate.mean(series.speed, 1000)
  validate.report(("m/s in a corridor at %g persons/m2"):format(row[1]), speed, validate.about(row[2], 0.2))
  before, least_fall = speed, math.min(least_fall, before - speed)
end
validate.report("the least fall from one density to the next", least_fall, validate.at_least(0.01))
