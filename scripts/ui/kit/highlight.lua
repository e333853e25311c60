-- Splits Lua source into stretches of one colour. Unfinished strings and comments simply run on.
local KEYWORDS = {}
local KEYWORD_LIST = "and break do else elseif end false for function goto if in local nil not or "
  .. "repeat return self then true until while"
for word in KEYWORD_LIST:gmatch "%S+" do
  KEYWORDS[word] = true
end

---@class Span
---@field last integer its last byte
---@field tone string the name of a theme's colour

local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and (select(2, source:find("]" .. level .. "]", at, true)) or #source)
end

local function quoted_end(source, at)
  local stops = "[\\\n" .. source:sub(at, at) .. "]"
  while true do
    at = source:find(stops, at + 1) or #source
    if at >= #source or source:sub(at, at) ~= "\\" then return at end
    at = at + 1
  end
end

local function match_end(source, pattern, at) return select(2, source:find(pattern, at)) end

---@return string tone
---@return integer last
local function token_at(source, at)
  if source:find("^%-%-", at) then
    return "comment", long_bracket_end(source, at + 2) or match_end(source, "^[^\n]*", at)
  end
  if source:find("^[\"']", at) then return "string", quoted_end(source, at) end
  local last = long_bracket_end(source, at)
  if last then return "string", last end
  last = match_end(source, "^%d[%d.]*[eE][+-]%d+", at) or match_end(source, "^%.?%d[%w.]*", at)
  if last then return "number", last end
  local word = source:match("^[%a_][%w_]*", at)
  if not word then return "text", match_end(source, "^%.%.+", at) or match_end(source, "^.[%s\128-\191]*", at) end
  local called = source:find('^ ?[({"]', at + #word)
  return KEYWORDS[word] and "keyword" or called and "call" or "text", at + #word - 1
end

---@param source string
---@return Span[]
return function(source)
  local spans, at = {}, 1
  while at <= #source do
    local tone, last = token_at(source, at)
    if #spans == 0 or spans[#spans].tone ~= tone then spans[#spans + 1] = { tone = tone } end
    spans[#spans].last, at = last, last + 1
  end
  return spans
end
