-- Runs the suites of suites/, or those named, and exits with 1 if a figure misses its reference.
-- usage: lua5.4 tests/validate/run.lua PROGRAM [SUITE...]
package.path = arg[0]:gsub("run%.lua$", "../?.lua;") .. package.path

local shell = require "support.shell"
local throng = require "support.throng"
local validate = require "validate.validate"

local function finish(status)
  shell.remove_scratch()
  os.exit(status)
end

throng.program = shell.absolute(arg[1])
local all, chosen = validate.suites(), { table.unpack(arg, 2) }
for _, name in ipairs(chosen) do
  if not all[name] then
    io.stderr:write(("No suite is called '%s'. Choose from: %s.\n"):format(name, table.concat(all, ", ")))
    finish(2)
  end
end

io.stdout:setvbuf "line"
print(validate.ROW:format("", "ours", "reference", ""))
for _, name in ipairs(#chosen > 0 and chosen or all) do
  print(name)
  dofile(all[name])
end
print(("\n%d met, %d missed, %d skipped."):format(validate.met, validate.missed, validate.skipped))
finish(validate.missed == 0 and 0 or 1)
