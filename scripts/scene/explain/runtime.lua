-- Rewords the errors that Lua raises while a scene runs.
local engine = require "engine"
local names = require "scene.explain.names"
local source = require "scene.explain.source"

local runtime = {}

---@class RunFault
---@field tokens Token[]
---@field known Names
---@field line integer
---@field code string That line's.
---@field action? string These four are what Lua says: "attempt to ACTION a TYPE value (ROLE 'NAME')".
---@field type? string
---@field role? string
---@field name? string

---The header of the innermost named function around the line.
---@return string owner
---@return string joint
---@return string name
---@return string parameters
local function enclosing(fault)
  local header = ""
  for _, token in ipairs(fault.tokens) do
    if token.text == "function" and token.line <= fault.line and token.closer and token.closer.line >= fault.line then
      local code = source.code(fault.tokens, token.line)
      if code:find " function %S+ [.:] " then header = code end
    end
  end
  local owner, joint, name, parameters = header:match " function (%S+) ([.:]) (%S+) %((.-)%)"
  return owner or "", joint or "", name or "", parameters or ""
end

local function explain_name(fault, name)
  local owner, _, method = enclosing(fault)
  if
    name == "pos"
    and method == "step"
    and source.code(fault.tokens, 1, fault.line):find(" " .. owner .. " = field ")
  then
    return ("a field's step gets the cell's centre first: write function %s:step(pos, dt)."):format(owner)
  end
  return names.explain(name, fault.known)
end

local function unknown_name(fault)
  for _, token in ipairs(names.never_set(fault.known)) do
    if token.line == fault.line then return explain_name(fault, token.text) end
  end
end

---A dot for a colon, or a colon for a dot, shifts every argument by one.
---@return string? advice
---@return integer? line
local function shifted_arguments(fault)
  local owner, joint, name, parameters = enclosing(fault)
  if joint == "." and not parameters:find "^ self " and (fault.name == "self" or name == "step") then
    return ("%s needs a colon to get self: write function %s:%s(...)."):format(name, owner, name)
  end
  if joint ~= ":" or fault.role ~= "local" then return end
  if fault.name ~= "self" and not parameters:find(" " .. fault.name .. " ", 1, true) then return end
  if owner == "scene" then return ("scene.%s takes a dot, not a colon: function scene.%s(...)."):format(name, name) end
  if parameters:find "^ self " then return "the colon gives self already, so leave self out of the brackets." end
  for i, token in ipairs(fault.tokens) do
    if token.text == name and i > 2 and fault.tokens[i - 1].text == "." and fault.tokens[i + 1].text == "(" then
      local advice = "%s is called with a dot, so it gets no self. Write a colon: %s:%s(...)."
      return advice:format(name, fault.tokens[i - 2].text, name), token.line
    end
  end
end

local CLASSES = { field = "Field", route = "Route", species = "Species" }

---What the missing method was called on, if the text declares that.
---@return string?
local function class_called(fault)
  local owner = fault.role == "method" and fault.code:match(" ([%w_]+) : " .. fault.name .. " ")
  return owner and CLASSES[source.code(fault.tokens, 1, fault.line):match(" " .. owner .. " = (%a+) ") or ""] or nil
end

local function missing_member(fault)
  local name, candidates = fault.name, {}
  local owner = fault.code:match(" ([%w_]+) %. " .. name:gsub("%p", "%%%0") .. " ")
  local library = owner and rawget(engine.globals, owner)
  local class = class_called(fault)
  for _, builtin in next, fault.role == "method" and engine.builtin_names or {} do
    candidates[#candidates + 1] = builtin:match("^" .. (class or "%u%a*") .. "%.(.*)")
  end
  local instead = type(library) == "table" and source.nearest(name, library)
    or source.nearest(name, candidates, fault.known.member)
  local absent = fault.action == "call" and "there is no function '%s'." or "'%s' has no value."
  if class and not instead then
    table.sort(candidates)
    return absent:format(name) .. (" A %s has: %s."):format(class:lower(), table.concat(candidates, ", "))
  end
  return absent:format(name)
    .. (instead and (" Did you mean '%s'?"):format(instead) or " Check its spelling, or set it first.")
end

local function explain_nil(fault)
  local name = fault.name
  if fault.role == "global" then return explain_name(fault, name) end
  if name == "?" or name == "integer index" or (not name and fault.code:find " %[ ") then
    return unknown_name(fault) or "the list has nothing at this place. Its places run from 1 to #list."
  end
  if fault.role == "field" or fault.role == "method" then return missing_member(fault) end
  local before = source.code(fault.tokens, 1, fault.line)
  if name and before:find(" local [%w_, ]*%f[%w_]" .. name .. " [%w_, ]*= [%w_]+ : nearest") then
    local advice = "'%s' is nil, because nearest found nothing within reach. Check first: if %s then ... end"
    return advice:format(name, name)
  end
  if name then return ("'%s' is nil here. Give it a value, or check first: if %s then ... end"):format(name, name) end
  return unknown_name(fault) or "a function here gave nil. Keep its result in a local, and check that with if first."
end

local function explain_value(fault)
  local action, kind, code = fault.action, fault.type, fault.code
  local subject = fault.name and fault.name ~= "?" and ("'%s'"):format(fault.name) or "a value here"
  if kind == "nil" then return explain_nil(fault) end
  if code:find " in ipairs " and kind == "function" then
    return "this needs no ipairs. Write: for fish in Fish:all() do"
  end
  if action == "call" and code:find " for .* in " then
    if kind == "species" then return "to go through a species, write: for fish in Fish:all() do" end
    if kind == "table" then return "to go through a list, write: for i, item in ipairs(list) do" end
    if kind == "number" and not fault.name then return "to count, write: for i = 1, 10 do" end
  end
  if action == "get length of" and kind == "function" then
    return "# measures lists, and this is a loop. Count in it: for _ in self:neighbors(3) do count = count + 1 end"
  end
  if kind == "function" then
    local declared = fault.name
      and source.code(fault.tokens, 1, fault.line):match(" " .. fault.name .. ' = (%a+) "" [^{]')
    if declared then return ('%s needs braces after its name, as in %s "name" {}.'):format(declared, declared) end
    return subject .. " is a function. To get its result, call it with brackets: ()."
  end
  local is = ("%s is %s"):format(
    subject,
    kind == "boolean" and "true or false" or kind == "agent" and "an agent" or "a " .. kind
  )
  if action == "call" then
    return is .. ", not a function. Read it with a dot and no brackets; to multiply, write *."
  end
  if action == "concatenate" then return is .. ". To join it to text, write tostring(...) around it." end
  if action == "index" and kind == "boolean" then return is .. ", not an agent or a table. Check it with if first." end
  if action == "index" then return is .. ", which has no parts to read with a dot or a colon." end
  if action == "get length of" then return is .. ". # measures lists; write v:length() or Fish:count()." end
  return is
    .. ", not a number. "
    .. (kind == "string" and "Join text with two dots: .." or "Use a number, such as one of its parts.")
end

local function explain_comparison(fault, message)
  if message:find "nil" then
    return unknown_name(fault) or "one side of this comparison is nil. Give it a value, or check it with if first."
  end
  if message:find "boolean" then return "comparisons cannot be chained. Write: 0 < x and x < 5" end
  if message:find "function" then return "one side is a function. To get its result, call it with brackets: ()." end
  if message:find "string" then
    return "text cannot be compared with a number. Leave out the quotes, or use tonumber."
  end
  return "only numbers and text have an order. Compare a number in each, as in a.id < b.id."
end

local ADVICE = {
  {
    "^attempt to %a+ a '%a+' with a '%a+'",
    'text is not a number. Join text with two dots, as in: "count " .. count',
  },
  { "stack overflow", "a function calls itself without end, or too deeply. Give it a case in which it returns." },
  { "'random' %(number has no", "math.random(m, n) takes whole numbers. For a fraction, write math.random() * 0.5." },
  { "'random' %(interval is empty", "math.random(m, n) needs m to be at most n. Is a list empty?" },
  { "'format' %(number has no", "%d shows whole numbers. Write %g or %.1f." },
  { "number.* has no integer rep", "a whole number is needed here. Round with math.floor." },
  { "^attempt to perform 'n%%", "a whole number cannot be divided by zero. Check the divisor with if first." },
  { "^attempt to divide by zero", "a whole number cannot be divided by zero. Check the divisor with if first." },
  { "'pairs' %(table expected, got function", "this needs no pairs. Write: for fish in Fish:all() do" },
  { "^table index is nil", "the key in [ ] is nil. Give it a value first." },
}

---@return string? advice
---@return integer? line
local function advise(fault, message)
  if fault.action then
    local advice, line = shifted_arguments(fault)
    return advice or explain_value(fault), line
  end
  if message:find "^attempt to compare" then return explain_comparison(fault, message) end
  for _, entry in ipairs(ADVICE) do
    if message:find(entry[1]) then return entry[2] end
  end
  local callee, wanted, got = message:match "^bad argument #%d+ to '(.-)' %((%a+) expected, got (.-)%)"
  if not callee then
    callee, wanted, got = message:match "^bad ('for' .-) %((%a+) expected, got (.-)%)"
  end
  if not callee then return end
  got = got == "no value" and "nothing" or got == "nil" and got or got == "agent" and "an agent" or "a " .. got
  return unknown_name(fault) or ("%s needs a %s here, and got %s."):format(callee, wanted, got)
end

---@param text string The whole file.
---@param line integer
---@param message string
---@return integer line
---@return string message
function runtime.explain(text, line, message)
  local tokens = source.tokens(text)
  local fault = { tokens = tokens, known = source.names(tokens), line = line, code = source.code(tokens, line) }
  fault.action, fault.type = message:match "^attempt to ([%a ]-) a (%a+) value"
  fault.role, fault.name = message:match "value %((%a+) '([%w_ ?]+)'%)$"
  local advice, at = advise(fault, message)
  -- Lua's own words stay, for those who know them or want to look them up.
  if advice then return at or line, ("%s (Lua: %s)"):format(advice, (message:gsub(" %([%a ]+ '.-'%)", ""))) end
  advice = message:find "%f[%a]nil%f[%A]" and unknown_name(fault)
  local bare = advice and fault.code:match " color = (%a+) [^.:([]*$"
  if advice and bare then advice = advice:gsub("Give it one.*", ('A name needs quotes: "%s".'):format(bare)) end
  return line, advice and message .. " " .. advice or message
end

return runtime
