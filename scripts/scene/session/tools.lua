-- The mouse's tools: a scene's own, and then those that every scene has.
local declarations = require "scene.declarations"
local engine = require "engine"
local field = require "scene.api.field"
local live = require "scene.api.window"
local obstacles = require "scene.api.obstacles"
local species = require "scene.api.species"

local world = engine.world

local tools = {}

local function names_in(list)
  local names = {}
  for i, entry in ipairs(list) do
    names[i] = entry.name
  end
  return names
end

---A new agent goes as fast as the others, since many rules only steer.
---@param mouse Mouse
local function add(mouse)
  local kind = (live.find(species.list, mouse.choice) or species.list[1]).handle
  local scatter = mouse.pos == mouse.start and vec()
    or vec.polar(math.random() * 2 * math.pi, math.random() * mouse.radius)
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
    for agent in engine.species_meta.__index.near(kind.handle, mouse.pos, mouse.radius) do
      agent:die()
    end
  end
end

---@param mouse Mouse
local function move(mouse)
  if mouse.held then mouse.held.pos = mouse.pos end
end

---@param mouse Mouse
local function build(mouse)
  local from, to = vec(mouse.last.x, mouse.last.y), vec(mouse.pos.x, mouse.pos.y)
  if (to - from):length() > mouse.radius / 20 then obstacles.declare { from = from, to = to } end
end

---@param mouse Mouse
local function erase(mouse)
  for id in function() return engine.obstacle_near(mouse.pos, mouse.radius / 2) end do
    engine.remove_obstacle(id)
  end
end

local MAX_BRUSH_CELLS = 12 -- from its middle, along each axis

---Paints in the field's full colour, along the way that the mouse has come.
---@param mouse Mouse
local function paint(mouse)
  local target = live.find(field.list, mouse.choice)
  if not target then return end
  local handle, cell = target.handle, target.handle.cell
  local value = handle.full or engine.field_peak(handle)
  local reach = handle.smooth and not target.options.colors and math.min(mouse.radius, cell.x * MAX_BRUSH_CELLS)
    or math.min(mouse.radius / 4, cell.x * 3)
  local across, way = reach // cell.x, mouse.pos - mouse.last
  local dabs, deep = math.min(way:length() // math.max(reach, cell.x) + 1, 50), cell.z > 0 and across or 0
  for dab = 1, dabs do
    for x = -across, across do
      for y = -across, across do
        for z = -deep, deep do
          local offset = vec(x, y, z) * cell
          if offset:length() <= reach then
            handle:set(mouse.last + way * (dab / dabs) + offset, value > 0 and value or 1)
          end
        end
      end
    end
  end
end

---@return { name: string, options: ToolOptions }[]
local function stock()
  local list = {}
  local function offer(name, options) list[#list + 1] = { name = name, options = options } end
  if #species.list > 0 then
    local about = "Click to add an agent, or drag to add many."
    offer("Add", { about = about, choices = names_in(species.list), press = add, drag = add_while_moving })
    offer("Remove", { about = "Click or drag to remove agents.", press = remove, drag = remove })
    offer("Move", { about = "Drag an agent to another place.", drag = move })
  end
  offer("Wall", { about = "Drag to draw a wall.", spacing = 12, drag = build, release = build })
  offer("Erase", { about = "Click or drag to remove walls and other obstacles.", press = erase, drag = erase })
  if #field.list > 0 then
    offer("Paint", { about = "Drag to paint a field.", choices = names_in(field.list), press = paint, drag = paint })
  end
  return list
end

---A scene's tool takes the place of a stock one of the same name.
---@return { name: string, options: ToolOptions }[]
function tools.list()
  local list = table.move(live.declared.tool, 1, #live.declared.tool, 1, {})
  for _, tool in ipairs(declarations.made.scene.stock_tools == false and {} or stock()) do
    if not live.find(list, tool.name) then list[#list + 1] = tool end
  end
  return list
end

local function place(numbers) return vec(numbers[1], numbers[2], world.size.z > 0 and numbers[3] or 0) end

---Nothing is remembered from one message to the next, so that rewinding can repeat any of them.
---@param message table
function tools.use(message)
  local tool = live.find(tools.list(), message.name)
  local act = tool and tool.options[message.phase]
  if not tool or not act then return nil, nil, true end
  local mouse = {
    pos = place(message.pos),
    start = place(message.start or message.pos),
    last = place(message.last or message.pos),
    radius = message.radius,
    agent = message.agent and engine.find_agent(message.agent),
    held = message.held and engine.find_agent(message.held),
  }
  mouse.choice = tool.options.choices and tool.options.choices[1]
  for _, choice in ipairs(tool.options.choices or {}) do
    if choice == message.choice then mouse.choice = choice end
  end
  act(mouse)
end

return tools
