---@meta
-- The space that agents live in, and its clock.

---@class WorldOptions
---@field size? Vec The world spans 0 to this: `vec(100, 100)` by default. A third component makes it 3D.
---@field wrap? boolean|string True joins opposite edges, axes such as `"x"` join only those, and the rest are walls.
---@field dt? number Seconds of simulated time in a step: 1/60 by default.
---@field index? IndexName How rules find neighbours: `"grid"` by default. It never changes a run, so it may be given alone at any time.
---@field leaf_capacity? integer How many agents a box of the `"tree"` index holds before it splits: 64 by default.
---@field map? string A PNG, WKT, GeoJSON or MovingAI file, which gives the world its size and walls. With `""` there is none.
---@field scale? number How long one unit of the map is, such as 0.05 for a picture with 20 pixels to the metre. 1 by default.
---@field threshold? number Pixels of the map that are darker than this are walls: 0 is black, and 1 is white. 0.5 by default.
---@field north_up? boolean True if the map's y grows upwards, as on a plan, so that it is drawn upright. See `world:from_map`.
---@field degrees? boolean True if the map is in longitude and latitude. It is then turned into metres, with north up.

---Call it while the scene loads to shape the world, and read it at any time.
---@class World
---@field size Vec The corner with the greatest coordinates.
---@field origin Vec The corner with the least: `vec(0, 0)`, unless a map lies away from there.
---@field dt number Simulated seconds in a step.
---@field time number Simulated seconds so far.
---@field steps integer Steps so far.
---@overload fun(options: WorldOptions)
world = {}

---The shortest way from one position to another, over wrapping edges too.
---@param from Vec
---@param to Vec
---@return Vec
function world:offset(from, to) end

---Where a point of the map's file lies in the world.
---@param pos Vec In the file's own coordinates.
---@return Vec
function world:from_map(pos) end

---The coordinates that a position has in the map's file.
---@param pos Vec
---@return Vec
function world:to_map(pos) end

---Whether a position is inside an obstacle, or beyond a wall of the world.
---@param pos Vec
---@return boolean
function world:blocked(pos) end

---The centre of the cell at a position. Cells are the squares, or cubes, between whole numbers.
---@param pos Vec One beyond a wall of the world counts as the nearest inside.
---@return Vec
function world:cell(pos) end

---Loops over the centres of the other cells round a position. Each comes once, and none lies beyond a wall of the world.
---@param pos Vec
---@param radius? number How many cells away: 1 by default.
---@param shape? "square"|"diamond" A square, the default, has its corners. A diamond counts steps through the cells' sides.
---@return fun(): Vec
function world:cells_around(pos, radius, shape) end

---The centre of a random cell that holds no agent and no obstacle, or nil. Cells are the squares between whole numbers.
---Two agents could pick the same one, so a step must use `later` for this.
---@param near? Vec With a radius: only cells whose centres are that close to it.
---@param radius? number
---@return Vec
function world:free_cell(near, radius) end

---Ends the run after this step.
function world:stop() end
