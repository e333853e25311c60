-- A scene's declarations as plain records, which a snapshot holds and a later release can repeat.
-- A record has only what the public API takes, and never the built-in scripts' own state. See docs/formats.md.
local check = require "scene.check"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local obstacles = require "scene.api.obstacles"
local params = require "scene.api.params"
local route = require "scene.api.route"
local species = require "scene.api.species"

---@class Declaration
---@field kind string
---@field name? string
---@field [string] any

---@class DeclarationKind
---@field kind string
---@field list fun(add: fun(record: table, handle?: table)) Gives each that is in force now.
---@field again fun(record: Declaration): table? Declares it in a new scene, and returns the handle.

local declarations = {}

---What the prelude has passed on to the engine.
---@type table<string, table>
---@type table<string, any>
declarations.made = { scene = {}, world = {}, measures = {} }

---The built-in scripts' functions that a scene can hold, although no global leads to them. These names are for good.
declarations.METHODS = {
  ["Field.cells"] = engine.field_methods.cells,
  ["Obstacle.remove"] = obstacles.remove,
  ["Obstacle.__newindex"] = obstacles.refuse_change,
}

-- A snapshot's changes to the globals are made only after its declarations.
local api = engine.globals

---In the order in which they are repeated.
---@type DeclarationKind[]
local KINDS = {
  {
    kind = "scene",
    list = function(add) add { options = declarations.made.scene } end,
    again = function(record) api.scene(record.options) end,
  },
  {
    kind = "param",
    list = function(add)
      for _, param in ipairs(params.list) do
        local options = {}
        for name in pairs(params.OPTIONS) do
          options[name] = param[name]
        end
        add { name = param.name, options = options, value = params.values[param.name], restart = param.needs_restart }
      end
    end,
    again = function(record)
      api.param(record.name)(record.options)
      local param = params.by_name[record.name]
      param.needs_restart = record.restart == true
      local fault = params.set(param, record.value)
      if fault then check.fail("%s", fault) end
    end,
  },
  {
    kind = "world",
    list = function(add) add { options = declarations.made.world } end,
    again = function(record) api.world(record.options) end,
  },
  {
    kind = "index",
    list = function(add)
      local name, capacity = engine.choose_index()
      add { options = { index = name, leaf_capacity = capacity } }
    end,
    again = function(record) api.world(record.options) end,
  },
  {
    kind = "map", -- Its walls are saved with the other obstacles, so the file is not needed again.
    list = function(add)
      if declarations.made.map then add(check.copy(declarations.made.map)) end
    end,
    again = function(record)
      engine.recall_map(record.origin, record.cell)
      declarations.made.map = { name = record.name, origin = record.origin, cell = record.cell }
    end,
  },
  {
    kind = "species",
    list = function(add)
      for _, one in ipairs(species.list) do
        local options = check.copy(one.options, 1)
        -- Agents come after the declarations, and bring the variables' first values with them.
        for name, first in pairs(one.options.vars) do
          options.vars[name] = getmetatable(first) ~= "agent" and first
        end
        add({ name = one.name, options = options }, one.handle)
      end
    end,
    again = function(record) return api.species(record.name)(record.options) end,
  },
  {
    kind = "field",
    list = function(add)
      for _, one in ipairs(field.list) do
        local options = {}
        for name in pairs(field.OPTIONS) do
          options[name] = one.handle[name]
        end
        options.cell, options.colors = one.options.cell, one.options.colors
        add({ name = one.name, options = options }, one.handle)
      end
    end,
    again = function(record) return api.field(record.name)(record.options) end,
  },
  {
    kind = "route",
    list = function(add)
      for _, one in ipairs(route.list) do
        add({ options = check.copy(one.options, 1) }, one.handle)
      end
    end,
    again = function(record) return api.route(record.options) end,
  },
  {
    kind = "console",
    list = function(add)
      if declarations.made.console then add({}, declarations.made.console) end
    end,
    again = function() return require("scene.session.console").environment() end,
  },
  {
    kind = "measure",
    list = function(add)
      for _, measure in ipairs(declarations.made.measures) do
        add { name = measure.name, fn = measure.fn }
      end
    end,
    again = function(record) api.measure(record.name, record.fn) end,
  },
}

for _, kind in ipairs { "button", "key", "tool", "panel", "histogram", "plot" } do
  KINDS[#KINDS + 1] = {
    kind = kind,
    list = function(add)
      for _, one in ipairs(live.declared[kind]) do
        add { name = one.name, about = one.about, fn = one.fn, options = one.options }
      end
    end,
    again = function(record)
      if record.options then return api[kind](record.name)(record.options) end
      if record.about then return api[kind](record.name, record.about, record.fn) end
      api[kind](record.name, record.fn)
    end,
  }
end

---@return Declaration[] records
---@return table<integer, table> handles What each declaration returned, if anything.
function declarations.list()
  local records, handles = {}, {}
  for _, kind in ipairs(KINDS) do
    kind.list(function(record, handle)
      record.kind = kind.kind
      records[#records + 1] = record
      handles[#records] = handle
    end)
  end
  return records, handles
end

---@param record Declaration
---@return table? handle
function declarations.repeat_one(record)
  for _, kind in ipairs(KINDS) do
    if kind.kind == record.kind then return kind.again(record) end
  end
  check.fail("this snapshot is damaged: it has a declaration of no known kind.")
end

---Call once all have been repeated.
---@param own_params boolean Otherwise the user's settings replace those that were saved.
function declarations.finish(own_params)
  for _, param in ipairs(own_params and {} or params.list) do
    if engine.settings[param.name] then params.set_on_resuming(param, engine.settings[param.name]) end
  end
  params.check_settings()
  params.start()
  require("scene.api.plots").finish_loading()
end

return declarations
