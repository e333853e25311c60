-- Reads a scene's text leniently, to find the cause of an error in it. It need not be valid Lua.
local engine = require "engine"

---@class Token
---@field text string
---@field kind "name"|"keyword"|"number"|"string"|"unfinished"|"symbol"|"foreign"
---@field line integer
---@field indent integer Of its line.
---@field first boolean On its line.
---@field depth integer How many brackets and blocks are open around it.
---@field inside? Token The innermost of those.
---@field closer? Token

local source = {}

source.KEYWORDS = {}
local is_keyword = {}
local WORDS = [[and break do else elseif end false for function goto if in local nil not or repeat return then true
until while]]
for word in WORDS:gmatch "%a+" do
  source.KEYWORDS[#source.KEYWORDS + 1], is_keyword[word] = word, true
end

local SHAPES = {
  { "name", "^[%a_][%w_]*" },
  { "number", "^%d[%w.]*" },
  { "foreign", "^[\xc2-\xf4][\x80-\xbf]*" },
  { "symbol", "^[=!]==" },
  { "symbol", "^%.%.=" },
  { "symbol", "^%.%.%.?" },
  { "symbol", "^[-+*/%%^=~<>!]=" },
  { "symbol", "^([+*/&|:<>])%1" },
  { "symbol", "^/%*" },
  { "symbol", "^=[<>]" },
  { "symbol", "^." },
}

local function long_bracket_end(text, at)
  local level = text:match("^%[(=*)%[", at)
  return level and (select(2, text:find("]" .. level .. "]", at, true)) or #text)
end

local function quoted_end(text, at)
  local stops = "[\\\n" .. text:sub(at, at) .. "]"
  local stop = text:find(stops, at + 1)
  while stop and text:sub(stop, stop) == "\\" do
    stop = text:find(stops, stop + 2)
  end
  if stop and text:sub(stop, stop) ~= "\n" then return "string", stop end
  return "unfinished", (stop or #text + 1) - 1
end

---@return string? kind Nothing for a comment.
---@return integer last
local function scan(text, at)
  if text:find("^%-%-", at) then return nil, long_bracket_end(text, at + 2) or select(2, text:find("[^\n]*", at)) end
  if text:find("^[\"']", at) then return quoted_end(text, at) end
  local last = long_bracket_end(text, at)
  if last then return "string", last end
  for _, shape in ipairs(SHAPES) do
    last = select(2, text:find(shape[2], at))
    if last then return shape[1], last end
  end
  return nil, at
end

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}", ["repeat"] = "until" }
CLOSERS["function"], CLOSERS["if"], CLOSERS["do"] = "end", "end", "end"

---@param tokens Token[]
local function nest(tokens)
  local open = {}
  for _, token in ipairs(tokens) do
    token.inside, token.depth = open[#open], #open
    if CLOSERS[token.text] then
      open[#open + 1] = token
    elseif token.inside and CLOSERS[token.inside.text] == token.text then
      table.remove(open).closer = token
    end
  end
  return tokens
end

---@param text string
---@return Token[]
function source.tokens(text)
  local tokens, line, counted, indent = {}, 1, 1, #text:match "^[ \t]*"
  local at = text:find "%S"
  while at do
    for blanks in text:sub(counted, at - 1):gmatch "\n([ \t]*)" do
      line, indent = line + 1, #blanks:gsub("\t", "    ")
    end
    local kind, last = scan(text, at)
    if kind then
      local word, first = text:sub(at, last), #tokens == 0 or tokens[#tokens].line < line
      kind = is_keyword[word] and "keyword" or kind
      tokens[#tokens + 1] = { text = word, kind = kind, line = line, indent = indent, first = first }
    end
    counted, at = at, text:find("%S", last + 1)
  end
  return nest(tokens)
end

local LONGEST_SOURCE = 1 << 18

---The text of one of the scene's files, or "" if it would take too long to read.
---@param file string
---@return string
function source.text(file)
  local text = engine.sources["@" .. file] or ""
  return #text <= LONGEST_SOURCE and text or ""
end

---The tokens of each of the scene's files, by its name.
---@return table<string, Token[]>
function source.files()
  local files = {}
  for chunk in next, engine.sources do
    files[chunk:sub(2)] = source.tokens(source.text(chunk:sub(2)))
  end
  return files
end

---Some lines' code, with one space around each token and nothing in its strings.
---@param tokens Token[]
---@param from integer
---@param to? integer
---@return string
function source.code(tokens, from, to)
  local words = { "" }
  for _, token in ipairs(tokens) do
    if token.line >= from and token.line <= (to or from) then
      words[#words + 1] = token.kind == "string" and '""' or token.text
    end
  end
  return table.concat(words, " ") .. " "
end

local function text_at(tokens, i) return tokens[i] and tokens[i].text end

---@return "local"|"set"|"member"|"read"
function source.role(tokens, i)
  local before, inside = text_at(tokens, i - 1), tokens[i].inside
  if before == "." or before == ":" or before == "goto" or before == "::" then return "member" end
  if before == "<" and text_at(tokens, i + 1) == ">" then return "member" end
  if inside and inside.text == "{" then return text_at(tokens, i + 1) == "=" and "member" or "read" end
  local first, last = i, i
  while text_at(tokens, first - 1) == "," and first > 2 and tokens[first - 2].kind == "name" do
    first = first - 2
  end
  while text_at(tokens, last + 1) == "," and tokens[last + 2] and tokens[last + 2].kind == "name" do
    last = last + 2
  end
  local opening = text_at(tokens, first - 1)
  if opening == "local" or opening == "for" or (opening == "function" and text_at(tokens, i - 2) == "local") then
    return "local"
  end
  if opening == "(" then
    repeat
      first = first - 1
    until first == 1 or not (tokens[first - 1].kind == "name" or tokens[first - 1].text:find "^[.:]$")
    return text_at(tokens, first - 1) == "function" and "local" or "read"
  end
  local defined = text_at(tokens, last + 1) == "=" or (before == "function" and text_at(tokens, i + 1) == "(")
  return defined and "set" or "read"
end

---@class Names
---@field local table<string, Token> Where each name first has this role; likewise the next two.
---@field set table<string, Token>
---@field member table<string, Token>
---@field reads Token[]

---@param tokens Token[]
---@return Names
function source.names(tokens)
  local names = { ["local"] = {}, set = {}, member = {}, reads = {} }
  for i, token in ipairs(tokens) do
    local role = token.kind == "name" and source.role(tokens, i)
    if role == "read" then
      names.reads[#names.reads + 1] = token
    elseif role then
      names[role][token.text] = names[role][token.text] or token
    end
  end
  return names
end

---The valid name that a wrong one is close to, if there is one.
---@param wrong string
---@param ... table Each a list of names, or a table with names as keys.
---@return string?
function source.nearest(wrong, ...)
  local names = {}
  for _, group in ipairs { ... } do
    for key, value in next, group do
      local name = type(key) == "string" and key or value
      if type(name) == "string" and name ~= wrong then names[#names + 1] = name end
    end
  end
  local hint = engine.hint(wrong, names)
  return hint and hint[1] == "hint/did-you-mean" and hint[2] or nil
end

return source
