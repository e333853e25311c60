-- Epstein and Axtell's Sugarscape, with growback and replacement, all in scene.update.
scene { title = "Sugarscape" }
world { size = vec(100, 100), wrap = true, dt = 1 }

local WAYS = { vec(1, 0), vec(-1, 0), vec(0, 1), vec(0, -1) }
local PEAKS = { vec(30, 30), vec(70, 70) }
local capacity, sugar = field "capacity" {}, field "sugar" {}
local Citizen = species "citizen" { vars = { wealth = 0, metabolism = 1, vision = 1, years = 0 } }
local deaths = 0

local function arrive()
  Citizen:spawn {
    pos = world:free_cell(),
    wealth = math.random(5, 25),
    metabolism = math.random(4),
    vision = math.random(6),
    years = math.random(60, 100),
  }
end

function scene.setup()
  for cell in capacity:cells() do
    local distance = math.min(world:offset(cell, PEAKS[1]):length(), world:offset(cell, PEAKS[2]):length())
    capacity:set(cell, math.max(0, 4 - distance // 11))
    sugar:set(cell, capacity:get(cell))
  end
  for _ = 1, 1600 do
    arrive()
  end
end

local function is_free(cell)
  local free = true
  for _ in Citizen:at(cell) do
    free = false
  end
  return free
end

local function best_cell(citizen)
  local best, most, nearest = citizen.pos, sugar:get(citizen.pos), 0
  for _, way in ipairs(WAYS) do
    for distance = 1, citizen.vision do
      local cell = citizen.pos + way * distance
      local amount = sugar:get(cell)
      if (amount > most or amount == most and distance < nearest) and is_free(cell) then
        best, most, nearest = cell, amount, distance
      end
    end
  end
  return best
end

function scene.update()
  for citizen in Citizen:shuffled() do
    citizen.pos = best_cell(citizen)
    citizen.wealth = citizen.wealth + sugar:get(citizen.pos) - citizen.metabolism
    sugar:set(citizen.pos, 0)
    citizen.years = citizen.years - 1
    if citizen.wealth <= 0 or citizen.years == 0 then
      citizen:die()
      deaths = deaths + 1
      arrive()
    end
  end
  for cell in sugar:cells() do
    sugar:set(cell, math.min(sugar:get(cell) + 1, capacity:get(cell)))
  end
end

measure("wealth", function() return Citizen:mean "wealth" end)
measure("deaths", function() return deaths end)
