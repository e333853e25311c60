-- A scene's own names win. Giving a name a value replaces the built-in one anyway; this is for `plot = plot or {}` and
-- `if not Fox.best then`, which must find the name free, as it was before Throng had it.
local declarations = require "scene.declarations"
local engine = require "engine"
local lists = require "scene.api.lists"

local own_names = {}

local MATH = { "pick", "shuffle", "random_binomial", "random_gamma", "random_poisson" }

-- By the word that declares their owner.
local METHODS = {
  species = { shared = engine.species_meta.__index, "apply", "at", "best", "random", "sample", "values" },
  field = { shared = engine.field_methods, "apply", "count" },
}

local function yield_global(chunk_name, name, built_in)
  -- Reading the file's names is slow beside opening a small scene, so a pattern rules most files out.
  if rawget(engine.globals, name) ~= built_in or not engine.sources[chunk_name]:find("%f[%w_]" .. name .. "%s*=") then
    return
  end
  local source = require "scene.explain.source"
  local names = source.names(source.tokens(source.text(chunk_name:sub(2))))
  if names.set[name] then rawset(engine.globals, name, nil) end
end

local function assigns(text, owner, name)
  local target = "%f[%w_]" .. owner .. "%." .. name
  return text:find(target .. "%s*=[^=]") or text:find(target .. " *,[%w_., %[%]]*=[^=]")
end

local function is_called(method)
  for _, text in pairs(engine.sources) do
    if text:find(":" .. method .. "%s*[(\"']") then return true end
  end
  return false
end

local function yield_methods(text, word, methods)
  for _, name in ipairs(methods) do
    if text:find("." .. name, 1, true) and not is_called(name) then
      for owner in text:gmatch("%f[%w_]([%w_]+)%s*=%s*" .. word .. "%f[^%w_]") do
        if assigns(text, owner, name) then methods.shared[name] = nil end
      end
    end
  end
end

local math_names = engine.globals.math
local built_in_math

---Call before one of the scene's files runs.
---@param chunk_name string
function own_names.make_way(chunk_name)
  local text = engine.sources[chunk_name]
  for _, kind in ipairs(declarations.with "yields") do
    yield_global(chunk_name, kind.name, kind.declare)
  end
  yield_global(chunk_name, "stats", lists.stats)
  for word, methods in pairs(METHODS) do
    yield_methods(text, word, methods)
  end
  built_in_math = built_in_math or require("scene.check").copy(math_names)
  for _, name in ipairs(MATH) do
    local own = text:find("math." .. name, 1, true)
      and (assigns(text, "math", name) or text:find("function%s+math%." .. name .. "%s*%("))
    if own and rawget(math_names, name) == built_in_math[name] then rawset(math_names, name, nil) end
  end
end

return own_names
