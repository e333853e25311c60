-- The mouse and the keys, as one frame sees them. Events queue up, and a frame takes no more of them than
-- immediate-mode widgets can tell apart, so quick clicks and keys are never lost.
local input = {
  x = -1,
  y = -1,
  dx = 0,
  dy = 0,
  wheel = 0,
  shift = false,
  clicks = 0,
  taken = 0, -- how many clicks, keys and turns of the wheel there have been
  down = {}, ---@type table<integer, boolean>
  pressed = nil, ---@type integer? the button that went down in this frame
  released = nil, ---@type integer?
  keys = {}, ---@type Key[]
  held = nil, ---@type string? the widget that the mouse is dragging
  focus = nil, ---@type string? the widget that takes the keys
}

input.LEFT = 1

---@class Key
---@field name string such as "ctrl+s", "left", or a typed character
---@field typed? boolean
---@field shift? boolean
---@field latin? string for a letter of another script, the one in its place on a Latin keyboard
---@field repeated? boolean it is being held down

local queue = {} ---@type InputEvent[]

local shortcut ---@type string? the key of a Ctrl shortcut among the latest events
local typing ---@type InputEvent? the key whose character comes next

local ALIASES = { ["keypad enter"] = "return" }
local MODIFIERS = { ctrl = true, shift = true, alt = true, gui = true }
local ENDS_TYPING = { ["return"] = true, escape = true, tab = true }

---@param event InputEvent
---@return Key?
local function key_of(event)
  -- Some systems also type the character of a shortcut such as Ctrl+=.
  local name = event.text:lower()
  if event.kind == "text" then
    local key, pressed = { name = event.text, typed = true }, typing
    typing, key.repeated = nil, pressed ~= nil and pressed.clicks == 2
    if pressed and name:find("[\128-\255]") and pressed.text:find("^[!-~]$") then key.latin = pressed.text:lower() end
    return name ~= shortcut and key or nil
  end
  local in_shortcut = event.control and not event.alt
  shortcut, typing = in_shortcut and name or nil, event
  if MODIFIERS[name:match " (%a+)$"] then return nil end
  -- Control with Alt is how some keyboards type brackets.
  local key = { name = (in_shortcut and "ctrl+" or "") .. (ALIASES[name] or name), shift = event.shift }
  key.repeated = event.clicks == 2
  -- Characters arrive a second time, as text in the user's own layout.
  if in_shortcut or utf8.len(name) ~= 1 and name ~= "space" then return key end
end

---@param event InputEvent
---@return boolean last whether the frame must end with it
local function take(event)
  input.shift = event.shift
  if event.kind == "key" or event.kind == "text" then
    local key = key_of(event)
    input.keys[#input.keys + 1], input.taken = key, input.taken + (key and 1 or 0)
    return key ~= nil and (not input.focus or ENDS_TYPING[key.name] or key.name:find("^ctrl") ~= nil)
  elseif event.kind == "wheel" then
    input.wheel, input.taken = input.wheel + event.y, input.taken + 1
    return false
  end
  input.dx, input.dy, input.x, input.y = input.dx + event.x - input.x, input.dy + event.y - input.y, event.x, event.y
  if event.kind == "move" then return false end
  input.down[event.button], input.taken = event.kind == "press", input.taken + 1
  if event.kind == "press" then
    input.pressed, input.clicks, input.dx, input.dy = event.button, event.clicks, 0, 0
  else
    input.released = event.button
  end
  return true
end

---@param event InputEvent
function input.push(event) queue[#queue + 1] = event end

---@return boolean
function input.waiting() return #queue > 0 end

--- Forgets what happened in this frame, and keeps what is still so.
function input.settle()
  if input.released then input.held = nil end
  if #queue == 0 then shortcut = nil end
  input.dx, input.dy, input.wheel, input.pressed, input.released, input.keys = 0, 0, 0, nil, nil, {}
end

function input.advance()
  -- Keys go to the widget that had the focus before a later click moved it.
  while #queue > 0 and not (queue[1].kind == "press" and #input.keys > 0) do
    if take(table.remove(queue, 1)) then return end
  end
end

--- Offers each key to `handle`, and keeps for others those for which it returns nothing.
---@param handle fun(key: Key): boolean?
function input.offer_keys(handle)
  local left = {}
  for _, key in ipairs(input.keys) do
    if not handle(key) then left[#left + 1] = key end
  end
  input.keys = left
end

return input
