-- The six scenes about flocks: each compiles, gives one hash, and shows what its lesson says.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

-- A built-in scene with more code before and after it, in the same chunk, so that its locals can be reached.
local function altered(name, before, after)
  return throng.scene(before .. shell.read(("%s/scenes/%s.lua"):format(shell.root, name)) .. after)
end

for name, case in pairs {
  flock = { steps = 12, set = { birds = 1500, view = 250 } },
  birds = { steps = 8, set = { birds = 3000 } },
  shark = { steps = 20, set = { fish = 300 } },
  reef = { steps = 20, set = { fish = 300, feeding = 5 } },
  fleet = { steps = 10 },
  indexes = { steps = 6, set = { birds = 800 } },
} do
  test(name .. " compiles fully, and gives one hash on any thread count and interpreted", function()
    local hash = scene.assert_compiled(throng.run(name, throng.with(case, { threads = 1 }))).hash
    for _, way in ipairs { { threads = 2 }, { threads = 5, index = "tree" }, { threads = 1, interpret = true } } do
      test.equal(throng.run(name, throng.with(case, way)).hash, hash)
    end
  end)
end

test("the flock polarises, and without alignment it does not", function()
  local function polarisation(align)
    local smaller = shell.read(shell.root .. "/scenes/flock.lua"):gsub("vec%(160, 90%)", "vec(30, 20)")
    local file = throng.scene(smaller)
    return throng.run(file, { steps = 600, threads = 1, set = { birds = 200, align = align } }).measures.polarisation
  end
  assert(polarisation(true) > 0.85)
  assert(polarisation(false) < 0.3)
end)

-- Notes the rocks and the floor as the scene makes them, and keeps each fish's least clearance from them.
local SURVEY = [[
  local rocks, sea_floor, place, declare = {}, nil, obstacle, species
  function obstacle(options)
    if options.heights then sea_floor = options.heights else rocks[#rocks + 1] = options end
    return place(options)
  end
  function species(name)
    return function(options)
      if name == "fish" then options.vars.clearance = math.huge end
      return declare(name)(options)
    end
  end
]]
local CLEARANCE = [[
  -- A square of the floor is two triangles. This is the lower of the two ways to cut it.
  local function floor_under(pos)
    local column, row = math.min(math.floor(pos.x / 5), 17), math.min(math.floor(pos.y / 5), 13)
    local u, v, near, far = pos.x / 5 - column, pos.y / 5 - row, sea_floor[row + 1], sea_floor[row + 2]
    local a, b, c, d = near[column + 1], near[column + 2], far[column + 1], far[column + 2]
    local plane = a + (b - a) * u + (c - a) * v
    return math.min(plane + (a + d - b - c) * math.min(u, v), plane + (a + d - b - c) * math.max(u + v - 1, 0))
  end
  local swim = Fish.step
  function Fish:step()
    self.clearance = math.min(self.clearance, self.pos.z - floor_under(self.pos))
    for _, rock in ipairs(rocks) do
      self.clearance = math.min(self.clearance, (self.pos - rock.center):length() - rock.radius)
    end
    swim(self)
  end
  measure("clearance", function()
    local least = math.huge
    for fish in Fish:all() do least = math.min(least, fish.clearance) end
    return least
  end)
]]

test("no fish enters a rock or the floor in 10,000 steps, and antennas spare them nine bumps in ten", function()
  local function reef(antennas)
    local options = { steps = test.size(10000, 3000), threads = 1, set = { fish = 48, antennas = antennas } }
    return scene.assert_compiled(throng.run(altered("reef", SURVEY, CLEARANCE), options)).measures
  end
  local feeling, blind = reef(true), reef(false)
  test.near(blind.clearance, 0.5, 0.05, "a blind fish comes as near as its radius")
  assert(feeling.clearance > 0.45, feeling.clearance)
  assert(blind["bumps per fish"] > test.size(1, 0.3), blind["bumps per fish"])
  assert(feeling["bumps per fish"] < blind["bumps per fish"] / 10, feeling["bumps per fish"] .. " bumps per fish")
end)

test("food draws the fish of the reef, and they eat it", function()
  local run = throng.run(
    altered(
      "reef",
      "",
      [[
    local start, meal = scene.setup, nil
    function scene.setup()
      start()
      meal = Food:spawn { pos = vec(45, 35, 26), bites = 1e9 }
    end
    measure("bites", function() return 1e9 - meal.bites end)
    measure("near", function()
      local count = 0
      for _ in meal:neighbors(8, Fish) do count = count + 1 end
      return count
    end)
  ]]
    ),
    { steps = 600, threads = 1, set = { fish = 100, feeding = 0 } }
  )
  assert(run.measures.near > 10, "an even spread would put 1 there, and there are " .. run.measures.near)
  assert(run.measures.bites > 0)
end)

test("the shark touches fish, which turn red, and it follows the mouse when told to", function()
  local file = altered(
    "shark",
    "",
    [[
    point { pos = vec(30, 20) }
    measure("red", function() return Schooler:count("color", "red") + Loner:count("color", "red") end)
    measure("away", function() return (Shark:mean "pos" - vec(30, 20)):length() end)
  ]]
  )
  local hunt = throng.run(file, { steps = 600, threads = 1, set = { fish = 150 } }).measures
  assert(hunt.red > 0)
  test.near(hunt.red, 150 * (2 - hunt["schoolers untouched"] - hunt["loners untouched"]), 1e-9)
  local led = throng.run(file, { steps = 600, threads = 1, set = { fish = 1, shark = "mouse" } }).measures
  test.near(led.away, 0, 0.01)
end)

test("both fleets lose ships to shots, and the blue one follows the mouse", function()
  local file = altered(
    "fleet",
    "",
    [[
    scene.update = nil
    param "peace" { default = false }
    if params.peace then
      point { pos = vec(30, 90, 40) }
      function Orange:step() self:die() end
    end
    measure("away", function() return (Blue:mean "pos" - pointer):length() end)
  ]]
  )
  local battle = scene.assert_compiled(throng.run(file, { steps = 700, threads = 1, set = { ships = 60 } })).measures
  assert(battle["blue ships"] < 60 and battle["orange ships"] < 60)
  test.near(throng.run(file, { steps = 700, threads = 1, set = { ships = 30, peace = true } }).measures.away, 0, 20)
end)

test("the indexes scene runs alike under each choice, and draws each differently", function()
  local pictures, hash = {}, nil
  for _, index in ipairs { "brute", "grid", "tiles", "tree", "dbscan", "dbscan-grid" } do
    local options = { steps = 4, png = "index.png", size = "320x180", set = { index = index, birds = 900 } }
    local run = throng.run("indexes", options)
    hash = hash or run.hash
    test.equal(run.hash, hash, index)
    local picture = shell.read(shell.scratch "index.png")
    test.equal(pictures[picture], nil, index .. " looks like")
    pictures[picture] = index
  end
end)
