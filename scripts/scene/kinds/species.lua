-- `species "name" { ... }`. The agents are saved by engine/script/snapshot/agents.c.
local check = require "scene.check"
local engine = require "engine"
local live = require "scene.api.window"
local order = require "scene.api.order"
local species = require "scene.api.species"

---@type DeclarationKind
local kind = { name = "species", declare = species.declare, form = "options", entries = species.list, is_shared = true }

function kind.save(add)
  for _, one in ipairs(species.list) do
    local options = check.copy(one.options, 1)
    -- Agents come after the declarations, and bring the variables' first values with them.
    for name, first in pairs(one.options.vars) do
      options.vars[name] = getmetatable(first) ~= "agent" and first
    end
    add(order.save(one, { name = one.name, options = options, format = options.away_while and 2 }), one.handle)
  end
end

function kind.restore(record)
  engine.globals.species(record.name)(record.options)
  return order.restore(species.list[#species.list], record)
end

function kind.recognize(name, options)
  local known = live.find(species.list, name)
  if known then
    species.make_readable(known, options)
    order.meet(known)
  end
  return known
end

function kind.merged(entry) return entry.options.vars end

function kind.redeclare(_, fresh)
  for _, entry in ipairs(fresh) do
    local known = assert(live.find(species.list, entry.name))
    species.describe(known, entry.options)
    order.impose(known)
  end
end

function kind.finish_reloading()
  for _, entry in ipairs(species.list) do
    species.tune(entry)
    engine.change_variables(entry.handle, entry.options, check.names(entry.options.vars))
  end
end

return { kind }
