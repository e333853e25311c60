-- Writes a small map of each kind into the folder that is named.
local tests = arg[0]:match "^(.*)/fuzz/[^/]*$"
package.path = tests .. "/?.lua;" .. package.path

local png = require "support.png"
local shell = require "support.shell"

local ROOM = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (2 2, 7 2, 7 7, 2 7, 2 2))"
local FEATURE = '{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[0,0],[6,0],[6,4,1],[0,0]]]}}'

for name, bytes in pairs {
  overlapping = ROOM .. "\nMultiPolygonZ (((4 -1 0, 12 3 0, 5 5 0, 4 -1 0)), ((9 0 1, 11 0 1, 9 9 1, 9 0 1)))",
  island = ROOM .. "\nPOLYGON ((3 3, 5 3, 5 5, 3 3))",
  table = 'Title\nid;WKT\n1;"SRID=4326;' .. ROOM .. '"\n2;POINT (1 2)\n',
  features = '{"type":"FeatureCollection","features":[' .. FEATURE .. "," .. FEATURE:gsub("0,0", "1,3") .. "]}",
  degrees = '{"type":"MultiPolygon","coordinates":[[[[7.1,51.2],[7.101,51.2],[7.1,51.201],[7.1,51.2]]]]}',
  geometries = '[{"type":"GeometryCollection","geometries":[{"type":"Point"},' .. FEATURE .. "]}]",
  interlaced = png(
    { "..@.-", "-.@..", "....." },
    { ["."] = "\xff\xff", ["-"] = "\x80\x80", ["@"] = "\0\0" },
    { depth = 16, kind = 0, interlaced = true, gamma = 1 }
  ),
} do
  shell.write(arg[1] .. "/" .. name, bytes)
end
