-- The options of `world` that choose the spatial index, and Species:clusters.
local check = require "scene.check"
local engine = require "engine"

local indexes = {}

---@type Check
local function count(value)
  return (check.between(1, 1e9)(value) or value % 1 ~= 0) and "a whole number, 1 or more" or nil
end

indexes.check_name, indexes.check_leaf_capacity = check.text, count

---Returns whether the options held nothing else. No index changes a run, so such options may be given at any time.
---@param options WorldOptions
---@return boolean
function indexes.choose(options)
  engine.choose_index(options.index, options.leaf_capacity)
  local given = (options.index and 1 or 0) + (options.leaf_capacity and 1 or 0)
  return given > 0 and given == #check.names(options)
end

local CLUSTER_OPTIONS = { radius = check.not_negative, at_least = count, into = check.text }

function engine.species_meta.__index.clusters(species, options)
  check.options("clusters", options or {}, CLUSTER_OPTIONS)
  if not (options and options.radius) then
    check.fail "clusters needs a colon and a radius, as in Bird:clusters { radius = 2 }."
  end
  return engine.find_clusters(species, options.radius, options.at_least or 1, options.into)
end

return indexes
