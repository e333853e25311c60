-- The words that choose agents or sum them up with a function. The interpreter calls these and the compiler inlines
-- them, so both make the same calls and draws. The arguments have been checked: see engine/script/api/choosing.h.
local engine = require "engine"

local methods = engine.species_meta.__index
local all, count, anybody, neighbors = methods.all, methods.count, methods.random, engine.agent_methods.neighbors
local describe, floor, min, random = engine.describe, math.floor, math.min, math.random
local ZERO = vec(0, 0, 0)

local choosing = {}

local function value_of(agent, value)
  if type(value) == "string" then return agent[value] end
  return (value(agent))
end

local function number_of(agent, value)
  local x = value_of(agent, value)
  if type(x) ~= "number" then error("only numbers have a least and a greatest, and this is " .. describe(x) .. ".") end
  return x + 0.0
end

function choosing.count(species, where)
  local found = 0
  for agent in all(species) do
    if where(agent) then found = found + 1 end
  end
  return found
end

-- What a compiled rule does for count(name, value), if the value is not the same for all.
function choosing.count_equal(species, name, value)
  local found = 0
  if value == nil then value = true end
  for agent in all(species) do
    if agent[name] == value then found = found + 1 end
  end
  return found
end

-- Gives the total, and how many it is of.
local function add_up(species, value, where, of_vectors)
  local number, numbers, vector, vectors = 0.0, 0, ZERO, 0
  for agent in all(species) do
    if not where or where(agent) then
      local x = value_of(agent, value)
      if type(x) == "number" then
        number, numbers = number + x, numbers + 1
      elseif getmetatable(x) == getmetatable(ZERO) then
        vector, vectors = vector + x, vectors + 1
      else
        error("only numbers and vectors can be summed, and this is " .. describe(x) .. ".")
      end
    end
  end
  if numbers > 0 and vectors > 0 then error "numbers and vectors cannot be summed together." end
  if of_vectors or vectors > 0 then return vector, vectors end
  return number, numbers
end

function choosing.sum(species, value, where, of_vectors) return (add_up(species, value, where, of_vectors)) end

function choosing.mean(species, value, where, of_vectors)
  local total, terms = add_up(species, value, where, of_vectors)
  return terms > 0 and total / terms or total
end

-- Gives the first agent with the greatest of `sign * value`, or with NaN, and its value.
local function extreme(species, value, where, sign)
  local holder, record = nil, 0.0
  for agent in all(species) do
    if not where or where(agent) then
      local x = number_of(agent, value)
      if not holder or sign * x > sign * record or (x ~= x and record == record) then
        holder, record = agent, x
      end
    end
  end
  return holder, record
end

function choosing.min(species, value, where) return (select(2, extreme(species, value, where, -1))) end
function choosing.max(species, value, where) return (select(2, extreme(species, value, where, 1))) end
function choosing.best(species, value, where) return (extreme(species, value, where, 1)) end

function choosing.values(species, value, where)
  local list, length = {}, 0
  for agent in all(species) do
    if not where or where(agent) then
      local x = value_of(agent, value)
      if x == nil then
        error "a list cannot hold nil. Leave those agents out, with a function as the second argument."
      end
      length = length + 1
      list[length] = x
    end
  end
  return list
end

-- These three let a compiled rule treat `stats.median(Person:values("age"))` as one question.
choosing.IS_STATISTIC = {}
for _, statistic in pairs(require("scene.api.lists").stats) do
  choosing.IS_STATISTIC[statistic] = true
end

local values = choosing.values
function choosing.statistic(species, value, where, statistic, q) return statistic(values(species, value, where), q) end
function choosing.first(x) return x end

-- Guessing is quick when many qualify. It ends when it has cost a good part of what asking everybody does.
local function guesses(species) return count(species) // 4 end

function choosing.random(species, where)
  for _ = 1, guesses(species) do
    local agent = anybody(species)
    if agent and where(agent) then return agent end
  end
  local chosen, seen = nil, 0
  for agent in all(species) do
    if where(agent) then
      seen = seen + 1
      if random() * seen < 1 then chosen = agent end
    end
  end
  return chosen
end

function choosing.sample(species, size, where)
  local list, length, asked = {}, 0, {}
  for _ = 1, guesses(species) do
    if length + 1 > size then break end
    local agent = anybody(species)
    if agent and not asked[agent.id] then
      asked[agent.id] = true
      if not where or where(agent) then
        length = length + 1
        list[length] = agent
      end
    end
  end
  if length + 1 > size then return list end

  local rest, left = {}, 0
  for agent in all(species) do
    if not asked[agent.id] and (not where or where(agent)) then
      left = left + 1
      rest[left] = agent
    end
  end
  for place = length + 1, floor(min(size, length + left)) do
    local pick = random(left)
    list[place] = rest[pick]
    rest[pick], left = rest[left], left - 1
  end
  return list
end

function choosing.random_neighbor(agent, radius, species, where)
  local chosen, way_there, seen = nil, nil, 0
  for other, way in neighbors(agent, radius, species) do
    if not where or where(other) then
      seen = seen + 1
      if random() * seen < 1 then
        chosen, way_there = other, way
      end
    end
  end
  return chosen, way_there
end

-- What a compiled rule does for engine.sort_numbers: Shell's sort, with Knuth's gaps.
function choosing.sort_numbers(list)
  local length, gap = #list, 1
  while gap * 3 < length do
    gap = gap * 3 + 1
  end
  while gap > 0 do
    for i = gap + 1, length do
      local x, place = list[i], i
      while place > gap and list[place - gap] > x do
        list[place], place = list[place - gap], place - gap
      end
      list[place] = x
    end
    gap = gap // 3
  end
end

return choosing
