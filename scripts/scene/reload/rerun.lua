-- Runs a scene's file in a world that is already running. Declarations are noted instead of made, and what the file
-- puts into shared tables is collected apart, so the run is left as it was. Only what is wholly new is made at once.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local locals = require "scene.reload.locals"
local params = require "scene.api.params"
local plots = require "scene.api.plots"
local route = require "scene.api.route"
local species = require "scene.api.species"

---@class Rerun: Version
---@field declared table<string, { name: string, [string]: any }[]> By kind, in order.
---@field text string
---@field chunk_name string

---Runs a file, and gives its text and the name of its chunk.
---@alias RunFile fun(): string, string

local globals = engine.globals

---Declarations of the form `kind "name" { options }`, and how to find what one has made before.
local WITH_OPTIONS = {
  species = function(name) return live.find(species.list, name) end,
  field = function(name) return live.find(field.list, name) end,
  param = function(name) return params.by_name[name] end,
  tool = function() return {} end,
  histogram = function() return {} end,
  plot = function() return {} end,
}
local WITH_FUNCTION = { "measure", "button", "key", "panel" }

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

---A scene may keep one of these in a variable, so once the file has run they act as the real ones.
local function note_declarations()
  for kind, find in pairs(WITH_OPTIONS) do
    local real = globals[kind]
    local function stand_in(name, ...)
      if not noting then return real(name, ...) end
      return function(options)
        table.insert(noting[kind], { name = name, options = options })
        local known = find(name)
        if known and kind == "species" then species.make_readable(known, options) end
        if known then return known.handle end
        return real(name)(options)
      end
    end
    -- A scene's own `plot` stays its own.
    if kind ~= "plot" or real == plots.declare then globals[kind] = stand_in end
    noting[kind] = {}
  end
  for _, kind in ipairs(WITH_FUNCTION) do
    local real = globals[kind]
    globals[kind] = function(name, about, fn)
      if not noting then return real(name, about, fn) end
      table.insert(noting[kind], { name = name, fn = fn or about, about = fn and about })
    end
    noting[kind] = {}
  end
end

local function lines_of(text)
  local lines = {}
  for line in (text .. "\n"):gmatch "(.-)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

---Stands in for reading a map, whose walls the world already has.
local function keep_map(name)
  local map = declarations.made.map
  if not map or map.name ~= name then check.fail "the map has changed." end
  return map.cell
end

---@param run RunFile
---@param shared table[] The tables that it fills.
---@return Rerun
return function(run, shared)
  local before, api, shape_world, load_map = {}, copy(globals), engine.shape_world, engine.load_map
  for i, map in ipairs(shared) do
    before[i] = copy(map)
    refill(map, {})
  end
  noting, route.kept, engine.shape_world, engine.load_map = {}, {}, function() end, keep_map
  note_declarations()
  local stand_ins = copy(globals)
  local text, chunk_name = run()
  local rerun = { text = text, lines = lines_of(text), chunk_name = chunk_name, declared = noting, roots = {} }
  noting, route.kept, engine.shape_world, engine.load_map = nil, nil, shape_world, load_map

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
