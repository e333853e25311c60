-- The run's past, as a rail to drag back along, with the buttons for snapshots at its end.
local commands = require("ui.shell.commands")
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local timeline = { HEIGHT = 26 }

local MARGIN, READING_WIDTH = 8, 116
local BUTTONS = { { command = "snapshot.open", label = "Open" }, { command = "snapshot.save", label = "Snapshot" } }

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

---@param rail Rect
---@param reading Rect
local function draw_rail(rail, reading)
  local frame = assert(session.frame)
  local span, step = frame.last_step - frame.first_step, wanted or frame.steps
  local share =
    widgets.rail("timeline", rail, span > 0 and (step - frame.first_step) / span or 1, step == frame.last_step)
  if share then go_to(frame.first_step + math.floor(share * span + 0.5)) end
  if layout.hovered(rail) then
    local tip = "Drag back to rewind. Playing repeats the run, until you change something."
    layout.tip = { text = frame.timeline_note ~= "" and frame.timeline_note or tip, rect = rail }
  end
  local behind = frame.last_step - step
  local words = behind > 0 and text.count(behind) .. (behind == 1 and " step back" or " steps back") or "latest step"
  text.draw(words, reading, { size = theme.SMALL, color = behind > 0 and theme.color.accent or theme.color.faint })
end

---@param rect Rect
function timeline.draw(rect)
  local right, y, height = rect.x + rect.w - MARGIN, rect.y + 5, rect.h - 2
  for _, button in ipairs(BUTTONS) do
    local command, width = commands.find(button.command), widgets.button_width(button.label)
    local options = { label = button.label, quiet = true, tip = command.label .. "   " .. keymap.hint(button.command) }
    right = right - width
    if widgets.button("menu/" .. button.command, layout.rect(right, y, width, height), options) then command.run() end
  end
  right = right - READING_WIDTH
  if not session.frame then return end
  local left = rect.x + 2 * MARGIN
  draw_rail(layout.rect(left, y, right - left - MARGIN, height), layout.rect(right, y, READING_WIDTH, height))
end

return timeline
