---@meta
-- Kinds of agent.

---A code such as `"#ff8800"`, `vec(red, green, blue)` with each from 0 to 1, or a name: sky, orange, teal, pink, yellow,
---rust and navy, which colour-blind eyes can tell apart; red, green, blue, white, black, gray, grey, brown, purple, violet,
---cyan, magenta, lime, gold, silver, tan, turquoise, olive, maroon, crimson, indigo, coral or beige.
---@alias Color string|Vec

---How a `step` runs. `"together"`: all at once, each changing only itself. `"random"`: one after another, in a new order
---each step, each free to change anything. `"id"`: likewise, but oldest agent first, or for a field row by row.
---@alias Order "together"|"random"|"id"

---@class SpeciesOptions
---@field order? Order Whether its agents step all at once, as by default, or one after another.
---@field vars? table<string, any> Each agent's variables and their first values. A number, vector, string or `true` fixes the type, and numbers are floats. Write `false` for nothing yet.
---@field radius? number An agent's size: 0.5 by default.
---@field mass? number An agent's mass: 1 by default.
---@field max_speed? number No agent moves faster than this. There is no limit by default.
---@field solid? boolean Solid agents push each other apart, and keep their radius away from walls and obstacles.
---@field avoid? "off"|"brake"|"sidestep" What an agent does about a collision that it sees coming: by default nothing.
---@field horizon? number How many seconds ahead it looks for collisions: 2.5 by default.
---@field view? number The angle, in radians, within which it sees those that it avoids: `math.pi` by default.
---@field look_every? integer How many steps pass between its looks ahead: 2 by default. More is quicker and clumsier.
---@field shape? Shape How an agent is drawn: a name such as `"arrow"`, or a list of parts.
---@field color? Color An agent's colour.

---Declares a kind of agent, as in `local Fox = species "fox" { vars = { energy = 10 } }`.
---@param name string
---@return fun(options: SpeciesOptions): Species
function species(name) end

-- It inherits from Agent only so that an editor knows what `self` has in a species' functions.

---A kind of agent. Functions added to it are its agents' methods, and `step(dt)` is the rule that they all follow.
---Its options, except for `order`, `vars` and `shape`, can be read, and set as in `Fox.max_speed = 3` from the next step on.
---If any living agent holds NaN ("not a number", as from `0 / 0`), then `sum`, `mean`, `min` and `max` give NaN.
---@class Species: Agent
local Species = {}

---Makes an agent, by default at rest with a random free position and heading. A step must use `later` for this.
---@param values? table<string, any> Any properties and variables.
---@return Agent
function Species:spawn(values) end

---Loops over the living agents in order of id.
---@return fun(): Agent
function Species:all() end

---Loops over the living agents in a random order.
---@return fun(): Agent
function Species:shuffled() end

---Loops over each agent at this distance from a position or nearer, with the shortest way to it.
---@param pos Vec One beyond a wall of the world counts as the nearest inside.
---@param radius number
---@return fun(): Agent, Vec
function Species:near(pos, radius) end

---How many are alive, or how many of them have a value, as in `Person:count("state", "sick")`.
---@param name? string A variable or property.
---@param value? any True by default.
---@return integer
function Species:count(name, value) end

---The middle of a group. Unlike the mean of `pos`, it stays with a group that straddles a wrapping edge.
---@return Vec
function Species:center() end

---The total of a number or vector over the living agents.
---@param name string A variable or property.
---@return any
function Species:sum(name) end

---The mean of a number or vector over the living agents, or 0 if there are none.
---@param name string A variable or property.
---@return any
function Species:mean(name) end

---The least value of a number among the living agents, or 0 if there are none.
---@param name string A variable or property.
---@return number
function Species:min(name) end

---The greatest value of a number among the living agents, or 0 if there are none.
---@param name string A variable or property.
---@return number
function Species:max(name) end
