-- 22 cars on 230 m at 30 km/h: a jam forms and travels backwards at about 20 km/h (Sugiyama et al. 2008).
local validate = require "validate.validate"

-- As in the experiment, the jam is followed by where cars come to a stop, and not by the scene's own measure.
local file = validate.instrumented("traffic", [[
  local update, stopped, stop_at, first, travelled, latest = scene.update, {}, nil, nil, 0, nil
  function scene.update(dt)
    update(dt)
    for car in Car:all() do
      if car.pace * KMH < 2 and not stopped[car] and world.time > 200 then
        travelled = travelled + (car.driven - (stop_at or car.driven) + ROAD / 2) % ROAD - ROAD / 2
        stop_at, first, latest = car.driven, first or world.time, world.time
      end
      stopped[car] = car.pace * KMH < (stopped[car] and 10 or 2)
    end
  end
  measure("stops", function() return first and latest > first and travelled / (latest - first) * KMH or 0 end)
]])

local series = validate.series(file, { steps = 8000 })
validate.report("slowest car after 10 s, km/h", series.slowest[201], validate.about(30, 3))
validate.report("slowest car after 200 s, km/h", validate.mean(series.slowest, 4000), validate.at_most(2))
validate.report("the jam's speed backwards, km/h", -validate.mean(series.stops, 1), validate.between(15, 25))
validate.report("the same, as the scene plots it", -validate.mean(series["jam speed"], 4000), validate.between(15, 25))
