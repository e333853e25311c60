---@meta
-- A scene's description, callbacks, parameters and measures.

---@class SceneOptions
---@field title? string The scene's name in the window and in `throng list`.
---@field subject? string The heading that the gallery lists it under, such as "People".
---@field about? string The lesson: what to watch, and what to try.
---@field time_unit? string What `world.time` counts, as a plural such as "days", for plots and the status line. With "steps" they count steps.
---@field pace? number How many of those pass in a second in the window, at a speed of 1×. By default `world.time` gains 1.
---@field stock_tools? boolean With false, the window offers only the scene's own tools, and not Add, Remove, Move, Wall, Erase or Paint.

---Call it to describe the scene, and give it the functions that act in sequence.
---@class Scene
---@field setup? fun() Runs once, before the first step.
---@field update? fun(dt: number) Runs at the end of every step, after the `later` calls.
---@field draw? fun(g: Graphics) Draws in the world, for each frame. It must not change anything.
---@overload fun(options: SceneOptions)
scene = {}

---@class ParamOptions
---@field default number|boolean|string The first value, whose type is the parameter's type.
---@field min? number The least value of a number.
---@field max? number The greatest value of a number.
---@field step? number A slider's step. If it and the default are whole, the parameter reads as an integer.
---@field choices? string[] The values that a string may take.
---@field label? string What the interface calls it.

---Declares a value that the user can change, as in `param "sight" { default = 4, min = 1, max = 10 }`.
---@param name string
---@return fun(options: ParamOptions)
function param(name) end

---The parameters' present values, by name. A scene cannot change them.
---@type table<string, any>
params = {}

---Declares a number to record: a column of the CSV file and a value in the run's summary.
---@param name string
---@param fn fun(): number? Reads the world, and must not change it. With nil there is no value for that step.
function measure(name, fn) end

---The names of up to 12 measures, and then any of these.
---@class PlotOptions
---@field [integer] string
---@field against? string A measure for the x axis, in place of time.
---@field log? "x"|"y"|"xy" The axes that have a log scale.
---@field x_label? string The unit of time by default, or the name of `against`.
---@field y_label? string
---@field min? number The y axis reaches at least down to here.
---@field max? number The y axis reaches at least up to here.
---@field colors? table<string, Color|Species|Field> By measure. One that is named after a species or a field has its colour anyway.

---Puts measures on one chart, as in `plot "people" { "healthy", "sick" }`.
---@param name string
---@return fun(options: PlotOptions)
function plot(name) end
