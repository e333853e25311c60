-- Nothing in a field crosses an obstacle.
local scene = require "support.scene"
local test = require "support.test"

-- Between cells, through them, through their centres, and aslant through centres or anywhere.
for _, ends in ipairs { "6, 0, 6, 12", "6.3, 0, 6.3, 12", "6.5, 0, 6.5, 12", "-1, -1, 13, 13", "2.2, -1, 9.1, 13" } do
  test("nothing leaks through a thin wall at " .. ends, function()
    for _, depth in ipairs { 0, 3 } do
      scene.holds_compiled(("local DEPTH, x1, y1, x2, y2 = %d, %s"):format(depth, ends) .. [[;
        world { size = vec(12, 12, DEPTH) }
        local from, to = vec(x1, y1), vec(x2, y2)
        local function is_left(pos) return (to - from):cross(pos - from).z > 1e-9 end
        local fields = { field "slow" { diffuse = 20 }, field "fast" { diffuse = 1e4 } }
        local Dot = species "dot" { vars = { sensed = 0, left = true } }
        function scene.setup()
          obstacle { from = from, to = to }
          for _ = 1, 300 do
            local dot = Dot:spawn {}
            dot.left = is_left(dot.pos)
          end
        end
        local given = 0
        function Dot:step()
          for _, f in ipairs(fields) do
            if self.left then f:add(self.pos, 1) end
            self.sensed = self.sensed + f:get(self.pos) + f:around(self.pos) + f:gradient(self.pos):length()
          end
        end
        function scene.update()
          for dot in Dot:all() do given = given + (dot.left and 1 or 0) end
          if world.steps < 8 then return end
          for dot in Dot:all() do same(dot.sensed > 0, dot.left) end
          for _, f in ipairs(fields) do
            near(f:sum(), given, 1e-9)
            for pos in f:cells() do same(f:get(pos) > 0, is_left(pos)) end
          end
        end
      ]], { steps = 8 })
    end
  end)
end

test(
  "diffusion goes round an obstacle, and through its place once it is removed",
  function()
    scene.holds(
      [[
    world { size = vec(20, 10), wrap = "x", dt = 1 }
    local heat = field "heat" { diffuse = 1000 }
    local rock = obstacle { center = vec(5, 5), radius = 2.5 }
    local gate = obstacle { min = vec(10, -1), max = vec(11, 11) }
    obstacle { from = vec(0, -1), to = vec(0, 11) }
    function scene.setup() heat:set(vec(1, 5), 1) end
    function scene.update()
      near(heat:sum(), 1)
      if world.steps == 30 then
        near(heat:get(vec(9, 5)), 1 / (100 - 16), 1e-6)
        same(heat:get(vec(5.5, 5.5)) + heat:get(vec(12, 5)) + heat:get(vec(19.5, 5)), 0.0)
        gate:remove()
        rock:remove()
      elseif world.steps == 60 then
        for pos in heat:cells() do near(heat:get(pos), 1 / 200, 1e-6) end
      end
    end
  ]],
      { steps = 60 }
    )
  end
)

test(
  "an obstacle that is put on a field keeps what it covers, and the sum holds",
  function()
    scene.holds(
      [[
    world { size = vec(10, 10), wrap = true }
    local heat = field "heat" { diffuse = 5 }
    function scene.setup()
      heat:set(vec(0.5, 0.5), 3)
      heat:set(vec(5, 5), 1)
      obstacle { center = vec(10, 10), radius = 2 }
    end
    function scene.update()
      near(heat:sum(), 4)
      same(heat:get(vec(0.5, 0.5)), 3.0)
    end
  ]],
      { steps = 20 }
    )
  end
)
