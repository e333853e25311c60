-- Tables and charts say what they are, and what was typed is understood or questioned.
local csv = require "support.csv"
local shell = require "support.shell"
local sweep = require "support.sweep"
local test = require "support.test"
local throng = require "support.throng"

local column = sweep.column

local function call(words) return shell.run(throng.command {} .. " " .. words) end

test("a run that has ended keeps its last values, in the series and in the chart", function()
  -- Two runs have the values 0 and 10 throughout, so their mean is the same whichever of them ends early.
  local first = sweep.fresh("--steps 0", 'local r = math.random() measure("r", function() return r end)')[1].r
  local scene = [[
    local value = math.random() == %s and 0 or 10
    function scene.update() if world.steps == 2 and value == %d then world:stop() end end
    measure("value", function() return value end)]]
  local function chart(ends_early)
    sweep.fresh("--repeats 2 --steps 4 --series s.csv --chart c.png --against time", scene:format(first, ends_early))
    test.equal(column(csv.decode(sweep.text "s.csv"), "value"), "0 0 0 0 0 10 10 10 10 10")
    return sweep.text "c.png"
  end
  assert(chart(0) == chart(10), "the chart shows the run that is left")
  sweep.fresh("--steps 7 --every 3 --series s.csv --set mood=stops")
  test.equal(column(csv.decode(sweep.text "s.csv"), "step"), "0 3 6 7")
end)

test("whatever the scene read belongs to a run's identity", function()
  local scene = [[
    local rate = require "rate"
    local data, extra = 0, 0
    function scene.setup() data = tonumber(read_file "data.txt") end
    function scene.update() extra = pcall(read_file, "extra.txt") and 100 or 0 end
    measure("sum", function() return rate + data + extra end)]]
  shell.write(shell.scratch "rate.lua", "return 1")
  shell.write(shell.scratch "data.txt", "10")
  test.equal(sweep.fresh("--steps 1", scene)[1].sum, "11")
  local changes = { { "rate.lua", "return 2", "12" }, { "data.txt", "20", "22" }, { "extra.txt", "", "122" } }
  for _, change in ipairs(changes) do
    test.contains(sweep.attempt("--steps 1", scene).err, "done before")
    shell.write(shell.scratch(change[1]), change[2])
    local result = sweep.attempt("--steps 1", scene)
    test.equal(result.status, 1)
    test.contains(result.err, change[1] .. " has changed")
    shell.run "rm runs.csv"
    test.lacks(sweep.attempt("--steps 1", scene).err, "done before")
    test.equal(csv.decode(sweep.text())[1].sum, change[3])
  end
  local in_copy = "cd copy && " .. sweep.command("--steps 1", scene)
  shell.run "mkdir copy && cp *.* copy"
  test.contains(shell.run(in_copy).err, "done before", "a copy of the folder")
  test.contains(shell.run("echo 30 >copy/data.txt; " .. in_copy).err, "data.txt has changed")
end)

test("a measure that has no meaning before the first step leaves an empty cell", function()
  local scene = [[local last
    function scene.update() last = { value = world.steps } end
    measure("latest", function() return last.value end)]]
  sweep.fresh("--steps 2 --series s.csv", scene)
  test.equal(column(csv.decode(sweep.text "s.csv"), "latest"), " 1 2")
  test.equal(column(csv.decode(call("run scene.lua --steps 2 --csv -").out), "latest"), " 1 2")
  local broken = 'measure("never", function() return missing.value end)'
  test.contains(sweep.attempt("--steps 2 --series s.csv --overwrite", broken).err, "Every run failed")
end)

test("a measure named as a column of the table gets a name of its own", function()
  throng.scene 'measure("time", function() return 7 end) measure("step", function() return 0 / 0 end)'
  test.equal(call("run scene.lua --steps 0 --csv -").out, "step,time,time (measure),step (measure)\n0,0,7,\n")
end)

test("each --measure gets a chart", function()
  local scene = 'param "x" { default = 0 } for i, name in ipairs { "a", "b", "c" } do '
    .. "measure(name, function() return params.x * (i == %d and -1 or 1) end) end"
  local function chart(flipped)
    sweep.fresh("--vary x=1,2 --steps 0 --chart c.png --measure a --measure B --measure c", scene:format(flipped))
    return sweep.text "c.png"
  end
  local plain = chart(0)
  for flipped = 1, 2 do
    assert(chart(flipped) ~= plain, "the measure is not shown")
  end
end)

test("a setting that a snapshot cannot take up says that it needs a restart", function()
  throng.scene [[param "D" { default = 1 } param "live" { default = 1 }
    local f = field "f" { diffuse = params.D }
    measure("sum", function() return f.diffuse + params.live end)]]
  call "run scene.lua --steps 1 --save a.throng"
  test.contains(call("run --load a.throng --steps 1 --set D=5").err, "'D' needs a restart")
  test.equal(call("run --load a.throng --steps 1 --set D=1 --set live=5").err, "")
end)

local TYPED = [[
param "n" { default = 1 } param "share" { default = 0, max = 100 } param "way" { choices = { "left", "Right" } }
measure("n", function() return params.n end) measure("right", function() return params.way == "Right" end)]]

test("numbers, spaces and letter case are taken as people type them", function()
  throng.scene(TYPED)
  for options, expected in pairs {
    ["--steps 1e1"] = "^10 steps",
    ["--steps = 3"] = "^3 steps",
    ["--steps= 3"] = "^3 steps",
    ["--steps '1 000'"] = "^1000 steps",
    ["--set 'n = 4'"] = "n = 4\n",
    ["--set n = 4"] = "n = 4\n",
    ["--set n =4"] = "n = 4\n",
    ["--set n= -4"] = "n = %-4\n",
    ["--set n=60%"] = "n = 0.6\n",
    ["--set n=1,000,000"] = "n = 1000000\n",
    ["--set way=RIGHT --index Tree --timeout 60,5"] = "right = 1\n",
  } do
    local result = call("run scene.lua " .. options)
    test.equal(result.err, "", options)
    test.matches(result.out, expected, options)
  end
  test.equal(call("run Flock --steps 0 --set birds=50").status, 0)
end)

test("what was probably meant otherwise is said", function()
  throng.scene(TYPED)
  for words, said in pairs {
    ["run scene.lua --set n=10.000"] = "is read as 10%. If you meant 10000",
    ["run scene.lua --steps 2.000"] = "is read as 2%. If you meant 2000",
    ["run scene.lua --set share=60%"] = "is read as 0%.6%. If you meant 60",
    ["run scene.lua --steps 1,000"] = "could mean 1000 or 1%.",
    ["run scene.lua --max-agents 1,000"] = "could mean 1000 or 1%.",
    ["sweep scene.lua --vary n=0:0.1:1"] = "one value.*Did you mean 0:1:0%.1%?",
    ["sweep scene.lua --vary n=500,1,000"] = "is 3 values.*If you meant 1000",
    ["sweep scene.lua --vary n=500,1,250"] = "is 3 values.*If you meant 1250",
    ["sweep scene.lua --vary n=5,10.000"] = "If you meant 10000",
  } do
    sweep.clean()
    test.matches(call(words).err, said, words)
  end
  sweep.clean()
  test.lacks(call("sweep scene.lua --vary n=1,10,100,500").err, "note")
end)

test("a sweep is a plain one in a Slurm job whose tasks cannot meet", function()
  for _, task in ipairs { 0, 2 } do
    sweep.clean()
    local job = ("SLURM_JOB_ID=7 SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=%d "):format(task)
    local result = shell.run(job .. sweep.command "--repeats 2 --steps 1")
    test.equal(result.out, "2 runs in runs.csv\n", result.err)
  end
end)
