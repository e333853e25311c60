-- Lets new code take over a running scene. engine/session/reload.c has already run it in a world of its own, so it
-- loads without error, and its world and its species' variables suit the agents.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local live = require "scene.api.window"
local locals = require "scene.reload.locals"
local merge = require "scene.reload.merge"
local remake = require "scene.reload.remake"
local rerun = require "scene.reload.rerun"
local species = require "scene.api.species"

local debug, globals = engine.debug, engine.globals

local reload = {}

---The functions and options of declarations, by kind and name, so that each version's can be found side by side.
---@param declared? table<string, table[]> Otherwise those in force.
local function index_declarations(declared)
  local index = {}
  for _, kind in ipairs(declarations.with "merged") do
    for _, entry in ipairs(declared and declared[kind.name] or kind.entries or {}) do
      index[kind.name .. " " .. (kind.canonical and kind.canonical(entry.name) or entry.name)] = kind.merged(entry)
    end
  end
  return index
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

local function check_none_gone(base, fresh)
  for _, kind in ipairs(declarations.with "is_shared") do
    for _, entry in ipairs(base.declared[kind.name]) do
      local stays = live.find(fresh.declared[kind.name], entry.name)
      if not stays then check.fail("the %s '%s' is gone.", kind.name, entry.name) end
    end
  end
end

local remade_kinds = declarations.with "is_remade"

local function is_remade(was)
  for _, kind in ipairs(remade_kinds) do
    if kind.is_remade(was) then return true end
  end
  return false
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
  table.move({ globals, index_declarations() }, 1, 2, #shared + 1, present.roots)

  local base, fresh = rerun(run_old, shared, true), rerun(run_new, shared, false)
  for _, version in ipairs { base, fresh } do
    table.insert(version.roots, index_declarations(version.declared))
  end
  check_none_gone(base, fresh)
  local same_setup, file_cells = setup_text(base) == setup_text(fresh), locals.by_name(fresh.roots, old)

  local replacements = merge.run(base, present, fresh, old, is_remade)
  for _, kind in ipairs(declarations.with "redeclare") do
    kind.redeclare(base.declared[kind.name], fresh.declared[kind.name])
  end
  replace_everywhere(replacements)
  replace_everywhere(remake(still_in_use(old, base.chunk_name), base, fresh, file_cells))
  for _, kind in ipairs(declarations.with "finish_reloading") do
    kind.finish_reloading()
  end
  outcome = "The new rules have taken over." .. (same_setup and "" or " Restart to see the new setup.")
end

---@return string
function reload.outcome() return outcome end

return reload
