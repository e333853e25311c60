-- Rewords Lua's syntax errors, and moves them to the line that caused them.
local source = require "scene.explain.source"

local syntax = {}

---@class SyntaxFault
---@field tokens Token[]
---@field text string
---@field line integer Where Lua gave up.
---@field message string
---@field code string That line's.

local CURLY = "a curly quote, as word processors and slides make them. Type a straight quote, %s, instead."
local DASH = "a long dash, as word processors and slides make them. Type - for minus, or -- for a comment."
local SPACE = "%s, which looks like a blank but is not one. Delete it, and type a space."

local CHARACTERS = { ["×"] = "the sign ×. Multiply with *.", ["÷"] = "the sign ÷. Divide with /." }
for characters, advice in pairs {
  ["“”„‟«»"] = CURLY:format '"',
  ["‘’‚´′"] = CURLY:format "'",
  ["‐‑‒–—―−"] = DASH,
  ["\u{a0}\u{202f}\u{2007}"] = SPACE:format "a no-break space",
  ["\u{2002}\u{2003}\u{2009}\u{3000}\u{2028}"] = SPACE:format "a typesetter's space",
  ["\u{200b}\u{200e}\u{200f}\u{feff}\u{ad}"] = "an invisible character. Type the line again.",
  ["…"] = "the sign …. Type three dots, or what they stand for.",
  ["≤≥≠"] = "a mathematical sign. Compare with <=, >= or ~=.",
  ["²³"] = "a raised digit. Write x ^ 2 or x * x.",
  ["π"] = "the letter π. Write math.pi.",
} do
  for character in characters:gmatch(utf8.charpattern) do
    CHARACTERS[character] = advice
  end
end

local COMMENT = "a comment starts with --"

-- None of these is ever valid.
local SYMBOLS = {
  ["!="] = '"not equal" is written ~=',
  ["!=="] = '"not equal" is written ~=',
  ["==="] = '"equal" is written ==',
  ["=<"] = "write <=",
  ["=>"] = "write >=",
  ["!"] = "write not, as in: if not hungry then",
  ["&&"] = "write and",
  ["||"] = "write or",
  ["++"] = "write x = x + 1",
  ["**"] = "a power is written x ^ 2",
  ["/*"] = COMMENT,
  ["?"] = "choose with if ... then ... else ... end",
}

local WORDS = {
  ["def func fn void"] = "A function begins with function, as in: function Fish:step(dt)",
  ["elif elsif"] = "Write elseif",
  ["var let const int float double"] = "A variable begins with local, as in: local count = 0",
  ["import include using"] = 'Load another file with: local helpers = require "helpers"',
  ["continue"] = "Put the rest of the loop inside an if",
  ["endif endfor endwhile fi done"] = "Every block closes with end",
  ["class"] = 'Declare a kind of agent with: local Fish = species "fish" {}',
}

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
    local other = "the character %s (U+%04X). Outside of quotes and comments, use only a to z, digits and plain signs."
    return "this line has " .. (CHARACTERS[text] or other:format(text, utf8.codepoint(text)))
  end
  if token.kind == "unfinished" then
    local curly = text:match "\xe2\x80[\x98\x99\x9c\x9d]"
    if curly then return "this line has " .. CHARACTERS[curly] end
    return ("this text has no closing quote. End it with %s on the same line."):format(text:sub(1, 1))
  end
  if token.kind ~= "symbol" then return end
  if text:find "%c" then return "this line has a control code, as text copied from a terminal may. Type it again." end
  if SYMBOLS[text] then return ("Lua has no %s: %s."):format(text, SYMBOLS[text]) end
  local operator = text:match "^([-+*/%%^.]+)=$"
  if operator then
    local name = own_code(tokens, i)
    return ("Lua has no %s: write %s = %s %s ... instead."):format(text, name, name, operator)
  end
  local prose = third and third.line == token.line and after.kind == "name" and third.kind == "name"
  local stray = token.first and (not token.inside or token.inside.kind == "keyword")
  if (text == "//" or text == "#") and (prose or stray) then
    return ("in Lua %s, not with %s."):format(COMMENT, text)
  end
end

---Each of these gives a line and a message, or nothing.
---@type (fun(fault: SyntaxFault): integer?, string?)[]
local CAUSES = {}

CAUSES[#CAUSES + 1] = function(fault)
  for i, token in ipairs(fault.tokens) do
    local message = token.line <= fault.line and foreign_token(fault.tokens, i)
    if message then return token.line, message end
  end
end

local function foreign_word(word)
  for words, advice in pairs(WORDS) do
    if (" " .. words .. " "):find(" " .. word .. " ", 1, true) then return advice .. "." end
  end
  local keyword = source.nearest(word, source.KEYWORDS)
  return keyword and ("Did you mean '%s'?"):format(keyword)
end

-- Lua takes an unknown word for a variable, and fails at whatever follows it.
CAUSES[#CAUSES + 1] = function(fault)
  for i, token in ipairs(fault.tokens) do
    local after = fault.tokens[i + 1] or { kind = "keyword", line = fault.line }
    local alone = after.kind == "name" or after.kind == "keyword" or after.kind == "number"
    if token.first and token.kind == "name" and alone and after.line == fault.line then
      local advice = fault.message:find "^syntax error" and foreign_word(token.text)
      if advice then return token.line, ("Lua has no word '%s'. %s"):format(token.text, advice) end
    end
  end
end

CAUSES[#CAUSES + 1] = function(fault)
  local line = 0
  for text in fault.text:gmatch "[^\n]*" do
    line = line + 1
    local name = line <= fault.line and text:match "^%s*([%w_]+[%w_.]*)%-%-;?%s*$"
    if name and name ~= "end" then
      return line, ("-- starts a comment in Lua. To count down, write %s = %s - 1."):format(name, name)
    end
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
  local testing = fault.code:find " if " or fault.code:find " elseif " or fault.code:find " while "
  if testing and fault.message:find "expected near '='" then
    return fault.line, "one = gives a variable a value. To compare, write ==."
  end
  if fault.code:find "^ else .* then " and not fault.code:find " if " then
    return fault.line, "else takes no condition. To test another, write elseif."
  end
  if fault.message:find "^'%)' expected.* near ','" then
    return fault.line, "brackets alone do not make a vector. Write vec(1, 2); a decimal is written 0.5."
  end
  if fault.message:find "^'then' expected" then
    local line = latest(fault, " if elseif ").line
    return line, "this if needs then after its condition, as in: if x > 1 then ... end"
  end
  if fault.message:find "^'do' expected" then
    return latest(fault, " for while ").line, "this loop needs do, as in: for i = 1, 10 do ... end"
  end
  if fault.code:find "^ for " and (fault.code:find "^ for %(" or fault.message:find "^'[,=]' .*expected") then
    return fault.line, "a loop is written for i = 1, 10 do ... end, or for fish in Fish:all() do ... end"
  end
  if fault.message:find "near '[{:]'" and fault.code:find " function .*%) [{:] " then
    return fault.line, "a function's body has no { } or colon around it. It just closes with end."
  end
end

-- Lua pairs each `end` with the nearest block, so it blames the outermost. The indentation shows what was meant.
CAUSES[#CAUSES + 1] = function(fault)
  local missing = fault.message:find "^'end' expected"
  if not missing and not fault.message:find "^<eof> expected near 'end'" then return end
  local culprit, unclosed
  for i, token in ipairs(fault.tokens) do
    local closer, before = token.closer, fault.tokens[i - 1]
    if token.kind == "keyword" and (token.text == "if" or token.text == "do" or token.text == "function") then
      local outdented = closer and closer.first and closer.indent < token.indent
      if missing and token.text == "if" and before and before.text == "else" and before.line == token.line then
        return token.line, "'else if' opens a second if, which needs its own end. Write elseif as one word."
      end
      if not missing and closer and closer.indent > token.indent then
        return closer.line, "this end is one too many. Remove it, or add the line that should open its block."
      end
      if closer and outdented and (not culprit or closer.line < culprit.closer.line) then culprit = token end
      if not closer then unclosed = token end
    end
  end
  if not missing then
    return fault.line, "this end is one too many. Remove it, or add the line that should open its block."
  end
  if latest(fault, " return ") and not fault.message:find "near <eof>" and not culprit then return end
  culprit = culprit or unclosed
  if not culprit then return end
  local block = culprit.text == "do" and "loop" or culprit.text
  return culprit.line, ("this %s has no end. Write end after its last line."):format(block)
end

CAUSES[#CAUSES + 1] = function(fault)
  local closer, near = fault.message:match "^'([])}])' expected.* near (.*)"
  if not closer then return end
  local opened = math.tointeger(tonumber(fault.message:match "at line (%d+)%)" or fault.line))
  for _, token in ipairs(fault.tokens) do
    if token.line == opened and token.closer and token.closer.text == closer and token.closer.line >= fault.line then
      return fault.line, ("a comma or an operator is missing before %s."):format(near)
    end
  end
  return opened, ("a bracket in this line is never closed. Add the missing %s."):format(closer)
end

CAUSES[#CAUSES + 1] = function(fault)
  if not fault.message:find "^function arguments expected" then return end
  for i, token in ipairs(fault.tokens) do
    local name, after = fault.tokens[i + 1], fault.tokens[i + 2] or { text = "", line = fault.line }
    if token.text == ":" and after.line == fault.line and not after.text:find "^[({\"'[]" then
      local advice = "a colon calls a function, so it needs brackets: :%s(). A variable takes a dot: .%s"
      return token.line, advice:format(name.text, name.text)
    end
  end
end

CAUSES[#CAUSES + 1] = function(fault)
  if not fault.message:find "C stack overflow$" and not fault.message:find "C levels" then return end
  local deepest = fault.tokens[1]
  for _, token in ipairs(fault.tokens) do
    if token.depth > deepest.depth then deepest = token end
  end
  return deepest.line, "this is nested deeper than Lua's limit of 200 levels. Split it into smaller parts."
end

local ADVICE = {
  { "^malformed number", "To multiply, write 2 * x. A name cannot start with a digit." },
  { "^invalid escape", "In quotes, write \\\\ for a backslash. In a file's name, use /." },
  { "^<name> expected near '%a+'", "That word belongs to Lua, so choose another name." },
  { "^'%(' expected", "A function's name is followed by brackets, as in: function Fish:step(dt)" },
  { "^'end' expected", "return must be the last thing in its block." },
  { "^<eof> expected", "A block was closed too early, or return is not the last thing in its block." },
  { "^syntax error near '=='", "== compares. To give a variable a value, write one =." },
  { "^syntax error", "A statement must call a function, as in self:die(), or give a value, as in x = x + 1." },
  { "^unexpected symbol near '%['", "A list is written in braces, as in { 1, 2, 3 }." },
  { "^unexpected symbol", "Look just before it for a missing value, or a sign or bracket too many." },
}

---@param text string The whole file.
---@param line integer
---@param message string
---@return integer line
---@return string message
function syntax.explain(text, line, message)
  local tokens = source.tokens(text)
  local fault = { tokens = tokens, text = text, line = line, message = message, code = source.code(tokens, line) }
  for _, cause in ipairs(CAUSES) do
    local at, reworded = cause(fault)
    if at and reworded then return at, reworded end
  end
  local plain = message:gsub("<eof>", "the end of the file"):gsub("<name>", "a name")
  for _, entry in ipairs(ADVICE) do
    if message:find(entry[1]) then return line, plain .. ". " .. entry[2] end
  end
  return line, plain
end

return syntax
