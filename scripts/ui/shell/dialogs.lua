-- What takes over the whole window until it is dealt with: a question, the list of keys, and the menu's rest.
local access = require("ui.kit.access")
local commands = require("ui.shell.commands")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local menu = require("ui.shell.menu")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local dialogs = {}

local MARGIN, KEY_WIDTH, MIN_COLUMN = 18, 64, 250

local function dialog(id, widest, draw)
  local screen = layout.screen
  local width, height = math.min(widest, screen.w - 24), math.min(layout.recall(id), screen.h - 24)
  local rect = layout.rect((screen.w - width) // 2, (screen.h - height) // 2, width, height)
  gfx.box(0, 0, screen.w + 1, screen.h + 1, theme.color.veil)
  widgets.surface(rect)
  access.within("Dialog", function() layout.scroll(id, rect, MARGIN, draw, true) end)
  return rect
end

local function draw_question()
  local answers, answer = notices.question.answers, nil
  widgets.paragraph(notices.question.text, { size = 14 }, "status")
  layout.space(8)
  local place = layout.flow()
  for i, option in ipairs(answers) do
    local rect = place(widgets.button_width(option.label) + 8)
    if widgets.button("answer/" .. option.label, rect, { label = option.label, primary = i == 1 }) then
      answer = option
    end
  end
  input.offer_keys(function(key)
    answer = key.name == "return" and answers[1] or key.name == "escape" and answers[#answers] or answer
    return key.name ~= "tab"
  end)
  if not answer then return end
  notices.question = nil
  if answer.run then answer.run() end
end

local function draw_keys(title, keys)
  widgets.paragraph(title, { color = theme.color.accent }, "heading")
  for _, entry in ipairs(keys) do
    local row, label = layout.row(theme.LINE), keymap.print(entry.key)
    local cap = layout.rect(row.x, row.y - 1, math.min(math.max(text.width(label) + 8, 20), KEY_WIDTH - 4), 20)
    layout.describe(row, { role = "text", label = label .. ": " .. entry.about })
    gfx.box(cap.x, cap.y, cap.w, cap.h, theme.color.control, 4)
    text.draw(label, cap, { size = theme.SMALL, align = 0.5 })
    text.draw(entry.about, layout.rect(row.x + KEY_WIDTH, row.y, row.w - KEY_WIDTH, row.h))
  end
end

local function draw_help()
  if widgets.heading("help", "Keys") then state.help = false end
  local column = layout.column
  local columns = math.max(math.floor(column.w / MIN_COLUMN), 1)
  local width, tallest = column.w / columns, 0
  for i, group in ipairs(keymap.GROUPS) do
    local keys, place = {}, (i - 1) % columns
    for _, entry in ipairs(group) do
      if not keymap.withheld[entry[1]] then
        keys[#keys + 1] = { key = entry[2], about = commands.find(entry[1]).label }
      end
    end
    local height = layout.stack(
      column.x + place * width,
      column.y,
      width - 8,
      function() draw_keys(group.title, keys) end
    )
    tallest = math.max(place == 0 and 0 or tallest, height)
    if place == columns - 1 or i == #keymap.GROUPS then layout.row(tallest + 6) end
  end
  if session.report and #session.report.keys > 0 then draw_keys("This scene", session.report.keys) end
  widgets.note(
    "Tab goes from control to control. Enter or Space presses one, the arrows move a slider, and Esc leaves them. "
      .. "Drag to pan, and scroll to zoom. In 3D, drag to orbit, and drag with Shift to pan. "
      .. "While a tool is chosen, the right button moves the view."
  )
end

---@return boolean
function dialogs.showing() return notices.question ~= nil or state.help or state.more end

function dialogs.draw()
  if notices.question then
    dialog("question", 420, draw_question)
  elseif state.help then
    local rect = dialog("help", 880, draw_help)
    if input.pressed and not layout.hovered(rect) then state.help = false end
  elseif state.more then
    local rect = dialog("more", 420, menu.draw_more)
    if input.pressed and not layout.hovered(rect) then state.more = false end
  end
end

return dialogs
