-- `obstacle { ... }`. Obstacles leave no records: engine/script/snapshot/obstacles.c saves them whole.
local engine = require "engine"
local obstacles = require "scene.api.obstacles"

---@type DeclarationKind
local kind = {
  name = "obstacle",
  declare = obstacles.declare,
  methods = { ["Obstacle.remove"] = obstacles.remove, ["Obstacle.__newindex"] = obstacles.refuse_change },
}

-- Stands for the id of an obstacle that the old file made and the run has since removed.
local GONE = math.mininteger

function kind.is_remade(was) return was == GONE end

---Each obstacle that the old file makes takes its earlier self away with it, and answers with that one's id.
function kind.begin_rerun(is_old)
  if not is_old then return nil end
  local add = engine.add_obstacle
  engine.add_obstacle = function(...)
    local made = add(...)
    local twin = engine.older_twin()
    engine.remove_obstacle(made)
    engine.remove_obstacle(twin or made)
    return twin or GONE
  end
  return function() engine.add_obstacle = add end
end

return { kind }
