-- `throng bench`, at its smallest. Times are never asserted; how the columns relate is.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function rows_of(path)
  local rows, names = {}, nil
  for line in shell.read(shell.scratch(path)):gmatch "[^\n]+" do
    local row, column = {}, 0
    for cell in (line .. ","):gmatch "([^,]*)," do
      column = column + 1
      row[names and names[column] or column] = tonumber(cell) or cell
    end
    rows[#rows + 1], names = names and row, names or row
  end
  return rows
end

test("bench writes a row for each measurement, and a chart for each experiment", function()
  local result = throng.call("bench", "--agents", 100, "--threads", 2, "--index", "brute", "--out", "charts")
  test.equal(result.status, 0, result.err)
  local counts = {}
  for _, row in ipairs(rows_of "charts/bench.csv") do
    counts[row.experiment] = (counts[row.experiment] or 0) + 1
    test.equal(row.pairs, row.agents * row.agents)
    test.near(row.slowdown / row.ms_per_step, 60 / 1000, 1e-4)
  end
  for name, count in pairs { ["agents-2d"] = 2, ["agents-3d"] = 2, ["world-2d"] = 9, ["world-3d"] = 9, threads = 2 } do
    test.equal(counts[name], count, name)
    test.equal(shell.read(shell.scratch("charts/" .. name .. ".png")):sub(2, 4), "PNG")
  end
end)

test("bench says what it skips, and goes on", function()
  local result = throng.call("bench", "--agents", 30, "--threads", 1, "--index", "tiles")
  test.equal(result.status, 0, result.err)
  test.matches(result.out, "tiles +1000 times as wide +skipped: the index 'tiles' would need")
  test.contains(shell.read(shell.scratch "throng-bench/bench.csv"), "threads,tiles,2,30,1,1,")
end)

test("bench refuses a scene, and a folder that it cannot make", function()
  test.equal(throng.call("bench", "flock").status, 2)
  local result = throng.call("bench", "--out", throng.scene("", "taken"))
  test.equal(result.status, 1)
  test.contains(result.err, "taken")
end)
