-- Runs a scene's file in a world that is already running. Declarations are noted instead of made, and what the file
-- puts into shared tables is collected apart, so the run is left as it was. Only what is wholly new is made at once.
local declarations = require "scene.declarations"
local engine = require "engine"
local locals = require "scene.reload.locals"

---@class Rerun: Version
---@field declared table<string, NotedDeclaration[]> By kind, in order.
---@field text string
---@field chunk_name string

---Runs a file, and gives its text and the name of its chunk.
---@alias RunFile fun(): string, string

local globals = engine.globals

local function copy(map)
  local result = {}
  for key, value in engine.raw_next, map do
    result[key] = value
  end
  return result
end

local function refill(map, contents)
  for _, key in ipairs(locals.keys(map)) do
    rawset(map, key, nil)
  end
  for key, value in engine.raw_next, contents do
    rawset(map, key, value)
  end
end

local noting ---@type table<string, table[]>?

local NOTES = {}

function NOTES.options(kind, real, name)
  return function(options)
    table.insert(assert(noting)[kind.name], { name = name, options = options })
    if not kind.recognize then return end
    local known = kind.recognize(name, options)
    if known then return known.handle end
    return real(name)(options)
  end
end

NOTES["function"] = function(kind, _, name, about, fn)
  table.insert(assert(noting)[kind.name], { name = name, fn = fn or about, about = fn and about })
end

---A scene may keep a stand-in in a variable, so once the file has run they act as the real ones.
local function note_declarations()
  noting = {}
  for _, kind in ipairs(declarations.with "form") do
    local real = globals[kind.name]
    noting[kind.name] = {}
    if real == kind.declare or not kind.yields then
      globals[kind.name] = function(...)
        if not noting then return real(...) end
        return NOTES[kind.form](kind, real, ...)
      end
    end
  end
end

local function lines_of(text)
  local lines = {}
  for line in (text .. "\n"):gmatch "(.-)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

---@param run RunFile
---@param shared table[] The tables that it fills.
---@param is_old boolean
---@return Rerun
return function(run, shared, is_old)
  local before, api, endings = {}, copy(globals), {}
  for i, map in ipairs(shared) do
    before[i] = copy(map)
    refill(map, {})
  end
  for _, kind in ipairs(declarations.with "begin_rerun") do
    endings[#endings + 1] = kind.begin_rerun(is_old)
  end
  note_declarations()
  local stand_ins = copy(globals)
  local text, chunk_name = run()
  local rerun = { text = text, lines = lines_of(text), chunk_name = chunk_name, declared = noting, roots = {} }
  noting = nil
  for _, ending in ipairs(endings) do
    ending()
  end

  for i, map in ipairs(shared) do
    rerun.roots[i] = copy(map)
    refill(map, before[i])
  end
  local made = copy(globals)
  for name, value in engine.raw_next, stand_ins do
    if rawequal(made[name], value) then made[name] = api[name] end
  end
  rerun.roots[#shared + 1] = made
  refill(globals, api)
  return rerun
end
