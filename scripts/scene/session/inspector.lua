-- The inspected agent's variables, as text to read and to type.
local check = require "scene.check"
local engine = require "engine"
local senses = require "scene.session.senses"
local species = require "scene.api.species"

local world = engine.world

local inspector = {}

---The engine sets it, for the viewer that is being served.
---@type Agent?
inspector.agent = nil

local PROPERTIES = { "pos", "heading", "speed" }
for _, property in ipairs(engine.properties) do
  if property.default then table.insert(PROPERTIES, property.name) end
end
table.insert(PROPERTIES, "color")

---@param number number
---@param digits integer
local function brief(number, digits)
  local size = math.abs(number)
  if size >= 10 ^ digits and size < 1e9 then return ("%.0f"):format(number) end
  if size < 1 and size >= 0.01 then return ("%g"):format(tonumber(("%." .. digits - 1 .. "f"):format(number))) end
  return ("%." .. digits .. "g"):format(number)
end

local MAX_ENTRIES, MAX_DEPTH, MAX_LETTERS = 40, 3, 40

---@param value Vec
local function vector_text(value)
  local flat = value.z == 0 and world.size.z == 0
  local digits = flat and 4 or 3
  return brief(value.x, digits) .. ", " .. brief(value.y, digits) .. (flat and "" or ", " .. brief(value.z, digits))
end

local function is_data(value) return type(value) == "table" and type(getmetatable(value)) ~= "string" end

---A table as it would be written. It calls none of the scene's own functions.
---@param budget { left: integer } How many more entries may be shown.
---@return string
local function text_of(value, depth, budget)
  if type(value) == "number" then return brief(value, 4) end
  if type(value) == "string" then
    local cut = utf8.len(value) and utf8.offset(value, MAX_LETTERS + 1) or MAX_LETTERS + 1
    return '"' .. value:sub(1, cut - 1) .. (cut <= #value and '…"' or '"')
  end
  if engine.is_vec(value) then return "vec(" .. vector_text(value) .. ")" end
  if not is_data(value) then
    local kind = getmetatable(value)
    local is_named = kind == "agent" or kind == "species" or value == nil or type(value) == "boolean"
    return is_named and tostring(value) or engine.describe(value)
  end
  if depth > MAX_DEPTH then return "{ … }" end
  local parts, listed = {}, 0
  local function add(label, item)
    budget.left = budget.left - 1
    parts[#parts + 1] = budget.left < 0 and "…" or label .. text_of(item, depth + 1, budget)
    return budget.left >= 0
  end
  local more = true
  while more and rawget(value, listed + 1) ~= nil do
    listed = listed + 1
    more = add("", rawget(value, listed))
  end
  local key = nil
  if more then key = next(value) end
  while more and key ~= nil do
    if type(key) == "string" and #key <= MAX_LETTERS and key:find "^[%a_][%w_]*$" then
      more = add(key .. " = ", rawget(value, key))
    elseif math.type(key) ~= "integer" or key < 1 or key > listed then
      more = add("[" .. text_of(key, MAX_DEPTH + 1, budget) .. "] = ", rawget(value, key))
    end
    key = next(value, key)
  end
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---@return { name: string, value: string|boolean, fixed: boolean?, contents: string? }
local function variable_of(agent, name)
  local value = agent[name]
  if type(value) == "number" then return { name = name, value = brief(value, 5) } end
  if type(value) == "boolean" or type(value) == "string" then return { name = name, value = value } end
  if engine.is_vec(value) then return { name = name, value = vector_text(value) } end
  local text = text_of(value, 1, { left = MAX_ENTRIES })
  if not is_data(value) or text == "{}" then return { name = name, value = text, fixed = true } end
  local length = rawlen(value)
  return { name = name, value = length > 0 and "a list of " .. length or "a table", fixed = true, contents = text }
end

function inspector.describe()
  local agent = inspector.agent
  if not agent then return nil end
  local kind = species.list[engine.species_number(agent)]
  local description = { id = agent.id, species = kind.name, alive = agent.alive, variables = {}, senses = {} }
  if not agent.alive then return description end
  for _, names in ipairs { check.names(kind.options.vars or {}), PROPERTIES } do
    for _, name in ipairs(names) do
      table.insert(description.variables, variable_of(agent, name))
    end
  end
  description.senses = senses.summary(agent)
  return description
end

---Commas part the numbers only where nothing else does, so that "0,5; 2" and "3,4" both have two.
---@return Vec? vector
---@return string? doubt
local function parse_vector(text)
  local inside, parts, first_doubt = text:gsub("^%s*vec", ""):gsub("[()]", ""):gsub(",%s", " "), {}, nil
  for word in inside:gmatch(inside:find "[^%s;][%s;]+[^%s;]" and "[^%s;]+" or "[^%s;,]+") do
    local number, doubt = engine.read_number((word:gsub("^,", "")))
    if word ~= "," and not number then return nil, doubt end
    parts[#parts + 1], first_doubt = number, first_doubt or doubt
  end
  if #parts >= 2 and #parts <= 3 then return vec(table.unpack(parts)), first_doubt end
end

---Reads what was typed as the kind of value that the variable holds.
---@return any value
---@return string? doubt
local function parse(name, text, present)
  if type(text) ~= "string" or type(present) == "string" and name ~= "color" then return text end
  if type(present) == "number" then
    local number, doubt = engine.read_number(text)
    if number then return number, doubt end
    check.fail("%s", doubt or ("%s is a number, and '%s' is not."):format(name, text))
  end
  local vector, doubt = parse_vector(text)
  if vector and (engine.is_vec(present) or name == "color") then return vector, doubt end
  if name == "color" then return text end
  check.fail("%s", doubt or ("%s is a vector, such as 3, 4, and '%s' is not."):format(name, text))
end

---@param name string
---@param typed string|boolean
---@return string? doubt What was understood, if something else may have been meant.
function inspector.edit(name, typed)
  local agent = inspector.agent
  if not agent then return end
  local value, doubt = parse(name, typed, agent[name])
  agent[name] = value
  return doubt
end

return inspector
