-- Finds a scene's file-level locals. Once the file has run they live on only as upvalues of its functions, so they are
-- reached by walking from what the engine holds.
local declarations = require "scene.declarations"
local engine = require "engine"
local live = require "scene.api.window"

local debug = engine.debug

local locals = {}

---One variable, by a function that refers to it.
---@class Cell
---@field name string
---@field fn function
---@field index integer

---@param cell Cell
function locals.get(cell) return (select(2, debug.getupvalue(cell.fn, cell.index))) end

---@param cell Cell
function locals.set(cell, value) debug.setupvalue(cell.fn, cell.index, value) end

---The same for every function that shares the variable.
---@param cell Cell
function locals.identity(cell) return debug.upvalueid(cell.fn, cell.index) end

---Whether it is a function from one of the scene's files.
function locals.is_code(value) return type(value) == "function" and debug.getinfo(value, "S").source:byte() == 64 end

---Whether it is a table of the scene's own, and not the engine's handle on something.
function locals.is_data(value) return type(value) == "table" and type(getmetatable(value)) ~= "string" end

---@param fn function
---@return Cell[]
function locals.cells(fn)
  local cells = {}
  for index = 1, debug.getinfo(fn, "u").nups do
    local name = debug.getupvalue(fn, index)
    if name ~= "_ENV" then cells[#cells + 1] = { name = name, fn = fn, index = index } end
  end
  return cells
end

---Names come first and in order, so that walks go the same way every time.
---@param map table
---@return any[]
function locals.keys(map)
  local keys, others = {}, {}
  for key in engine.raw_next, map do
    table.insert(type(key) == "string" and keys or others, key)
  end
  table.sort(keys)
  return table.move(others, 1, #others, #keys + 1, keys)
end

---The scene's tables and functions that can be reached from these, nearest first.
---@param roots table[]
---@param known? table<any, boolean> Where to stop.
---@return any[]
function locals.reach(roots, known)
  local found, seen = {}, {}
  local function meet(value, is_root)
    if not (is_root or locals.is_data(value) or locals.is_code(value)) or seen[value] or known and known[value] then
      return
    end
    found[#found + 1], seen[value] = value, true
  end
  for _, root in ipairs(roots) do
    meet(root, true)
  end
  for _, object in ipairs(found) do
    for _, entry in ipairs(type(object) == "table" and locals.keys(object) or locals.cells(object)) do
      if type(object) == "table" then
        meet(entry)
        meet(rawget(object, entry))
      else
        meet(locals.get(entry))
      end
    end
    meet(getmetatable(object))
  end
  return found
end

---The tables that a scene's file fills, and that stay the same tables when it runs again.
---@return table[]
function locals.shared_tables()
  local tables = { engine.scene }
  for _, kind in ipairs(declarations.with "is_shared") do
    for _, entry in ipairs(kind.entries) do
      tables[#tables + 1] = entry.handle
    end
  end
  return tables
end

---@return table[]
function locals.roots()
  local roots = locals.shared_tables()
  return table.move({ declarations.made.measures, live.declared, engine.globals }, 1, 3, #roots + 1, roots)
end

---Of two variables with one name, this has the one nearer to the engine.
---@param roots table[]
---@param known? table<any, boolean>
---@return table<string, Cell>
function locals.by_name(roots, known)
  local cells = {}
  for _, object in ipairs(locals.reach(roots, known)) do
    for _, cell in ipairs(type(object) == "function" and locals.cells(object) or {}) do
      cells[cell.name] = cells[cell.name] or cell
    end
  end
  return cells
end

return locals
