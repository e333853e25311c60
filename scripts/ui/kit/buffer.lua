-- Text being edited: a string, a cursor, a selection and the way back. It knows nothing of the screen.
-- Positions count the bytes before them, and always lie between characters.
local host = require("native.host")

---@class Buffer
---@field text string
---@field cursor integer
---@field anchor integer the other end of the selection
---@field undos table[]
---@field redos table[]
---@field typing? boolean the last edit was a letter, so the next one is undone with it
local Buffer = {}
Buffer.__index = Buffer

local MAX_UNDOS = 500
local WORD = "[%w_\128-\255]"

---@param text string
---@return Buffer
function Buffer.new(text)
  local buffer = { text = text, cursor = 0, anchor = 0, undos = {}, redos = {} }
  return setmetatable(buffer, Buffer)
end

---@param position integer
---@param extend? boolean keeps the anchor, and so selects
function Buffer:move(position, extend)
  self.cursor, self.typing = math.max(math.min(position, #self.text), 0), false
  if not extend then self.anchor = self.cursor end
end

---@return integer from
---@return integer to
function Buffer:range() return math.min(self.cursor, self.anchor), math.max(self.cursor, self.anchor) end

---@return string
function Buffer:selected()
  local from, to = self:range()
  return self.text:sub(from + 1, to)
end

function Buffer:select(from, to)
  self:move(from)
  self:move(to, true)
end

--- Replaces the selection.
---@param text string
---@param typed? boolean
function Buffer:insert(text, typed)
  local from, to = self:range()
  if from == to and text == "" then return end
  if not (typed and self.typing) then table.insert(self.undos, { self.text, self.cursor, self.anchor }) end
  if #self.undos > MAX_UNDOS then table.remove(self.undos, 1) end
  self.text, self.redos = self.text:sub(1, from) .. text .. self.text:sub(to + 1), {}
  self:move(from + #text)
  self.typing = typed and text ~= " "
end

--- Replaces everything, as one edit that can be undone.
---@param text string
function Buffer:replace(text)
  if text == self.text then return end
  local cursor = self.cursor
  self:select(0, #self.text)
  self:insert(text)
  self:move(self:line_start(math.min(cursor, #text)))
end

local function travel(self, from, to)
  if #from == 0 then return end
  table.insert(to, { self.text, self.cursor, self.anchor })
  self.text, self.cursor, self.anchor = table.unpack(table.remove(from))
  self.typing = false
end

function Buffer:undo() travel(self, self.undos, self.redos) end
function Buffer:redo() travel(self, self.redos, self.undos) end

--- Moves over the characters that match, backwards for a direction of -1.
function Buffer:skip(position, direction, pattern)
  local ahead = direction > 0 and 1 or 0
  while position + ahead > 0 and self.text:sub(position + ahead, position + ahead):find(pattern) do
    position = position + direction
  end
  return position
end

function Buffer:line_start(position) return self:skip(position, -1, "[^\n]") end
function Buffer:line_end(position) return self:skip(position, 1, "[^\n]") end

function Buffer:select_word() self:select(self:skip(self.cursor, -1, WORD), self:skip(self.cursor, 1, WORD)) end

--- One character or one word from the cursor.
function Buffer:beside(direction, by_word)
  if by_word then return self:skip(self:skip(self.cursor, direction, "[^%w_\128-\255]"), direction, WORD) end
  if direction > 0 then return self:skip(self.cursor + 1, 1, "[\128-\191]") end
  return self:skip(self.cursor, -1, "[\128-\191]") - 1
end

local function step(direction, by_word)
  return function(self, shift)
    local collapses = self.cursor ~= self.anchor and not shift and not by_word
    self:move(collapses and select(direction < 0 and 1 or 2, self:range()) or self:beside(direction, by_word), shift)
  end
end

local function erase(direction, by_word)
  return function(self)
    if self.cursor == self.anchor then self:move(self:beside(direction, by_word), true) end
    self:insert("")
  end
end

local function with_line_ends(text, single_line) return (text:gsub("\r?\n", single_line and " " or "\n")) end

local function copy(self)
  if self.cursor ~= self.anchor then host.copy(self:selected()) end
end

---@type table<string, fun(self: Buffer, shift: boolean?, single_line: boolean?)>
local KEYS = {
  left = step(-1),
  right = step(1),
  ["ctrl+left"] = step(-1, true),
  ["ctrl+right"] = step(1, true),
  backspace = erase(-1),
  delete = erase(1),
  ["ctrl+backspace"] = erase(-1, true),
  ["ctrl+delete"] = erase(1, true),
  home = function(self, shift) self:move(self:line_start(self.cursor), shift) end,
  ["end"] = function(self, shift) self:move(self:line_end(self.cursor), shift) end,
  ["ctrl+home"] = function(self, shift) self:move(0, shift) end,
  ["ctrl+end"] = function(self, shift) self:move(#self.text, shift) end,
  ["ctrl+a"] = function(self) self:select(0, #self.text) end,
  ["ctrl+z"] = function(self, shift) (shift and self.redo or self.undo)(self) end,
  ["ctrl+y"] = Buffer.redo,
  ["ctrl+c"] = copy,
  ["ctrl+x"] = function(self)
    copy(self)
    self:insert("")
  end,
  ["ctrl+v"] = function(self, _, single_line) self:insert(with_line_ends(host.paste(), single_line)) end,
}

--- Does what the key does in any text box.
---@param key Key
---@param single_line? boolean
---@return boolean handled
function Buffer:press(key, single_line)
  if key.typed then
    self:insert(with_line_ends(key.name, single_line), true)
  elseif KEYS[key.name] then
    KEYS[key.name](self, key.shift, single_line)
  end
  return key.typed or KEYS[key.name] ~= nil
end

return Buffer
