-- A forest fire on 500 by 500 cells, lit along one edge. Few cells burn at any time.
param "rule" { default = "sides", choices = { "sides", "around", "chance" } }
world { size = vec(500, 500), dt = 1 }

local TREE, FIRE, ASH = 1, 100, 2
local EAST, SOUTH = vec(1, 0), vec(0, 1)
local land = field "land" { colors = { [TREE] = "green", [FIRE] = "orange", [ASH] = "gray" } }

function scene.setup()
  for pos in land:cells() do
    land:set(pos, pos.x < 1 and FIRE or math.random() < 0.6 and TREE or 0)
  end
end

local function burns(pos) return land:get(pos) == FIRE end

local CATCHES = {
  sides = function(pos) return burns(pos + EAST) or burns(pos - EAST) or burns(pos + SOUTH) or burns(pos - SOUTH) end,
  around = function(pos) return land:around(pos) >= FIRE end,
  chance = function(pos) return land:around(pos) >= FIRE and math.random() < 0.8 end,
}
local catches = CATCHES[params.rule]

function land:step(pos)
  local state = self:get(pos)
  if state == FIRE then return ASH end
  if state == TREE and catches(pos) then return FIRE end
end
