-- `throng sweep` on one machine, compared with `throng run`.
local csv = require "support.csv"
local shell = require "support.shell"
local sweep = require "support.sweep"
local test = require "support.test"
local throng = require "support.throng"

local column = sweep.column

test("a row for each combination and seed, each as throng run gives it", function()
  local rows, header =
    sweep.fresh "--vary noise=0:1:0.5 --vary mood=calm,stops --set count=9 --repeats 2 --steps 8 --seed 5"
  test.equal(table.concat(header, " "), "noise mood count seed steps order error")
  test.equal(column(rows, "noise"), "0 0 0 0 0.5 0.5 0.5 0.5 1 1 1 1")
  test.equal(column(rows, "seed"), "5 6 5 6 5 6 5 6 5 6 5 6")
  test.equal(column(rows, "steps"), "8 8 3 3 8 8 3 3 8 8 3 3")
  for _, row in ipairs(rows) do
    local set = { noise = row.noise, mood = row.mood, count = row.count }
    test.equal(
      tonumber(row.order),
      throng.run("scene.lua", { seed = row.seed, steps = row.steps, set = set }).measures.order
    )
  end
end)

test("a range has both ends, and the decimals that were typed", function()
  for range, values in pairs {
    ["0:0.7:0.1"] = "0 0.1 0.2 0.3 0.4 0.5 0.6 0.7",
    ["-0.3:0.3:0.1"] = "-0.3 -0.2 -0.1 0 0.1 0.2 0.3",
    ["1:0:-0.5"] = "1 0.5 0",
    ["0:1:0.4"] = "0 0.4 0.8",
    ["2:2:1"] = "2",
    ["0:1:0,5"] = "0 0.5 1",
    ["0%:100%:50%"] = "0 0.5 1",
    ["1e-7:3e-7:1e-7"] = "1e-07 2e-07 3e-07",
    ["'2, -1'"] = "2 -1",
  } do
    test.equal(column(sweep.fresh("--steps 0 --vary noise=" .. range), "noise"), values, range)
  end
end)

test("the bytes do not depend on threads or on the compiler", function()
  local options = "--vary mood=slow,calm,fails,extra --repeats 3 --steps 9 --series series.csv "
  sweep.fresh(options .. "--threads 1")
  local runs, series = sweep.text(), sweep.text "series.csv"
  for _, how in ipairs { "--threads 5", "--threads 24", "--interpret" } do
    sweep.fresh(options .. how)
    test.equal(sweep.text(), runs, how)
    test.equal(sweep.text "series.csv", series, how)
  end
end)

test("a time series is that of throng run --csv, and ends with the last step", function()
  sweep.fresh "--vary noise=2,3 --steps 7 --series series.csv --every 3"
  local samples, header = csv.decode(sweep.text "series.csv")
  test.equal(table.concat(header, " "), "noise seed step time order")
  test.equal(column(samples, "step"), "0 3 6 7 0 3 6 7")
  throng.run("scene.lua", { steps = 7, csv = "one.csv", set = { noise = 3 } })
  local expected = csv.decode(sweep.text "one.csv")
  for i = 5, 8 do
    local row = expected[samples[i].step + 1]
    test.equal(samples[i].time .. " " .. samples[i].order, row.time .. " " .. row.order)
  end
end)

test("a failing or endless run costs only its own row", function()
  local scene = sweep.SCENE
    .. [[
  param "loops" { default = "" } param "matches" { default = "" }
  local update = scene.update
  function scene.update()
    if world.steps == 3 and (params.mood == "loops" or params.mood == "matches") then read_file(params[params.mood]) end
    update()
  end]]
  local options = "--vary mood=fails,loops,calm,matches,extra --steps 5 --timeout 0.2 --threads 5"
  sweep.clean()
  sweep.with_endless_runs(options .. " --set loops=a.pipe --set matches=b.pipe", scene, 3, { "a.pipe", "b.pipe" })
  local rows = csv.decode(sweep.text())
  test.equal(column(rows, "steps"), "3 3 5 3 5")
  test.equal(rows[1].error .. "\n", throng.attempt("scene.lua", { steps = 3, set = { mood = "fails" } }).err)
  test.contains(rows[2].error, "timed out")
  test.contains(rows[4].error, "timed out")
  test.equal(rows[1].order .. rows[3].error .. rows[5].error, "")
  test.equal(tonumber(rows[3].order), throng.run("scene.lua", { steps = 5 }).measures.order)
  test.equal(column(rows, "extra"), "    7", "a measure that only one run has")
end)

test("a longer --timeout gives the runs that timed out another go", function()
  local scene = [[param "n" { default = 0 } param "pipe" { default = "" } measure("order", function() return 1 end)
    function scene.setup() if params.n > 1 then read_file(params.pipe) end while params.n > 1 do end end]]
  local options = "--vary n=1,2 --set pipe=a.pipe --threads 2 --timeout "
  sweep.clean()
  sweep.with_endless_runs(options .. 0.2, scene, 1, { "a.pipe" })
  test.contains(csv.decode(sweep.text())[2].error, "starting the scene took more than 0.2 s")
  test.contains(
    shell.run("THRONG_CLOCK=clock " .. sweep.command(options .. 0.2, scene)).err,
    "2 of 2 runs were done before"
  )
  test.contains(sweep.with_endless_runs(options .. 0.3, scene, 1, { "a.pipe" }).err, "1 of 2 runs were done before")
  test.contains(csv.decode(sweep.text())[2].error, "0.3 s")
end)

test("if every run fails, so does the sweep", function()
  sweep.clean()
  local result = sweep.attempt "--set mood=fails --repeats 2"
  test.equal(result.status, 1)
  test.matches(result.err, "scene.lua:13: a .*Every run failed")
  test.equal(#csv.decode(sweep.text()), 2)
end)

test("a value names a file outside the scene's folder, unless the sweep is confined", function()
  local scene = 'param "file" { default = "" } measure("size", function() return #read_file(params.file) end)'
  local options = "--steps 0 --vary file=" .. shell.quote(shell.root .. "/LICENSE")
  test.equal(tonumber(sweep.fresh(options, scene)[1].size), #shell.read(shell.root .. "/LICENSE"))
  test.contains(sweep.attempt(options .. " --confined --overwrite", scene).err, "Every run failed")
end)

test("no two columns share a name", function()
  local _, header = sweep.fresh(
    "--vary seed=1,2 --vary a=1 --steps 1",
    [[param "seed" { default = 0 } param "a" { default = 0 }
      measure("a", function() return 1 end) measure("error", function() return 2 end)]]
  )
  test.equal(table.concat(header, ","), "seed (parameter),a,seed,steps,a (measure),error (measure),error")
end)

test("a chart shows the mean and the standard deviation, and nothing else of the runs", function()
  -- A run's first random number tells its seed, so each scene can give its three repeats chosen values.
  local probe = 'local r = math.random() measure("r", function() return r end)'
  local draws = sweep.fresh("--repeats 3 --steps 0", probe)
  local function chart(values, options)
    sweep.fresh(
      "--vary x=0,1,2 --repeats 3 --steps 2 --series series.csv --chart a.png " .. (options or ""),
      ([[param "x" { default = 0 }
      local value = ({ [%s] = %s, [%s] = %s, [%s] = %s })[math.random()]
      measure("y", function() return value + params.x * world.steps end)
      measure("other", function() return 1 end)]]):format(
        draws[1].r,
        values[1],
        draws[2].r,
        values[2],
        draws[3].r,
        values[3]
      )
    )
    return sweep.text "a.png"
  end
  for _, options in ipairs { "", "--against time" } do
    local picture = chart({ 0, 3, 3 }, options)
    assert(chart({ 1, 4, 1 }, options) == picture, "the same mean and deviation")
    assert(chart({ 2, 2, 2 }, options) ~= picture, "the same mean alone")
    assert(chart({ 1, 4, 4 }, options) ~= picture, "the same deviation alone")
  end
  assert(chart({ 0, 3, 3 }, "--measure other") == chart({ 9, 2, 2 }, "--measure other"), "another measure")
end)

local LONG = "--vary noise=1:4:1 --set mood=slow --repeats 15 --steps 5 --series series.csv --threads 2"

test("after a kill or Ctrl-C it goes on where it stopped, to the same bytes", function()
  sweep.fresh(LONG)
  local runs, series = sweep.text(), sweep.text "series.csv"
  for signal, status in pairs { KILL = 137, INT = 130 } do
    sweep.clean()
    test.equal(sweep.signal_midway(sweep.command(LONG), signal).status, status, signal)
    test.differ(sweep.text(), runs, "the table so far")
    test.matches(sweep.attempt(LONG).err, "^[1-9]%d* of 60 runs were done before")
    test.equal(sweep.text(), runs, signal)
    test.equal(sweep.text "series.csv", series, signal)
  end
end)

test("a journal cut or damaged anywhere loses only what follows", function()
  local options = "--vary noise=1,2,3 --steps 2"
  sweep.fresh(options)
  local runs, journal = sweep.text(), sweep.text "runs.csv.journal"
  for at = 1, #journal, 41 do
    for _, damaged in ipairs { journal:sub(1, at), journal:sub(1, at) .. "\xfe\x7f" .. journal:sub(at + 3) } do
      sweep.clean()
      shell.write(shell.scratch "runs.csv.journal", damaged)
      test.equal(sweep.attempt(options).status, 0)
      test.equal(sweep.text(), runs, "at byte " .. at)
    end
  end
end)

test("another experiment's table is never overwritten unasked", function()
  local options = "--vary noise=1,2 --steps 2 "
  sweep.fresh(options)
  local runs = sweep.text()
  local function refused(more, scene)
    local result = sweep.attempt(options .. more, scene)
    test.equal(result.status, 1, more)
    test.contains(result.err, "--overwrite")
    test.equal(sweep.text(), runs, more)
  end
  for _, more in ipairs { "--steps 3", "--seed 2", "--repeats 2", "--set count=2", "--out b.csv --series runs.csv" } do
    refused(more)
  end
  refused("", sweep.SCENE .. "-- edited")
  test.contains(sweep.attempt(options).err, "2 of 2 runs were done before")
  runs = runs .. "my own notes\n"
  shell.write(shell.scratch "runs.csv", runs)
  refused ""
  test.equal(sweep.attempt(options .. "--steps 3 --overwrite").status, 0)
  test.equal(column(csv.decode(sweep.text()), "steps"), "3 3")
end)

test("two sweeps cannot write one table at once", function()
  sweep.clean()
  local command = sweep.command "--set mood=loops --overwrite"
  local result = shell.run(shell.WAITING .. ("%s & await '[ -f runs.csv ]'; %s; kill $!"):format(command, command))
  test.contains(result.err, "another sweep is writing")
end)

test("a wrong experiment is refused before any work", function()
  for options, complaint in pairs {
    ["--vary nois=1,2"] = "Did you mean 'noise'?",
    ["--vary noise"] = "NAME=VALUES",
    ["--vary noise="] = "empty value",
    ["--vary noise=1,,2"] = "empty value",
    ["--vary noise=1,2,1"] = "'1' twice",
    ["--vary noise=5:0:1"] = "is empty",
    ["--vary noise=0:5:0"] = "step of 0",
    ["--vary noise=0:5"] = "from:to:step",
    ["--vary noise=0:5:1,500"] = "decimals with a point",
    ["--vary noise=5:-1:1"] = "Did you mean 5:1:-1?",
    ["--vary count=1,000,2,000"] = "If you meant 1000",
    ["--vary noise=0:inf:1"] = "from:to:step",
    ["--vary noise=0:9:1"] = "from -5 to 5, not 9",
    ["--vary count=1:3:0.5"] = "whole number",
    ["--vary mood=calm,stops,clam"] = "Did you mean 'calm'?",
    ["--vary noise=0:1:1e-12"] = "at most 1000000",
    ["--vary noise=0:1:0.001 --repeats 9223372036854775807"] = "at most 1000000",
    ["--vary noise=1 --vary noise=2"] = "given twice",
    ["--vary noise=1 --set noise=2"] = "given twice",
    ["--repeats 0"] = "--repeats takes",
    ["--repeats 2 --seed 9223372036854775807"] = "too large",
    ["--every 5"] = "needs --series",
    ["--series ./runs.csv"] = "two different outputs",
    ["--series runs.csv.journal"] = "two different outputs",
    ["--out -"] = "needs a file's name",
    ["--series runs.csv"] = "two different outputs",
    ["--series series.csv --steps 9000000000"] = "Raise --every",
    ["--chart a.png"] = "against a parameter",
    ["--chart a.csv --vary noise=1,2"] = "end in .png",
    ["--chart a.png --vary noise=1,2 --against nois"] = "Did you mean 'noise'?",
    ["--chart a.png --vary noise=1,2 --vary count=1:20:1"] = "20 lines",
    ["--measure order"] = "needs --chart",
    ["--csv a.csv"] = "option of 'throng run'",
  } do
    sweep.clean()
    local result = sweep.attempt(options)
    test.equal(result.status, 2, options)
    test.contains(result.err, complaint, options)
    test.equal(shell.run("ls *.csv*").out, "", options)
  end
end)

test("a broken scene or an unwritable file is named before any work", function()
  for _, case in ipairs {
    { "--vary noise=1,2", "scene.lua:1:", "local = 1" },
    { "--out missing/runs.csv", "missing/runs.csv: cannot write" },
    { "--series missing/series.csv", "missing/series.csv: cannot write" },
    { "--out . --overwrite", "a folder" },
  } do
    sweep.clean()
    local result = sweep.attempt(case[1], case[3])
    test.equal(result.status, 1, case[1])
    test.contains(result.err, case[2])
    test.equal(shell.run("ls *.csv").out, "", case[1])
  end
end)
