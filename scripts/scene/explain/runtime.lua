-- Rewords the errors that Lua raises while a scene runs.
local engine = require "engine"
local lua_errors = require "scene.explain.lua_errors"
local names = require "scene.explain.names"
local source = require "scene.explain.source"
local species = require "scene.api.species"

local runtime = {}

---@class RunFault: RunError
---@field tokens Token[]
---@field known Names
---@field line integer
---@field code string That line's.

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

---The variable that holds the species of this name, or else one that differs from the name only in its capitals.
---@return string?
local function holder_of(fault, name)
  local tokens, declared = fault.tokens, 0
  for i = 3, #tokens do
    if tokens[i].text == "species" and tokens[i].kind == "name" then
      declared = declared + 1
      local holder, made = tokens[i - 1].text == "=" and tokens[i - 2].text, species.list[declared]
      if holder and holder ~= name and (made and made.name == name or holder:lower() == name:lower()) then
        return holder
      end
    end
  end
end

local function explain_name(fault, name)
  local holder = fault.code:find("^ function " .. name .. " [.:] ") and holder_of(fault, name)
  if holder then return { "name/no-value", name, { "hint/did-you-mean", holder } } end
  local owner, _, method = enclosing(fault)
  if
    name == "pos"
    and method == "step"
    and source.code(fault.tokens, 1, fault.line):find(" " .. owner .. " = field ")
  then
    return { "name/pos", owner }
  end
  return names.explain(name, fault.known)
end

local function unknown_name(fault)
  for _, token in ipairs(names.never_set(fault.known)) do
    if token.line == fault.line then return explain_name(fault, token.text) end
  end
end

---Where the method around the line is called with a dot, and not given its object. `steer.flock(self)` is no such call.
---@return Message? advice
---@return integer? line
local function dotted_call(fault)
  local owner, joint, name = enclosing(fault)
  local tokens, called = fault.tokens, fault.code:match " self %. ([%w_]+) %( "
  -- A method that ends in `return other(self)` leaves only its caller's line.
  if called and source.code(tokens, 1, math.maxinteger):find(" function %S+ : " .. called .. " ") then name = called end
  for i = 3, joint == ":" and #tokens - 2 or 0 do
    local object, first = tokens[i - 2].text, tokens[i + 2].text
    local is_call = tokens[i].text == name and tokens[i - 1].text == "." and tokens[i + 1].text == "("
    local is_library = object ~= owner
      and type(rawget(engine.globals, object)) == "table"
      and not fault.known.set[object]
    if is_call and not is_library and first ~= object and not (object == owner and first == "self") then
      return { "run/called-with-dot", name, object }, tokens[i].line
    end
  end
end

---A dot for a colon, or a colon for a dot, shifts every argument by one.
---@return Message? advice
---@return integer? line
local function shifted_arguments(fault)
  local owner, joint, name, parameters = enclosing(fault)
  if joint == "." and not parameters:find "^ self " and (fault.name == "self" or name == "step") then
    return { "run/needs-colon", name, owner }
  end
  if joint ~= ":" or fault.role ~= "local" then return end
  if fault.name ~= "self" and not parameters:find(" " .. fault.name .. " ", 1, true) then return end
  if owner == "scene" then return { "run/needs-dot", name } end
  if parameters:find "^ self " then return { "run/self-twice" } end
  return dotted_call(fault)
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
  local absent = fault.action == "call" and "name/no-function" or "name/no-value"
  if instead then return { absent, name, { "hint/did-you-mean", instead } } end
  if not class then return { absent, name, { "hint/check-spelling" } } end
  table.sort(candidates)
  return { absent, name, { "hint/methods", class:lower(), table.concat(candidates, ", ") } }
end

local function explain_nil(fault)
  local name = fault.name
  if fault.role == "global" then return explain_name(fault, name) end
  if name == "?" or name == "integer index" or (not name and fault.code:find " %[ ") then
    return unknown_name(fault) or { "run/past-list" }
  end
  if fault.role == "field" or fault.role == "method" then return missing_member(fault) end
  local before = source.code(fault.tokens, 1, fault.line)
  if name and before:find(" local [%w_, ]*%f[%w_]" .. name .. " [%w_, ]*= [%w_]+ : nearest") then
    return { "run/nothing-near", name }
  end
  if name and before:find(" local " .. name .. " = [%w_]+ : hatch ") then return { "run/unborn", name } end
  return name and { "run/nil", name } or unknown_name(fault) or { "run/nil-result" }
end

local TYPES = {
  ["no value"] = "value/nothing",
  ["nil"] = "value/nil",
  ["function"] = "value/function",
  number = "value/number",
  string = "value/string",
  table = "value/table",
  agent = "value/agent",
  species = "value/species",
}

local function type_phrase(kind) return TYPES[kind] and { TYPES[kind] } or { "value/other", kind } end

local BY_ACTION = {
  call = "run/not-a-function",
  concatenate = "run/not-text",
  index = "run/no-parts",
  ["get length of"] = "run/no-length",
}

local function explain_value(fault)
  local action, kind, code = fault.action, fault.type, fault.code
  local subject = fault.name and fault.name ~= "?" and { "value/named", fault.name } or { "value/unnamed" }
  if kind == "nil" then return explain_nil(fault) end
  if code:find " in ipairs " and kind == "function" then return { "run/needless-iterator", "ipairs" } end
  if action == "call" and code:find " for .* in " then
    if kind == "species" then return { "run/loop-over-species" } end
    if kind == "table" then return { "run/loop-over-list" } end
    if kind == "number" and not fault.name then return { "run/loop-over-number" } end
  end
  if action == "get length of" and kind == "function" then return { "run/length-of-loop" } end
  if kind == "function" then
    local declared = fault.name
      and source.code(fault.tokens, 1, fault.line):match(" " .. fault.name .. ' = (%a+) "" [^{]')
    return declared and { "run/needs-braces", declared } or { "run/not-called", subject }
  end
  local given = kind == "boolean" and { "value/boolean" } or type_phrase(kind)
  if action == "index" and kind == "boolean" then return { "run/not-an-agent", subject, given } end
  if BY_ACTION[action] then return { BY_ACTION[action], subject, given } end
  return kind == "string" and { "run/string-not-number", subject } or { "run/not-a-number", subject, given }
end

local BY_COMPARED = {
  ["nil"] = "run/compare-nil",
  ["function"] = "run/compare-function",
  boolean = "run/compare-chain",
  string = "run/compare-text",
}

local BY_KIND = {
  ["text in sum"] = "run/text-in-sum",
  ["overflow"] = "run/endless-recursion",
  ["random fraction"] = "run/random-fraction",
  ["random empty"] = "run/random-empty",
  ["format fraction"] = "run/format-fraction",
  ["fraction"] = "run/not-whole",
  ["zero divisor"] = "run/divide-by-zero",
  ["nil key"] = "run/nil-key",
}

---@param fault RunFault
---@return Message? advice
---@return integer? line
local function advise(fault)
  if fault.kind == "wrong value" then
    local advice, line = shifted_arguments(fault)
    return advice or explain_value(fault), line
  end
  if fault.kind == "comparison" then
    return fault.type == "nil" and unknown_name(fault) or { BY_COMPARED[fault.type] or "run/no-order" }
  end
  if fault.kind ~= "wrong argument" then return BY_KIND[fault.kind] and { BY_KIND[fault.kind] } end
  if fault.callee == "pairs" and fault.type == "function" then return { "run/needless-iterator", "pairs" } end
  return unknown_name(fault)
    or { "run/wrong-argument", fault.callee, type_phrase(fault.wanted), type_phrase(fault.type) }
end

---Adds to `fault` what the text says about the line.
---@return RunFault
local function read_line(fault, text, line)
  fault.tokens, fault.line = source.tokens(text), line
  fault.known, fault.code = source.names(fault.tokens), source.code(fault.tokens, line)
  return fault
end

---Where a nil in this line may have come from.
---@param text string The whole file.
---@param line integer
---@return Message?
function runtime.trace_nil(text, line)
  local fault = read_line({}, text, line)
  local advice, bare = unknown_name(fault), fault.code:match " color = (%a+) [^.:([]*$"
  if advice and bare and (advice[1] == "name/never-set" or advice[1] == "name/not-set-yet") then
    return { "name/needs-quotes", advice[2], bare }
  end
  return advice
end

---@param text string The whole file.
---@param line integer
---@param words string Lua's, or those that the scene gave to `error`.
---@return integer line
---@return Message
function runtime.explain(text, line, words)
  local fault = read_line(lua_errors.of_run(words), text, line)
  local advice, at = advise(fault)
  if not advice and fault.code:find " self [,).] " then
    advice, at = dotted_call(fault)
  end
  if not advice then return line, { "plain", words, fault.mentions_nil and runtime.trace_nil(text, line) or nil } end
  -- Lua's own words stay, for those who know them or want to look them up.
  advice[#advice + 1] = { "hint/lua-said", fault.brief }
  return at or line, advice
end

return runtime
