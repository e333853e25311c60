-- Runs the cases that a file declares with support.test, or those whose names contain TEXT.
-- usage: lua5.4 tests/run.lua FILE PROGRAM [TEXT]
local file, program, wanted = ...
if not program then
  io.stderr:write "usage: lua5.4 tests/run.lua FILE PROGRAM [TEXT]\n"
  os.exit(2)
end
package.path = arg[0]:gsub("run%.lua$", "?.lua;") .. package.path

local shell = require "support.shell"
local test = require "support.test"
require("support.throng").program = shell.absolute(program)
shell.processor_seconds = 900 -- a loop that the program fails to stop must not outlive the tests

dofile(file)
local passed, failed, skipped = test.run_all(wanted or "")
shell.remove_scratch()
local SKIPPED = 77 -- as tests/CMakeLists.txt tells CTest
if passed + failed == 0 and skipped > 0 then os.exit(SKIPPED) end
os.exit(passed > 0 and failed == 0)
