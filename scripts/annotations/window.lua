---@meta
-- What a scene adds to the window: shapes, drawing, buttons, keys, tools, panels and histograms.

---One piece of a shape. Lengths are in the agent's radii, with x ahead of it, y to its side and z above it.
---@class ShapePart
---@field ball? Vec A ball, at this place.
---@field line? Vec[] A line through these points.
---@field polygon? Vec[] A flat face with these corners.
---@field radius? number|Vec A ball's radius, or its radii along each axis. 1 by default.
---@field width? number A line's width. 0.12 by default.
---@field color? Color The agent's own by default.
---@field shade? number Darkens the colour down to -1, or lightens it up to 1.
---@field gloss? number How rounded a ball looks, from 0 to 1.
---@field swing? Vec|Vec[] How far it moves each way as the agent goes: a line swings about its first point. Or one for each point.
---@field phase? number How far through a stride its swing begins, from 0 to 1.
---@field mirror? true|"alternate" Repeats it on the other side. An alternate one swings half a stride later, like a leg.
---@field when? string Shows it only while this variable of the agent is not false, nil or 0.
---@field detail? number Shows it only when the agent's radius is at least this many pixels.

---Parts, drawn in order.
---@class ShapeParts
---@field [integer] ShapePart
---@field stride? number How many radii the agent goes in one swing to and fro. 2 by default.

---@alias Shape "disc"|"square"|"arrow"|"bird"|"fish"|"shark"|"ant"|"person"|ShapeParts

---@class Style
---@field color? Color The theme's ink by default.
---@field opacity? number From 0 to 1.
---@field width? number Of lines, in points on the screen.
---@field fill? boolean Fills a circle, box or polygon.
---@field under? boolean Puts it under the agents.

---What `scene.draw` is given. Positions and radii are the world's.
---@class Graphics
local Graphics = {}

---@param from Vec
---@param to Vec
---@param style? Style
function Graphics:line(from, to, style) end

---@param from Vec
---@param to Vec
---@param style? Style
function Graphics:arrow(from, to, style) end

---A filled one is a ball in 3D.
---@param center Vec
---@param radius number
---@param style? Style
function Graphics:circle(center, radius, style) end

---@param min Vec
---@param max Vec
---@param style? Style
function Graphics:box(min, max, style) end

---@param points Vec[]
---@param style? Style
function Graphics:polygon(points, style) end

---A label, centred on the position.
---@param pos Vec
---@param text any
---@param style? Style
function Graphics:text(pos, text, style) end

---Adds a button under the parameters. Its function may change anything.
---@param label string
---@param fn fun()
function button(label, fn) end

---Gives a key a function, which may change anything. It takes the place of the window's own use of that key.
---@param name string One character, or "space", "return", "tab", "backspace", "delete", "left", "right", "up" or "down".
---@param about string What the list of keys says of it.
---@param fn fun()
function key(name, about, fn) end

---@class Mouse
---@field pos Vec Where it points. In 3D that is as far away as the agent under it, or else as what the camera looks at.
---@field start Vec Where the button went down.
---@field last Vec Where it pointed at the call before.
---@field radius number A brush's radius: about a fingertip on the screen.
---@field agent? Agent The agent under it.
---@field held? Agent The agent that was under it when the button went down.
---@field choice? string Which of the tool's choices is chosen.

---Each function may change anything.
---@class ToolOptions
---@field about? string How to use it.
---@field choices? string[] Shown beside it, as for which colony to add to.
---@field in_hand? boolean The scene opens with this tool in hand.
---@field spacing? number Calls `drag` only each time the mouse has gone this many points on the screen.
---@field press? fun(mouse: Mouse) The left button goes down.
---@field drag? fun(mouse: Mouse) It is held, and the mouse or the world has moved.
---@field release? fun(mouse: Mouse) It comes up.
---@field hover? fun(mouse: Mouse) The mouse moves with no button held.

---Declares a use for the mouse, as in `tool "Food" { press = function(mouse) Food:spawn { pos = mouse.pos } end }`.
---@param name string
---@return fun(options: ToolOptions)
function tool(name) end

---A panel's widgets. Each takes the present value and returns it, or the new one if the user has just changed it.
---@class Widgets
local Widgets = {}

---@param text any
function Widgets:label(text) end

---A name, with a value beside it.
---@param label string
---@param value any
function Widgets:figure(label, value) end

---@param label string
---@return boolean clicked
function Widgets:button(label) end

---@param label string
---@param on boolean
---@return boolean
function Widgets:switch(label, on) end

---@param label string
---@param value number
---@param range? { min: number?, max: number?, step: number? } Any of `min`, `max` and `step`.
---@return number
function Widgets:slider(label, value, range) end

---@generic T
---@param label string
---@param value T
---@param choices T[]
---@return T
function Widgets:chooser(label, value, choices) end

---@param label string
---@param text string
---@return string
function Widgets:text_box(label, text) end

---Adds a panel. Its function runs often, and may change the world only in answer to a widget that the user has touched.
---@param title string
---@param fn fun(ui: Widgets)
function panel(title, fn) end

---@class HistogramOptions
---@field of Species
---@field value? string|fun(agent: Agent): number? A variable or property; by default the histogram's own name.
---@field min? number The least value present by default.
---@field max? number The greatest by default.
---@field bins? integer 20 by default.

---Plots how a number is spread over a species, as in `histogram "energy" { of = Fox }`.
---@param name string
---@return fun(options: HistogramOptions)
function histogram(name) end

---@class Agent
local Agent = {}

---In a step: draws an arrow from the agent while it is the one inspected. Otherwise it costs nothing.
---@param way Vec
---@param color? Color
function Agent:show_arrow(way, color) end

---In a step: draws the agent's field of view while it is the one inspected.
---@param radius number
---@param angle number The whole opening, in radians.
function Agent:show_view(radius, angle) end
