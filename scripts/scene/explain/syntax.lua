-- Rewords Lua's syntax errors, and moves them to the line that caused them.
local lua_errors = require "scene.explain.lua_errors"
local source = require "scene.explain.source"

local syntax = {}

---@class SyntaxFault
---@field tokens Token[]
---@field text string
---@field line integer Where Lua gave up.
---@field said SyntaxError
---@field code string That line's.

local CHARACTERS = {} ---@type table<string, Message>
for characters, message in pairs {
  ["“”„‟«»"] = { "syntax/curly-quote", '"' },
  ["‘’‚´′"] = { "syntax/curly-quote", "'" },
  ["‐‑‒–—―−"] = { "syntax/long-dash" },
  ["\u{a0}\u{202f}\u{2007}"] = { "syntax/no-break-space" },
  ["\u{2002}\u{2003}\u{2009}\u{3000}\u{2028}"] = { "syntax/odd-space" },
  ["\u{200b}\u{200e}\u{200f}\u{feff}\u{ad}"] = { "syntax/invisible" },
  ["×"] = { "syntax/times-sign" },
  ["÷"] = { "syntax/division-sign" },
  ["…"] = { "syntax/ellipsis" },
  ["≤≥≠"] = { "syntax/comparison-sign" },
  ["²³"] = { "syntax/raised-digit" },
  ["π"] = { "syntax/pi" },
} do
  for character in characters:gmatch(utf8.charpattern) do
    CHARACTERS[character] = message
  end
end

-- None of the symbols in these two is ever valid.
local SYMBOLS = {
  ["!="] = "syntax/not-equal",
  ["!=="] = "syntax/not-equal",
  ["==="] = "syntax/equal",
  ["!"] = "syntax/not",
  ["**"] = "syntax/power",
  ["/*"] = "syntax/block-comment",
  ["?"] = "syntax/choice",
}
local RESPELLED = { ["=<"] = "<=", ["=>"] = ">=", ["&&"] = "and", ["||"] = "or", ["++"] = "x = x + 1" }

local WORDS = {
  ["def func fn void"] = "instead/def",
  ["elif elsif"] = "instead/elif",
  ["var let const int float double"] = "instead/var",
  ["import include using"] = "instead/import",
  ["continue"] = "instead/continue",
  ["endif endfor endwhile fi done"] = "instead/endif",
  ["class"] = "instead/class",
}

local UNCLOSED = { ["if"] = "syntax/open-if", ["do"] = "syntax/open-loop", ["function"] = "syntax/open-function" }

local function own_code(tokens, i)
  local first = i
  while first > 1 and not tokens[first].first and (first == i or tokens[first].kind ~= "keyword") do
    first = first - 1
  end
  local words = {}
  for at = first, i - 1 do
    words[#words + 1] = tokens[at].kind ~= "keyword" and tokens[at].text or ""
  end
  return table.concat(words):match "^[%w_.]+$" or "x"
end

local function foreign_token(tokens, i)
  local token, after, third = tokens[i], tokens[i + 1], tokens[i + 2]
  local text = token.text
  if token.kind == "foreign" then
    return CHARACTERS[text] or { "syntax/character", text, ("%04X"):format(utf8.codepoint(text)) }
  end
  if token.kind == "unfinished" then
    local curly = text:match "\xe2\x80[\x98\x99\x9c\x9d]"
    return CHARACTERS[curly] or { "syntax/open-quote", text:sub(1, 1) }
  end
  if token.kind ~= "symbol" then return end
  if text:find "%c" then return { "syntax/control-code" } end
  if SYMBOLS[text] then return { SYMBOLS[text], text } end
  if RESPELLED[text] then return { "syntax/other-symbol", text, RESPELLED[text] } end
  local operator = text:match "^([-+*/%%^.]+)=$"
  if operator then return { "syntax/compound", text, own_code(tokens, i), operator } end
  local prose = third and third.line == token.line and after.kind == "name" and third.kind == "name"
  local stray = token.first and (not token.inside or token.inside.kind == "keyword")
  if (text == "//" or text == "#") and (prose or stray) then return { "syntax/comment", text } end
end

---Each of these gives a line and a message, or nothing.
---@type (fun(fault: SyntaxFault): integer?, Message?)[]
local CAUSES = {}

CAUSES[#CAUSES + 1] = function(fault)
  for i, token in ipairs(fault.tokens) do
    local message = token.line <= fault.line and foreign_token(fault.tokens, i)
    if message then return token.line, message end
  end
end

local function foreign_word(word)
  for words, advice in pairs(WORDS) do
    if (" " .. words .. " "):find(" " .. word .. " ", 1, true) then return { advice } end
  end
  local keyword = source.nearest(word, source.KEYWORDS)
  return keyword and { "hint/did-you-mean", keyword }
end

-- Lua takes an unknown word for a variable, and fails at whatever follows it.
CAUSES[#CAUSES + 1] = function(fault)
  for i, token in ipairs(fault.tokens) do
    local after = fault.tokens[i + 1] or { kind = "keyword", line = fault.line }
    local alone = after.kind == "name" or after.kind == "keyword" or after.kind == "number"
    if token.first and token.kind == "name" and alone and after.line == fault.line then
      local advice = fault.said.kind == "statement" and foreign_word(token.text)
      if advice then return token.line, { "syntax/word", token.text, advice } end
    end
  end
end

CAUSES[#CAUSES + 1] = function(fault)
  local line = 0
  for text in fault.text:gmatch "[^\n]*" do
    line = line + 1
    local name = line <= fault.line and text:match "^%s*([%w_]+[%w_.]*)%-%-;?%s*$"
    if name and name ~= "end" then return line, { "syntax/decrement", name } end
  end
end

---@return Token?
local function latest(fault, words)
  local found
  for _, token in ipairs(fault.tokens) do
    if token.line <= fault.line and words:find(" " .. token.text .. " ", 1, true) then found = token end
  end
  return found
end

CAUSES[#CAUSES + 1] = function(fault)
  local expected, near = fault.said.expected, fault.said.near
  local testing = fault.code:find " if " or fault.code:find " elseif " or fault.code:find " while "
  if testing and expected and near == "'='" and not fault.said.opened then
    return fault.line, { "syntax/assignment-as-test" }
  end
  if fault.code:find "^ else .* then " and not fault.code:find " if " then
    return fault.line, { "syntax/else-condition" }
  end
  if expected == "')'" and near == "','" then return fault.line, { "syntax/tuple" } end
  if expected == "'then'" then return latest(fault, " if elseif ").line, { "syntax/needs-then" } end
  if expected == "'do'" then return latest(fault, " for while ").line, { "syntax/needs-do" } end
  local in_header = expected == "','" or expected == "'='" or expected == "'=' or 'in'"
  if fault.code:find "^ for " and (fault.code:find "^ for %(" or in_header) then return fault.line, { "syntax/for" } end
  if (near == "'{'" or near == "':'") and fault.code:find " function .*%) [{:] " then
    return fault.line, { "syntax/braced-body" }
  end
end

-- Lua pairs each `end` with the nearest block, so it blames the outermost. The indentation shows what was meant.
CAUSES[#CAUSES + 1] = function(fault)
  local missing = fault.said.expected == "'end'"
  if not missing and not (fault.said.expected == "<eof>" and fault.said.near == "'end'") then return end
  local culprit, unclosed
  for i, token in ipairs(fault.tokens) do
    local closer, before = token.closer, fault.tokens[i - 1]
    if token.kind == "keyword" and (token.text == "if" or token.text == "do" or token.text == "function") then
      local outdented = closer and closer.first and closer.indent < token.indent
      if missing and token.text == "if" and before and before.text == "else" and before.line == token.line then
        return token.line, { "syntax/else-if" }
      end
      if not missing and closer and closer.indent > token.indent then return closer.line, { "syntax/extra-end" } end
      if closer and outdented and (not culprit or closer.line < culprit.closer.line) then culprit = token end
      if not closer then unclosed = token end
    end
  end
  if not missing then return fault.line, { "syntax/extra-end" } end
  if latest(fault, " return ") and fault.said.near ~= "<eof>" and not culprit then return end
  culprit = culprit or unclosed
  if not culprit then return end
  return culprit.line, { UNCLOSED[culprit.text] }
end

CAUSES[#CAUSES + 1] = function(fault)
  local closer, opened = (fault.said.expected or ""):match "^'([])}])'$", fault.said.opened or fault.line
  if not closer or not fault.said.near then return end
  for _, token in ipairs(fault.tokens) do
    if token.line == opened and token.closer and token.closer.text == closer and token.closer.line >= fault.line then
      return fault.line, { "syntax/missing-comma", fault.said.near }
    end
  end
  return opened, { "syntax/open-bracket", closer }
end

CAUSES[#CAUSES + 1] = function(fault)
  if fault.said.expected ~= "function arguments" then return end
  for i, token in ipairs(fault.tokens) do
    local name, after = fault.tokens[i + 1], fault.tokens[i + 2] or { text = "", line = fault.line }
    if token.text == ":" and after.line == fault.line and not after.text:find "^[({\"'[]" then
      return token.line, { "syntax/colon-without-call", name.text }
    end
  end
end

CAUSES[#CAUSES + 1] = function(fault)
  if fault.said.kind ~= "too deep" then return end
  local deepest = fault.tokens[1]
  for _, token in ipairs(fault.tokens) do
    if token.depth > deepest.depth then deepest = token end
  end
  return deepest.line, { "syntax/too-deep" }
end

local BY_EXPECTED =
  { ["'('"] = "syntax/needs-parameters", ["'end'"] = "syntax/after-return", ["<eof>"] = "syntax/closed-early" }
local BY_KIND = {
  number = "syntax/number",
  escape = "syntax/escape",
  statement = "syntax/not-a-statement",
  symbol = "syntax/unexpected",
}

---For when the text shows no cause.
---@param said SyntaxError
---@return string code
local function general_advice(said)
  if said.expected == "<name>" and (said.near or ""):find "^'%a+'" then return "syntax/keyword-as-name" end
  if said.kind == "statement" and said.near == "'=='" then return "syntax/test-as-assignment" end
  if said.kind == "symbol" and said.near == "'['" then return "syntax/square-list" end
  return BY_EXPECTED[said.expected] or BY_KIND[said.kind] or "plain"
end

---@param text string The whole file.
---@param line integer
---@param words string Lua's.
---@return integer line
---@return Message
function syntax.explain(text, line, words)
  local tokens, said = source.tokens(text), lua_errors.of_syntax(words)
  local fault = { tokens = tokens, text = text, line = line, said = said, code = source.code(tokens, line) }
  for _, cause in ipairs(CAUSES) do
    local at, message = cause(fault)
    if at and message then return at, message end
  end
  return line, { general_advice(said), said.plain }
end

return syntax
