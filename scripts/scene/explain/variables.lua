-- Tells from a scene's text which names stand for the same thing. It resolves locals by their scope, and follows a
-- value that is assigned or passed to a function as it is. Members go by their name alone, whatever table they are in.
local source = require "scene.explain.source"

local variables = {}

---@class Token
---@field index integer These three are set here.
---@field file string
---@field variable string Of a name: a global's own name, "." and a member's, or the place of a local's declaration.

---A name with any members and elements after it, such as `self.seen[i]`.
---@class Path
---@field variable string With "[]" for each element.
---@field first Token
---@field last Token
---@field text string

local function text_at(tokens, i) return tokens[i] and tokens[i].text end

---The token that ends the scope of the local declared here.
local function scope_end(tokens, i)
  local inside, first = tokens[i].inside, i
  local in_heading = inside and (inside.text == "(" or inside == tokens[i - 1])
  if in_heading then return inside.inside and inside.inside.closer end
  while text_at(tokens, first - 1) == "," do
    first = first - 2
  end
  if text_at(tokens, first - 1) ~= "for" then return inside and inside.closer end
  for at = i, #tokens do
    if tokens[at].text == "do" and tokens[at].inside == inside then return tokens[at].closer end
  end
end

local function resolve(file, tokens)
  local visible, ending = {}, {}
  for i, token in ipairs(tokens) do
    token.index, token.file = i, file
    local role = token.kind == "name" and source.role(tokens, i)
    if role == "local" then
      local closer = scope_end(tokens, i) or tokens
      visible[token.text] = { variable = file .. ":" .. i, outer = visible[token.text] }
      ending[closer] = ending[closer] or {}
      table.insert(ending[closer], token.text)
    end
    if role then
      token.variable = role == "member" and "." .. token.text or (visible[token.text] or {}).variable or token.text
    end
    for _, name in ipairs(ending[token] or {}) do
      visible[name] = visible[name].outer
    end
  end
end

---The path that starts here, and then each longer one.
---@param tokens Token[]
---@param i integer
---@return fun(): Path?
function variables.paths(tokens, i)
  local first, path = tokens[i], nil
  return function()
    if not path then
      path = first and first.variable and { variable = first.variable, first = first, last = first, text = first.text }
      return path
    end
    local joint, name = tokens[path.last.index + 1], tokens[path.last.index + 2]
    if not name then return end
    if joint.text == "." and name.variable then
      path = { variable = name.variable, first = first, last = name, text = path.text .. "." .. name.text }
      return path
    elseif joint.text == "[" and joint.closer then
      path = { variable = path.variable .. "[]", first = first, last = joint.closer, text = path.text .. "[...]" }
      return path
    end
  end
end

local CALLS = { ["("] = true, ["{"] = true, [":"] = true }

---The whole path that starts here, unless it is called.
---@return Path?
function variables.value_at(tokens, i)
  local whole
  for path in variables.paths(tokens, i) do
    whole = path
  end
  local after = whole and tokens[whole.last.index + 1]
  if not (after and (CALLS[after.text] or after.kind == "string")) then return whole end
end

---The first token of each item between a bracket and its closer.
local function items_in(tokens, bracket)
  local items = {}
  for at = bracket.index + 1, bracket.closer and bracket.closer.index - 1 or 0 do
    local before = tokens[at - 1]
    if before == bracket or (before.text == "," and before.inside == bracket) then items[#items + 1] = tokens[at] end
  end
  return items
end

---Whether the name is the last in the heading `function a.b:name(`.
local function is_heading(tokens, i)
  while text_at(tokens, i - 1) == "." or text_at(tokens, i - 1) == ":" do
    i = i - 2
  end
  return text_at(tokens, i - 1) == "function"
end

---@param files table<string, Token[]> By their names.
---@return fun(variable: string): table<string, boolean> origins The variables whose value it may hold, itself included.
function variables.trace(files)
  local sources, parameters, calls = {}, {}, {}
  local function flow(into, value)
    if not value then return end
    sources[into] = sources[into] or {}
    table.insert(sources[into], value.variable)
  end
  for file, tokens in next, files do
    resolve(file, tokens)
    for i, token in ipairs(tokens) do
      local after, colon = token.variable and text_at(tokens, i + 1), text_at(tokens, i - 1) == ":" and 1 or 0
      local is_alone = text_at(tokens, i - 1) ~= "," or token.inside and token.inside.text == "{"
      if after == "=" and text_at(tokens, i + 2) == "function" and tokens[i + 3] then
        parameters[token.variable] = { items = items_in(tokens, tokens[i + 3]), colon = 0 }
      elseif after == "=" and is_alone then
        flow(token.variable, variables.value_at(tokens, i + 2))
      elseif after == "(" then
        local list =
          { items = items_in(tokens, tokens[i + 1]), colon = colon, tokens = tokens, callee = token.variable }
        if is_heading(tokens, i) then
          parameters[token.variable] = list
        else
          calls[#calls + 1] = list
        end
      end
    end
  end
  for _, call in ipairs(calls) do
    local declared = parameters[call.callee]
    for i, argument in ipairs(declared and call.items or {}) do
      local parameter = declared.items[i + call.colon - declared.colon]
      if parameter and parameter.variable then
        flow(parameter.variable, variables.value_at(call.tokens, argument.index))
      end
    end
  end

  return function(variable)
    local origins, waiting = { [variable] = true }, { variable }
    for _, one in ipairs(waiting) do
      for _, origin in ipairs(sources[one] or {}) do
        if not origins[origin] then
          origins[origin], waiting[#waiting + 1] = true, origin
        end
      end
    end
    return origins
  end
end

local LIST_FUNCTIONS =
  { [".insert"] = true, [".remove"] = true, [".concat"] = true, [".unpack"] = true, [".sort"] = true }

---If this token asks for the length of something, as `#` and `table.insert` do: that, and how it asks.
---@return Path?
---@return string? use
function variables.measured_at(tokens, i)
  if tokens[i].text == "#" then return variables.value_at(tokens, i + 1), "#" end
  local name = tokens[i].variable == "table" and tokens[i + 2]
  if name and LIST_FUNCTIONS[name.variable] and text_at(tokens, i + 3) == "(" then
    return variables.value_at(tokens, i + 4), "table." .. name.text
  end
end

return variables
