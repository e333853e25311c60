-- world { map }: every format and way of saving it gives the same floor, and a broken file names its line.
local png = require "support.png"
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local ROWS = { "......", ".@@.@.", ".@@...", "......" }
local GRID = "type octile\nheight 4\nwidth 6\nmap\n" .. table.concat(ROWS, "\n") .. "\n"
local RINGS = "((0 0, 6 0, 6 4, 0 4, 0 0),\n(1 1, 3 1, 3 3, 1 3, 1 1),\n(4 1, 4 2, 5 2, 5 1, 4 1))"
local PLAN = "POLYGON " .. RINGS

local JSON_RINGS = RINGS:gsub("(%d) (%d)", "[%1, %2]"):gsub("[()]", { ["("] = "[", [")"] = "]" })
local POLYGON = '{ "type": "Polygon", "coordinates": ' .. JSON_RINGS .. " }"
local FEATURE = '{ "geometry": ' .. POLYGON .. ', "properties": { "type": "hall" }, "type": "Feature" }'
local function collection(features) return '{ "type": "FeatureCollection", "features": [' .. features .. "] }" end

-- The same floor in two parts, which overlap.
local WEST = "POLYGON ((0 0, 4 0, 4 4, 0 4, 0 0), (1 1, 3 1, 3 3, 1 3, 1 1))"
local EAST = "POLYGON ((3 0, 6 0, 6 4, 3 4, 3 0), (4 1, 4 2, 5 2, 5 1, 4 1))"

local VIEWER = [[
  param "map" { default = "" }
  param "scale" { default = 1 }
  world { map = params.map, scale = params.scale }
  local low, cell = world.origin, params.scale
  for y = low.y + cell / 2, world.size.y, cell do
    local row = ""
    for x = low.x + cell / 2, world.size.x, cell do row = row .. (world:blocked(vec(x, y)) and "@" or ".") end
    print(row)
  end
  measure("left", function() return world.origin.x end)
]]

local function view(name, bytes, scale)
  shell.write(shell.scratch(name), bytes)
  return throng.attempt(throng.scene(VIEWER), { steps = 1, set = { map = name, scale = scale } })
end

local function moved(x, y)
  return (PLAN:gsub("(%d) (%d)", function(a, b) return ("%.2f %.2f"):format(a + x, b + y) end))
end

local function picture(floor, wall, format) return png(ROWS, { ["."] = floor, ["@"] = wall }, format) end
local GREY = picture("\x90", "\x70", { depth = 8, kind = 0 })

for _, case in ipairs {
  { "a MovingAI grid", "a.map", GRID },
  { "its other letters", "a.map", (GRID:gsub("%.@@%.@%.", "GTOSW.")) },
  { "CRLF, a mark and blank lines", "a.txt", "\xef\xbb\xbf" .. GRID:gsub("\n", " \r\n") .. "\r\n" },
  { "UTF-16", "a.map", "\xff\xfe" .. GRID:gsub(".", "%0\0") },
  { "a grid at another scale", "a.map", GRID, 0.25 },
  { "a WKT polygon", "a.wkt", PLAN },
  { "lower case and CRLF", "a.wkt", "\xef\xbb\xbf" .. PLAN:lower():gsub("\n", "\r\n") },
  { "nested collections", "a.wkt", "GEOMETRYCOLLECTION(POLYGON EMPTY, MULTIPOLYGON(" .. RINGS .. "))" },
  { "an SRID and heights", "a.wkt", "SRID=25832;POLYGON Z " .. RINGS:gsub("%d %d", "%0 1.5e1") },
  { "repeated corners", "a.wkt", (PLAN:gsub("6 4", "6 4, 6 4")) },
  { "far from the origin", "a.wkt", moved(356789.25, 5645000.5), nil, 356789.25 },
  { "negative coordinates", "a.wkt", moved(-20, -2) },
  { "a plan at another scale", "a.wkt", moved(1, 0), 3, 3 },
  { "a Z with no space", "a.wkt", "MultiPolygonZ (" .. RINGS:gsub("%d %d", "%0 1") .. ")" },
  { "a ZM with no space", "a.wkt", "POLYGONZM" .. RINGS:gsub("%d %d", "%0 1 2") },
  { "WKT in quotes", "a.wkt", '"' .. PLAN .. '"\n' },
  { "WKT in single quotes, under a comment", "a.wkt", "# POLYGON ((1 1)) was the old one\n'" .. PLAN .. "'" },
  { "one polygon a line", "a.wkt", WEST .. "\n\nSRID=1;" .. EAST .. ";\n" },
  { "the first column of a table", "a.csv", ('WKT,name\n"%s",Polygon (old)\n"%s","a, b"\n'):format(WEST, EAST) },
  { "a later column, under a title", "a.csv", ("School\n\ntype;polygon\nhall;%s\n;\nroom;%s"):format(WEST, EAST) },
  { "a table whose first heading is a grid's", "a.tsv", ("width\tgeometry\n4\t%s\n3\t%s\n"):format(WEST, EAST) },
  { "a table with no header", "a.csv", ('"%s",1,POINT (1 2)\n"%s",2,POINT (3 4)'):format(WEST, EAST) },
  { "a GeoJSON polygon", "a.geojson", POLYGON },
  { "a feature, with heights", "a.json", "\xef\xbb\xbf" .. FEATURE:gsub("%d, %d", "%0, 7") },
  { "a collection of features", "a.geojson", collection(FEATURE .. ', { "type": "Feature", "geometry": null }') },
  { "one feature a line", "a.geojsonl", FEATURE .. "\r\n" .. FEATURE .. "\r\n" },
  { "a GeoJSON multipolygon", "a.txt", '[{ "type": "MultiPolygon", "coordinates": [' .. JSON_RINGS .. "] }]" },
  { "16 bits, interlaced", "a.png", picture("\xff\xff", "\0\0", { depth = 16, kind = 0, interlaced = true }) },
  { "the stored pixels, whatever the gamma", "a.png", picture("\x90", "\x70", { depth = 8, kind = 0, gamma = 1 }) },
  { "a grey picture", "a.png", GREY },
  { "16 bits", "a.png", picture("\x90\x00", "\x70\x00", { depth = 16, kind = 0 }) },
  { "yellow and blue", "a.PNG", picture("\xff\xff\0", "\0\0\xff", { depth = 8, kind = 2 }) },
  { "a clear background", "a.png", picture("\0\0\0\0", "\0\0\0\xff", { depth = 8, kind = 6 }) },
  { "a palette", "a.png", picture("\1", "\0", { depth = 8, kind = 3, palette = "\0\0\0\xff\xff\xff" }) },
} do
  test("the same floor from " .. case[1], function()
    local run = view(case[2], case[3], case[4])
    test.equal(run.err, table.concat(ROWS, "\n") .. "\n")
    test.equal(run.measures.left, case[5] or 0)
  end)
end

for _, case in ipairs {
  { "a.map", "", "a.map:1: this map is empty" },
  { "a.map", GRID:gsub("height 4", "height four"), "a.map:2: the height must be a whole number" },
  { "a.map", GRID:gsub("width 6\n", ""), "a.map:3: the header gives no width" },
  { "a.map", GRID:gsub("map\n", ""), "a.map:4: the header must be" },
  { "a.map", GRID:gsub(" %d", " 99999"), "a.map:4: 99999 by 99999 is too large" },
  { "a.map", GRID:gsub("@%.\n", "@\n"), "a.map:6: this row has 5 cells, but the width is 6" },
  { "a.map", GRID:gsub("@@%.%.", "@@x."), "a.map:7: the character in column 4 is neither" },
  { "a.map", GRID:gsub("height 4", "height 5"), "a.map:8: the map ends after 4 rows" },
  { "a.map", GRID .. "......", "a.map:9: there are more rows" },
  { "a.map", GRID:gsub("%.", "@"), "all wall" },
  { "a.scen", "version 1\n", "Name the .map file" },
  { "a.wkt", PLAN:sub(1, -2), "a.wkt:3: expected ',' or ')', but the file ends here" },
  { "a.wkt", PLAN:gsub("3 1", "3,5 1"), "a.wkt:2: expected a point's two numbers" },
  { "a.wkt", PLAN:gsub("3 1", "nan 1"), "a.wkt:2: expected a point's two numbers" },
  { "a.wkt", PLAN:gsub("3 1", "1e999 1"), "a.wkt:2: a coordinate must be between" },
  { "a.wkt", PLAN:gsub(", 1 1%)", ")"), "a.wkt:2: this ring is not closed" },
  { "a.wkt", PLAN:gsub("5 2, 5 1, ", ""), "a.wkt:3: a ring needs at least three corners" },
  { "a.wkt", PLAN:gsub("3 1, 3 3", "3 3, 3 1"), "a.wkt:2: in ring 2, the polygon crosses itself" },
  { "a.wkt", PLAN .. "\nmore", "a.wkt:4: expected the end of the file, but found 'more'" },
  { "a.wkt", "GEOMETRYCOLLECTION (POINT (1 2))", "a.wkt:1: expected a POLYGON" },
  { "a.wkt", ("GEOMETRYCOLLECTION ("):rep(100), "nested too deeply" },
  { "a.wkt", PLAN:gsub("0 0%),", "0 0)),"), "a.wkt:1: expected the polygon to end here" },
  { "a.csv", 'id,WKT\n1,"' .. WEST .. '"\n2,"POLYGON ((0 0, 1"', "a.csv:3: expected a point's two numbers" },
  { "a.json", POLYGON:gsub("%[3, 1%],", "[3, 1]"), "a.json:2: this JSON is broken" },
  { "a.json", POLYGON:sub(1, -4), "a.json:3: this JSON is broken or cut short" },
  { "a.json", '{ "rooms": [] }', "a.json: this is JSON, but not GeoJSON" },
  { "a.json", POLYGON:gsub("Polygon", "Topology"), 'GeoJSON has no type "Topology"' },
  { "a.json", FEATURE:gsub("%[3, 1%]", '["3", 1]'), "a.json: feature 1: a polygon's coordinates must be rings" },
  { "a.json", collection(FEATURE .. "," .. FEATURE:gsub(", %[1, 1%]", "")), "feature 2: this ring is not closed" },
  { "a.json", '{ "type": "LineString", "coordinates": [[0, 0], [1, 1]] }', "a.json: this map has no polygon" },
  { "a.txt", "my school", "a.txt:1: expected a map" },
  { "a.png", GREY:sub(1, -30), "a.png: this PNG picture is damaged or cut short" },
  { "a.png", picture("\xff", "\0", { depth = 8, kind = 0, height = 999999 }), "damaged" },
  { "a.png", "\xff\xd8\xff\xe0", "not a PNG" },
} do
  local cause = case[#case]
  test("refused: " .. cause, function()
    local run = view(case[1], case[2])
    test.equal(run.status, 1)
    test.contains(run.err, cause)
  end)
end

test("what is no polygon is left out, with a note", function()
  local marker = '{ "type": "Feature", "geometry": { "type": "Point", "coordinates": [1, 1] } }'
  local floor = table.concat(ROWS, "\n")
  for file, note in pairs {
    [collection(marker .. "," .. FEATURE)] = "scene.lua:3: note: only polygons are floors",
    [("WKT\n%s\nLINESTRING (0 0, 1 1)\n%s"):format(WEST, EAST)] = "note: line 3 of a.txt has no POLYGON",
    [("POLYGN ((0 0, 1 1, 1 0, 0 0))\n%s\n%s"):format(WEST, EAST)] = "note: line 1 of a.txt has no POLYGON",
  } do
    local run = view("a.txt", file)
    test.contains(run.err, note)
    test.contains(run.err, floor)
  end
end)

test("light lines get a note, whose threshold makes them walls", function()
  local lines = png(
    { "@---", "-..-", "....", "...." },
    { ["."] = "\xff", ["-"] = "\x80", ["@"] = "\0" },
    { depth = 8, kind = 0 }
  )
  local err = view("a.png", lines).err
  test.contains(err, "1 pixels are wall, and 5 grey ones were left out")
  test.contains(err, "@...\n....\n")
  local viewer = VIEWER:gsub("scale = params.scale", err:match "threshold = %d%.%d+")
  test.equal(throng.attempt(throng.scene(viewer), { set = { map = "a.png" } }).err, "@@@@\n@..@\n....\n....\n")
end)

test("a map is found beside its scene, and nowhere above", function()
  shell.run "mkdir -p class"
  shell.write(shell.scratch "class/room.map", GRID)
  shell.write(shell.scratch "secret.map", GRID)
  test.equal(throng.attempt(throng.scene('world { map = "room.map" }', "class/a.lua")).status, 0)
  test.contains(throng.attempt(throng.scene('world { map = "../secret.map" }', "class/a.lua")).err, "its own folder")
end)

test("far from the origin, agents start on the floor and walk a route to its end", function()
  shell.write(shell.scratch "far.wkt", moved(356789.25, 5645000.5))
  scene.holds_compiled(
    [[
    world { map = "far.wkt", dt = 0.05 }
    local Dot = species "dot" { radius = 0.1, solid = true }
    local way = route { to = world.origin + vec(5.5, 3.5), cell = 0.1 }
    for _ = 1, 30 do same(world:blocked(Dot:spawn {}.pos), false) end
    same(world:blocked(world:free_cell()), false)
    same(world:blocked(vec(10, 10)), true)
    function Dot:step()
      self.vel = way:direction(self.pos)
      if way:distance(self.pos) < 0.3 then self:die() end
    end
    function scene.update() if world.time > 11.9 then same(Dot:count(), 0) end end
  ]],
    { steps = 240 }
  )
end)

test("a snapshot goes on without the map's file", function()
  for name, bytes in pairs { ["kept.map"] = GRID, ["kept.wkt"] = moved(100, 50) } do
    shell.write(shell.scratch(name), bytes)
    local file = throng.scene(("world { map = %q }"):format(name) .. [[
      local Dot, way = species "dot" {}, route { to = world.origin + vec(0.5, 0.5) }
      function Dot:step() self.vel = way:direction(self.pos) end
      function scene.update() Dot:spawn {} end
    ]])
    local whole = throng.run(file, { steps = 20 })
    throng.run(file, { steps = 8, save = "map.throng" })
    os.remove(shell.scratch(name))
    test.equal(throng.run(file, { steps = 12, load = "map.throng" }).hash, whole.hash)
  end
end)
