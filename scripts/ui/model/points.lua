-- A chart's points, packed into a string as the renderer reads them: see ChartPoint in engine/gfx/chart.h.
local points = {}

local FORMAT = "dddI8"
local SIZE = FORMAT:packsize()

---@param x number
---@param y number
---@param spread? number
---@param runs? integer
---@return string
function points.pack(x, y, spread, runs) return FORMAT:pack(x, y, spread or 0, runs or 0) end

--- Those that are not beyond `x`, which must rise along them.
---@param packed string
---@param x number
---@return string
function points.up_to(packed, x)
  local low, high = 0, #packed // SIZE
  while low < high do
    local middle = (low + high) // 2
    if FORMAT:unpack(packed, middle * SIZE + 1) <= x then
      low = middle + 1
    else
      high = middle
    end
  end
  return packed:sub(1, low * SIZE)
end

return points
