---@meta
-- Spatial indexes and clusters.

---@alias IndexName "brute"|"grid"|"tiles"|"tree"|"dbscan"|"dbscan-grid"

---@class IndexReport
---@field name IndexName The index in use.
---@field pairs integer How many distances it took in the last step.
---@field seconds number The wall time of building it and running the rules in the last step.

---What the spatial index cost in the last step. Only a measure, a panel or `scene.draw` may ask.
---@return IndexReport
function world:index_report() end

---@class Graphics
local Graphics = {}

---Draws the cells, boxes or tiles of the index through which rules last searched this species.
---@param species Species
---@param style? Style
function Graphics:index(species, style) end

---@class ClusterOptions
---@field radius number Agents this near each other, or nearer, are linked.
---@field at_least? integer An agent carries its cluster further only with this many within reach, itself included. 1 by default.
---@field into? string A number variable that gets each agent's cluster, from 1, or 0 if it is in none.

---@class Species
local Species = {}

---Finds the groups among the living agents by DBSCAN, and gives their sizes, in order of each one's lowest id. A step cannot call it.
---@param options ClusterOptions
---@return integer[] sizes
function Species:clusters(options) end
