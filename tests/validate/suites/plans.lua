-- Everyone gets out of JuPedSim's example floor plans, and no one crosses a line of the file.
local shell = require "support.shell"
local validate = require "validate.validate"

-- The walls are read here, and crossings found by plain geometry, so that the engine does not judge itself.
local WATCH = [[
  local by_square, before, crossings, update = {}, {}, 0, scene.update
  local function square(x, y) return math.floor(x) * 1000 + math.floor(y) end
  local function side(a, b, c) return (b - a):cross(c - a).z end
  local function line(a, b)
    for x = math.min(a.x, b.x) // 1 - 1, math.max(a.x, b.x) + 1 do
      for y = math.min(a.y, b.y) // 1 - 1, math.max(a.y, b.y) + 1 do
        by_square[square(x, y)] = by_square[square(x, y)] or {}
        table.insert(by_square[square(x, y)], { a, b })
      end
    end
  end
  function scene.update(dt)
    for walker in Walker:all() do
      local to = walker.pos
      local from = before[walker] or to
      if (to - from):length() > 1 then crossings = crossings + 1 end
      for _, ends in ipairs(by_square[square(to.x, to.y)] or {}) do
        local a, b = ends[1], ends[2]
        if side(a, b, from) * side(a, b, to) < 0 and side(from, to, a) * side(from, to, b) <= 0 then
          crossings = crossings + 1
        end
      end
      before[walker] = to
    end
    update(dt)
  end
  measure("crossings", function() return crossings end)
]]

local function lines_of(plan)
  local lines = {}
  for ring in plan:gmatch "%(([^()]+)%)" do
    local last
    for x, y in ring:gmatch "([%d.]+) ([%d.]+)" do
      local point = ("vec(%s, %s)"):format(x, y)
      lines[#lines + 1] = last and ("line(%s, %s)"):format(last, point)
      last = point
    end
  end
  return table.concat(lines, "\n")
end

for _, name in ipairs { "BUW", "corner_with_shortcut", "double_bottleneck" } do
  local map = validate.data("maps/" .. name .. ".wkt")
  if map then
    local file = validate.instrumented("evacuation", WATCH .. lines_of(shell.read(map)))
    local measures = validate.run(file, { steps = 15000, set = { map = map, people = 100 } }).measures
    validate.report(name .. ": of 100, left inside", measures.inside, validate.exactly(0))
    validate.report(name .. ": through a wall", measures.crossings, validate.exactly(0))
  end
end
