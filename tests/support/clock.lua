-- Runs the program against a clock that stands still until the test moves it, so that a time limit is passed at the
-- same point on any machine. See THRONG_CLOCK in engine/base/os/clock.h.
local shell = require "support.shell"

local clock = {}

local SCRIPT = [[
  : >clock; : >said
  THRONG_CLOCK=clock %s >said 2>&1 &
  pass() { printf "%%$1s" "" >>clock; }
  said() { await "grep -q '$1' said"; }
  keep_ticking() { await "pass 50; false"; }
  lives_on() { sleep 0.2; kill -0 $! && echo "lived on"; }
  %s
  finish]]

-- Starts a command, and then runs a script that may use shell.WAITING and these:
--   said TEXT      waits until the program has printed it
--   pass MS        moves the clock on; more than 250 at once is a suspension
--   keep_ticking   moves it on until the program ends
--   lives_on       prints "lived on" if the program still runs after ten ticks of its watchdog
-- Gives the program's status, all that it printed as `err`, and what the script printed as `out`.
function clock.run(command, script)
  local result = shell.run(shell.WAITING .. SCRIPT:format(command, script))
  result.err = shell.read(shell.scratch "said")
  return result
end

return clock
