-- Routes against the shortest lengths that the MovingAI benchmarks list (Sturtevant 2012; Stern et al. 2019).
-- Those go by steps to 8 neighbours, so a way at any angle is a little shorter. Each journey is asked, then walked.
local shell = require "support.shell"
local throng = require "support.throng"
local validate = require "validate.validate"

local SCENE = [[
  param "map" { default = "" }
  world { map = params.map }
  local least, most, lost = math.huge, 0, 0
  local function journey(x, y, goal_x, goal_y, listed)
    local pos, goal = vec(x + 0.5, y + 0.5), vec(goal_x + 0.5, goal_y + 0.5)
    local way, walked = route { to = goal }, 0
    local told = way:distance(pos)
    while (goal - pos):length() > 0.1 and walked < 2 * listed + 2 and not world:blocked(pos) do
      pos, walked = pos + way:direction(pos) * 0.1, walked + 0.1
    end
    if (goal - pos):length() > 0.1 then lost = lost + 1 end
    for _, length in ipairs { told, walked } do
      least, most = math.min(least, (length + 1) / listed), math.max(most, (length - 1) / listed)
    end
  end
  measure("least", function() return least end)
  measure("most", function() return most end)
  measure("lost", function() return lost end)
]]

for _, name in ipairs { "maze-32-32-2", "room-64-64-8" } do
  local map = validate.data("maps/" .. name .. ".map")
  local listing = map and validate.data("maps/" .. name .. "-even-1.scen")
  if listing then
    local journeys = {}
    for row in shell.read(listing):gmatch "%.map\t%d+\t%d+\t([^\r\n]+)" do
      journeys[#journeys + 1] = ("journey(%s)"):format((row:gsub("\t", ", ")))
    end
    local file = throng.scene(SCENE .. table.concat(journeys, "\n"))
    local measures = throng.run(file, { steps = 1, threads = 1, set = { map = map } }).measures
    validate.report(("%s: of %d walks, lost"):format(name, #journeys), measures.lost, validate.exactly(0))
    validate.report(name .. ": least (length + 1) / listed", measures.least, validate.at_least(0.88))
    validate.report(name .. ": greatest (length - 1) / listed", measures.most, validate.at_most(1.02))
  end
end
