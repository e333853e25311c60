-- Gives new code to functions that the run itself has made, such as a rule declared inside a function that founds a
-- colony. Running the file again does not make these, so each is rebuilt from the function that now starts with the
-- same line, around the variables that it had.
local check = require "scene.check"
local engine = require "engine"
local locals = require "scene.reload.locals"

local debug = engine.debug

---Names each function of a file by its first line, and by how many before it start the same.
---@param version Rerun
---@return table<string, { make: fun(): function, first: integer, last: integer, count: integer }>
local function prototypes_of(version)
  local named = {}
  for _, make in ipairs(engine.prototypes(version.text, version.chunk_name)) do
    local info = debug.getinfo(make(), "Su")
    local line = version.lines[info.linedefined] or ""
    local name = line:match "^%s*(.-function[%s%w_.:]*%b())" or line
    while named[name] do
      name = name .. "\n"
    end
    named[name] = { make = make, first = info.linedefined, last = info.lastlinedefined, count = info.nups }
  end
  return named
end

local function name_of(fn, prototypes)
  local info, found = debug.getinfo(fn, "Su"), nil
  for name, other in pairs(prototypes) do
    local fits = other.first == info.linedefined and other.last == info.lastlinedefined and other.count == info.nups
    if fits and found then return nil end
    found = fits and name or found
  end
  return found
end

---Any chunk's first upvalue is the scene's globals.
local function globals_cell() return { fn = load "", index = 1 } end

local function rebuild(fn, prototype, file_cells)
  local made, own = prototype.make(), {}
  for _, cell in ipairs(locals.cells(fn)) do
    own[cell.name] = cell
  end
  for index = 1, prototype.count do
    local name = debug.getupvalue(made, index)
    local cell = name == "_ENV" and globals_cell() or own[name] or file_cells[name]
    if not cell then return nil, name end
    debug.upvaluejoin(made, index, cell.fn, cell.index)
  end
  return made
end

---@param functions function[] Of the old file.
---@param base Rerun
---@param fresh Rerun
---@param file_cells table<string, Cell> The new file's locals.
---@return table<function, function> replacements
return function(functions, base, fresh, file_cells)
  local replacements = {}
  if #functions == 0 then return replacements end
  local old, new = prototypes_of(base), prototypes_of(fresh)
  for _, fn in ipairs(functions) do
    local line, prototype = debug.getinfo(fn, "S").linedefined, new[name_of(fn, old)]
    if not prototype then check.fail("the run still uses the function that began at line %d, and it is gone.", line) end
    local made, missing = rebuild(fn, prototype, file_cells)
    if not made then
      check.fail("the function at line %d now needs '%s', which the run did not keep.", prototype.first, missing)
    end
    replacements[fn] = made
  end
  return replacements
end
