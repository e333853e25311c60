-- What format 2 adds: orders across species and fields, agents that are away, and colours by whole numbers.
world { size = vec(1, 1) }
local Guard = species "guard" { order = "random" }
local land = field "land" { order = "id", colors = { [-1] = "blue", [0] = "white" } }
local Prisoner = species "prisoner" { order = "id", vars = { term = 0 }, away_while = "term" }
local turns = {}

function scene.setup()
  Guard:spawn {}
  Prisoner:spawn {}:hatch { term = 9 }
end

function Guard:step() table.insert(turns, "guard") end
function land:step() table.insert(turns, "land") end
function Prisoner:step() table.insert(turns, "prisoner") end

function scene.update()
  local seen = 0
  for _ in Prisoner:near(vec(0, 0), 2) do seen = seen + 1 end
  print(("%d: %s; %d in sight"):format(world.steps, table.concat(turns, " "), seen))
  turns = {}
end
