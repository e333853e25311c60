-- The workload of `throng bench`: flocks in which each bird has about 16 neighbours, whatever else varies.
param "agents" { default = 10000, min = 1, max = 10000000, step = 1 }
param "dimensions" { default = 2, min = 2, max = 3, step = 1 }
param "plots" { default = 1, min = 1, max = 100, step = 1, label = "Flocks along each axis" }
param "widening" { default = 1, min = 1, max = 100000, label = "How many times wider the world is" }
param "neighbors" { default = 16, min = 1, max = 1000 }

local SPEED, SIGHT, CLOSE = 3, 1, 0.4

local solid = params.dimensions == 3
local flocks = params.plots * params.plots * (solid and params.plots or 1)
local seen_space = solid and 4 / 3 * math.pi or math.pi
local flock_side = math.pow(params.agents / flocks * seen_space / params.neighbors, 1 / params.dimensions)

-- One school fills its world. Several have gaps between them, so that they are as much alone in any world.
local gap = flocks > 1 and 4 * SIGHT or 0
local plot_side = (flock_side + gap) * params.widening
local function cube(side) return vec(side, side, solid and side or 0) end
world { size = cube(plot_side * params.plots), wrap = true }

local Boid = species "boid" { radius = 0.1, vars = { seen = 0 } }

local function within(side) return vec(math.random(), math.random(), solid and math.random() or 0) * side end

function scene.setup()
  local corners = {}
  for i = 0, flocks - 1 do
    local plot = vec(i % params.plots, i // params.plots % params.plots, i // params.plots // params.plots)
    corners[i] = plot * plot_side + within(plot_side - flock_side - gap)
  end
  for i = 1, params.agents do
    Boid:spawn { pos = corners[i % flocks] + within(flock_side), speed = SPEED }
  end
end

function Boid:step()
  local n, center, heading, away = 0, vec(), vec(), vec()
  for other, offset in self:neighbors(SIGHT) do
    n = n + 1
    center = center + offset
    heading = heading + other.vel
    if offset:length() < CLOSE then away = away - offset end
  end
  if n > 0 then self.vel = (self.vel + (center * 0.1 + heading * 0.05) / n + away * 0.3):with_length(SPEED) end
  self.seen = n
end

measure("neighbors", function() return Boid:mean "seen" end)
measure("pairs", function() return world:index_report().pairs end)
