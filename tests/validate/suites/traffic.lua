-- 22 cars on 230 m at 30 km/h: a jam forms and travels backwards at about 20 km/h (Sugiyama et al. 2008).
local validate = require "validate.validate"

-- The scene watches cars pull away. This follows the other end of the jam, from each car's stop to the next car's.
local file = validate.instrumented(
  "traffic",
  [[
  local stops, metres, seconds = {}, 0, 0
  function scene.update()
    for car in Car:all() do
      local ahead = stops[car.ahead]
      if car.pace * KMH < 2 and not stops[car] then
        stops[car] = { at = car.driven, time = world.time }
        if ahead and world.time > 200 then
          metres, seconds = metres + (ahead.at - car.driven) % ROAD, seconds + world.time - ahead.time
        end
      end
      if car.pace * KMH > 10 then stops[car] = nil end
    end
  end
  measure("stops", function() return seconds > 0 and -metres / seconds * KMH or 0 end)
]]
)

local series = validate.series(file, { steps = 8000 })
validate.report("slowest car after 10 s, km/h", series.slowest[201], validate.about(30, 3))
validate.report("slowest car after 200 s, km/h", validate.mean(series.slowest, 4000), validate.at_most(2))
validate.report("the jam's speed backwards, km/h", -validate.mean(series.stops, 1), validate.between(15, 25))
validate.report("the same, as the scene plots it", -validate.mean(series["jam speed"], 4000), validate.between(15, 25))
