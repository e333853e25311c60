-- Lua typed against the running world. It sees globals, file-level locals, and the inspected agent as `it`.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local inspector = require "scene.session.inspector"
local locals = require "scene.reload.locals"

local console = {}

local MAX_ITEMS = 12

local cells ---@type table<string, Cell>? as of the latest line

local function find_local(name)
  cells = cells or locals.by_name(locals.roots())
  return cells[name]
end

local environment = setmetatable({}, {
  __index = function(_, name)
    local cell = find_local(name)
    if cell then return locals.get(cell) end
    local value = rawget(engine.globals, name)
    if value == nil and name == "it" then return inspector.agent end
    return value
  end,
  __newindex = function(_, name, value)
    local cell = find_local(name)
    if cell then return locals.set(cell, value) end
    rawset(engine.globals, name, value)
  end,
})

---Functions that were typed here live on in this table, so snapshots must know it.
---@return table
function console.environment()
  declarations.made.console = environment
  return environment
end

local function show(value, depth)
  if type(value) == "string" and depth > 0 then return ("%q"):format(value) end
  if type(value) ~= "table" or getmetatable(value) == "species" then return tostring(value) end
  if depth > 1 then return "{...}" end
  local items = {}
  for i = 1, math.min(#value, MAX_ITEMS + 1) do
    items[i] = show(value[i], depth + 1)
  end
  for _, name in ipairs(check.names(value)) do
    if #items <= MAX_ITEMS then items[#items + 1] = name .. " = " .. show(value[name], depth + 1) end
  end
  if #items > MAX_ITEMS then items[#items] = "..." end
  return #items == 0 and "{}" or "{ " .. table.concat(items, ", ") .. " }"
end

---@param text string An expression or a statement.
---@return string? results
function console.run(text)
  cells = locals.by_name(locals.roots())
  local chunk, fault = load("return " .. text, "=console", "t", console.environment())
  if not chunk then
    chunk, fault = load(text, "=console", "t", environment)
  end
  if not chunk then
    error(require("scene.explain.lua_errors").of_console(fault --[[@as string]]), 0)
  end
  local results = table.pack(chunk())
  for i = 1, results.n do
    results[i] = show(results[i], 0)
  end
  return results.n > 0 and table.concat(results, "  ") or nil
end

return console
