-- Small pictures, as lists of x, y from their centre. They are strokes unless marked `filled`.
local gfx = require("native.gfx")

local function arc(radius, from, to, x)
  local points = {}
  for i = 0, 16 do
    local angle = from + (to - from) * i / 16
    table.move({ (x or 0) + radius * math.cos(angle), radius * math.sin(angle) }, 1, 2, #points + 1, points)
  end
  return points
end

local function block(left, right) return { left, -6, right, -6, right, 6, left, 6, filled = true } end

local ICONS = {
  play = { { -4, -6.5, 7, 0, -4, 6.5, filled = true } },
  pause = { block(-5, -1), block(2, 6) },
  step = { { -5, -6, 3, 0, -5, 6, filled = true }, block(4, 6) },
  restart = { arc(5.5, -2.5, 2.7), { -7, -7, -7, -1, -1, -1, filled = true } },
  more = { arc(1, 0, 6.3, -6), arc(1, 0, 6.3), arc(1, 0, 6.3, 6) },
  close = { { -3.5, -3.5, 3.5, 3.5 }, { -3.5, 3.5, 3.5, -3.5 } },
}

---@param name string
---@param x number
---@param y number
---@param color integer
return function(name, x, y, color)
  for _, figure in ipairs(ICONS[name]) do
    local points = {}
    for i = 1, #figure, 2 do
      points[i], points[i + 1] = math.floor(x) + figure[i], math.floor(y) + figure[i + 1]
    end
    if figure.filled then
      gfx.polygon(points, color)
    else
      gfx.lines(points, 1.6, color)
    end
  end
end
