-- Choosing an index, and clusters, as scenes see them. tests/unit/index_test.c holds both to brute force.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

local INDEXES = { "brute", "grid", "tiles", "tree", "dbscan", "dbscan-grid" }

-- Sums and `break` show the order of neighbours. It searches its own kind and another, near and far, and after a move.
local SCHOOLS = [[
  param "depth" { default = 0 }
  param "width" { default = 60 }
  world { size = vec(params.width, params.width, params.depth), wrap = "xz", dt = 0.1 }
  local Fish = species "fish" { vars = { first = false, pull = vec() } }
  local Pike = species "pike" { vars = { seen = 0 } }
  function scene.setup()
    for i = 1, 900 do
      local corner = world.size * (i % 3 / 3) - vec(5, 0, 0)
      Fish:spawn { pos = corner + vec(math.random(), math.random(), math.random() * params.depth / 20) * 11, speed = 1 }
    end
    for _ = 1, 80 do Pike:spawn { speed = 2 } end
  end
  function Fish:step()
    for other, offset in self:neighbors(1.2) do self.pull = self.pull * 0.7 + offset + other.vel end
    if self.id % 50 == 0 then self.pos = self.pos + vec(3, 1) end
    for other in self:neighbors(self.id % 20 == 0 and 6 or 1) do self.first = other break end
    self.vel = self.pull:with_length(1)
    if math.random(200) == 1 then self:die() end
  end
  function Pike:step()
    local fish, offset = self:nearest(1e9, Fish)
    self.heading = offset
    for other in self:neighbors(9, Fish) do self.seen = self.seen / 2 + other.id end
  end
  measure("pairs", function() return world:index_report().pairs end)
]]

for name, set in pairs { ["2D"] = {}, ["3D"] = { depth = 14 }, ["a wide world"] = { width = 900 } } do
  test("no index changes a run, in " .. name, function()
    local file, options = throng.scene(SCHOOLS), { steps = 5, set = set, threads = 1 }
    local hash = scene.assert_compiled(throng.run(file, options)).hash
    for _, index in ipairs(INDEXES) do
      for _, way in ipairs { { threads = 3 }, { simd = "baseline" }, { simd = "avx2" }, { interpret = true } } do
        way.index = index
        test.equal(throng.run(file, throng.with(options, way)).hash, hash, index)
      end
    end
  end)
end

local COUNTING = [[
  param "choice" { default = "grid" }
  world { size = vec(400, 400), index = params.choice, leaf_capacity = 32 }
  local Dot = species "dot" { vars = { seen = 0 } }
  function scene.setup()
    for i = 0, 599 do Dot:spawn { pos = vec(i % 3 * 100 + i // 3 % 20 * 0.9, i // 60 * 0.9) } end
  end
  function Dot:step() for _ in self:neighbors(1) do self.seen = self.seen + 1 end end
  measure("pairs", function() return world:index_report().pairs end)
]]

local function pairs_tested(text, options)
  return throng.run(throng.scene(text), throng.with({ steps = 3 }, options)).measures.pairs
end

test("brute tests every pair, dbscan every pair of each cluster, and the others far fewer", function()
  test.equal(pairs_tested(COUNTING, { index = "brute" }), 600 * 600)
  test.equal(pairs_tested(COUNTING, { index = "brute", interpret = true }), 600 * 600)
  test.equal(pairs_tested(COUNTING, { index = "dbscan" }), 3 * 200 * 200)
  for _, index in ipairs { "grid", "tiles", "tree", "dbscan-grid" } do
    assert(pairs_tested(COUNTING, { index = index }) < 600 * 60, index)
  end
end)

test("a scene chooses its index, also while it runs, and --index replaces its first choice", function()
  test.equal(pairs_tested(COUNTING, { set = { choice = "brute" } }), 600 * 600)
  test.equal(pairs_tested(COUNTING, { set = { choice = "brute" }, index = "dbscan" }), 3 * 200 * 200)
  test.equal(pairs_tested(COUNTING .. 'function scene.update() world { index = "brute" } end', {}), 600 * 600)
end)

test("a snapshot keeps the index, unless --index names another", function()
  throng.run(throng.scene(COUNTING), { steps = 2, index = "brute", save = "kept.throng" })
  test.equal(pairs_tested(COUNTING, { load = "kept.throng" }), 600 * 600)
  test.equal(pairs_tested(COUNTING, { load = "kept.throng", index = "dbscan" }), 3 * 200 * 200)
end)

test("smaller leaves make the tree test fewer pairs", function()
  local function with_leaves(capacity)
    return pairs_tested(COUNTING .. ("world { leaf_capacity = %d }"):format(capacity), { index = "tree" })
  end
  test.equal(with_leaves(1), 600 + 3 * 2 * (19 * 10 + 20 * 9), "each dot, and its neighbours on the lattice")
  assert(with_leaves(100) > with_leaves(10))
end)

test("an unknown index lists the valid ones", function()
  local listed = "Choose from: " .. table.concat(INDEXES, ", ") .. "."
  local typed = throng.attempt("flock", { index = "gird" })
  test.equal(typed.status, 2)
  test.contains(typed.err, listed)
  local written = throng.attempt(throng.scene 'world { index = "octree" }')
  test.equal(written.status, 1)
  test.contains(written.err, "scene.lua:1: there is no index 'octree'. " .. listed)
end)

test("tiles refuses a world that needs too many, and says what to do", function()
  local file = throng.scene(COUNTING:gsub("400, 400", "1e5, 1e5") .. "")
  local run = throng.attempt(file, { index = "tiles", steps = 3 })
  test.equal(run.status, 1)
  test.contains(run.err, "takes at most 50000000. Choose 'grid'")
end)

test("every index copes with all agents on one point", function()
  for _, index in ipairs(INDEXES) do
    local run = throng.run(
      throng.scene [[
      world { size = vec(50, 50, 50), wrap = true, leaf_capacity = 1 }
      local Dot = species "dot" { vars = { seen = 0 } }
      function scene.setup() for _ = 1, 1000 do Dot:spawn { pos = vec(25, 0, 7) } end end
      function Dot:step() for _ in self:neighbors(1) do self.seen = self.seen + 1 end end
      measure("seen", function() return Dot:mean "seen" end)
    ]],
      { index = index, steps = 2 }
    )
    test.equal(run.measures.seen, 2 * 999, index)
  end
end)

test(
  "clusters are numbered by their lowest ids, over wrapping edges, without the dead",
  function()
    scene.holds [[
    world { size = vec(100, 10), wrap = true }
    local Dot, Empty = species "dot" { vars = { group = -1 } }, species "empty" {}
    local function groups()
      local list = {}
      for dot in Dot:all() do list[#list + 1] = ("%d"):format(dot.group) end
      return table.concat(list, " ")
    end
    function scene.setup()
      local dots = {}
      for i, x in ipairs { 50, 99, 20, 0, 51, 1, 52, 53, 2 } do dots[i] = Dot:spawn { pos = vec(x, 5) } end
      same(table.concat(Dot:clusters { radius = 1, into = "group" }, " "), "4 4 1")
      same(groups(), "1 2 3 2 1 2 1 1 2")
      same(table.concat(Dot:clusters { radius = 1, at_least = 3, into = "group" }, " "), "4 4")
      same(groups(), "1 2 0 2 1 2 1 1 2")
      dots[5]:die()
      same(table.concat(Dot:clusters { radius = 1, at_least = 2, into = "group" }, " "), "4 2")
      same(groups(), "0 1 0 1 1 2 2 1")
      same(#Dot:clusters { radius = 0 }, 8)
      same(#Empty:clusters { radius = 1 }, 0)
    end
  ]]
  end
)

test(
  "clusters and index_report refuse what would spoil a run",
  function()
    scene.holds [[
    local Dot = species "dot" { vars = { group = 0, name = "" } }
    function scene.setup()
      Dot:spawn {}
      fails(function() Dot:clusters { radius = -1 } end, "radius must be a finite number, 0 or more")
      fails(function() Dot.clusters { radius = 1 } end, "needs a colon and a radius")
      fails(function() Dot:clusters { radius = 1, into = "gruop" } end, "Did you mean 'group'?")
      fails(function() Dot:clusters { radius = 1, into = "name" } end, "into must name a number")
      fails(function() world { leaf_capacity = 0 } end, "a whole number, 1 or more")
      fails(function() world:index_report() end, "only a measure")
    end
    function Dot:step() fails(function() Dot:clusters { radius = 1 } end, "not in step") end
    measure("groups", function()
      fails(function() Dot:clusters { radius = 1, into = "group" } end, "number the agents")
      return #Dot:clusters { radius = 1 }
    end)
  ]]
  end
)
