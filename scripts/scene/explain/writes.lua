-- Notices a measure or a drawing that writes Lua variables. How often those run depends on who is watching, so a scene
-- that does this can run differently in the window and without one.
local declarations = require "scene.declarations"
local engine = require "engine"
local locals = require "scene.reload.locals"

local writes = {}

---Knows what a variable or a table held, and gives its name if it differs now.
---@alias Memory fun(): string?

local memories = {} ---@type Memory[]
local watcher ---@type { measure: string?, fn: function }?

local function same(a, b) return rawequal(a, b) or a == b or (a ~= a and b ~= b) end

---@param cell Cell
---@return Memory
local function remember_cell(cell)
  local was = locals.get(cell)
  return function() return not same(was, locals.get(cell)) and cell.name or nil end
end

---@param map table
---@param name? string The variable that led to it. Without one, each entry goes by its own key, as globals do.
---@return Memory
local function remember_table(map, name)
  local was = {}
  for key, value in engine.raw_next, map do
    was[key] = value
  end
  return function()
    for _, keys in ipairs { locals.keys(was), locals.keys(map) } do
      for _, key in ipairs(keys) do
        if not same(was[key], rawget(map, key)) then return name or tostring(key) end
      end
    end
  end
end

---Call before the watcher runs.
---@param measure integer Its place, or 0 for `scene.draw`.
function writes.before(measure)
  local listed = declarations.made.measures[measure]
  local fn = listed and listed.fn or rawget(engine.scene, "draw")
  memories, watcher = {}, nil
  if not locals.is_code(fn) then return end
  watcher = { measure = listed and listed.name, fn = fn }

  local roots, names = locals.shared_tables(), {}
  table.move({ { fn }, engine.globals }, 1, 2, #roots + 1, roots)
  for _, object in ipairs(locals.reach(roots)) do
    if type(object) == "table" then
      memories[#memories + 1] = remember_table(object, names[object])
      for _, key in ipairs(locals.keys(object)) do
        local value = rawget(object, key)
        if locals.is_data(value) and value ~= engine.globals then
          names[value] = names[value] or names[object] or tostring(key)
        end
      end
    else
      for _, cell in ipairs(locals.cells(object)) do
        memories[#memories + 1] = remember_cell(cell)
        local value = locals.get(cell)
        if locals.is_data(value) then names[value] = names[value] or cell.name end
      end
    end
  end
end

---Gives a note if it changed anything.
function writes.after()
  for _, memory in ipairs(memories) do
    local name = memory()
    if name and watcher then
      local info = engine.debug.getinfo(watcher.fn, "S")
      local message = watcher.measure and { "note/measure-writes", watcher.measure, name }
        or { "note/draw-writes", name }
      return engine.note(info.source:sub(2), info.linedefined, message)
    end
  end
end

return writes
