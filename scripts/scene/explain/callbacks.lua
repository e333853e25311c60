-- Finds functions that were meant for the engine to call, but would never run under the name that they have,
-- and plots of measures that the scene does not have.
local engine = require "engine"
local field = require "scene.api.field"
local plots = require "scene.api.plots"
local species = require "scene.api.species"

local callbacks = {}

-- With the names that other engines and everyday language have for them.
local SCENE = { setup = " init start load create ", update = " step tick go loop ", draw = " render paint " }
local RULE = { step = " update tick go act move run " }

local function is_used(name)
  local mentions = 0
  for _, text in next, engine.sources do
    for line in text:gmatch "[^\n]+" do
      if line:find(name, 1, true) and not line:find "^%s*%-%-" then
        mentions = mentions + select(2, line:gsub("%f[%w_]" .. name .. "%f[^%w_]", ""))
      end
    end
  end
  return mentions ~= 1
end

local function resembles(name, callback, synonyms)
  if name == callback or synonyms:find(" " .. name .. " ", 1, true) then return true end
  return math.abs(#name - #callback) <= 1 and engine.hint(name, { callback })[1] == "hint/did-you-mean"
end

---@param holder table Where the scene put its functions.
---@param owner table Where the engine looks.
---@param wanted table<string, string>
---@param spelling string
local function check_names(holder, owner, wanted, spelling)
  for callback, synonyms in next, wanted do
    for name, fn in next, rawget(owner, callback) == nil and holder or {} do
      local is_own = type(name) == "string" and name:find "^[%w_]+$" and engine.is_scenes_function(fn)
      if is_own and resembles(name, callback, synonyms) and not is_used(name) then
        engine.fail_in(fn, { "api/never-called", name, { "hint/did-you-mean", spelling .. callback } })
      end
    end
  end
end

---Call once the scene has loaded.
function callbacks.check()
  plots.check_file()
  check_names(engine.scene, engine.scene, SCENE, "scene.")
  check_names(engine.globals, engine.scene, { setup = "", update = "", draw = "" }, "scene.")
  for _, list in ipairs { species.list, field.list } do
    for _, one in ipairs(list) do
      check_names(one.handle, one.handle, RULE, "")
    end
  end
end

return callbacks
