-- Plans of polygons: their union, their own coordinates, degrees, and what the evacuation lesson says of them.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function write(name, text) shell.write(shell.scratch(name), text) end

local function box(x1, y1, x2, y2)
  return ("(X1 Y1, X2 Y1, X2 Y2, X1 Y2, X1 Y1)"):gsub("%u%d", { X1 = x1, Y1 = y1, X2 = x2, Y2 = y2 })
end

local function polygon(...) return "POLYGON (" .. table.concat({ ... }, ", ") .. ")\n" end

-- A ring round a point, with its corners in order of angle.
local function star(x, y, radius, corners, round)
  local ring, start = {}, math.random(0, 3) / 8
  for i = 1, corners do
    local angle, reach = (i / corners + start) * 2 * math.pi, radius * (0.6 + 0.4 * math.random())
    ring[i] = { round(x + reach * math.cos(angle)), round(y + reach * math.sin(angle)) }
  end
  return ring
end

local function ring_text(ring, format)
  local points = {}
  for i = 1, #ring + 1 do
    points[i] = format:format(table.unpack(ring[i] or ring[1]))
  end
  return table.concat(points, ", ")
end

-- Whole numbers make sides that touch and lie on one another. Sevenths and jitter make some that nearly do.
local ROUNDINGS = {
  function(x) return math.floor(x / 2 + 0.5) * 2 end,
  function(x) return math.floor(x / 2 + 0.5) * 14 / 7.1 end,
  function(x) return math.floor(x / 2 + 0.5) * 2 + math.random() * 10 ^ math.random(-10, -6) end,
  function(x) return x end,
}

test("the floor is where any polygon is, and no wall stands within it", function()
  for seed = 1, tonumber(os.getenv "THRONG_PLANS" or 16) do
    math.randomseed(seed)
    local plan, listed, round = {}, {}, ROUNDINGS[seed % #ROUNDINGS + 1]
    for i = 1, 9 do
      local x, y, large = math.random(20, 50), math.random(20, 50), i % 3 == 0
      local rings = { star(x, y, large and 19 or 6, large and 7 or 4, round), large and star(x, y, 8, 4, round) or nil }
      local texts, lists = {}, {}
      for n, ring in ipairs(rings) do
        texts[n] = "(" .. ring_text(ring, "%.17g %.17g") .. ")"
        lists[n] = "{" .. ring_text(ring, "vec(%.17g, %.17g)") .. "}"
      end
      plan[i], listed[i] = polygon(table.unpack(texts)), "{" .. table.concat(lists, ", ") .. "}"
    end
    write("a.wkt", table.concat(plan))
    local known = ("local polygons, jittered = { %s }, %s"):format(table.concat(listed, ","), round == ROUNDINGS[3])
    local file = throng.scene(known .. [[
      world { map = "a.wkt" }
      local function within(ring, p)
        local odd = false
        for i = 2, #ring do
          local a, b = ring[i - 1], ring[i]
          if (a.y > p.y) ~= (b.y > p.y) and p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x) then odd = not odd end
        end
        return odd
      end
      local function is_floor(p)
        for _, rings in ipairs(polygons) do
          if within(rings[1], p) and not (rings[2] and within(rings[2], p)) then return true end
        end
        return false
      end
      local Dot = species "dot" {}
      for _ = 1, 400 do
        local pos = world.size * vec(math.random(), math.random())
        assert(world:blocked(pos) ~= is_floor(pos), "the floor is wrong at " .. tostring(pos))
        local distance, way = Dot:spawn { pos = pos }:nearest_obstacle()
        if is_floor(pos) and not jittered then
          local wall = pos + way * distance
          local beyond = false
          for angle = 1, 360 do beyond = beyond or not is_floor(wall + vec(math.cos(angle), math.sin(angle)) * 1e-5) end
          assert(beyond, "a wall stands in the floor at " .. tostring(wall))
        end
      end
    ]])
    throng.run(file, { steps = 1 })
  end
end)

test("rooms that share a side are one floor, and an island in a pond in an island is floor", function()
  write("a.wkt", polygon(box(0, 0, 4, 4), (box(1, 1, 2, 2))) .. polygon((box(4, 1, 9, 3))))
  scene.holds [[
    world { map = "a.wkt" }
    near(route { to = vec(8, 2.5), cell = 0.2 }:distance(vec(3, 2.5)), 5, 1e-9)
    same(world:blocked(vec(1.5, 1.5)), true)
  ]]
  local function square(n) return (box(n, n, 12 - n, 12 - n)) end
  write("a.wkt", polygon(square(4), square(5)) .. polygon(square(0), square(1)) .. polygon(square(2), square(3)))
  scene.holds [[
    world { map = "a.wkt" }
    for x = 0, 5 do same(world:blocked(vec(x + 0.5, 6)), x % 2 == 1) end
  ]]
end)

-- An L, whose foot points east at its south end.
local ELL = "POLYGON ((-10 -2, 10 -2, 10 0, -6 0, -6 6, -10 6, -10 -2))"

local UPRIGHT = [[
  world { map = "a.wkt", scale = 2, north_up = true }
  local Dot = species "dot" { vars = { at = vec() } }
  local dot = Dot:spawn { pos = world:from_map(vec(9, -1)) }
  function Dot:step() self.at = world:to_map(self.pos) + world:from_map(vec(-10, 6)) end
]]

test("with north_up a plan is upright, and its own coordinates lead into it", function()
  write("a.wkt", ELL)
  scene.holds_compiled(UPRIGHT .. [[
    same(world.size, vec(40, 16))
    same(dot.pos, vec(38, 14))
    same(world:blocked(dot.pos), false)
    same(world:blocked(world:from_map(vec(9, 5))), true)
    fails(function() world.from_map(vec(1, 1)) end, "needs a colon")
    function scene.update() same(dot.at, vec(9, -1)) end
  ]])
  local file = throng.scene(UPRIGHT .. "local to_map = world.to_map function scene.update() to_map(world, dot.pos) end")
  local whole = throng.run(file, { steps = 4 })
  throng.run(file, { steps = 2, save = "a.throng" })
  os.remove(shell.scratch "a.wkt")
  test.equal(throng.run(file, { steps = 2, load = "a.throng" }).hash, whole.hash)
end)

test("without it a plan lies as its numbers say, shifted to 0, and check tells of that", function()
  write("a.wkt", ELL)
  scene.holds [[
    world { map = "a.wkt" }
    same(world:from_map(vec(9, -1)), vec(19, 1))
    same(world:blocked(vec(19, 1)), false)
  ]]
  test.matches(
    throng.call("check", "scene.lua").out,
    "a.wkt: note: this plan is drawn with north at the bottom, and moved"
  )
  test.equal(throng.call("check", throng.scene 'world { map = "a.wkt", north_up = false }').out:find "note", nil)
end)

test("with north_up a grid stays as it was drawn, and counts its rows from the bottom", function()
  write("a.map", "type octile\nheight 3\nwidth 2\nmap\n@.\n..\n..\n")
  scene.holds [[
    world { map = "a.map", north_up = true }
    same(world:blocked(vec(0.5, 0.5)), true)
    same(world:from_map(vec(0.5, 2.5)), vec(0.5, 0.5))
  ]]
end)

-- At 60 degrees north on WGS 84, a degree is 55,800 m to the east and 111,412 m to the north.
local IN_DEGREES = "((10 59.9999, 10.001 59.9999, 10 60.0001, 10 59.9999))"

test("degrees become metres, with north up: in GeoJSON unasked", function()
  write("a.wkt", "POLYGON " .. IN_DEGREES)
  local rings = IN_DEGREES:gsub("([%d.]+) ([%d.]+)", "[%1, %2]"):gsub("%(", "["):gsub("%)", "]")
  write("a.geojson", '{ "type": "Polygon", "coordinates": ' .. rings .. " }")
  for _, options in ipairs { 'map = "a.wkt", degrees = true', 'map = "a.geojson"' } do
    local run = scene.holds("world { " .. options .. " }" .. [[
      near(world.size, vec(55.8, 22.2824), 0.001)
      same(world:blocked(vec(40, 20)), false)
      same(world:blocked(vec(40, 2)), true)
      near(world:to_map(vec()), vec(10, 60.0001))
    ]])
    test.equal(run.err, "")
  end
  write("a.wkt", polygon((box(0, 0, 500, 500))))
  test.contains(throng.attempt(throng.scene 'world { map = "a.wkt", degrees = true }').err, "not longitudes")
end)

test("the evacuation names the cause of a plan in degrees, and then empties it", function()
  write("a.wkt", "POLYGON " .. IN_DEGREES)
  local err = throng.attempt("evacuation", { set = { map = "a.wkt" } }).err
  test.contains(err, "If those are degrees of longitude and latitude")
  test.contains(err, "a walker is 0.4 wide, but the world is only 0.001 by 0.0002")
  local set = { map = "a.wkt", degrees = true, people = 5, exit_x = 50, exit_y = 90 }
  test.equal(throng.run("evacuation", { steps = 2000, set = set }).measures.inside, 0)
end)

test("the evacuation says so when walls cut its exit off", function()
  write("a.wkt", polygon((box(0, 0, 20, 10))) .. polygon((box(20.1, 4, 20.3, 6))))
  local run = throng.run("evacuation", { set = { map = "a.wkt", people = 5, exit_x = 99.5 } })
  test.contains(run.err, "5 of the 5 people cannot reach an exit, because walls are in the way")
end)
