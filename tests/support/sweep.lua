-- Runs `throng sweep` on a small scene that can be made to fail, hang or stop.
local csv = require "support.csv"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local sweep = {}

sweep.SCENE = [[
world { size = vec(20, 20), wrap = true }
param "noise" { default = 1, min = -5, max = 5 }
param "count" { default = 30, min = 1, max = 100, step = 1 }
param "mood" { choices = { "calm", "fails", "loops", "matches", "stops", "extra", "slow" } }
local Dot = species "dot" {}
function scene.setup()
  for _ = 1, params.count do Dot:spawn { speed = 1 } end
  if params.mood == "extra" then measure("extra", function() return 7 end) end
end
function Dot:step() self:turn((math.random() - 0.5) * params.noise) end
function scene.update()
  if world.steps ~= 3 then return end
  if params.mood == "fails" then error 'a "bad", day' end
  while params.mood == "loops" do end
  if params.mood == "matches" then ("a"):rep(40):find(("a*"):rep(40) .. "b") end
  if params.mood == "stops" then world:stop() end
  if params.mood == "slow" then for _ = 1, 3e5 do end end
  if params.mood == "slow" and params.noise > 2 then while pcall(read_file, "hold") do end end
end
measure("order", function() return Dot:mean("heading"):length() end)
]]

function sweep.clean() shell.run "rm -f *.csv *.journal *.png" end

-- The command line for some options, which the shell splits.
function sweep.command(options, scene)
  return throng.command { "sweep", throng.scene(scene or sweep.SCENE) } .. " " .. options
end

function sweep.attempt(options, scene) return shell.run(sweep.command(options, scene)) end

function sweep.text(file) return shell.read(shell.scratch(file or "runs.csv")) end

-- A sweep that must succeed, with no earlier files. Gives the rows and the header of runs.csv.
function sweep.fresh(options, scene)
  sweep.clean()
  local result = sweep.attempt(options, scene)
  test.equal(result.status, 0, result.err)
  return csv.decode(sweep.text())
end

function sweep.column(rows, name)
  local cells = {}
  for i, row in ipairs(rows) do
    cells[i] = row[name]
  end
  return table.concat(cells, " ")
end

-- Starts a command, and sends it a signal once some runs are done. Gives its result.
-- Slow runs with much noise do not end meanwhile, so the signal cannot come too late.
function sweep.signal_midway(command, signal)
  return shell.run(shell.WAITING .. ([[
    touch hold; trap 'rm hold' EXIT
    %s &
    await '[ "$(cat runs.csv.journal 2>/dev/null | wc -c)" -ge 2000 ]'
    kill -%s $!; finish]]):format(command, signal))
end

-- A sweep whose clock stands still until only endless runs are left: `healthy` runs with the measure "order" are done,
-- and each endless one has read its pipe, which the options must name.
function sweep.with_endless_runs(options, scene, healthy, pipes)
  return shell.run(shell.WAITING .. ([[
    pipes='%s'; rm -f clock $pipes; mkfifo $pipes
    THRONG_CLOCK=clock %s &
    for pipe in $pipes; do await "timeout 1 sh -c ': >$pipe'"; done
    await '[ "$(grep -ao order runs.csv.journal | wc -l)" -ge %d ]'
    await "printf %%50s '' >>clock; false"
    finish]]):format(table.concat(pipes, " "), sweep.command(options, scene), healthy))
end

return sweep
