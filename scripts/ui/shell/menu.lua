-- The bar along the bottom: a row that runs the scene, and one that shows things.
-- To add to it, name a command in a row. What has no room goes behind the button More.
local access = require("ui.kit.access")
local commands = require("ui.shell.commands")
local field = require("ui.kit.field")
local gfx = require("native.gfx")
local host = require("native.host")
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local timeline = require("ui.shell.timeline")
local widgets = require("ui.kit.widgets")

---@class MenuItem
---@field command? string
---@field label? string in place of the command's own
---@field icon? string|fun(): string
---@field width? number
---@field fills? boolean takes what its row has to spare
---@field spare? integer the highest is the first to leave a row that is too short
---@field draw? fun(rect: Rect) for an item that is not a button

local menu = {}

local MARGIN, GAP = 8, 2

local function speed_label(speed)
  if speed == math.huge then return "Max" end
  return speed < 1 and ("1/%.0f×"):format(1 / speed) or speed .. "×"
end

local function draw_speed(rect)
  local speeds, stop = session.SPEEDS, 1
  while speeds[stop] ~= session.speed do
    stop = stop + 1
  end
  local rail = layout.rect(rect.x + 8, rect.y, rect.w - 62, rect.h)
  local shown = { share = (stop - 1) / (#speeds - 1), label = "Speed", value = speed_label(session.speed) }
  local share, nudged = widgets.rail("menu/speed", rail, shown)
  local wanted = share and math.floor(share * (#speeds - 1) + 1.5) or nudged and stop + nudged
  local speed = wanted and speeds[math.max(math.min(wanted, #speeds), 1)]
  if speed and speed ~= session.speed then session.set_speed(speed) end
  if layout.hovered(rail) then layout.tip = { text = "Speed   [ and ]", rect = rail } end
  text.draw(speed_label(session.speed), layout.rect(rect.x + rect.w - 48, rect.y, 48, rect.h))
end

local function draw_seed(rect)
  local left = text.draw("Seed", rect, { color = theme.color.faint }) + 6
  local box = layout.target(layout.rect(left, rect.y + 3, rect.x + rect.w - left - 6, rect.h - 6))
  local typed = field("menu/seed", box, tostring(session.seed), { label = "Seed" })
  if not typed then return end
  local number, remark = host.read_number(typed)
  local seed = number and math.tointeger(number)
  if remark or not seed then
    notices.say(remark or ("A seed is a whole number, and '%s' is not."):format(typed), true)
  end
  if not seed then return end
  session.seed = seed
  session.restart()
end

---@type MenuItem[][]
local ROWS = {
  {
    { command = "restart", icon = "restart" },
    { command = "play", icon = function() return session.running() and "pause" or "play" end },
    { command = "step", icon = "step" },
    { width = 130, fills = true, draw = timeline.draw },
    { label = "Speed", width = 144, draw = draw_speed, spare = 1 },
    { width = 116, draw = draw_seed, spare = 2 },
    { command = "snapshot.open", label = "Open", spare = 4 },
    { command = "snapshot.save", label = "Snapshot", spare = 3 },
  },
  {
    { command = "gallery", spare = 2 },
    { width = 0, fills = true, draw = function() end },
    { command = "panel.about" },
    { command = "panel.controls" },
    { command = "panel.tools" },
    { command = "panel.plots" },
    { command = "panel.experiment", spare = 6 },
    { command = "panel.code", spare = 1 },
    { command = "panel.console", spare = 7 },
    { command = "panel.view", spare = 4 },
    { command = "zen", label = "Zen", spare = 3 },
    { command = "help", label = "?", spare = 5 },
  },
}

local MORE = { command = "more", icon = "more" }

local left_out = {} ---@type MenuItem[]

local function row_height() return math.max(30, theme.TARGET) end
local function label_of(item) return item.label or commands.find(item.command).label end

local function width_of(item)
  return item.width or item.icon and math.max(32, theme.TARGET) or widgets.button_width(label_of(item))
end

local function room_left(items)
  local room = layout.screen.w - 2 * MARGIN + GAP
  for _, item in ipairs(items) do
    room = room - width_of(item) - GAP
  end
  return room
end

--- Those of a row's items that fit. The others join `left_out`.
---@param last boolean the row that gets More
---@return MenuItem[]
local function fitting(row, last)
  local items, first_gone = {}, #left_out + 1
  for _, item in ipairs(row) do
    if not (item.command and commands.find(item.command).hidden) then items[#items + 1] = item end
  end
  while true do
    if last and #left_out > 0 and items[#items] ~= MORE then items[#items + 1] = MORE end
    local worst
    for i, item in ipairs(items) do
      if item.spare and (not worst or item.spare > items[worst].spare) then worst = i end
    end
    if room_left(items) >= 0 or not worst then return items end
    table.insert(left_out, first_gone, table.remove(items, worst))
  end
end

local function draw_button(item, rect)
  local command = commands.find(item.command)
  local clicked = widgets.button("menu/" .. item.command, rect, {
    label = not item.icon and label_of(item) or nil,
    name = item.command == "play" and (session.running() and "Pause" or "Play") or command.label,
    icon = type(item.icon) == "function" and item.icon() or item.icon,
    on = command.on and command.on(),
    quiet = item.command ~= "play",
    tip = command.label .. "   " .. keymap.hint(item.command),
  })
  if clicked then command.run() end
end

local function draw_items(items, y)
  local x, room = MARGIN, room_left(items)
  for _, item in ipairs(items) do
    local rect = layout.rect(x, y, math.max(width_of(item) + (item.fills and room or 0), 0), row_height())
    if item.draw then
      item.draw(rect)
    else
      draw_button(item, rect)
    end
    x = x + rect.w + GAP
  end
end

---@return number
function menu.height() return #ROWS * (row_height() + GAP) + 6 end

function menu.draw()
  local screen, height = layout.screen, menu.height()
  local bar = layout.rect(0, screen.h - height, screen.w, height)
  layout.cover(bar)
  gfx.box(bar.x, bar.y, bar.w, bar.h + 1, theme.color.card)
  gfx.box(bar.x, bar.y, bar.w, 1, theme.color.border)
  left_out = {}
  access.within("Menu", function()
    for i, row in ipairs(ROWS) do
      draw_items(fitting(row, i == #ROWS), bar.y + 4 + (i - 1) * (row_height() + GAP))
    end
  end)
end

--- What the bar has no room for, in the column's next rows.
function menu.draw_more()
  if widgets.heading("more", "More") or #left_out == 0 then state.more = false end
  local place = layout.flow()
  for _, item in ipairs(left_out) do
    local command = item.command and commands.find(item.command)
    local rect = place(command and (layout.column.w - 4) / 2 or layout.column.w)
    if not command then
      local indent = item.label and text.draw(item.label, rect, { color = theme.color.faint }) - rect.x or 0
      item.draw(layout.rect(rect.x + indent, rect.y, rect.w - indent, rect.h))
    elseif
      widgets.button("menu/" .. item.command, rect, { label = command.label, on = command.on and command.on() })
    then
      state.more = false
      command.run()
    end
  end
end

--- All that Zen mode leaves.
function menu.draw_way_back()
  local size = row_height()
  local rect = layout.rect(MARGIN, MARGIN, size, size)
  widgets.surface(rect)
  local options =
    { icon = "close", quiet = true, name = "Leave Zen mode", tip = "Leave Zen mode   " .. keymap.hint("zen") }
  if widgets.button("menu/zen", rect, options) then commands.find("zen").run() end
end

return menu
