---@meta
-- Things that no agent passes through, and how agents sense them.

---Give one of: `center` and `radius`; `min` and `max`; `from` and `to`; `polygon`; or `heights`.
---@class ObstacleOptions
---@field center? Vec The middle of a ball.
---@field radius? number The radius of a ball.
---@field min? Vec The least corner of a box.
---@field max? Vec The greatest corner of a box.
---@field from? Vec One end of a thin wall. In 3D, walls and polygons stand through the world's whole height.
---@field to? Vec The other end of a thin wall.
---@field polygon? Vec[] The corners of a polygon, in order round its edge.
---@field holes? Vec[][] Polygons to cut out of `polygon`.
---@field heights? number[][] In 3D, a floor: rows of heights, spread evenly over the world. Each row runs along x.
---@field color? Color How it is drawn.

---Puts an obstacle into the world, at once. An agent caught inside it is moved out in the next step.
---@param options ObstacleOptions
---@return Obstacle
function obstacle(options) end

---An obstacle in the world.
---@class Obstacle
---@field id integer Its number, which no other obstacle has.
local Obstacle = {}

---Takes it out of the world. Doing so twice is harmless.
function Obstacle:remove() end
