-- Finds calls that give a built-in function more arguments than it takes, which Lua drops without a word.
-- It reads the text, so it also sees code that has not run yet.
local engine = require "engine"

local arguments = {}

---By the function that declares one, where that is how a scene gets it.
---@return table<string, table>
local function method_tables()
  return {
    species = engine.species_meta.__index,
    field = engine.field_methods,
    route = engine.route_methods,
    obstacle = { remove = require("scene.api.obstacles").remove },
    engine.agent_methods,
    engine.world,
    engine.g,
    vec,
    require("scene.session.panels").widgets,
  }
end

---@return integer? most Nothing for a function that is not built in, or takes any number.
local function most_arguments(fn)
  local most = engine.most_arguments(fn)
  if most or type(fn) ~= "function" then return most end
  local info = engine.debug.getinfo(fn, "Su")
  return info.source:find "^=scripts/" and not info.isvararg and info.nparams or nil
end

local function text_at(tokens, i) return tokens[i] and tokens[i].text end

---Whether the name at this place is being given a function, or something that may be one.
local function is_definition(tokens, i)
  if text_at(tokens, i + 1) == "=" then
    local value = tokens[i + 2]
    return value and (value.kind == "name" or value.text == "function" or value.text == "(")
  end
  while text_at(tokens, i - 1) == "." or text_at(tokens, i - 1) == ":" do
    i = i - 2
  end
  return text_at(tokens, i - 1) == "function"
end

---@class OwnNames
---@field functions table<string, boolean> The names under which the scene may keep functions of its own.
---@field made_by table<string, string|false> The word after `name =`, if it is always the same.

---@param files Token[][]
---@return OwnNames
function arguments.own_names(files)
  local own = { functions = {}, made_by = {} }
  for _, tokens in ipairs(files) do
    for i, token in ipairs(tokens) do
      local name, after = token.text, text_at(tokens, i + 1)
      if token.kind == "name" and (after == "=" or after == "(") and is_definition(tokens, i) then
        local maker = after == "=" and text_at(tokens, i - 1) ~= "," and text_at(tokens, i + 2)
        own.made_by[name] = (own.made_by[name] == nil or own.made_by[name] == maker) and maker
        own.functions[name] = own.functions[name] or token.inside and token.inside.text == "{" or false
        if text_at(tokens, i - 1) == "." or text_at(tokens, i - 1) == ":" then own.functions[name] = true end
      end
    end
  end
  return own
end

---Where the text does not say what stands before the colon, the most generous method of that name counts.
local function most_for_method(name, methods, maker)
  local most
  for _, holder in next, methods[maker] and { methods[maker] } or methods do
    local fn = rawget(holder, name)
    if type(fn) == "function" then most = math.max(most or 0, most_arguments(fn) or math.huge) end
  end
  return most and most - 1
end

local function most_for_call(tokens, i, own, known, methods)
  local name, joint, owner = tokens[i].text, text_at(tokens, i - 1), text_at(tokens, i - 2)
  local function global(word)
    return not known["local"][word] and not known.set[word] and rawget(engine.globals, word) or nil
  end
  if joint ~= ":" and joint ~= "." then return most_arguments(global(name)) end
  if own.functions[name] then return end
  local is_field = text_at(tokens, i - 3) == "."
  if joint == ":" then return most_for_method(name, methods, not is_field and own.made_by[owner]) end
  local library = not is_field and global(owner)
  return type(library) == "table" and most_arguments(rawget(library, name)) or nil
end

---@param tokens Token[]
---@param own OwnNames
---@param note fun(line: integer, text: string)
function arguments.note_surplus(tokens, own, note)
  local known, methods, commas = require("scene.explain.source").names(tokens), method_tables(), {}
  for _, token in ipairs(tokens) do
    if token.text == "," and token.inside then commas[token.inside] = (commas[token.inside] or 0) + 1 end
  end
  for i, token in ipairs(tokens) do
    if token.kind == "name" and text_at(tokens, i + 1) == "(" and text_at(tokens, i + 2) ~= ")" then
      local given = (commas[tokens[i + 1]] or 0) + 1
      local most = not is_definition(tokens, i) and most_for_call(tokens, i, own, known, methods)
      if most and given > most then
        local takes = most == 0 and "no arguments" or most == 1 and "1 argument" or most .. " arguments"
        local ignored = given - most == 1 and "The last one is" or ("The last %d are"):format(given - most)
        note(token.line, ("%s takes %s, but is given %d. %s ignored."):format(token.text, takes, given, ignored))
      end
    end
  end
end

return arguments
