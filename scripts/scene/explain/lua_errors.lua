-- Lua's own errors can be told apart only by their words. This is the one place that reads them.
local lua_errors = {}

---@class RunError
---@field kind? string
---@field brief string Its words, less the variable that they name.
---@field mentions_nil boolean
---@field action? string These four are from "attempt to ACTION a TYPE value (ROLE 'NAME')".
---@field type? string Also of a wrong argument, and of the side of a comparison that is to blame.
---@field role? string
---@field name? string
---@field callee? string These two are of a wrong argument.
---@field wanted? string

---@class SyntaxError
---@field kind? string
---@field plain string Its words, with Lua's signs spelled out.
---@field expected? string Such as "'then'" or "<eof>".
---@field near? string The token at which Lua gave up, in the same form.
---@field opened? integer The line of what was left open, if that is another.

local RUN_KINDS = {
  { "^attempt to [%a ]- a %a+ value", "wrong value" },
  { "^attempt to compare", "comparison" },
  { "^attempt to %a+ a '%a+' with a '%a+'", "text in sum" },
  { "stack overflow", "overflow" },
  { "'random' %(number has no", "random fraction" },
  { "'random' %(interval is empty", "random empty" },
  { "'format' %(number has no", "format fraction" },
  { "number.* has no integer rep", "fraction" },
  { "^attempt to perform 'n%%", "zero divisor" },
  { "^attempt to divide by zero", "zero divisor" },
  { "^table index is nil", "nil key" },
}

local SYNTAX_KINDS = {
  { "C stack overflow$", "too deep" },
  { "C levels", "too deep" },
  { "^malformed number", "number" },
  { "^invalid escape", "escape" },
  { "^syntax error", "statement" },
  { "^unexpected symbol", "symbol" },
}

local function kind_of(words, kinds)
  for _, entry in ipairs(kinds) do
    if words:find(entry[1]) then return entry[2] end
  end
end

---@param words string
---@return RunError
function lua_errors.of_run(words)
  local said = { kind = kind_of(words, RUN_KINDS), brief = words:gsub(" %([%a ]+ '.-'%)", "") }
  said.mentions_nil = words:find "%f[%a]nil%f[%A]" ~= nil
  if said.kind == "wrong value" then
    said.action, said.type = words:match "^attempt to ([%a ]-) a (%a+) value"
    said.role, said.name = words:match "value %((%a+) '([%w_ ?]+)'%)$"
  elseif said.kind == "comparison" then
    said.type = words:match "nil" or words:match "boolean" or words:match "function" or words:match "string"
  elseif not said.kind then
    said.callee, said.wanted, said.type = words:match "^bad argument #%d+ to '(.-)' %((%a+) expected, got (.-)%)"
    if not said.callee then
      said.callee, said.wanted, said.type = words:match "^bad ('for' .-) %((%a+) expected, got (.-)%)"
    end
    said.kind = said.callee and "wrong argument"
  end
  return said
end

---@param words string
---@return SyntaxError
function lua_errors.of_syntax(words)
  local kind = kind_of(words, SYNTAX_KINDS)
  return {
    kind = kind,
    plain = words:gsub("<eof>", "the end of the file"):gsub("<name>", "a name"),
    expected = not kind and words:match "^(.-) expected" or nil,
    near = words:match " near (.*)",
    opened = math.tointeger(tonumber(words:match " at line (%d+)%)" or "")),
  }
end

---What the console was told, less the place in its one line.
---@param words string
---@return string
function lua_errors.of_console(words) return (words:gsub("^console:%d+: ", "")) end

return lua_errors
