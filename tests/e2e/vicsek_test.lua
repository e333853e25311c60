-- The order of Vicsek's flock against noise (Vicsek et al. 1995), as two independent replications give it.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local VICSEK = [[
  param "noise" { default = 1, min = 0, max = 7 }
  world { size = vec(5, 5), wrap = true, dt = 1 }
  local Bird = species "bird" {}
  function scene.setup() for _ = 1, 100 do Bird:spawn { speed = 0.03 } end end
  function Bird:step()
    local sum = self.heading
    for other in self:neighbors(1) do sum = sum + other.heading end
    self.heading = sum:rotate((math.random() - 0.5) * params.noise)
  end
  local total, samples = 0, 0
  function scene.update()
    if world.steps > 500 then total, samples = total + Bird:mean("heading"):length(), samples + 1 end
  end
  measure("order", function() return total / math.max(samples, 1) end)
]]

for noise, order in ipairs { 0.95, 0.82, 0.62, 0.36, 0.13 } do
  test(("noise %d gives order %.2f"):format(noise, order), function()
    local run = throng.run(throng.scene(VICSEK), { steps = test.size(5000, 1500), set = { noise = noise } })
    test.near(scene.assert_compiled(run).measures.order, order, test.size(0.03, 0.06))
  end)
end
