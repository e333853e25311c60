---@meta
-- One agent: its properties, what it senses and what it does.

---One member of a species. It has these properties, and the variables that its species declares.
---@class Agent
---@field id integer A number that no other agent of the run has. Read-only.
---@field alive boolean False once it has died. Read-only.
---@field pos Vec Where it is. Setting it teleports.
---@field vel Vec How far it moves in a second.
---@field speed number The length of `vel`. Setting it keeps the heading.
---@field heading Vec The unit vector that it faces, kept at rest. Setting it keeps the speed.
---@field radius number Its size.
---@field mass number Its mass.
---@field color Color Its colour.
---@field [string] any
local Agent = {}

---Turns its heading and velocity about the z axis.
---@param angle number In radians.
function Agent:turn(angle) end

---Removes it from the world: at once in sequence, and after all rules have run in a step.
function Agent:die() end

---Makes a copy of it with a new id, and with copies of its tables. In sequence this gives the child. In a together rule it
---gives nil, and the child is born after the rules, even if the parent dies.
---@param values? table<string, any> Properties and variables in which the child differs.
---@return Agent?
function Agent:hatch(values) end

---Calls `fn(self, ...)` after this step's motion, if it still lives. That function may change anything.
---@param fn fun(self: Agent, ...: any)
---@param ... any
function Agent:later(fn, ...) end

---Loops over each other agent at this distance or nearer, with the shortest way to it.
---@param radius number
---@param species? Species Its own species by default.
---@param most? number Only this many: the nearest, in order of distance and then of id.
---@return fun(): Agent, Vec
function Agent:neighbors(radius, species, most) end

---The closest other agent within this distance and the shortest way to it, or nil. A tie goes to the lower id.
---@param radius number
---@param species? Species Its own species by default.
---@return Agent? other
---@return Vec offset
function Agent:nearest(radius, species) end

---Casts a ray. Gives the distance to the first obstacle that it meets and the normal of the surface there, or nil.
---@param direction Vec Of any length.
---@param reach? number There is no limit by default.
---@return number? distance
---@return Vec normal
function Agent:cast(direction, reach) end

---The distance from its centre to the nearest obstacle and the unit direction towards it, or nil.
---@param reach? number There is no limit by default.
---@return number? distance
---@return Vec direction
function Agent:nearest_obstacle(reach) end

---One of the other agents within a radius, each with the same chance, and the shortest way to it. Nil if there is none.
---@param radius number
---@param species? Species Its own by default.
---@param where? Where
---@return Agent?, Vec?
function Agent:random_neighbor(radius, species, where) end
