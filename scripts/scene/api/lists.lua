-- `stats`, `math.pick` and `math.shuffle`. The compiler inlines them.
local engine = require "engine"

local describe, sort_numbers = engine.describe, engine.sort_numbers
local HUGE, floor, random, sqrt = math.huge, math.floor, math.random, math.sqrt
local NAN = HUGE - HUGE

local lists = { stats = {} }

local spawn = engine.species_meta.__index.spawn

local function length_of(list, name)
  if type(list) ~= "table" then error(name .. " needs a list, such as { 3, 1, 2 }, not " .. describe(list) .. ".") end
  local length = #list
  if length == 0 and list.spawn == spawn then
    error(name .. ' needs a list, not a species. A species has words of its own, such as random() and values("age").')
  end
  return length
end

local function total_weight(weights, length)
  if length_of(weights, "math.pick") ~= length then
    error("math.pick needs a weight for each item, but has " .. length .. " items and " .. #weights .. " weights.")
  end
  local total = 0.0
  for i = 1, length do
    local weight = weights[i]
    if type(weight) ~= "number" then error("a weight must be a number, not " .. describe(weight) .. ".") end
    if weight < 0 then error("a weight must be 0 or more, not " .. weight .. ".") end
    total = total + weight
  end
  if total ~= total or total == HUGE then error "the weights must be finite. Was something divided by zero?" end
  if total == 0 and length > 0 then error "the weights are all zero. At least one must be more than 0." end
  return total
end

function lists.pick(list, weights)
  local length = length_of(list, "math.pick")
  local total = weights ~= nil and total_weight(weights, length)
  if length == 0 then return nil end
  if not total then return list[random(length)] end
  local left, chosen = random() * total, 0
  for i = 1, length do
    if weights[i] > 0 then
      chosen, left = i, left - weights[i]
      if left < 0 then break end
    end
  end
  return list[chosen]
end

-- After Fisher and Yates.
function lists.shuffle(list)
  for i = length_of(list, "math.shuffle"), 2, -1 do
    local other = random(i)
    list[i], list[other] = list[other], list[i]
  end
  return list
end

-- Gives the length of a list of numbers, their total, and whether any is NaN.
local function survey(list, name)
  local length, total, has_nan = length_of(list, name), 0.0, false
  if length == 0 then error(name .. " needs at least one number, and the list is empty.") end
  for i = 1, length do
    local x = list[i]
    if type(x) ~= "number" then error(name .. " needs numbers, and item " .. i .. " is " .. describe(x) .. ".") end
    total, has_nan = total + x, has_nan or x ~= x
  end
  return length, total, has_nan
end

local function sorted(list, length)
  local copy = {}
  for i = 1, length do
    copy[i] = list[i] + 0.0
  end
  sort_numbers(copy)
  return copy
end

local function quantile(list, share, name)
  local length, _, has_nan = survey(list, name)
  if has_nan then return NAN end
  local rising, place = sorted(list, length), (length - 1) * share
  local below = floor(place)
  local low = rising[below + 1]
  if place == below or low == -HUGE or low == rising[below + 2] then return low end
  return low + (rising[below + 2] - low) * (place - below)
end

function lists.stats.median(list) return quantile(list, 0.5, "stats.median") end

function lists.stats.quantile(list, q)
  if type(q) ~= "number" or not (q >= 0 and q <= 1) then
    error "stats.quantile needs a list and a number from 0 to 1, as in stats.quantile(list, 0.9)."
  end
  return quantile(list, q, "stats.quantile")
end

function lists.stats.deviation(list)
  local length, total = survey(list, "stats.deviation")
  local mean, squares = total / length, 0.0
  for i = 1, length do
    squares = squares + (list[i] - mean) * (list[i] - mean)
  end
  return sqrt(length > 1 and squares / (length - 1) or squares)
end

-- In rising order, the gap after the i-th number lies between i * (length - i) pairs.
function lists.stats.gini(list)
  local length, total, has_nan = survey(list, "stats.gini")
  if has_nan then return NAN end
  local rising, differences = sorted(list, length), 0.0
  for i = 1, length - 1 do
    differences = differences + (rising[i + 1] - rising[i]) * i * (length - i)
  end
  return differences == 0 and 0.0 or differences / (length * total)
end

return lists
