---@meta
-- Finding the way round obstacles.

---@class RouteOptions
---@field to Vec|Vec[] A goal, or several. The way leads to the nearest.
---@field radius? number The way keeps about this far from obstacles, and avoids narrower gaps if it can. By default, the radius of the smallest solid species.
---@field cell? number How finely the world is searched. A narrower gap may be missed. By default a grid map's own cell, or else what divides the world into some 150,000.

---Finds the shortest ways to a goal, as in `local way_out = route { to = vec(10, 5) }`. They follow changes of the obstacles.
---@param options RouteOptions
---@return Route
function route(options) end

---The shortest ways from everywhere to some goals.
---@class Route
---@field to Vec|Vec[] Its goals. Set it to move them: changing the list that it gives has no effect.
local Route = {}

---The unit vector to follow from a position. It is zero at a goal, and where none can be reached.
---@param pos Vec
---@return Vec
function Route:direction(pos) end

---The length of the way from a position, or `math.huge` if no goal can be reached from there.
---@param pos Vec
---@return number
function Route:distance(pos) end
