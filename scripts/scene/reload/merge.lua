-- Joins new code to a running scene, by comparing three versions of its variables:
--
--   base      what the old code makes, run again just now
--   present   what the run has made of that
--   fresh     what the new code makes
--
-- Where present still equals base, fresh takes its place. Tables and variables stay the present ones, with merged
-- contents, so that whatever holds them, such as an agent, sees the new code too.
local engine = require "engine"
local locals = require "scene.reload.locals"

local debug = engine.debug

local merge = {}

---@class Version
---@field roots table[] Each corresponds to the one at the same place in the other versions.
---@field lines string[] Its source.

---Which objects and variables of another version stand for those of base.
---@class Pairing
---@field objects table<any, any>
---@field cells table<any, Cell> By identity.

local function equal(a, b) return a == b or (a ~= a and b ~= b) end

local function first_line(fn, version) return version.lines[debug.getinfo(fn, "S").linedefined] end

local function same_code(a, b)
  local one, other = debug.getinfo(a, "Su"), debug.getinfo(b, "Su")
  return one.linedefined == other.linedefined
    and one.lastlinedefined == other.lastlinedefined
    and one.nups == other.nups
end

local function same_plain_contents(a, b)
  for key, value in engine.raw_next, a do
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" and not equal(value, rawget(b, key)) then return false end
  end
  return true
end

---Walks two versions side by side. A variable such as `state = wander` may lead to different things in each, so likely
---pairs are made first, and doubtful ones only from what is left.
---@param base Version
---@param other Version
---@param judge fun(a: function, b: function): "likely"|"doubtful"|nil
---@return Pairing pairing
---@return fun(a: Cell, b: Cell) pair_cells Adds a pair of variables, and what follows from it.
local function pair_up(base, other, judge)
  local pairing, taken, likely, doubtful = { objects = {}, cells = {} }, {}, {}, {}

  local function offer(a, b)
    if rawequal(a, b) then return end
    local tables = locals.is_data(a) and locals.is_data(b)
    local verdict = tables and (same_plain_contents(a, b) and "likely" or "doubtful")
      or locals.is_code(a) and locals.is_code(b) and judge(a, b)
    if verdict then table.insert(verdict == "likely" and likely or doubtful, { a, b }) end
  end

  local function offer_cells(a, b)
    if pairing.cells[locals.identity(a)] or taken[locals.identity(b)] then return end
    pairing.cells[locals.identity(a)], taken[locals.identity(b)] = b, true
    offer(locals.get(a), locals.get(b))
  end

  local function accept(a, b)
    if pairing.objects[a] or taken[b] then return end
    pairing.objects[a], taken[b] = b, true
    if type(a) == "table" then
      for _, key in ipairs(locals.keys(a)) do
        offer(rawget(a, key), rawget(b, key))
      end
      return offer(getmetatable(a), getmetatable(b))
    end
    for _, cell in ipairs(locals.cells(a)) do
      for _, candidate in ipairs(locals.cells(b)) do
        if candidate.name == cell.name then offer_cells(cell, candidate) end
      end
    end
  end

  local done_likely, done_doubtful = 0, 0
  local function settle()
    while done_likely < #likely or done_doubtful < #doubtful do
      if done_likely < #likely then
        done_likely = done_likely + 1
        accept(table.unpack(likely[done_likely]))
      else
        done_doubtful = done_doubtful + 1
        accept(table.unpack(doubtful[done_doubtful]))
      end
    end
  end

  for i, root in ipairs(base.roots) do
    accept(root, other.roots[i])
  end
  settle()
  return pairing, function(a, b)
    offer_cells(a, b)
    settle()
  end
end

---@return Cell[]
local function cells_in(objects)
  local cells = {}
  for _, object in ipairs(objects) do
    local own = type(object) == "function" and locals.cells(object) or {}
    table.move(own, 1, #own, #cells + 1, cells)
  end
  return cells
end

---A variable may now be used by other functions than before, so those left over are paired by name alone.
local function find_heirs(base, fresh, base_cells, fresh_cells)
  local heirs, pair_cells = pair_up(
    base,
    fresh,
    function(a, b) return first_line(a, base) == first_line(b, fresh) and "likely" or "doubtful" end
  )
  for _, cell in ipairs(base_cells) do
    for _, candidate in ipairs(heirs.cells[locals.identity(cell)] and {} or fresh_cells) do
      if candidate.name == cell.name then pair_cells(cell, candidate) end
    end
  end
  return heirs
end

---Replaces values throughout some tables and functions.
---@param objects any[]
---@param replacements table<any, any>
function merge.replace(objects, replacements)
  local function replaced(value) return replacements[value] end
  for _, object in ipairs(objects) do
    if type(object) == "table" then
      for _, key in ipairs(locals.keys(object)) do
        local value = rawget(object, key)
        if replaced(key) then rawset(object, key, nil) end
        rawset(object, replaced(key) or key, replaced(value) or value)
      end
      if replaced(getmetatable(object)) then debug.setmetatable(object, replaced(getmetatable(object))) end
    else
      for _, cell in ipairs(locals.cells(object)) do
        if replaced(locals.get(cell)) then locals.set(cell, replaced(locals.get(cell))) end
      end
    end
  end
end

local function merge_table(base, present, fresh, merged)
  for _, key in ipairs(locals.keys(fresh)) do
    if rawget(base, key) == nil and rawget(present, key) == nil then rawset(present, key, rawget(fresh, key)) end
  end
  for _, key in ipairs(locals.keys(base)) do
    rawset(present, key, merged(rawget(base, key), rawget(present, key), rawget(fresh, key)))
  end
  if locals.is_data(getmetatable(fresh)) then debug.setmetatable(present, getmetatable(fresh)) end
end

---@param base Version
---@param present Version
---@param fresh Version
---@param old table<any, boolean> Every object that the present had before either file ran.
---@param is_remade fun(base: any, present: any): boolean Whether a difference is none of the run's doing.
---@return table<any, any> replacements From old functions to new, and from fresh tables to the present ones.
function merge.run(base, present, fresh, old, is_remade)
  local base_objects, fresh_objects = locals.reach(base.roots, old), locals.reach(fresh.roots, old)
  local base_cells, fresh_cells = cells_in(base_objects), cells_in(fresh_objects)
  local twins = pair_up(base, present, function(a, b) return same_code(a, b) and "likely" or nil end)
  local heirs = find_heirs(base, fresh, base_cells, fresh_cells)

  local function merged(was, is, will_be)
    local unchanged = equal(was, is)
      or (is ~= nil and was == was and was ~= nil and twins.objects[was] == is)
      or is_remade(was, is)
    if unchanged then return will_be end
    return is
  end

  local replacements, homes = {}, {}
  for _, object in ipairs(base_objects) do
    local twin, heir = twins.objects[object], heirs.objects[object]
    if twin and heir and type(object) == "table" then
      merge_table(object, twin, heir, merged)
      replacements[heir] = twin
    elseif twin and heir then
      replacements[twin] = heir
    end
  end
  for _, cell in ipairs(base_cells) do
    local twin, heir = twins.cells[locals.identity(cell)], heirs.cells[locals.identity(cell)]
    if twin and heir and not homes[locals.identity(heir)] then
      locals.set(twin, merged(locals.get(cell), locals.get(twin), locals.get(heir)))
      homes[locals.identity(heir)] = twin
    end
  end
  for _, cell in ipairs(fresh_cells) do
    local home = homes[locals.identity(cell)]
    if home then debug.upvaluejoin(cell.fn, cell.index, home.fn, home.index) end
  end
  merge.replace(fresh_objects, replacements)
  return replacements
end

return merge
