---@meta
-- Stock behaviours. Each gives a wish: a vector that says which way, and by its length from 0 to 1 how much.

---The behaviour library. Multiply wishes by weights, add them, and hand the sum to `steer.turn` or `steer.move`.
---Each behaviour takes the agent first and the field of view last.
steer = {}

---Turns the agent towards the wish. A sideways wish of length 1 turns it by a radian a second.
---@param agent Agent
---@param wish Vec
---@param speed? number Without one it keeps its speed, less what it has lost by running into things.
function steer.turn(agent, wish, speed) end

---Eases the agent's velocity towards the wish times `speed`, so that with no wish it stops.
---@param agent Agent
---@param wish Vec Any length above 1 counts as 1.
---@param speed number
---@param agility? number The share of the difference that it makes up in a second: 4 by default.
function steer.move(agent, wish, speed, agility) end

---Away from the neighbours within `room`, the more the nearer they are.
---@param agent Agent
---@param room number
---@param species? Species Its own by default.
---@param view? number The whole opening of the field of view, in radians. All round by default.
---@return Vec
function steer.separate(agent, room, species, view) end

---The way that the neighbours within `sight` are going, on average.
---@param agent Agent
---@param sight number
---@param species? Species Its own by default.
---@param view? number The field of view.
---@return Vec
function steer.align(agent, sight, species, view) end

---Towards the middle of the neighbours within `sight`.
---@param agent Agent
---@param sight number
---@param species? Species Its own by default.
---@param view? number The field of view.
---@return Vec
function steer.cohere(agent, sight, species, view) end

---The weighted sum of `separate`, `align` and `cohere`, found in one loop over the neighbours within `sight`.
---@param agent Agent
---@param sight number
---@param room number
---@param weights? number[] Of those three, in that order: `{ 6, 3, 1 }` by default.
---@param view? number The field of view.
---@return Vec
function steer.flock(agent, sight, room, weights, view) end

---Towards a position.
---@param agent Agent
---@param pos Vec|false|nil With none, the wish is zero.
---@param reach? number If given, the wish grows from 0 at this distance to 1 at the position.
---@param view? number The field of view.
---@return Vec
function steer.seek(agent, pos, reach, view) end

---Away from a position.
---@param agent Agent
---@param pos Vec|false|nil With none, the wish is zero.
---@param reach? number If given, the wish grows from 0 at this distance to 1 at the position.
---@param view? number The field of view.
---@return Vec
function steer.flee(agent, pos, reach, view) end

---Towards a position, fading to nothing on it, so that `steer.move` stops there.
---@param agent Agent
---@param pos Vec|false|nil With none, the wish is zero.
---@param slowing number The distance at which it starts to fade.
---@param view? number The field of view.
---@return Vec
function steer.arrive(agent, pos, slowing, view) end

---Towards where another agent is about to be.
---@param agent Agent
---@param target Agent|Species|false|nil A species stands for the nearest of them in view.
---@param reach? number If given, the wish grows from 0 at this distance to 1 at the target.
---@param view? number The field of view.
---@return Vec
function steer.pursue(agent, target, reach, view) end

---Away from where another agent is about to be.
---@param agent Agent
---@param target Agent|Species|false|nil A species stands for the nearest of them in view.
---@param reach? number If given, the wish grows from 0 at this distance to 1 at the target.
---@param view? number The field of view.
---@return Vec
function steer.evade(agent, target, reach, view) end

---A direction that drifts smoothly about the agent's heading, differently for each agent.
---@param agent Agent
---@param view? number The opening within which it drifts: half a turn by default.
---@return Vec
function steer.wander(agent, view) end

---Along a path, from its nearest point. A path that ends where it begins is a loop; at the end of any other the wish fades.
---@param agent Agent
---@param path Vec[] At least two positions.
---@param ahead number How far along the path it aims.
---@param view? number The field of view.
---@return Vec
function steer.follow_path(agent, path, ahead, view) end

---Away from the world's walls, or back into a box, growing from 0 at `margin` to 1 at the side. Wrapping edges are no walls.
---@param agent Agent
---@param margin number
---@param min? Vec The box's least corner.
---@param max? Vec Its greatest corner.
---@param view? number The field of view.
---@return Vec
function steer.stay_inside(agent, margin, min, max, view) end

---Aside from the obstacles that the agent's antennas meet, the more the nearer they are.
---@param agent Agent
---@param reach number The antennas' length.
---@param view? number The opening of their fan: 1.6 by default.
---@return Vec
function steer.avoid_obstacles(agent, reach, view) end

---The directions of the five antennas of `steer.avoid_obstacles`, for drawing them.
---@param agent Agent
---@param view? number The opening of their fan.
---@return Vec[]
function steer.antennas(agent, view) end
