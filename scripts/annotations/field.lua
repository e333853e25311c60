---@meta
-- Grids of numbers that lie over the world: scent, heat, grass.

---@class FieldOptions
---@field order? Order Whether its cells step all at once, as by default, or one after another.
---@field cell? number The side of a cell: 1 by default. Cells shrink a little where that makes them fit the world.
---@field diffuse? number How fast it spreads, in square units a second. Spreading keeps the sum.
---@field decay? number How fast it fades: after t seconds, `math.exp(-decay * t)` of it is left.
---@field color? Color|false Its colour, or false to hide it.
---@field colors? table<integer, Color> For cells that are in one of several states: a list for the values 1, 2, 3 and so on, or any whole numbers as keys, as in `{ [-1] = "blue", [1] = "red" }`.
---@field full? number The value that is drawn in full colour. By default, the greatest in the field.
---@field smooth? boolean False draws each cell as a square.

---Declares a grid of numbers, all 0 at first, as in `local scent = field "scent" { diffuse = 1, decay = 0.1 }`.
---@param name string
---@return fun(options: FieldOptions): Field
function field(name) end

---A grid of numbers. Its options, except for `cell`, `colors` and `order`, can be read and set as in `scent.decay = 2`.
---@class Field
---@field cell Vec The size of its cells. Read-only.
---@field resolution Vec How many cells it has along each axis. Read-only.
---@field diffuse number How fast it spreads.
---@field decay number How fast it fades.
---@field color Color|false Its colour.
---@field full? number The value that is drawn in full colour.
---@field smooth boolean Whether its cells blend into each other when drawn.
---@field step? fun(self: Field, pos: Vec, dt: number): number? The rule for its cells. It gets a cell's centre and returns the new value, or nothing to keep the old.
local Field = {}

---The number in the cell at a position, or 0 outside a walled world.
---@param pos Vec
---@return number
function Field:get(pos) end

---Adds to the cell at a position: at once in sequence, and after all rules have run in a step.
---@param pos Vec
---@param amount number
function Field:add(pos, amount) end

---Replaces the number in the cell at a position: at once in sequence. In a together rule it waits until all rules have
---run, and comes before `add`; of two agents that set one cell, the higher id wins.
---@param pos Vec
---@param value number
function Field:set(pos, value) end

---Runs a function now for all its cells at once, as a together `step` runs. A together rule cannot call this.
---@param fn fun(self: Field, pos: Vec, dt: number): number?
function Field:apply(fn) end

---Gives every cell this value. A together rule must use `later` for this.
---@param value number
function Field:fill(value) end

---The way uphill at a position. Its length is the rise for each unit of distance.
---@param pos Vec
---@return Vec
function Field:gradient(pos) end

---The sum of the 8 cells round the one at a position, or 26 in 3D. Those behind a wall do not count.
---@param pos Vec
---@param cells? 4|6|8|26 With 4, only those that share a side with it. In 3D these are 6, and either number will do.
---@return number
function Field:around(pos, cells) end

---How many cells hold a value.
---@param value number
---@return integer
function Field:count(value) end

---The total of all cells.
---@return number
function Field:sum() end

---The mean of all cells.
---@return number
function Field:mean() end

---The least number in any cell.
---@return number
function Field:min() end

---The greatest number in any cell.
---@return number
function Field:max() end

---Loops over the centres of all cells.
---@return fun(): Vec
function Field:cells() end
