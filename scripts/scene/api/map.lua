-- The map of `world { }`: its options, and the way between its file's coordinates and the world's.
local check = require "scene.check"
local engine = require "engine"

local map = {}

---What a loaded map leaves besides its obstacles. A snapshot keeps it.
---@class MapRecord
---@field name string
---@field origin Vec
---@field cell number 0 unless it is a grid.
---@field shift? Vec A point of the file is at `(point + shift) * stretch`.
---@field stretch? Vec
---@field threshold? number
---@field degrees? boolean
---@field north_up? boolean

---@type { record: MapRecord? }
local loaded = {}

---@type table<string, Check>
map.OPTIONS = {
  map = check.text,
  scale = check.between(1e-6, 1e6),
  threshold = check.between(0.001, 1),
  degrees = check.boolean,
  north_up = check.boolean,
}

---@return MapRecord?
function map.record() return loaded.record end

---@param options WorldOptions
function map.load(options)
  local name, threshold, degrees, north_up = options.map or "", options.threshold, options.degrees, options.north_up
  if name == "" then
    loaded.record = nil
    return
  end
  local cell, shift, stretch = engine.load_map(name, options.scale or 1, threshold, degrees, north_up)
  loaded.record = {
    name = name,
    origin = engine.world.origin,
    cell = cell,
    shift = shift,
    stretch = stretch,
    threshold = threshold,
    degrees = degrees,
    north_up = north_up,
  }
end

---@param record table From a snapshot.
function map.recall(record)
  engine.recall_map(record.origin, record.cell)
  loaded.record = check.copy(record)
end

---Stands in for `engine.load_map` while a scene's file runs again, since the world already has the walls.
function map.keep(name, _, threshold, degrees, north_up)
  local old = loaded.record
  if
    old
    and old.name == name
    and old.threshold == threshold
    and old.degrees == degrees
    and old.north_up == north_up
  then
    return old.cell, old.shift, old.stretch
  end
  check.fail "the map has changed."
end

---For a plan that is not where its numbers say, unless the scene has chosen how it lies.
function map.note_placement()
  local plan = loaded.record
  if not (plan and plan.shift and plan.cell == 0 and plan.north_up == nil and plan.stretch.y > 0) then return end
  local moved = plan.shift == vec() and "" or (", and moved by %s because the world begins at 0"):format(plan.shift)
  local advice = ("this plan is drawn with north at the bottom%s. "):format(moved)
    .. "With north_up = true it is upright, and world:from_map(pos) finds the file's own coordinates in it. "
    .. "With north_up = false it stays as it is."
  engine.note(plan.name, 0, { "plain", advice })
end

---@param method string
---@param pos any
local function check_call(method, pos)
  if not engine.is_vec(pos) then check.fail("%s needs a colon and a position: world:%s(vec(3, 4)).", method, method) end
  if loaded.record and not loaded.record.shift then
    check.fail("%s needs a restart, because this snapshot does not say how its map was placed.", method)
  end
end

---@param pos Vec
---@return Vec
function map.from_map(_, pos)
  local plan = loaded.record
  if not pos or plan and not plan.shift then check_call("from_map", pos) end
  return plan and (pos + plan.shift) * plan.stretch or pos
end

---@param pos Vec
---@return Vec
function map.to_map(_, pos)
  local plan = loaded.record
  if not pos or plan and not plan.shift then check_call("to_map", pos) end
  return plan and vec(pos.x / plan.stretch.x, pos.y / plan.stretch.y) - plan.shift or pos
end

engine.world.from_map, engine.world.to_map = map.from_map, map.to_map

return map
