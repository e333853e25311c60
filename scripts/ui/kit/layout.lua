-- Where widgets go, and whether the mouse is on them. Widgets stack down a column; what needs its size before it is
-- drawn remembers it from the last frame, and asks for another pass when that was wrong.
local access = require("ui.kit.access")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local theme = require("ui.kit.theme")

---@class Rect
---@field x number
---@field y number
---@field w number
---@field h number

local layout = {
  screen = { x = 0, y = 0, w = 0, h = 0 }, ---@type Rect
  column = { x = 0, y = 0, w = 0 }, -- y is where the next widget goes
  clip = { x = 0, y = 0, w = 0, h = 0 }, ---@type Rect
  blocked = false, -- a dialog lies over what is being drawn
  covered = false, -- the mouse is on the interface, not on the world
  unsettled = false,
  placed = {}, ---@type table<string, Rect> the widgets in view, by id
  touched = {}, ---@type table<string, boolean> all widgets, in view or not
  tip = nil, ---@type { text: string, rect: Rect }?
}

local WHEEL_STEP, BAR_WIDTH = 48, 4
local PRESSES, SCROLLS = { ["return"] = true, [" "] = true }, { up = -0.2, down = 0.2, pageup = -0.9, pagedown = 0.9 }

local remembered, scrolls = {}, {}

---@return Rect
function layout.rect(x, y, w, h) return { x = x, y = y, w = w, h = h } end

---@param rect Rect
---@param by number
---@return Rect
function layout.inset(rect, by) return layout.rect(rect.x + by, rect.y + by, rect.w - 2 * by, rect.h - 2 * by) end

---@param rect Rect
local function holds(rect, x, y) return x >= rect.x and x < rect.x + rect.w and y >= rect.y and y < rect.y + rect.h end

---@param rect Rect
local function set_clip(rect)
  layout.clip = rect
  gfx.clip(rect.x, rect.y, rect.w, rect.h)
end

function layout.begin(width, height)
  layout.screen = layout.rect(0, 0, width, height)
  layout.blocked, layout.covered, layout.unsettled = false, false, false
  layout.placed, layout.touched, layout.tip = {}, {}, nil
  set_clip(layout.screen)
  access.begin()
end

--- Runs `draw` with drawing and the mouse confined to the rect.
---@param rect Rect
---@param draw fun()
function layout.within(rect, draw)
  local outer = layout.clip
  local x, y = math.max(rect.x, outer.x), math.max(rect.y, outer.y)
  local right, bottom = math.min(rect.x + rect.w, outer.x + outer.w), math.min(rect.y + rect.h, outer.y + outer.h)
  set_clip(layout.rect(x, y, math.max(right - x, 0), math.max(bottom - y, 0)))
  draw()
  set_clip(outer)
end

--- Runs `draw` with a column of its own.
---@return number height
function layout.stack(x, y, w, draw)
  local outer, column = layout.column, { x = x, y = y, w = w }
  layout.column = column
  draw()
  layout.column = outer
  return math.max(column.y - y - theme.GAP, 0)
end

--- The column's next row.
---@param height number
---@return Rect
function layout.row(height)
  local column = layout.column
  column.y = column.y + height + theme.GAP
  return layout.rect(column.x, column.y - height - theme.GAP, column.w, height)
end

---@param height number
function layout.space(height) layout.column.y = layout.column.y + height end

--- Gives a function that hands out rects from left to right, on as many rows as they need.
---@return fun(width: number): Rect
function layout.flow()
  local row, used = nil, 0
  return function(width)
    width = math.min(math.max(width, theme.TARGET), layout.column.w)
    if not row or used + width > row.w + 0.01 then
      if row then layout.space(-2) end
      row, used = layout.row(theme.ROW), 0
    end
    used = used + width + 4
    return layout.rect(row.x + used - width - 4, row.y, width, row.h)
  end
end

---@param id string
---@return number
function layout.recall(id) return remembered[id] or 0 end

---@param id string
---@param size number
function layout.remember(id, size)
  if math.abs(size - layout.recall(id)) > 0.01 then layout.unsettled = true end
  remembered[id] = size
end

---@param rect Rect
---@return boolean
function layout.visible(rect) return rect.y + rect.h > layout.clip.y and rect.y < layout.clip.y + layout.clip.h end

---@param rect Rect
---@return boolean
function layout.hovered(rect)
  return not layout.blocked and holds(rect, input.x, input.y) and holds(layout.clip, input.x, input.y)
end

--- Keeps the mouse from the world behind the rect.
---@param rect Rect
function layout.cover(rect) layout.covered = layout.covered or layout.hovered(rect) end

--- The rect, grown about its middle until a finger can hit it.
---@param rect Rect
---@return Rect
function layout.target(rect)
  local w, h = math.max(rect.w, theme.TARGET), math.max(rect.h, theme.TARGET)
  return layout.rect(rect.x + (rect.w - w) / 2, rect.y + (rect.h - h) / 2, w, h)
end

--- Lists what is drawn in the rect, for a screen reader.
---@param rect Rect
---@param item Item
function layout.describe(rect, item)
  item.rect, item.clip = rect, layout.clip
  if not layout.blocked then access.add(item) end
end

--- Makes a rect a widget that the mouse can press. With an item, the keys and a screen reader can too.
---@param id string
---@param rect Rect
---@param item? Item
---@return boolean clicked
---@return boolean hovered
---@return boolean held
function layout.touch(id, rect, item)
  if not layout.blocked and holds(layout.clip, rect.x + rect.w / 2, rect.y + rect.h / 2) then
    layout.placed[id] = rect
  end
  layout.touched[id] = true
  local hovered = layout.hovered(rect)
  if hovered and input.pressed == input.LEFT then input.held = id end
  local held = input.held == id
  local clicked = held and hovered and input.released == input.LEFT
  if item and not layout.blocked then
    item.id = id
    layout.describe(rect, item)
    local presses = item.role == "button" or item.role == "switch"
    clicked = presses and (access.key(id, PRESSES) or access.take_order(id) == true) or clicked
  end
  return clicked, hovered and (held or not input.held), held
end

--- Scrolls by the wheel and by a bar at the rect's right edge. Call it after drawing the content.
---@param id string
---@param rect Rect
---@param offset number
---@param height number of the content
---@param by? number how much further to scroll
---@return number offset
function layout.scrollbar(id, rect, offset, height, by)
  local most, wanted = math.max(height - rect.h, 0), offset + (by or 0)
  if most > 0 then
    if layout.hovered(rect) and (input.wheel > 0 and offset > 0 or input.wheel < 0 and offset < most) then
      wanted, input.wheel = wanted - input.wheel * WHEEL_STEP, 0
    end
    local length = math.max(rect.h * rect.h / height, 24)
    local _, hovered, held = layout.touch(id .. "/scroll", layout.rect(rect.x + rect.w - 8, rect.y, 8, rect.h))
    if held then wanted = (input.y - rect.y - length / 2) / (rect.h - length) * most end
    local color = theme.fade(theme.color.faint, (hovered or held) and 0.9 or 0.5)
    local top = rect.y + (rect.h - length) * math.min(offset / most, 1)
    gfx.box(rect.x + rect.w - BAR_WIDTH - 2, top + 2, BAR_WIDTH, length - 4, color, 2)
  end
  wanted = math.max(math.min(math.floor(wanted + 0.5), math.ceil(most)), 0)
  if wanted ~= offset then layout.unsettled = true end
  return wanted
end

--- How far to scroll for the control with the ring, which is inside: to bring it into view, or as the keys say.
local function scroll_for_ring(rect)
  local ringed, turn = access.ringed, access.key(access.current, SCROLLS)
  if turn or not (ringed and access.reveal) then return (turn or 0) * rect.h end
  local above, below = ringed.rect.y - theme.GAP - rect.y, ringed.rect.y + ringed.rect.h + theme.GAP - rect.y - rect.h
  return math.min(math.max(below, 0), above)
end

--- A column that scrolls when its content is taller than the rect.
---@param id string
---@param rect Rect
---@param margin number
---@param draw fun()
---@param modal? boolean there is nothing else that the keys could scroll
function layout.scroll(id, rect, margin, draw, modal)
  layout.within(rect, function()
    local offset, ringed = scrolls[id] or 0, access.ringed
    local height = layout.stack(rect.x + margin, rect.y + margin - offset, rect.w - 2 * margin, draw) + 2 * margin
    layout.remember(id, height)
    local has_keys = height > rect.h
      and not layout.blocked
      and (access.ringed ~= ringed or modal and not access.current)
    local by = (scrolls[id] or 0) - offset + (has_keys and scroll_for_ring(rect) or 0)
    scrolls[id] = layout.scrollbar(id, rect, offset, height, by)
  end)
end

--- Takes effect in the next pass.
---@param id string
---@param by number
function layout.scroll_by(id, by)
  scrolls[id], layout.unsettled = math.max((scrolls[id] or 0) + by, 0), true
end

--- Scrolls every column back to its top, but one.
---@param kept string
function layout.forget_scrolls(kept) scrolls = { [kept] = scrolls[kept] } end

--- Draws the ring round the control that has it. Call it last.
function layout.ring()
  local item = access.ringed
  if not item or input.focus then return end
  local rect = layout.inset(item.rect, -1)
  local x, y, right, bottom = rect.x, rect.y, rect.x + rect.w, rect.y + rect.h
  layout.within(layout.inset(item.clip, -2), function()
    local points = { x, y, right, y, right, bottom, x, bottom, x, y }
    gfx.lines(points, 4.5, theme.color.card)
    gfx.lines(points, 2.5, theme.color.text)
  end)
end

return layout
