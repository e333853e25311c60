-- The mouse's tools: a scene's own, and then those that every scene has.
local engine = require "engine"
local live = require "scene.live"
local species = require "scene.species"

local world = engine.world

local tools = {}

local function species_names()
  local names = {}
  for i, kind in ipairs(species.list) do
    names[i] = kind.name
  end
  return names
end

---A new agent goes as fast as the others, since many rules only steer.
---@param mouse Mouse
local function add(mouse)
  local kind = (live.find(species.list, mouse.choice) or species.list[1]).handle
  local scatter = mouse.pos == mouse.start and vec()
    or vec.polar(math.random() * 2 * math.pi, math.random() * mouse.reach)
  kind:spawn { pos = mouse.pos + scatter, speed = kind:mean "speed" }
end

---@param mouse Mouse
local function add_while_moving(mouse)
  if mouse.pos ~= mouse.last then add(mouse) end
end

---@param mouse Mouse
local function remove(mouse)
  if mouse.agent then mouse.agent:die() end
  for _, kind in ipairs(species.list) do
    for agent in engine.agents_near(kind.handle, mouse.pos, mouse.reach) do
      agent:die()
    end
  end
end

local carried ---@type { agent: Agent, grip: Vec }?

---@type ToolOptions
local MOVE = {
  about = "Drag an agent to another place.",
  press = function(mouse) carried = mouse.agent and { agent = mouse.agent, grip = mouse.agent.pos - mouse.pos } end,
  drag = function(mouse)
    if carried and carried.agent.alive then carried.agent.pos = mouse.pos + carried.grip end
  end,
}

---@return { name: string, options: ToolOptions }[]
local function stock()
  if #species.list == 0 then return {} end
  return {
    {
      name = "Add",
      options = {
        about = "Click to add an agent, or drag to add many.",
        choices = species_names(),
        press = add,
        drag = add_while_moving,
      },
    },
    { name = "Remove", options = { about = "Click or drag to remove agents.", press = remove, drag = remove } },
    { name = "Move", options = MOVE },
  }
end

---A scene's tool takes the place of a stock one of the same name.
---@return { name: string, options: ToolOptions }[]
function tools.list()
  local list = table.move(live.declared.tool, 1, #live.declared.tool, 1, {})
  for _, tool in ipairs(stock()) do
    if not live.find(list, tool.name) then list[#list + 1] = tool end
  end
  return list
end

local start, last = vec(), vec()

---@param message table
function tools.use(message)
  local tool = live.find(tools.list(), message.name)
  local pos = vec(message.pos[1], message.pos[2], world.size.z > 0 and message.pos[3] or 0)
  if message.phase == "press" or message.phase == "hover" then
    start, last = pos, pos
  end
  local mouse = { pos = pos, start = start, last = last, reach = message.reach }
  last = pos
  local act = tool and tool.options[message.phase]
  if not tool or not act then return end
  mouse.agent = message.agent and engine.find_agent(message.agent)
  mouse.choice = tool.options.choices and tool.options.choices[1]
  for _, choice in ipairs(tool.options.choices or {}) do
    if choice == message.choice then mouse.choice = choice end
  end
  act(mouse)
end

return tools
