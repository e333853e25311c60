-- Why a name has no value, and what was probably meant.
local engine = require "engine"
local params = require "scene.api.params"
local source = require "scene.explain.source"
local species = require "scene.api.species"

local names = {}

local WITHHELD = {
  io = "instead/io",
  os = "instead/os",
  debug = "instead/debug",
  package = "instead/package",
  dofile = "instead/dofile",
  loadfile = "instead/dofile",
}

local OTHER_LANGUAGES = {
  True = "true",
  False = "false",
  None = "nil",
  null = "nil",
  NULL = "nil",
  this = "self",
  PI = "math.pi",
  len = "#list",
  str = "tostring",
  int = "math.floor",
  round = "math.floor(x + 0.5)",
  range = "for i = 1, 10 do",
  unpack = "table.unpack",
}

local function is_agents(name)
  for _, one in ipairs(species.list) do
    if one.options.vars and one.options.vars[name] ~= nil then return true end
  end
  return species.PROPERTIES[name]
end

---@param name string
---@param known Names
---@return string?
local function meant(name, known)
  if OTHER_LANGUAGES[name] then return OTHER_LANGUAGES[name] end
  if params.by_name[name] then return "params." .. name end
  if is_agents(name) then return "self." .. name end
  if rawget(math, name) then return "math." .. name end
  return source.nearest(name, known["local"], known.set, engine.globals, { "self", "true", "false" })
end

---For a global that is nil.
---@param name string
---@param known Names
---@return Message
function names.explain(name, known)
  if WITHHELD[name] then return { "name/withheld", name, { WITHHELD[name] } } end
  if name == "self" then return { "name/self" } end
  if name == "dt" then return { "name/dt" } end
  local declared, set = known["local"][name], known.set[name]
  if declared then return { "name/out-of-scope", name, declared.line } end
  local instead = meant(name, known)
  if instead and not (set and not instead:find "%.") then
    return { "name/no-value", name, { "hint/did-you-mean", instead } }
  end
  return { set and "name/not-set-yet" or "name/never-set", name }
end

---The places that read a name which nothing gives a value.
---@param known Names
---@return Token[]
function names.never_set(known)
  local found = {}
  for _, token in ipairs(known.reads) do
    local name = token.text
    local given = known["local"][name] or known.set[name] or rawget(engine.globals, name) ~= nil
    if not given and name ~= "self" and name ~= "_ENV" then found[#found + 1] = token end
  end
  return found
end

return names
