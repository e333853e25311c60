-- `route { ... }`. A route has no name, so a reload keeps those that are declared alike.
local check = require "scene.check"
local engine = require "engine"
local route = require "scene.api.route"

---@type DeclarationKind
local kind = { name = "route", declare = route.declare }

function kind.save(add)
  for _, one in ipairs(route.list()) do
    add({ options = check.copy(one.options, 1) }, one.handle)
  end
end

function kind.restore(record) return engine.globals.route(record.options) end

function kind.begin_rerun()
  route.kept = {}
  return function() route.kept = nil end
end

return { kind }
