-- `throng sweep` on three real ranks of Open MPI, all on this machine.
local shell = require "support.shell"
local sweep = require "support.sweep"
local test = require "support.test"
local throng = require "support.throng"

-- Open MPI refuses root unless told, and never frees its own memory. Shared memory is all that local ranks need.
local MPIRUN = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 LSAN_OPTIONS=detect_leaks=0 "
  .. 'TSAN_OPTIONS="ignore_noninstrumented_modules=1 $TSAN_OPTIONS" '
  .. "mpirun --oversubscribe --mca plm isolated --mca pml ob1 --mca btl self,vader "
  .. "--mca oob_tcp_if_include lo "

local function on_three_ranks(options, scene)
  if not shell.has "mpirun" then test.skip "it needs Open MPI's mpirun" end
  return MPIRUN .. "-n 3 env " .. sweep.command(options, scene)
end

local OPTIONS = "--vary mood=slow,fails,extra --vary noise=1:3:1 --repeats 12 --steps 20 --series series.csv"

test("three ranks give the bytes of one machine, also after a kill", function()
  sweep.fresh(OPTIONS)
  local runs, series = sweep.text(), sweep.text "series.csv"
  sweep.clean()
  local result = shell.run(on_three_ranks(OPTIONS))
  test.equal(result.status, 0, result.err)
  test.equal(result.out, "108 runs in runs.csv\n")
  test.equal(sweep.text(), runs)
  test.equal(sweep.text "series.csv", series)

  sweep.clean()
  test.equal(sweep.signal_midway(sweep.command(OPTIONS), "KILL").status, 137)
  test.contains(shell.run(on_three_ranks(OPTIONS)).err, "runs were done before")
  test.equal(sweep.text(), runs)
end)

test("runs go to whichever rank is free", function()
  -- Two runs never end. Shared out in advance, or not at all, some of the other forty would wait behind them.
  local values = { "-1" }
  for i = 1, 41 do
    values[#values + 1] = i == 1 and "-2" or i
  end
  local scene = 'param "n" { default = 0 } function scene.update() while params.n < 0 do end end'
  sweep.clean()
  local command = on_three_ranks("--timeout 600 --steps 1 --vary n=" .. table.concat(values, ","), scene)
  -- Outcomes without measures are all of one size, which a finished sweep shows.
  sweep.fresh("--steps 1 --vary n=1:40:1", scene)
  local forty = #sweep.text "runs.csv.journal"
  sweep.clean()
  shell.run(shell.WAITING .. ([[
    %s &
    await '[ "$(cat runs.csv.journal | wc -c)" -eq %d ]'
    kill $!; finish]]):format(command, forty))
  test.equal(#sweep.text "runs.csv.journal", forty)
end)

test("a wrong command line is answered once", function()
  sweep.clean()
  local result = shell.run(on_three_ranks "--vary nois=1,2")
  test.equal(result.status, 2)
  test.equal(select(2, result.err:gsub("Did you mean 'noise'", "")), 1)
end)

test("the program does not need MPI's library to start", function()
  if not shell.has "ldd" then test.skip "it needs ldd" end
  local libraries = shell.run("ldd " .. shell.quote(throng.program)).out
  test.contains(libraries, "libc.so")
  test.lacks(libraries, "libmpi")
end)
