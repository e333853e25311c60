scene {
  title = "Indexes",
  subject = "Computing",
  time_unit = "seconds",
  about = [[
How does a bird find its neighbours without asking every other bird?

A spatial index sorts the birds by where they are. The lines show its structure, and the plot how many pairs of birds it
tests in a step. Every index finds the same neighbours, so the birds fly the same whichever you choose. Each flock has
a colour of its own.

brute tests every pair. tiles rules the whole world into squares, and tests those nearby. grid does so only where there
are birds. tree splits a box in four while it is too full. dbscan first finds the flocks, then tests every pair in each.
dbscan-grid lays tiles over each flock.

Which tests the fewest pairs, and is it also the fastest? Make the world 30 times as wide, and try tiles again. What is
the best size for the tree's leaves?]],
}

local INDEXES = { "brute", "grid", "tiles", "tree", "dbscan", "dbscan-grid" }
param "index" { default = "tree", choices = INDEXES, label = "Index" }
param "leaf" { default = 32, min = 1, max = 200, step = 1, label = "Birds in a leaf of the tree" }
param "lines" { default = true, label = "Draw the index" }
param "birds" { default = 3000, min = 10, max = 50000, step = 1, label = "Birds" }
param "width" { default = 1, min = 0.25, max = 60, label = "Width of the world, times" }

world { size = vec(240, 135) * params.width, wrap = true }

local SPEED, SIGHT, ELBOW_ROOM = 8, 2.5, 1.5
local FLOCKS = 12 -- at the start
local COLORS = { "sky", "orange", "teal", "pink", "yellow", "rust", "violet" }
local RECOUNT_STEPS = 20

local Bird = species "bird" { shape = "arrow", radius = 0.45, vars = { flock = 0 } }

local index, leaf
local function choose_index()
  if index == params.index and leaf == params.leaf then return end
  index, leaf = params.index, params.leaf
  world { index = index, leaf_capacity = leaf }
end

function scene.setup()
  local homes, spread = {}, math.sqrt(params.birds / FLOCKS) * 0.7
  for i = 1, FLOCKS do
    homes[i] = vec(math.random() * world.size.x, math.random() * world.size.y)
  end
  for i = 1, params.birds do
    local scatter = vec.polar(math.random() * 2 * math.pi, math.sqrt(math.random()) * spread)
    Bird:spawn { pos = homes[i % FLOCKS + 1] + scatter, heading = vec.polar(i % FLOCKS * 2.4), speed = SPEED }
  end
end

function scene.update()
  choose_index()
  if world.steps % RECOUNT_STEPS == 1 then Bird:clusters { radius = SIGHT, at_least = 3, into = "flock" } end
end

function Bird:step()
  steer.turn(self, steer.flock(self, SIGHT, ELBOW_ROOM))
  self.color = self.flock > 0 and COLORS[self.flock % #COLORS + 1] or "gray"
end

function scene.draw(g)
  if params.lines then g:index(Bird, { color = "#8b98b0", opacity = 0.45, width = 1, under = true }) end
end

panel("This step", function(ui)
  local report = world:index_report()
  ui:figure("Index", report.name)
  ui:figure("Time", ("%.2f ms"):format(report.seconds * 1000))
  ui:figure("Pairs tested", report.pairs)
end)

measure("pairs tested", function() return world:index_report().pairs end)
measure("flocks", function() return #Bird:clusters { radius = SIGHT, at_least = 3 } end)
plot "the work of a step" { "pairs tested", log = "y" }
