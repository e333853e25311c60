-- Stop, in the real window.
local driver = require "window.driver"
local test = require "support.test"
local throng = require "support.throng"

local DOTS = 'local Dot = species "dot" { vars = { n = 0 } } function scene.setup() Dot:spawn {} end\n'

local function stop_at_line_two(window)
  window:click "stalled/Stop"
  local seen = window:await("the scene to stop", function(now) return now.fault ~= nil and not now.stalled end)
  test.contains(seen.fault.message, "stopped")
  if not (throng.defers_signals() and seen.fault.message:find "stuck") then test.equal(seen.fault.line, 2) end
  return seen
end

local function mend(window, stopped)
  throng.scene(DOTS)
  return window:await("the run to go on", function(now) return not now.fault and now.steps > stopped.steps + 1 end)
end

test("Stop ends loops in a compiled rule and in a drawing, and the mended scene keeps its run", function()
  local window <close> = driver.open { throng.scene(DOTS) }
  for _, loop in ipairs {
    "function Dot:step() while self.n >= 0 do self.n = self.n + 1 end end",
    "function scene.draw() while true do pcall(coroutine.wrap(function() while true do end end)) end end",
  } do
    throng.scene(DOTS .. loop)
    test.equal(mend(window, stop_at_line_two(window)).runs, 1)
  end
end)

test("Stop gives up a slow string pattern, and the mended scene starts again", function()
  local window <close> = driver.open { throng.scene(DOTS) }
  throng.scene(DOTS .. 'function scene.update() local _ = ("a"):rep(300):find((".-"):rep(30) .. "b") end')
  local stopped = stop_at_line_two(window)
  test.contains(stopped.fault.message, "string pattern")
  test.equal(mend(window, stopped).runs, 2)
end)

test("Stop names the line of a loop in a button", function()
  local window <close> = driver.open { throng.scene(DOTS .. 'button("Spin", function() while true do end end)') }
  window:click "button/Spin"
  stop_at_line_two(window)
end)
