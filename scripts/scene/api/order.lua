-- The `order` of species and fields. Those that step in sequence do so in one order of declaration for both.
local check = require "scene.check"
local engine = require "engine"

local order = {}

---@class OrderedEntry
---@field handle Species|Field
---@field options { order: Order? }
---@field rank integer Greater for a later declaration.

local latest = 0

---@type OrderedEntry[]
local entries = {}

---@type Check
function order.check(value)
  if value == "together" or value == "random" or value == "id" then return end
  return '"together", "random" or "id"'
end

---@param entry OrderedEntry
local function is_in_sequence(entry) return (entry.options.order or "together") ~= "together" end

---Call whenever the scene's file comes to a declaration, also while it is reloaded.
---@param entry table
function order.meet(entry)
  if not entry.rank then entries[#entries + 1] = entry end
  latest = latest + 1
  entry.rank = latest
end

---Tells the engine.
---@param entry OrderedEntry
function order.impose(entry) engine.set_order(entry.handle, entry.options.order, entry.rank) end

---For `Fox.order = value`. Where the declaration gave no order, the name is the scene's own.
---@param handle table
---@param value any
function order.check_assignment(handle, value)
  if handle.order ~= nil and type(value) ~= "function" then
    check.fail "order is given in the declaration, and cannot be set. To choose it, write order = params.order there."
  elseif not order.check(value) then
    engine.note_here(
      ('this does not change how step runs. For that, write order = "%s" in the declaration.'):format(value)
    )
  end
end

---Adds to a snapshot's record what it needs to know.
---@param entry OrderedEntry
---@param record table
function order.save(entry, record)
  if entry.options.order then record.format = 2 end
  if not is_in_sequence(entry) then return record end
  record.rank = 1
  for _, other in ipairs(entries) do
    if is_in_sequence(other) and other.rank < entry.rank then record.rank = record.rank + 1 end
  end
  return record
end

---@param entry OrderedEntry Just declared from the record.
---@param record table
function order.restore(entry, record)
  entry.rank = math.tointeger(record.rank) or entry.rank
  order.impose(entry)
  return entry.handle
end

return order
