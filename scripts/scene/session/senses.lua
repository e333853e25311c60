-- Notes what the inspected agent's rule asks and finds, and draws it. See engine/session/capture/inspect.c.
local engine = require "engine"
local species = require "scene.api.species"

local world = engine.world

local senses = {}

local MAX_NOTES, MAX_LINKS = 400, 300
local SIGHT = { color = "#8b98b0", opacity = 0.75, width = 1 }
local SIGHT_FILL = { color = "#8b98b0", opacity = 0.1, fill = true }
local LINK = { color = "sky", opacity = 0.65, width = 1 }
local NEAREST = { color = "yellow", width = 1.5 }
local CLEAR, HIT = { width = 1.2 }, { color = "red", width = 1.5 }
local AHEAD, CORRECTION = { color = "red", opacity = 0.6, width = 1 }, { color = "lime", width = 2 }
local HALO = { width = 2 }

---@class Sensed
---@field step integer
---@field notes table[] Places are offsets from the agent, so that they move with it.
---@field forecasts table[]

---@type table<integer, Sensed> by the agent's id
local sensed = {}

local function is_recent(record) return record.step >= world.steps - 1 end

---@return Sensed
local function begin_record(agent)
  for id, record in engine.raw_next, sensed do
    if not is_recent(record) then sensed[id] = nil end
  end
  sensed[agent.id] = { step = world.steps, notes = {}, forecasts = {} }
  return sensed[agent.id]
end

---@return Sensed
local function latest_record(agent)
  local record = sensed[agent.id]
  return record and is_recent(record) and record or begin_record(agent)
end

local function note(agent, entry)
  local record = sensed[agent.id]
  if not record or record.step ~= world.steps then record = begin_record(agent) end
  if #record.notes < MAX_NOTES then record.notes[#record.notes + 1] = entry end
end

---Each takes the real method and its arguments, and returns what that would.
local SPIES = {}

function SPIES.neighbors(method, agent, radius, kind, ...)
  local following, entry = method(agent, radius, kind, ...), { kind = "search", radius = radius, found = {}, of = kind }
  note(agent, entry)
  return function()
    local other, offset = following()
    entry.found[#entry.found + 1] = offset
    return other, offset
  end
end

function SPIES.nearest(method, agent, radius, kind)
  local other, offset = method(agent, radius, kind)
  note(agent, { kind = "nearest", radius = radius, other = other, offset = offset })
  return other, offset
end

function SPIES.cast(method, agent, direction, reach)
  local distance, normal = method(agent, direction, reach)
  local length = distance or math.min(reach or math.huge, world.size:length())
  note(agent, { kind = "ray", way = direction:with_length(length), normal = normal })
  return distance, normal
end

function SPIES.nearest_obstacle(method, agent, reach)
  local distance, direction = method(agent, reach)
  if distance then note(agent, { kind = "obstacle", way = direction * distance }) end
  return distance, direction
end

function SPIES.show_arrow(_, agent, way, color)
  if engine.is_vec(way) then
    note(agent, { kind = "arrow", way = way, color = pcall(engine.color, color) and color or "orange" })
  end
end

function SPIES.show_view(_, agent, radius, angle)
  if type(radius) == "number" and type(angle) == "number" then
    note(agent, { kind = "view", radius = radius, angle = angle, heading = agent.heading })
  end
end

---@param method function
---@param name string
---@return function
function senses.spy(method, name)
  local spy = method == engine.agent_methods[name] and SPIES[name]
  return spy and function(...) return spy(method, ...) end or method
end

---@param agent Agent
function senses.rehearse(agent)
  begin_record(agent)
  agent:step(world.dt)
end

local function draw_reach(g, at, radius, drawn)
  if drawn[radius] or radius > world.size:length() then return end
  drawn[radius] = true
  if world.size.z == 0 then g:circle(at, radius, SIGHT_FILL) end
  g:circle(at, radius, SIGHT)
end

local DRAW = {}

function DRAW.search(g, at, entry, drawn)
  draw_reach(g, at, entry.radius, drawn)
  for i = 1, math.min(#entry.found, MAX_LINKS) do
    g:line(at, at + entry.found[i], LINK)
  end
end

function DRAW.nearest(g, at, entry, drawn)
  draw_reach(g, at, entry.radius, drawn)
  if entry.offset then g:line(at, at + entry.offset, NEAREST) end
end

function DRAW.ray(g, at, entry) g:line(at, at + entry.way, entry.normal and HIT or CLEAR) end

function DRAW.obstacle(g, at, entry) g:line(at, at + entry.way, NEAREST) end

function DRAW.arrow(g, at, entry) g:arrow(at, at + entry.way, { color = entry.color, width = 2 }) end

function DRAW.view(g, at, entry)
  local fan, angle = { at }, math.min(entry.angle, 2 * math.pi)
  for i = -16, 16 do
    fan[#fan + 1] = at + entry.heading:rotate(angle * i / 32) * entry.radius
  end
  g:polygon(fan, SIGHT_FILL)
  g:polygon(fan, SIGHT)
end

---Where each pair would touch, and how the solver turns the agent away from that.
---@param agent Agent
local function draw_forecasts(g, at, agent)
  local options = species.list[engine.species_number(agent)].options
  local forecasts = options.avoid and options.avoid ~= "off" and engine.forecast(agent) or {}
  latest_record(agent).forecasts = forecasts
  for _, forecast in ipairs(forecasts) do
    local there, other = at + agent.vel * forecast.time, forecast.other
    g:line(at, there, AHEAD)
    g:circle(there, agent.radius, HIT)
    if other then
      local from = at + world:offset(at, other.pos)
      g:line(from, from + other.vel * forecast.time, AHEAD)
      g:circle(from + other.vel * forecast.time, other.radius, AHEAD)
    end
    g:arrow(there, there + forecast.correction:with_length(agent.radius * 2.5), CORRECTION)
  end
end

---@param agent Agent
function senses.draw(agent)
  local g, at, drawn = engine.g, agent.pos, {}
  for _, entry in ipairs(latest_record(agent).notes) do
    DRAW[entry.kind](g, at, entry, drawn)
  end
  draw_forecasts(g, at, agent)
  g:circle(at, agent.radius * 1.7, HALO)
end

local function plural(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---@param agent Agent
---@return string[]
function senses.summary(agent)
  local record = latest_record(agent)
  local lines, seen, rays, hits = {}, {}, 0, 0
  local function say(line)
    if not seen[line] and #lines < 8 then lines[#lines + 1] = line end
    seen[line] = true
  end
  for _, entry in ipairs(record.notes) do
    if entry.kind == "search" then
      local kind = entry.of and (" (%s)"):format(entry.of) or ""
      say(("%s within %.3g%s"):format(plural(#entry.found, "neighbour"), entry.radius, kind))
    elseif entry.kind == "nearest" and entry.other then
      say(("Nearest is %s, %.3g away"):format(entry.other, entry.offset:length()))
    elseif entry.kind == "nearest" then
      say(("Nobody within %.3g"):format(entry.radius))
    elseif entry.kind == "obstacle" then
      say(("An obstacle %.3g away"):format(entry.way:length()))
    elseif entry.kind == "ray" then
      rays, hits = rays + 1, hits + (entry.normal and 1 or 0)
    end
  end
  if rays > 0 then say(("%s, %d blocked"):format(plural(rays, "ray"), hits)) end
  for _, forecast in ipairs(record.forecasts) do
    say(("Would hit %s in %.1f s"):format(forecast.other or "an obstacle", forecast.time))
  end
  return lines
end

return senses
