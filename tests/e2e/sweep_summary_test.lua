-- A sweep's means, peaks and stops, and the records that it prints for another program.
local csv = require "support.csv"
local shell = require "support.shell"
local sweep = require "support.sweep"
local test = require "support.test"
local throng = require "support.throng"

local column = sweep.column

local ARCH = [[
param "width" { default = 4, min = 0, max = 20, step = 1 }
function scene.update()
  if params.width == 7 then error "a\tbad\n100% day" end
  if world.steps >= params.width then world:stop() end
end
measure("arch", function() return world.steps * (params.width - world.steps) end)
measure("late", function() return world.steps > 5 and -world.steps or nil end)
]]

test("a mean and a peak are of every step that has a number, up to the run's own end", function()
  local rows, header = sweep.fresh("--vary width=4,8,7 --summary Peak", ARCH)
  test.equal(
    table.concat(header, ","),
    "width,seed,steps,arch,late,arch (mean),arch (peak),late (mean),late (peak),error"
  )
  test.equal(column(rows, "arch (peak)"), "4 16 ")
  for i, width in ipairs { 4, 8 } do
    test.near(tonumber(rows[i]["arch (mean)"]), width * (width - 1) / 6, 1e-12)
  end
  test.equal(column(rows, "late (mean)"), " -7 ")
  test.equal(column(rows, "late (peak)"), " -6 ")
end)

test("they are those of throng run --csv, and leave the other columns as they were", function()
  local plain = sweep.fresh "--vary noise=1,4 --steps 20"
  local rows = sweep.fresh "--vary noise=1,4 --steps 20 --summary mean"
  test.equal(column(rows, "order"), column(plain, "order"))
  throng.run("scene.lua", { steps = 20, csv = "one.csv", set = { noise = 4 } })
  local sum, peak = 0, 0
  for _, row in ipairs((csv.decode(sweep.text "one.csv"))) do
    sum, peak = sum + row.order, math.max(peak, tonumber(row.order))
  end
  test.near(tonumber(rows[2]["order (mean)"]), sum / 21, 1e-12)
  test.equal(tonumber(rows[2]["order (peak)"]), peak)
end)

test("each summary has a chart of its own, and the stop needs no measure", function()
  local seen = {}
  for _, summary in ipairs { "end", "mean", "peak", "stop" } do
    sweep.fresh("--vary width=4,8 --chart c.png --summary " .. summary, ARCH)
    local picture = shell.read(shell.scratch "c.png")
    test.equal(seen[picture], nil, summary)
    seen[picture] = summary
  end
  sweep.fresh("--vary width=4,8 --chart c.png --summary stop", (ARCH:gsub("measure%b()", "")))
  test.equal(seen[shell.read(shell.scratch "c.png")], "stop")
  for options, words in pairs {
    ["--summary median"] = "end, mean, peak or stop",
    ["--summary stop --chart c.png --measure arch --vary width=4,8"] = "takes no --measure",
    ["--summary mean --chart c.png --series s.csv"] = "against a parameter",
  } do
    test.contains(sweep.attempt(options, ARCH).err, words)
  end
end)

test("records give the plan, each run and any refusal as fields, also of runs done before", function()
  sweep.clean()
  for _ = 1, 2 do
    local result = sweep.attempt("--vary width=4,7 --summary mean --records --threads 1", ARCH)
    test.equal(result.err, "")
    test.contains(result.out, "plan\t2\t1\nvalue\twidth\t4\nvalue\twidth\t7\n")
    test.contains(result.out, "measure\t0\t0\t2\t4\tarch\nmeasure\t0\t\t\t\tlate\nrun\t0\t4\t\n")
    test.matches(result.out, "\nrun\t1\t1\t[^\t\n]*100%%25 day\n$")
  end
  test.matches(sweep.attempt("--vary width=4,99 --records", ARCH).out, "^failure\t[^\n]*not 99")
end)
