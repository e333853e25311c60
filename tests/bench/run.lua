-- Runs the suites of suites/, or those named, and exits with 1 if a figure misses its target.
-- usage: lua5.4 tests/bench/run.lua PROGRAM [--repeats N] [SUITE...]
package.path = arg[0]:gsub("run%.lua$", "../?.lua;") .. package.path

local bench = require "bench.bench"
local shell = require "support.shell"
local throng = require "support.throng"

local function finish(status)
  shell.remove_scratch()
  os.exit(status)
end

local function refuse(message)
  io.stderr:write(message, "\n")
  finish(2)
end

local paths, all = {}, {}
for i, path in ipairs(shell.files "tests/bench/suites/*.lua") do
  all[i] = path:match "([^/]*)%.lua$"
  paths[all[i]] = path
end

local words, chosen = { ... }, {}
throng.program = shell.absolute(table.remove(words, 1))
while #words > 0 do
  local word = table.remove(words, 1)
  if word == "--repeats" then
    bench.repeats = tonumber((table.remove(words, 1) or ""):match "^[1-9]%d*$") or refuse "--repeats takes a count."
  elseif paths[word] then
    chosen[#chosen + 1] = word
  else
    refuse(("No suite is called '%s'. Choose from: %s."):format(word, table.concat(all, ", ")))
  end
end

io.stdout:setvbuf "line"
print(("%s. Each time is the best of %d, with the programs taking turns."):format(bench.machine(), bench.repeats))
for _, name in ipairs(#chosen > 0 and chosen or all) do
  print("\n" .. name)
  dofile(paths[name])
end
print(bench.misses == 0 and "\nEvery target is met." or ("\nTargets missed: %d."):format(bench.misses))
finish(bench.misses == 0 and 0 or 1)
