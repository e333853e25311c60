---@meta
-- Kinds of agent.

---A code such as `"#ff8800"`, `vec(red, green, blue)` with each from 0 to 1, or a name: sky, orange, teal, pink, yellow,
---rust and navy, which colour-blind eyes can tell apart; red, green, blue, white, black, gray, grey, brown, purple, violet,
---cyan, magenta, lime, gold, silver, tan, turquoise, olive, maroon, crimson, indigo, coral or beige.
---@alias Color string|Vec

---How a `step` runs. `"together"`: all at once, each changing only itself. `"random"`: one after another, in a new order
---each step, each free to change anything. `"id"`: likewise, but oldest agent first, or for a field row by row.
---@alias Order "together"|"random"|"id"

---Says whether an agent takes part, as in `function(fox) return fox.energy > 5 end`.
---@alias Where fun(agent: any): any

---The name of a variable or property, or a function that gives a value for an agent.
---@alias AgentValue string|fun(agent: any): any

---@class SpeciesOptions
---@field order? Order Whether its agents step all at once, as by default, or one after another.
---@field vars? table<string, any> Each agent's variables and their first values. A number, vector, string or `true` fixes the type, and numbers are floats. Write `false` for nothing yet.
---@field away_while? string The name of one of its `vars`. While that is true or above 0, the agent is away, as a prisoner is: no search finds it, nothing bumps into it, and it is not drawn. It still steps and is counted.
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
---Its options, except for `order`, `vars`, `away_while` and `shape`, can be read, and set as in `Fox.max_speed = 3` from the next step on.
---If any living agent holds NaN ("not a number", as from `0 / 0`), then `sum`, `mean`, `min` and `max` give NaN.
---@class Species: Agent
local Species = {}

---Makes an agent, by default at rest with a random free position and heading. A together rule must use `hatch` or `later`.
---@param values? table<string, any> Any properties and variables.
---@return Agent
function Species:spawn(values) end

---Runs a function now for all its agents at once, as a together `step` runs, and carries out what they asked for.
---A together rule cannot call this.
---@param fn fun(self: Agent, dt: number)
function Species:apply(fn) end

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

---Loops over the agents in the cell at a position, in order of id. Beyond a wall of the world there are none.
---@param pos Vec
---@return fun(): Agent
function Species:at(pos) end

---How many are alive, how many a function says yes to, or how many have a value, as in `Person:count("state", "sick")`.
---@param where? Where|string A function, or the name of a variable or property.
---@param value? any With a name: true by default.
---@return integer
function Species:count(where, value) end

---The middle of a group. Unlike the mean of `pos`, it stays with a group that straddles a wrapping edge.
---@return Vec
function Species:center() end

---The total of a number or vector over the living agents.
---@param value AgentValue
---@param where? Where
---@return any
function Species:sum(value, where) end

---The mean of a number or vector over the living agents, or 0 if there are none.
---@param value AgentValue
---@param where? Where
---@return any
function Species:mean(value, where) end

---The least value of a number among the living agents, or 0 if there are none.
---@param value AgentValue
---@param where? Where
---@return number
function Species:min(value, where) end

---The greatest value of a number among the living agents, or 0 if there are none.
---@param value AgentValue
---@param where? Where
---@return number
function Species:max(value, where) end

---A list with the value of each living agent, in order of id.
---@param value AgentValue
---@param where? Where
---@return any[]
function Species:values(value, where) end

---The agent with the greatest value, or nil if there is none. A tie goes to the lower id.
---@param value AgentValue
---@param where? Where
---@return Agent?
function Species:best(value, where) end

---One living agent, each with the same chance, or nil if there is none. It may be the one who asks.
---@param where? Where
---@return Agent?
function Species:random(where) end

---A list of `n` different agents in a random order, or of all if there are fewer.
---@param n number
---@param where? Where
---@return Agent[]
function Species:sample(n, where) end
