-- Small additions to `math` and `vec`. They use only what any scene can, so the compiler inlines them.
local world = require("engine").globals.world

local cos, log, max, min, random, sqrt = math.cos, math.log, math.max, math.min, math.random, math.sqrt
local polar, TURN = vec.polar, 2 * math.pi

local numbers = {}

function numbers.clamp(x, least, most)
  if type(x) ~= "number" or type(least) ~= "number" or type(most) ~= "number" then
    error "clamp needs a number, the least that it may be and the most, as in math.clamp(x, 0, 1)."
  end
  return max(least, min(x, most))
end

-- After Box and Muller (1958).
function numbers.random_normal(mean, deviation)
  return (mean or 0) + (deviation or 1) * sqrt(-2 * log(1 - random())) * cos(TURN * random())
end

-- A sphere's slices of equal thickness have equal areas, so an even height gives an even spread.
function numbers.random_vec(length)
  local z = world.size.z > 0 and 2 * random() - 1 or 0
  return (polar(TURN * random(), sqrt(1 - z * z)) + vec(0, 0, z)) * (length or 1)
end

return numbers
