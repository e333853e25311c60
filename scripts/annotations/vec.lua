---@meta
-- Vectors, and what scenes have beyond Lua's own maths.

---A position, velocity or direction. It never changes: `+`, `-`, `*` and `/` make new ones, and `==` compares components.
---@class Vec
---@field x number The first component.
---@field y number The second component.
---@field z number The third component, which is 0 in a 2D world.
---@operator add(Vec): Vec
---@operator sub(Vec): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---Call it to make a vector, as in `vec(3, 4)`. Missing components are 0.
---@class VecLibrary
---@overload fun(x?: number, y?: number, z?: number): Vec
vec = {}

---The vector at an angle from the x axis towards the y axis.
---@param angle number In radians.
---@param length? number 1 by default.
---@return Vec
function vec.polar(angle, length) end

---A vector in a random direction, within the plane if the world is 2D.
---@param length? number 1 by default.
---@return Vec
function vec.random(length) end

---How long it is.
---@return number
function Vec:length() end

---The dot product: positive if the two point the same way, and 0 at right angles.
---@param other Vec
---@return number
function Vec:dot(other) end

---The cross product, at right angles to both.
---@param other Vec
---@return Vec
function Vec:cross(other) end

---The same direction with length 1. A zero vector stays zero.
---@return Vec
function Vec:unit() end

---The same direction with this length. A zero vector stays zero.
---@param length number
---@return Vec
function Vec:with_length(length) end

---The same vector, shortened if it is longer than this.
---@param length number
---@return Vec
function Vec:limit(length) end

---The vector turned about the z axis.
---@param angle number In radians.
---@return Vec
function Vec:rotate(angle) end

---Its angle from the x axis towards the y axis, from -pi to pi.
---@return number
function Vec:angle() end

---`x` to the power `y`, the same as `x ^ y`.
---@param x number
---@param y number
---@return number
---@diagnostic disable-next-line: duplicate-set-field
function math.pow(x, y) end

---`x`, or the nearer bound if it lies outside of them.
---@param x number
---@param least number
---@param most number
---@return number
function math.clamp(x, least, most) end

---A random number from the bell curve.
---@param mean? number 0 by default.
---@param deviation? number 1 by default.
---@return number
function math.random_normal(mean, deviation) end

---A random waiting time: how long until something happens that is equally likely at every moment.
---@param mean number The average wait, 0 or more.
---@return number
function math.random_exponential(mean) end

---How many events happen, if each comes by itself and there are `mean` of them on average.
---@param mean number
---@return integer
function math.random_poisson(mean) end

---How many of `n` tries succeed, if each has the chance `p`.
---@param n integer
---@param p number From 0 to 1.
---@return integer
function math.random_binomial(n, p) end

---A random number from the gamma distribution, whose mean is `shape * scale`.
---@param shape number
---@param scale number
---@return number
function math.random_gamma(shape, scale) end

---A random item of a list, or nil if it is empty.
---@generic T
---@param list T[]
---@param weights? number[] One for each item. Twice the weight gives twice the chance.
---@return T
function math.pick(list, weights) end

---Puts a list into a random order, and gives the same list back.
---@generic T
---@param list T[]
---@return T[]
function math.shuffle(list) end
