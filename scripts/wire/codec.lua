-- Plain Lua data as flat bytes: nil, booleans, numbers, strings, and tables of those without cycles.
-- Both the scene's state and the interface's load this, and nothing else passes between them.
local codec = {}

local pack, unpack, concat, number_type = string.pack, string.unpack, table.concat, math.type
local next, type, error = next, type, error

local FALSE, TRUE, INTEGER, FLOAT, STRING, TABLE, END = 1, 2, 3, 4, 5, 6, 7

---@param value any
---@param out string[]
local function write(value, out)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = pack("<Bs4", STRING, value)
  elseif kind == "number" then
    out[#out + 1] = number_type(value) == "integer" and pack("<Bi8", INTEGER, value) or pack("<Bd", FLOAT, value)
  elseif kind == "boolean" then
    out[#out + 1] = pack("B", value and TRUE or FALSE)
  elseif kind == "table" then
    out[#out + 1] = pack("B", TABLE)
    for key, item in next, value do
      write(key, out)
      write(item, out)
    end
    out[#out + 1] = pack("B", END)
  elseif kind ~= "nil" then
    error("a " .. kind .. " cannot be sent to or from the window", 0)
  end
end

local FORMATS = { [INTEGER] = "<i8", [FLOAT] = "<d", [STRING] = "<s4" }

---@param bytes string
---@param at integer
---@return any value nil at the end of a table
---@return integer after
local function read(bytes, at)
  local tag, after = unpack("B", bytes, at)
  if FORMATS[tag] then return unpack(FORMATS[tag], bytes, after) end
  if tag == END then return nil, after end
  if tag ~= TABLE then return tag == TRUE, after end
  local result = {}
  while true do
    local key
    key, after = read(bytes, after)
    if key == nil then return result, after end
    result[key], after = read(bytes, after)
  end
end

---@param value any
---@return string
function codec.encode(value)
  local out = {}
  write(value, out)
  return concat(out)
end

---@param bytes string
---@return any
function codec.decode(bytes)
  if bytes == "" then return nil end
  return (read(bytes, 1))
end

return codec
