-- Time in the scene's own unit, and the moment at which its runs pause.
local session = require("ui.model.session")

local clock = {}

--- A plural. A scene that names none counts steps.
---@return string
function clock.unit() return session.report and session.report.time_unit or "steps" end

--- How many of those a step takes.
---@return number
function clock.per_step() return clock.unit() == "steps" and 1 or session.report.timing.dt end

--- The time for the status line, unless that would only repeat the step.
---@param time number
---@return string?
function clock.reading(time)
  local unit = session.report and session.report.time_unit or "seconds"
  return unit ~= "steps" and ("%.1f %s"):format(time, unit == "seconds" and "s" or unit) or nil
end

---@return number?
function clock.run_until() return session.until_step and session.until_step * clock.per_step() end

--- Every run pauses at the first step that reaches this moment. One that is before it goes on.
---@param moment number? nil for no end
function clock.set_until(moment)
  session.until_step = moment and math.max(math.ceil(math.min(moment / clock.per_step(), 2 ^ 53) - 1e-6), 1)
  local ahead = session.until_step ~= nil and session.until_step > session.frame.steps and not session.frame.stopped
  if ahead or session.running() then session.play(true) end
end

return clock
