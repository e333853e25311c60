scene {
  title = "Sandpile",
  about = "A cell with four grains gives one to each side. After Bak, Tang and Wiesenfeld (1987).",
}
world { size = vec(101, 101) }

param "grains" { default = 15000, min = 1, max = 100000, step = 1 }

local sand = field "sand" { colors = { "sky", "gold", "rust", "white" } }
local SIDES = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) }

function scene.setup() sand:set(world.size / 2, params.grains) end

function sand:step(pos)
  local grains = self:get(pos) % 4
  for _, side in ipairs(SIDES) do
    grains = grains + self:get(pos + side) // 4
  end
  return grains
end

tool "Pour" { drag = function(mouse) sand:add(mouse.pos, 50) end }
measure("grains", function() return sand:sum() end)
measure("highest", function() return sand:max() end)
