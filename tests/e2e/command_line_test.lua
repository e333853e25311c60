local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local COUNTER = [[
  world { size = vec(10, 10), dt = 0.5 }
  param "gain" { default = 1, min = 0, max = 10 }
  param "count" { default = 3, min = 1, max = 9, step = 1 }
  param "mode" { default = "calm", choices = { "calm", "wild" } }
  param "lit" { default = false }
  local Dot, Rock = species "dot" { vars = { n = 0 } }, species "rock" {}
  function scene.setup()
    for _ = 1, params.count do Dot:spawn {} end
    Rock:spawn {}
    print("ready", 1)
  end
  function Dot:step() self.n = self.n + params.gain end
  measure("total", function() return Dot:sum("n") end)
  measure("third", function() return 1 / 3 end)
]]

local function csv_rows(name)
  local text, rows = shell.read(shell.scratch(name)), {}
  test.matches(text, "\n$", "the end of " .. name)
  for line in text:gmatch "([^\n]*)\n" do
    local row = {}
    for cell in (line .. ","):gmatch "([^,]*)," do
      row[#row + 1] = tonumber(cell) or cell
    end
    rows[#rows + 1] = row
  end
  return rows
end

test("--json prints one object, and print goes to standard error", function()
  local run = throng.run(throng.scene(COUNTER), { steps = 4, seed = 9, set = { gain = 2, count = 5 } })
  test.equal(run.err, "ready\t1\n")
  test.equal(run.seed, 9)
  test.equal(run.steps, 4)
  test.equal(run.agents, 6)
  test.matches(run.hash, "^%x+$")
  test.equal(run.rules.dot, "compiled")
  test.equal(run.rules.rock, nil)
  test.equal(run.measures.total, 40)
  test.equal(run.measures.third, 1 / 3)
  test.near(run.slowdown, run.ms_per_step / 500, 1e-3)
  for _, phase in ipairs { "index", "rules", "motion" } do
    test.equal(type(run.phases[phase]), "number", phase)
  end
end)

test(
  "--interpret says so",
  function() test.equal(throng.run(throng.scene(COUNTER), { steps = 1, interpret = true }).rules.dot, "interpreted") end
)

test("the JSON stays valid with no steps, odd names and measures that are not finite", function()
  local run = throng.run(
    throng.scene [[
    measure('say "hi"\\\n', function() return 1 end)
    measure("größe", function() return 1e300 end)
    measure("nan", function() return 0 / 0 end)
    measure("inf", function() return 1 / 0 end)
  ]],
    { steps = 0 }
  )
  test.equal(run.measures['say "hi"\\\n'], 1)
  test.equal(run.measures["größe"], 1e300)
end)

test("without --json, a run takes 600 steps and shows the scene's prints and measures", function()
  local run = throng.call("run", throng.scene(COUNTER))
  test.equal(run.status, 0)
  test.contains(run.out, "ready\t1\n")
  test.matches(run.out, "total[^\n]*1,?800")
  test.equal(run.err, "")
end)

test("--csv has a row after setup and after every step", function()
  throng.run(throng.scene(COUNTER), { steps = 3, csv = "out.csv" })
  local rows = csv_rows "out.csv"
  test.equal(table.concat(rows[1], " "), "step time total third")
  test.equal(#rows, 5)
  for step = 0, 3 do
    for column, expected in ipairs { step, step / 2, step * 3, 1 / 3 } do
      test.equal(rows[step + 2][column], expected)
    end
  end
end)

test("--csv quotes a name with a comma or a quote", function()
  throng.run(throng.scene [[measure('a, "b"', function() return 1 end)]], { steps = 0, csv = "out.csv" })
  test.contains(shell.read(shell.scratch "out.csv"), 'step,time,"a, ""b"""\n')
end)

test("a scene's error keeps the CSV rows before it", function()
  local file = throng.scene(COUNTER .. 'function scene.update() if Dot:sum("n") > 12 then error("enough") end end')
  test.equal(throng.attempt(file, { csv = "out.csv" }).status, 1)
  test.equal(#csv_rows "out.csv", 6)
end)

-- The inner shell becomes the program, so its helper can signal it once the scene says that it is under way.
local function interrupt(scene)
  local watcher = "(for _ in $(seq 3000); do grep -q 'under way' log && break; sleep 0.02; done; kill -INT $$)"
  local script = (watcher .. " & exec env %s 2>log"):format(
    throng.command(throng.run_words(throng.scene(scene), { steps = 2000000000, csv = "out.csv" }))
  )
  shell.write(shell.scratch "log", "")
  return shell.run(shell.command { "sh", "-c", script })
end

test("Ctrl-C keeps whole CSV rows", function()
  local run = interrupt(COUNTER .. 'function scene.update() if Dot:sum("n") == 150 then print("under way") end end')
  test.equal(run.status, 130)
  local rows = csv_rows "out.csv"
  assert(#rows > 50, "rows were lost")
  for i = 2, #rows do
    test.equal(rows[i][3], (i - 2) * 3)
    test.equal(rows[i][4], 1 / 3)
  end
end)

test("Ctrl-C ends a scene that is stuck, and keeps its rows", function()
  local run = interrupt(COUNTER .. [[
    function scene.update()
      if Dot:sum("n") == 150 then print("under way") while true do end end
    end
  ]])
  test.equal(run.status, 130)
  test.equal(#csv_rows "out.csv", 51)
end)

test("list names every built-in scene, and each runs compiled from any folder", function()
  local listed, paths = throng.call "list", shell.files "scenes/*.lua"
  test.equal(listed.status, 0)
  assert(#paths > 0)
  for _, path in ipairs(paths) do
    local name = path:match "([^/]*)%.lua$"
    test.contains(listed.out, name)
    local run = throng.run(name, { steps = 2 })
    test.equal(run.hash, throng.run(path, { steps = 2 }).hash)
    for species, mode in pairs(run.rules) do
      test.equal(mode, "compiled", name .. "'s " .. species)
    end
    test.lacks(throng.call("check", name).out, "note:")
  end
end)

test("--help covers the commands and options, and --version gives a version", function()
  local help, version = throng.call "--help", throng.call "--version"
  test.equal(help.status, 0)
  for word in ("run check list --steps --seed --threads --set --interpret --csv --png --json"):gmatch "%S+" do
    test.contains(help.out, word)
  end
  test.equal(version.status, 0)
  test.matches(version.out, "%d+%.%d+%.%d+")
end)

test("check says of each rule whether it compiles, and where and why not", function()
  local run = throng.call(
    "check",
    throng.scene [[
    local Quick, Wordy = species "quick" {}, species "wordy" { vars = { label = "" } }
    function Quick:step() self:turn(1) end
    function Wordy:step()
      self.label = string.format("%d", self.id)
    end
  ]]
  )
  test.equal(run.status, 0)
  test.matches(run.out, "quick[^\n]*compiled")
  test.matches(run.out, "wordy[^\n]*interpreted")
  test.matches(run.out, "scene%.lua:4: note: [^\n]*string%.format")
end)

test("check has no note for ^, which gives the same bits everywhere", function()
  local function notes(power)
    local text = 'local Dot = species "dot" { vars = { n = 2 } }\nfunction Dot:step() self.n = self.n ^ %s end'
    return throng.call("check", throng.scene(text:format(power))).out
  end
  test.lacks(notes "1.7", "note:")
  test.lacks(notes "2", "note:")
end)

test("check fails on a scene's error", function()
  local run = throng.call("check", throng.scene "\nworld { szie = 1 }")
  test.equal(run.status, 1)
  test.matches(run.err, "^scene%.lua:2: ")
end)

for _, fault in ipairs {
  { "run", 2, "scene" },
  { "run flok", 2, "'flock'" },
  { "check flok", 2, "'flock'" },
  { "rnu scene.lua", 2, "'run'" },
  { "run scene.lua extra", 2, "extra" },
  { "run scene.lua --stpes 3", 2, "--steps" },
  { "run scene.lua --steps", 2, "--steps" },
  { "run scene.lua --steps many", 2, "many" },
  { "run scene.lua --steps -1", 2, "--steps" },
  { "run scene.lua --steps 1.5", 2, "--steps" },
  { "run scene.lua --steps 99999999999999999999", 2, "--steps" },
  { "run scene.lua --seed 1x", 2, "--seed" },
  { "run scene.lua --threads -2", 2, "--threads" },
  { "run scene.lua --threads 100000", 2, "--threads" },
  { "run scene.lua --index gird", 2, "grid" },
  { "run scene.lua --set gain", 2, "=" },
  { "run scene.lua --set gian=1", 2, "'gain'" },
  { "run scene.lua --set gain=11", 2, "10" },
  { "run scene.lua --set gain=nan", 2, "gain" },
  { "run scene.lua --set gain=", 2, "gain" },
  { "run scene.lua --set count=2.5", 2, "count" },
  { "run scene.lua --set mode=wlid", 2, "'wild'" },
  { "run scene.lua --set lit=maybe", 2, "true" },
  { "run missing.lua", 1, "missing.lua" },
  { "run ./", 1, "./" },
  { "run scene.lua --csv missing/out.csv", 1, "missing/out.csv" },
  { "run scene.lua --png missing/out.png", 1, "missing/out.png" },
} do
  test(("throng %s exits with %d"):format(fault[1], fault[2]), function()
    throng.scene((COUNTER:gsub("print%b()", "")))
    local run = shell.run(throng.command {} .. " " .. fault[1])
    test.equal(run.status, fault[2])
    test.contains(run.err, fault[3])
    test.equal(run.out, "")
  end)
end

test("wrong usage leaves an earlier CSV file as it was", function()
  shell.write(shell.scratch "out.csv", "precious\n")
  test.equal(throng.attempt(throng.scene(COUNTER), { csv = "out.csv", set = { gain = 99 } }).status, 2)
  test.equal(shell.read(shell.scratch "out.csv"), "precious\n")
end)
