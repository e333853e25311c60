-- The run's past, as a rail to drag back along.
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local timeline = {}

local READING_FROM = 260 -- a shorter rail has no room for words beside it

-- Where the user wants to be. One step is asked for at a time, or a quick drag would keep any from being reached.
local wanted, asked ---@type integer?, integer?
local told_of_code = false

-- Playing on from the past repeats the changes to parameters, until a report has come from the present again.
local replaying = false

local function ask()
  if not session.caught_up() or session.frame.seeking then return end
  if wanted == asked then
    wanted, asked = nil, nil
  else
    asked = wanted
    session.send("seek", { whole = wanted })
  end
end

---@param step integer
local function go_to(step)
  local frame = session.frame
  if not frame or not session.opened then return end
  if frame.first_step == frame.last_step and frame.timeline_note ~= "" then
    return notices.say("No rewinding: " .. frame.timeline_note, true)
  end
  if session.playing then session.play(false) end
  step = math.max(math.min(step, frame.last_step), frame.first_step)
  if step == (wanted or frame.steps) then return end
  wanted = step
  ask()
end

---@param steps integer
function timeline.move(steps)
  if session.frame then go_to((wanted or session.frame.steps) + steps) end
end

session.listen(function(frame)
  if frame.dimensions == 0 then return end
  if (asked or replaying) and session.caught_up() and not frame.seeking and frame.report ~= "" then
    session.adopt_params()
    replaying = frame.steps < frame.last_step
  end
  ask()
  session.series.cursor = frame.steps < frame.last_step and frame.steps or nil
  if frame.earlier_code and not told_of_code then
    notices.say(("This moment runs the code as it was then. %s applies the new."):format(keymap.hint("save")))
  end
  told_of_code = frame.earlier_code
end)

---@param rect Rect
function timeline.draw(rect)
  local frame = session.frame
  if not frame then return end
  local span, step = frame.last_step - frame.first_step, wanted or frame.steps
  local behind, style = frame.last_step - step, { size = theme.SMALL }
  local words = behind > 0 and text.count(behind) .. (behind == 1 and " step back" or " steps back") or "latest step"
  local reading = rect.w >= READING_FROM and text.width("00,000 steps back", style) or 0
  local rail = layout.rect(rect.x + 8, rect.y, rect.w - reading - 16, rect.h)
  local place = span > 0 and (step - frame.first_step) / span or 1
  local share, nudged =
    widgets.rail("timeline", rail, { share = place, label = "Timeline", value = words, quiet = behind == 0 })
  if share then go_to(frame.first_step + math.floor(share * span + 0.5)) end
  if nudged then go_to(step + math.floor(nudged * math.max(span // 100, 1))) end
  if layout.hovered(rail) then
    local tip = "Drag back to rewind. Playing repeats the run, until you change something."
    layout.tip = { text = frame.timeline_note ~= "" and frame.timeline_note or tip, rect = rail }
  end
  style.color = behind > 0 and theme.color.accent or theme.color.faint
  if reading > 0 then text.draw(words, layout.rect(rect.x + rect.w - reading, rect.y, reading, rect.h), style) end
end

return timeline
