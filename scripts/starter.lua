-- Change a number, then save the file, or press Run in the browser: the fish react at once.
scene { title = "My scene", about = "Fish that swim the way their neighbours do." }
world { size = vec(80, 45), wrap = true } -- who leaves at one edge comes back at the other

-- Each parameter becomes a slider.
param "sight" { default = 3, min = 0, max = 10, label = "How far a fish sees" }
param "wobble" { default = 4, min = 0, max = 20, label = "How much it wobbles" }

local Fish = species "fish" { shape = "fish", color = "orange" }

-- This runs once, at the start.
function scene.setup()
  for _ = 1, 300 do
    Fish:spawn { speed = 6 }
  end
end

-- Every fish follows this rule in every step. `self` is the fish, and `dt` the step's length in seconds.
function Fish:step(dt)
  local their_way = vec(0, 0)
  for other in self:neighbors(params.sight) do
    their_way = their_way + other.heading
  end
  self.heading = self.heading + their_way:unit() * 2 * dt -- try - instead of +
  self:turn((math.random() - 0.5) * params.wobble * dt)
end

-- A measure becomes a plot. This one is 1 when all fish swim the same way.
measure("order", function() return Fish:mean("heading"):length() end)
