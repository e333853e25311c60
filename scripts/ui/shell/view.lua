-- The world on the screen: the camera, and what the mouse does there.
local camera = require("native.camera")
local gfx = require("native.gfx")
local host = require("native.host")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")

local view = { area = layout.rect(0, 0, 1, 1) } -- what the panels leave free

local ID, MARGIN, CLICK_SLACK, PICK_SLACK, BRUSH = "world", 8, 4, 12, 22
local ZOOM_STEP, TURN_PER_POINT = 1.2, 0.006
local EXTRA_CELLS, EXTRA_TRAILS, EXTRA_HASH = 1, 2, 4

local fitted, fitted_to = true, nil -- until the user moves it, the camera keeps the whole world in view
local travelled, dragging_with = 0, nil
local progress, seconds = 1, 0
local tools_offered ---@type string? the scene whose first tool has been put in hand

function view.fit()
  fitted, state.following = true, false
end

---@param factor number
function view.zoom(factor, x, y)
  fitted = false
  if not x or state.following then
    x, y = view.area.x + view.area.w / 2, view.area.y + view.area.h / 2
  end
  camera.zoom(factor, x, y)
end

function view.pan(dx, dy)
  fitted, state.following = false, false
  camera.pan(dx, dy)
end

--- Orbits in 3D, and pans in 2D.
function view.turn(dx, dy)
  if not session.frame or session.frame.dimensions == 2 then return view.pan(dx, dy) end
  fitted = false
  camera.orbit(-dx * TURN_PER_POINT, dy * TURN_PER_POINT)
end

---@return Inspected?
function view.inspected() return session.report and session.report.inspected end

---@param id integer?
function view.inspect(id)
  session.tell { kind = "inspect", id = id }
  state.open.inspector, state.reveal = id ~= nil, id and "inspector"
  state.following = state.following and id ~= nil
end

---@return ToolInfo?
function view.tool()
  for _, tool in ipairs(session.report and session.report.tools or {}) do
    if tool.name == state.tool then return tool end
  end
end

local stroke = {} -- where the button went down and on which agent, and where the tool was last used

local function use(tool, phase)
  local agent = camera.pick(input.x, input.y, PICK_SLACK)
  if phase == "press" or phase == "hover" then stroke = { held = phase == "press" and agent or nil } end
  local pos = { camera.place(input.x, input.y, stroke.held or agent) }
  session.tell {
    kind = "tool",
    name = tool.name,
    phase = phase,
    pos = pos,
    start = stroke.start,
    last = stroke.last,
    radius = BRUSH / camera.scale(),
    agent = agent,
    held = stroke.held,
    choice = state.tool_choices[tool.name],
  }
  stroke.start, stroke.last, stroke.steps = stroke.start or pos, pos, session.frame.steps
  stroke.x, stroke.y = input.x, input.y
end

--- For the keys: uses the chosen tool there, or else inspects the nearest agent.
function view.click_middle()
  if not session.frame then return end
  local tool, area, x, y = view.tool(), view.area, input.x, input.y
  input.x, input.y = area.x + area.w / 2, area.y + area.h / 2
  if not tool then view.inspect(camera.pick(input.x, input.y, math.max(area.w, area.h))) end
  for _, phase in ipairs(tool and { "press", "release" } or {}) do
    use(tool, phase)
  end
  input.x, input.y = x, y
end

local function is_due(tool, moved)
  if not stroke.x then return false end
  if tool.spacing then return (input.x - stroke.x) ^ 2 + (input.y - stroke.y) ^ 2 >= tool.spacing ^ 2 end
  return moved or stroke.steps ~= session.frame.steps
end

local function drag(tool, moved)
  travelled = travelled + math.abs(input.dx) + math.abs(input.dy)
  if tool and dragging_with == input.LEFT then
    if input.pressed or is_due(tool, moved) then use(tool, input.pressed and "press" or "drag") end
    if input.released then use(tool, "release") end
  elseif travelled <= CLICK_SLACK then
    if input.released == input.LEFT then view.inspect(camera.pick(input.x, input.y, PICK_SLACK)) end
  elseif moved then
    local turns = (dragging_with == input.LEFT or tool) and dragging_with ~= 2 and not input.shift;
    (turns and view.turn or view.pan)(input.dx, input.dy)
  end
end

--- Call after the panels, which may have the mouse.
function view.handle_mouse()
  if not session.frame or layout.blocked then return end
  layout.placed[ID] = view.area
  local tool, moved = view.tool(), input.dx ~= 0 or input.dy ~= 0
  if not layout.covered and not input.held then
    if input.wheel ~= 0 then view.zoom(ZOOM_STEP ^ input.wheel, input.x, input.y) end
    if input.pressed then
      input.held, travelled, dragging_with = ID, 0, input.pressed
    elseif moved and tool and tool.hovers and (session.running() or not session.series.cursor) then
      use(tool, "hover")
    end
  end
  if input.held == ID then drag(tool, moved) end
end

--- Tells the simulation what is looked at, so that its frames can leave out the rest.
local function ask_for_view()
  local left, top = camera.place(0, 0)
  local right, bottom = camera.place(layout.screen.w, layout.screen.h)
  if session.frame.dimensions == 2 then session.keep("view", { left, top, right, bottom, camera.scale() }) end
  local extras = (state.overlays.cells and EXTRA_CELLS or 0) | (state.overlays.trails and EXTRA_TRAILS or 0)
  session.keep("show", { whole = extras | (state.open.timing and EXTRA_HASH or 0) })
end

--- Draws the world centred on that area.
---@param area Rect
---@param margin number
---@param moved number how far the agents are through their latest move
function view.draw_alone(area, margin, moved)
  local inner = layout.inset(area, margin)
  if fitted then camera.fit(inner.x, inner.y, inner.w, inner.h) end
  camera.center(area.x + area.w / 2, area.y + area.h / 2)
  local began = host.work_seconds()
  gfx.world(moved)
  seconds = seconds + host.work_seconds() - began
end

--- The time spent on drawing the world since this was last asked.
---@return number
function view.take_seconds()
  local spent = seconds
  seconds = 0
  return spent
end

local function offer_tools()
  if not session.report or tools_offered == session.name then return end
  tools_offered = session.name
  for _, tool in ipairs(session.report.tools) do
    if tool.in_hand then
      state.tool, state.open.tools = tool.name, true
    end
  end
end

---@param area Rect
function view.draw(area)
  local frame, inspected = session.frame, view.inspected()
  view.area, progress = area, session.progress()
  tools_offered = session.report and tools_offered
  offer_tools()
  local world = frame and frame.dimensions .. " " .. frame.extent
  if world ~= fitted_to then view.fit() end
  fitted_to = world
  if state.following and inspected then
    fitted = false
    camera.follow(inspected.id, progress)
  end
  view.draw_alone(area, state.zen and frame and frame.dimensions == 2 and 0 or MARGIN, progress)
  if frame then ask_for_view() end
end

return view
