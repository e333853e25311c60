-- Tells the page what the view shows, so that it can stand real elements over it: see web/src/view/mirror.ts.
local access = require("ui.kit.access")
local host = require("native.host")
local input = require("ui.kit.input")
local theme = require("ui.kit.theme")

local mirror = {}

local INTERVAL = 0.25 -- seconds between two lists, while only the run changes

local told, told_at, inputs ---@type Item[]?, number?, integer?

access.mirrored = true

--- The page's focus has moved, which also ends typing in a box.
---@param request { id: string? }
function mirror.focus(request)
  if request.id then input.focus = nil end
  access.move_to(request.id)
  told_at = nil
end

---@param request { id: string, order: true|number|string }
function mirror.operate(request)
  access.order(request.id, request.order)
  told_at = nil
end

--- The part of it that is in view, in the page's pixels.
---@param item Item
local function place_of(item)
  local rect, clip, scale = assert(item.rect), assert(item.clip), theme.fitting_scale()
  local function within(at, from, length) return math.floor(math.max(math.min(at, from + length), from) * scale) end
  local x, y = within(rect.x, clip.x, clip.w), within(rect.y, clip.y, clip.h)
  return x, y, within(rect.x + rect.w, clip.x, clip.w) - x, within(rect.y + rect.h, clip.y, clip.h) - y
end

--- Call often.
---@return table? news
function mirror.news()
  local due = not told_at or inputs ~= input.taken or host.seconds() > told_at + INTERVAL
  if told == access.items or not due then return nil end
  told, told_at, inputs = access.items, host.seconds(), input.taken
  local items = {}
  for i, item in ipairs(access.items) do
    local copy = {}
    for name, value in pairs(item) do
      if type(value) ~= "table" then copy[name] = value end
    end
    copy.x, copy.y, copy.w, copy.h = place_of(item)
    items[i] = copy
  end
  return { kind = "items", items = items, typing = input.focus }
end

return mirror
