-- Rules that make functions, keep tables and count. `work` chooses one.
param "work" {
  default = "network",
  choices = { "named", "closure", "links", "atlas", "replaced", "network", "learning", "copying", "memory", "count" },
}
world { size = vec(100, 100), wrap = true }

local Ant = species "ant" { vars = { x = 1, own = {} } }
local links, atlas, eaten = {}, {}, 0
local GENES, MEMORIES = 16, 8
local setups, steps = {}, {}

local function feed(ant, amount) ant.x = ant.x + amount end

local function crowding(ant)
  local count = 0
  for _ in ant:neighbors(2) do
    count = count + 1
  end
  return count
end

function steps.named(self)
  local amount = crowding(self)
  if math.random() < 0.02 then self:later(feed, amount) end
end

function steps.closure(self)
  local amount = crowding(self)
  if math.random() < 0.02 then self:later(function(me) me.x = me.x + amount end) end
end

function steps.count(self)
  if crowding(self) > 12 then eaten = eaten + 1 end
end

-- A network of friends in one large table.
function setups.links(ant, all)
  links[ant.id] = {}
  for i = 1, 6 do
    links[ant.id][i] = all[math.random(#all)]
  end
end

function steps.links(self)
  local sum = 0
  for _, other in ipairs(links[self.id]) do
    sum = sum + other.x
  end
  self.x = sum / 6
end

-- A million entries, of which a hundred agents read one each.
function setups.atlas()
  for _ = 1, 10000 do
    atlas[#atlas + 1] = math.random()
  end
end

function steps.atlas(self) self.x = atlas[math.random(#atlas)] end

-- scene.update gives some agents a new table in every step.
function setups.replaced(ant) ant.own = { v = 1 } end

function steps.replaced(self) self.x = self.own.v + crowding(self) end

function scene.update()
  if params.work ~= "replaced" then return end
  for ant in Ant:near(vec(50, 50), 5) do
    ant.own = { v = math.random() }
  end
end

function setups.copying(ant)
  for i = 1, GENES do
    ant.own[i] = math.random()
  end
end

function steps.copying(self)
  local child = {}
  for i, gene in ipairs(self.own) do
    child[i] = gene + math.random() - 0.5
  end
  self.own = child
end

function setups.network(ant)
  for i = 1, 4 do
    ant.own[i] = { math.random(), math.random(), math.random(), math.random() }
  end
end
setups.learning = setups.network

function steps.network(self)
  local output = 0
  for _, weights in ipairs(self.own) do
    local sum = weights[1] * self.pos.x + weights[2] * self.pos.y + weights[3] * self.x + weights[4]
    output = output + sum / (1 + math.abs(sum))
  end
  self.x = output
end

function steps.learning(self)
  steps.network(self)
  for _, weights in ipairs(self.own) do
    for i = 1, #weights do
      weights[i] = weights[i] - 0.001 * self.x
    end
  end
end

function steps.memory(self)
  table.insert(self.own, self.pos)
  if #self.own > MEMORIES then self.x = (table.remove(self.own, 1) - self.pos):length() end
end

function scene.setup()
  local all = {}
  for i = 1, params.work == "atlas" and 100 or 10000 do
    all[i] = Ant:spawn { speed = 1 }
  end
  for _, ant in ipairs(setups[params.work] and all or {}) do
    setups[params.work](ant, all)
  end
  Ant.step = steps[params.work]
end

measure("eaten", function() return eaten end)
