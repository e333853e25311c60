-- The interface as a list of items in reading order, for those who use no mouse or do not see it. Tab moves a ring
-- along the controls, and a page mirrors every item for screen readers. Widgets list themselves as they are drawn.
local input = require("ui.kit.input")

---@alias Role "button"|"switch"|"slider"|"textbox"|"code"|"heading"|"text"|"status"

---@class Item
---@field role Role
---@field label string
---@field id? string a control has one, and text has none
---@field rect? Rect
---@field clip? Rect
---@field group? string the panel or dialog that it is in
---@field on? boolean
---@field value? string in words
---@field share? number a slider's, from 0 to 1
---@field enters? "as typed"|"on Enter" when a text box hands in its text, if not on Enter or on leaving it

local access = {
  items = {}, ---@type Item[]
  current = nil, ---@type string? the control with the ring
  ringed = nil, ---@type Item? that control, once this pass has drawn it
  reveal = false, -- it must be scrolled into view
  group = nil, ---@type string?
  mirrored = false, -- the page moves the ring, and edits a text box that has it
}

local drawn_for ---@type string? where the ring was when this pass began
local orders = {} ---@type table<string, any>

function access.begin()
  access.items, access.ringed, access.group, drawn_for = {}, nil, nil, access.current
end

---@param item Item
function access.add(item)
  item.group, access.items[#access.items + 1] = access.group, item
  if item.id and item.id == access.current then access.ringed = item end
end

--- Runs `draw` with its items under that title.
---@param title string
---@param draw fun()
function access.within(title, draw)
  local outer = access.group
  access.group = title
  draw()
  access.group = outer
end

---@param id string?
function access.move_to(id)
  access.current, access.reveal = id, id ~= nil
end

--- Moves the ring by one control. Past either end there is none, and the keys are the world's.
---@param by 1|-1
function access.move(by)
  local ids, at = {}, nil
  for _, item in ipairs(access.items) do
    ids[#ids + 1] = item.id
    if item.id and item.id == (input.focus or access.current) then at = #ids end
  end
  input.focus = nil
  access.move_to(ids[at and at + by or by > 0 and 1 or #ids])
end

--- Takes the frame's keys that mean something to the control with the ring.
---@generic T
---@param id string?
---@param meanings table<string, T>
---@return T?
function access.key(id, meanings)
  if id ~= access.current or input.focus then return nil end
  local meant
  input.offer_keys(function(key)
    if meanings[key.name] == nil then return false end
    meant = meanings[key.name]
    return true
  end)
  return meant
end

--- Operates a control from outside: true presses it, a number steps a slider, and a text fills a box.
---@param id string
---@param order true|number|string
function access.order(id, order) orders[id] = order end

---@param id string
---@return any order
function access.take_order(id)
  local order = orders[id]
  orders[id] = nil
  return order
end

--- Whether this frame has something to do for the ring or for an order.
---@return boolean
function access.busy() return access.reveal or next(orders) ~= nil end

--- Call at the end of a frame. The ring leaves a control that is gone.
function access.settle()
  if drawn_for == access.current then
    access.reveal, access.current = false, access.ringed and access.current
  end
  orders = {}
end

return access
