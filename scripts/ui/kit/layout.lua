-- Where widgets go, and whether the mouse is on them. Widgets stack down a column; what needs its size before it is
-- drawn remembers it from the last frame, and asks for another pass when that was wrong.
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
    width = math.min(width, layout.column.w)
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

--- Makes a rect a widget that the mouse can press.
---@param id string
---@param rect Rect
---@return boolean clicked
---@return boolean hovered
---@return boolean held
function layout.touch(id, rect)
  if not layout.blocked and holds(layout.clip, rect.x + rect.w / 2, rect.y + rect.h / 2) then
    layout.placed[id] = rect
  end
  layout.touched[id] = true
  local hovered = layout.hovered(rect)
  if hovered and input.pressed == input.LEFT then input.held = id end
  local held = input.held == id
  return held and hovered and input.released == input.LEFT, hovered and (held or not input.held), held
end

--- Scrolls by the wheel and by a bar at the rect's right edge. Call it after drawing the content.
---@param id string
---@param rect Rect
---@param offset number
---@param height number of the content
---@return number offset
function layout.scrollbar(id, rect, offset, height)
  local most, wanted = math.max(height - rect.h, 0), offset
  if most > 0 then
    if layout.hovered(rect) then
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

--- A column that scrolls when its content is taller than the rect.
---@param id string
---@param rect Rect
---@param margin number
---@param draw fun()
function layout.scroll(id, rect, margin, draw)
  layout.within(rect, function()
    local offset = scrolls[id] or 0
    local height = layout.stack(rect.x + margin, rect.y + margin - offset, rect.w - 2 * margin, draw) + 2 * margin
    layout.remember(id, height)
    scrolls[id] = layout.scrollbar(id, rect, offset, height)
  end)
end

--- Takes effect in the next pass.
---@param id string
---@param by number
function layout.scroll_by(id, by)
  scrolls[id], layout.unsettled = math.max((scrolls[id] or 0) + by, 0), true
end

return layout
