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

---@return { name: string, value: string|boolean, fixed: boolean? }
local function variable_of(agent, name)
  local value = agent[name]
  if type(value) == "number" then return { name = name, value = brief(value, 5) } end
  if type(value) == "boolean" or type(value) == "string" then return { name = name, value = value } end
  if engine.is_vec(value) then
    local flat = value.z == 0 and world.size.z == 0
    local digits = flat and 4 or 3
    local text = brief(value.x, digits)
      .. ", "
      .. brief(value.y, digits)
      .. (flat and "" or ", " .. brief(value.z, digits))
    return { name = name, value = text }
  end
  local kind = getmetatable(value)
  local text = (kind == "agent" or kind == "species" or value == nil) and tostring(value) or engine.describe(value)
  return { name = name, value = text, fixed = true }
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

---Reads what was typed as the kind of value that the variable holds.
local function parse(name, text, present)
  if type(text) ~= "string" then return text end
  if type(present) == "number" then
    return tonumber((text:gsub(",", "."))) or check.fail("%s is a number, and '%s' is not.", name, text)
  end
  local parts = {}
  for word in text:gsub("^%s*vec", ""):gmatch "[^%s,()]+" do
    parts[#parts + 1] = tonumber(word) or (0 / 0)
  end
  local vector = #parts >= 2 and #parts <= 3 and vec(table.unpack(parts))
  if vector and vector:length() >= 0 and (engine.is_vec(present) or name == "color") then return vector end
  if type(present) == "string" or name == "color" then return text end
  check.fail("%s is a vector, such as 3, 4, and '%s' is not.", name, text)
end

---@param name string
---@param typed string|boolean
function inspector.edit(name, typed)
  local agent = inspector.agent
  if agent then agent[name] = parse(name, typed, agent[name]) end
end

return inspector
