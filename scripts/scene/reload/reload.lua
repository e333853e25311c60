-- Lets new code take over a running scene. engine/session/reload.c has already run it in a world of its own, so it
-- loads without error, and its world and its species' variables suit the agents.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local locals = require "scene.reload.locals"
local merge = require "scene.reload.merge"
local params = require "scene.api.params"
local remake = require "scene.reload.remake"
local rerun = require "scene.reload.rerun"
local species = require "scene.api.species"

local debug, globals = engine.debug, engine.globals

local reload = {}

local CALLBACK_KINDS = { "measure", "button", "key", "panel", "tool", "histogram", "plot" }

local function canonical(kind, name) return kind == "key" and live.key_name(name) or name end

---The functions and options of declarations, by kind and name, so that each version's can be found side by side.
local function index_declarations(declared)
  local index = {}
  for _, kind in ipairs { "species", table.unpack(CALLBACK_KINDS) } do
    for _, entry in ipairs(declared[kind]) do
      index[kind .. " " .. canonical(kind, entry.name)] = entry.fn
        or kind == "species" and entry.options.vars
        or entry.options
    end
  end
  return index
end

local function present_declarations()
  return index_declarations(
    setmetatable({ species = species.list, measure = declarations.made.measures }, { __index = live.declared })
  )
end

local function remove(list, name)
  for i, entry in ipairs(list) do
    if entry.name == name then return table.remove(list, i) end
  end
end

---Both files must see the parameters that the run began with, or a change that waits for a restart would half happen.
local function swap_first_values()
  for _, param in ipairs(params.list) do
    if param.first_value ~= nil then
      params.values[param.name], param.first_value = param.first_value, params.values[param.name]
    end
  end
end

---A value that the user has set stays, if it still fits. Any other follows the default.
local function redeclare_params(base, fresh)
  for _, entry in ipairs(base.declared.param) do
    if not live.find(fresh.declared.param, entry.name) then
      remove(params.list, entry.name)
      params.by_name[entry.name], params.values[entry.name] = nil, nil
    end
  end
  for _, entry in ipairs(fresh.declared.param) do
    local before, value = remove(params.list, entry.name), params.values[entry.name]
    params.by_name[entry.name], engine.settings[entry.name] = nil, nil
    globals.param(entry.name)(entry.options)
    local param = params.by_name[entry.name]
    param.needs_restart, param.first_value = before.needs_restart, before.first_value
    if value ~= before.default then params.set(param, value) end
  end
end

local function redeclare_fields(fresh)
  for _, entry in ipairs(fresh.declared.field) do
    local known = assert(live.find(field.list, entry.name))
    if (known.options.cell or 1) ~= (entry.options.cell or 1) then
      check.fail("the cells of the field '%s' have changed.", entry.name)
    end
    for _, options in ipairs { known.options, entry.options } do
      for name in pairs(options) do
        local value = entry.options[name]
        if value == nil then value = field.defaults(entry.name)[name] end
        local settable = name ~= "cell" and name ~= "colors"
        if settable and value ~= known.options[name] then known.handle[name] = value end
      end
    end
    field.describe(known, entry.options)
  end
end

local function redeclare_callbacks(kind, base, fresh)
  local list = kind == "measure" and declarations.made.measures or live.declared[kind]
  for _, version in ipairs { base, fresh } do
    for _, entry in ipairs(version.declared[kind]) do
      remove(list, canonical(kind, entry.name))
    end
  end
  for i, entry in ipairs(fresh.declared[kind]) do
    entry.name = canonical(kind, entry.name)
    table.insert(list, i, entry)
  end
end

---Calls `visit` for each table or function that an agent holds, and stores what it returns, if anything.
local function visit_held(visit)
  for _, kind in ipairs(species.list) do
    for _, name in ipairs(engine.variables_with_objects(kind.handle)) do
      for agent in kind.handle:all() do
        local value = agent[name]
        local other = (locals.is_data(value) or locals.is_code(value)) and visit(value)
        if other then agent[name] = other end
      end
    end
  end
end

local function everything()
  local roots = locals.roots()
  for _, kind in ipairs(species.list) do
    roots[#roots + 1] = kind.options.vars
  end
  visit_held(function(value) roots[#roots + 1] = value end)
  return locals.reach(roots)
end

local function setup_text(version)
  local setup = version.roots[1].setup
  if not locals.is_code(setup) then return "" end
  local info = debug.getinfo(setup, "S")
  return table.concat(
    version.lines,
    "\n",
    math.max(info.linedefined, 1),
    math.min(info.lastlinedefined, #version.lines)
  )
end

local function replace_everywhere(replacements)
  merge.replace(everything(), replacements)
  visit_held(function(value) return replacements[value] end)
end

local function still_in_use(old, chunk_name)
  local functions = {}
  for _, object in ipairs(everything()) do
    local is_old = old[object] and type(object) == "function" and debug.getinfo(object, "S").source == chunk_name
    if is_old then functions[#functions + 1] = object end
  end
  return functions
end

---The engine holds its own references to these.
local function tell_engine()
  for _, kind in ipairs(species.list) do
    species.tune(kind)
    engine.change_variables(kind.handle, kind.options, check.names(kind.options.vars))
  end
  engine.forget_measures()
  for _, entry in ipairs(declarations.made.measures) do
    engine.add_measure(entry.name, entry.fn)
  end
end

-- Stands for the id of an obstacle that the old file made and the run has since removed.
local GONE = math.mininteger

local function is_remade(was) return was == GONE end

---Each obstacle that the old file makes takes its earlier self away with it, and answers with that one's id.
---@param run RunFile
---@return RunFile
local function unmaking_obstacles(run)
  return function()
    local add = engine.add_obstacle
    engine.add_obstacle = function(...)
      local made = add(...)
      local twin = engine.older_twin()
      engine.remove_obstacle(made)
      engine.remove_obstacle(twin or made)
      return twin or GONE
    end
    local text, chunk_name = run()
    engine.add_obstacle = add
    return text, chunk_name
  end
end

local outcome = ""

---Raises the reason if the agents cannot stay.
---@param run_old RunFile
---@param run_new RunFile
function reload.take_over(run_old, run_new)
  local old, shared = {}, locals.shared_tables()
  for _, object in ipairs(everything()) do
    old[object] = true
  end
  local present = { roots = { table.unpack(shared) }, lines = {} }
  table.move({ globals, present_declarations() }, 1, 2, #shared + 1, present.roots)

  swap_first_values()
  local base, fresh = rerun(unmaking_obstacles(run_old), shared), rerun(run_new, shared)
  swap_first_values()
  for _, version in ipairs { base, fresh } do
    table.insert(version.roots, index_declarations(version.declared))
  end
  for _, kind in ipairs { "species", "field" } do
    for _, entry in ipairs(base.declared[kind]) do
      if not live.find(fresh.declared[kind], entry.name) then check.fail("the %s '%s' is gone.", kind, entry.name) end
    end
  end
  local same_setup, file_cells = setup_text(base) == setup_text(fresh), locals.by_name(fresh.roots, old)

  local replacements = merge.run(base, present, fresh, old, is_remade)
  redeclare_params(base, fresh)
  redeclare_fields(fresh)
  for _, entry in ipairs(fresh.declared.species) do
    species.describe(assert(live.find(species.list, entry.name)), entry.options)
  end
  for _, kind in ipairs(CALLBACK_KINDS) do
    redeclare_callbacks(kind, base, fresh)
  end
  replace_everywhere(replacements)
  replace_everywhere(remake(still_in_use(old, base.chunk_name), base, fresh, file_cells))
  tell_engine()
  outcome = "The new rules have taken over." .. (same_setup and "" or " Restart to see the new setup.")
end

---@return string
function reload.outcome() return outcome end

return reload
