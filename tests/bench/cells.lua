-- A million cells, so that milliseconds for a step are nanoseconds for a cell.
param "work" { default = "slow", choices = { "slow", "fast", "life" } }
world { size = vec(1000, 1000), wrap = true }

local RATES = { slow = 1, fast = 1e6, life = 0 }
local cells = field "cells" { diffuse = RATES[params.work] }

function scene.setup()
  for pos in cells:cells() do
    cells:set(pos, math.random(0, 1))
  end
end

if params.work == "life" then
  function cells:step(pos)
    local around = self:around(pos)
    return (around == 3 or around == 2 and self:get(pos) == 1) and 1 or 0
  end
end
