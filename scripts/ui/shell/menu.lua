-- The bar along the bottom. To add to it, name a command in one of the two lists.
local commands = require("ui.shell.commands")
local field = require("ui.kit.field")
local gfx = require("native.gfx")
local host = require("native.host")
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local timeline = require("ui.shell.timeline")
local widgets = require("ui.kit.widgets")

---@class MenuItem
---@field command? string
---@field label? string in place of the command's own
---@field icon? string|fun(): string
---@field width? number
---@field draw? fun(rect: Rect) for an item that is not a button

local menu = {}

local ROW, MARGIN, GAP = 44, 8, 2

local function speed_label(speed)
  if speed == math.huge then return "Max" end
  return speed < 1 and ("1/%.0f×"):format(1 / speed) or speed .. "×"
end

local function draw_speed(rect)
  local speeds, stop = session.SPEEDS, 1
  while speeds[stop] ~= session.speed do
    stop = stop + 1
  end
  local rail = layout.rect(rect.x + 8, rect.y, rect.w - 56, rect.h)
  local share = widgets.rail("menu/speed", rail, (stop - 1) / (#speeds - 1))
  local speed = share and speeds[math.floor(share * (#speeds - 1) + 1.5)]
  if speed and speed ~= session.speed then session.set_speed(speed) end
  if layout.hovered(rail) then layout.tip = { text = "Speed   [ and ]", rect = rail } end
  text.draw(speed_label(session.speed), layout.rect(rect.x + rect.w - 42, rect.y, 42, rect.h))
end

local function draw_seed(rect)
  text.draw("Seed", rect, { color = theme.color.faint })
  local typed =
    field("menu/seed", layout.rect(rect.x + 37, rect.y + 3, rect.w - 37, rect.h - 6), tostring(session.seed), {})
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

---@type MenuItem[]
local LEFT = {
  { command = "gallery" },
  { command = "restart", icon = "restart" },
  { command = "play", icon = function() return session.running() and "pause" or "play" end },
  { command = "step", icon = "step" },
  { width = 144, draw = draw_speed },
  { width = 90, draw = draw_seed },
}

---@type MenuItem[]
local RIGHT = {
  { command = "panel.about" },
  { command = "panel.controls" },
  { command = "panel.tools" },
  { command = "panel.plots" },
  { command = "panel.code" },
  { command = "panel.console" },
  { command = "panel.view" },
  { command = "zen", label = "Zen" },
  { command = "help", label = "?" },
}

local function label_of(item) return item.label or commands.find(item.command).label end
local function width_of(item) return item.width or item.icon and 32 or widgets.button_width(label_of(item)) end

local function total_width(items)
  local total = -GAP
  for _, item in ipairs(items) do
    total = total + width_of(item) + GAP
  end
  return total
end

local function draw_button(item, rect)
  local command = commands.find(item.command)
  local clicked = widgets.button("menu/" .. item.command, rect, {
    label = not item.icon and label_of(item) or nil,
    icon = type(item.icon) == "function" and item.icon() or item.icon,
    on = command.on and command.on(),
    quiet = item.command ~= "play",
    tip = command.label .. "   " .. keymap.hint(item.command),
  })
  if clicked then command.run() end
end

local function draw_items(items, x, y)
  for _, item in ipairs(items) do
    local rect = layout.rect(x, y + 7, width_of(item), ROW - 14)
    if item.draw then
      item.draw(rect)
    else
      draw_button(item, rect)
    end
    x = x + rect.w + GAP
  end
end

local function fits_one_row() return total_width(LEFT) + total_width(RIGHT) + 3 * MARGIN <= layout.screen.w end

--- The timeline, and under it one row if that fits, otherwise two.
---@return number
function menu.height() return timeline.HEIGHT + (fits_one_row() and ROW or 2 * ROW - 8) end

function menu.draw()
  local screen, height = layout.screen, menu.height()
  local bar = layout.rect(0, screen.h - height, screen.w, height)
  layout.cover(bar)
  gfx.box(bar.x, bar.y, bar.w, bar.h + 1, theme.color.card)
  gfx.box(bar.x, bar.y, bar.w, 1, theme.color.border)
  timeline.draw(layout.rect(bar.x, bar.y, bar.w, timeline.HEIGHT))
  draw_items(LEFT, MARGIN, bar.y + timeline.HEIGHT)
  draw_items(RIGHT, fits_one_row() and screen.w - MARGIN - total_width(RIGHT) or MARGIN, screen.h - ROW)
end

return menu
