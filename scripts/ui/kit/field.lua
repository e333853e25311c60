-- A box for one line of text. While it has the keys it edits a copy of its value, which Enter or a click elsewhere
-- hands back, and Escape drops.
local Buffer = require("ui.kit.buffer")
local access = require("ui.kit.access")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

---@class FieldOptions: TextStyle
---@field label? string what a screen reader calls it
---@field live? boolean hands back each change at once
---@field hint? string shown while it is empty
---@field exact? string what to edit, if the value shown is rounded
---@field keeps? Buffer edits this and keeps the keys after Enter, like a command line
---@field on_key? fun(key: Key): boolean?

local MARGIN, EDITS = 7, { ["return"] = true }

local drafts = {} ---@type table<string, Buffer>
local began_with = {} ---@type table<string, string> the value may change meanwhile, and only an edit is handed back

local function position_at(buffer, x, style)
  for at, character in buffer.text:gmatch("()([^\128-\191][\128-\191]*)") do
    local width = text.width(character, style)
    if x < width / 2 then return at - 1 end
    x = x - width
  end
  return #buffer.text
end

local function draw_editing(buffer, inner, options, dragged)
  local function x_of(position) return text.width(buffer.text:sub(1, position), options) end
  local left = inner.x - math.max(x_of(buffer.cursor) - inner.w + 2, 0)
  if dragged then buffer:move(position_at(buffer, input.x - left, options), not input.pressed or input.shift) end
  local from, to = buffer:range()
  layout.within(layout.inset(inner, -1), function()
    local middle = inner.y + inner.h / 2
    gfx.box(left + x_of(from), middle - 8, x_of(to) - x_of(from), 16, theme.color.chosen)
    gfx.text(buffer.text, left, middle, theme.color.text, options.face or "regular", text.size(options))
    gfx.box(left + x_of(buffer.cursor), middle - 8, 1.4, 16, theme.color.accent)
  end)
end

local function take_keys(buffer, options)
  local outcome
  input.offer_keys(function(key)
    if key.name ~= "return" and key.name ~= "escape" then
      return options.on_key and options.on_key(key) or buffer:press(key, true)
    end
    outcome = key.name
    return true
  end)
  return outcome
end

---@param id string
---@param rect Rect
---@param value string
---@param options FieldOptions
---@return string? entered
return function(id, rect, value, options)
  local exact = options.exact or value
  local item = { role = "textbox", label = options.label or options.hint or id, value = exact }
  item.enters = options.live and "as typed" or options.keeps and "on Enter" or nil
  local _, hovered, held = layout.touch(id, rect, item)
  local entered = access.take_order(id)
  if held and input.pressed and input.focus ~= id then
    input.focus, input.held, held = id, id .. "/chosen", false
  elseif access.current == id and not input.focus and not access.mirrored and not layout.blocked then
    if access.reveal or access.key(id, EDITS) then input.focus = id end
  end
  if input.focus == id and not (drafts[id] or options.keeps) then
    drafts[id], began_with[id] = Buffer.new(exact), exact
    drafts[id]:select(0, #exact)
  end
  local buffer = options.keeps or drafts[id]
  if buffer then
    local left = input.focus ~= id or input.pressed and not hovered
    local outcome = not left and not layout.blocked and take_keys(buffer, options)
    if options.keeps then
      entered = outcome == "return" and buffer.text or entered
    elseif left or outcome then
      entered = outcome ~= "escape" and buffer.text ~= began_with[id] and buffer.text or entered
      drafts[id], began_with[id] = nil, nil
    elseif options.live and buffer.text ~= value then
      entered, began_with[id] = buffer.text, buffer.text
    end
    local ends = left or outcome == "escape" or outcome and not options.keeps
    if ends and input.focus == id then input.focus = nil end
  end

  local color, focused = theme.color, input.focus == id
  local border = focused and color.accent or hovered and color.faint or color.border
  local inner = layout.rect(rect.x + MARGIN, rect.y, rect.w - 2 * MARGIN, rect.h)
  gfx.box(rect.x, rect.y, rect.w, rect.h, border, theme.CORNER - 1)
  gfx.box(rect.x + 1, rect.y + 1, rect.w - 2, rect.h - 2, color.well, theme.CORNER - 2)
  if focused then draw_editing(buffer, inner, options, held) end
  if not focused then text.draw(value, inner, options) end
  if value == "" and options.hint and not focused then text.draw(options.hint, inner, { color = color.faint }) end
  return entered
end
