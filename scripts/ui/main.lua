-- The interface's door: engine/ui calls these functions and no others.
local access = require("ui.kit.access")
local banners = require("ui.shell.banners")
local commands = require("ui.shell.commands")
local dock = require("ui.shell.dock")
local dialogs = require("ui.shell.dialogs")
local document = require("ui.model.document")
local experiment = require("ui.model.experiment")
local gallery = require("ui.shell.gallery")
local gfx = require("native.gfx")
local host = require("native.host")
local input = require("ui.kit.input")
local keymap = require("ui.shell.keymap")
local large_plot = require("ui.panels.plots.large")
local layout = require("ui.kit.layout")
local menu = require("ui.shell.menu")
local notices = require("ui.model.notices")
local preferences = require("ui.model.preferences")
local probe = require("ui.probe")
local recovery = require("ui.shell.recovery")
local session = require("ui.model.session")
local snapshots = require("ui.shell.snapshots")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local view = require("ui.shell.view")
local widgets = require("ui.kit.widgets")
require("ui.shell.actions")

local main = {}

local WATCH_INTERVAL, MAX_PASSES = 0.2, 6
local LONG_SIDE, SHORT_SIDE = 640, 360 -- in points: a smaller window limits the scale
local IN_GALLERY = {
  gallery = true,
  back = true,
  help = true,
  quit = true,
  theme = true,
  full_screen = true,
  larger = true,
  smaller = true,
  ["snapshot.open"] = true,
}

local first_scene, first_settings = nil, {}
local stale, gliding, stalled, next_watch = true, false, false, 0
local scale, title = 1, nil
local shown_scene = 0

---@param scene string?
---@param seed integer
function main.start(scene, seed)
  setmetatable(_G, { __newindex = function(_, name) error("assignment to the global " .. name, 2) end })
  collectgarbage("generational")
  first_scene, session.seed, state.gallery = scene, seed, true
  preferences.load()
  recovery.offer()
end

function main.set(name, value) first_settings[name] = value end

---@param event InputEvent|{ kind: "refresh" }
function main.input(event)
  stale = true
  if event.kind == "quit" then
    commands.find("quit").run()
  elseif event.kind == "drop" and (event.text:lower():find("%.lua$") or event.text:lower():find("%.lua%.txt$")) then
    gallery.open(event.text)
  elseif event.kind == "drop" and snapshots.is_one(event.text) then
    snapshots.open(event.text)
  elseif event.kind == "drop" then
    notices.say(("%s is not a scene. A scene is a .lua file."):format(event.text), true)
  elseif event.kind ~= "refresh" then
    input.push(event --[[@as InputEvent]])
  end
end

---@return number wait seconds until there is something to do; 0 to draw now
---@return boolean quit
---@return string? refusal of the command line's settings
function main.update()
  if first_scene and snapshots.is_one(first_scene) then
    snapshots.open(first_scene, first_settings)
    state.gallery, first_scene = false, nil
  elseif first_scene then
    state.gallery, first_scene = not document.open(first_scene, first_settings), nil
  end
  local now = host.seconds()
  stale = session.receive() or stale or gliding or input.waiting() or stalled ~= session.stalled()
  if now >= next_watch then
    stale, next_watch = document.watch() or stale, now + WATCH_INTERVAL
    recovery.keep()
    preferences.keep()
    stale = experiment.watch() or stale
  end
  if state.quit then
    recovery.forget()
    preferences.keep()
  end
  if notices.message and now > notices.message.ends then
    stale, notices.message = true, nil
  end
  return stale and 0 or math.max(next_watch - now, 0.001), state.quit, session.refusal
end

--- A scene's own keys come before the window's.
local function run_key(key)
  if key.name == "tab" then return true, access.move(key.shift and -1 or 1) end
  local name = keymap.command(key.latin or key.name)
  if name and key.repeated and not keymap.repeats(name) then name = nil end
  if state.gallery or state.help or state.more then
    if name and IN_GALLERY[name] then commands.find(name).run() end
    return true
  end
  for _, entry in ipairs(not input.focus and session.report and session.report.keys or {}) do
    if entry.key == key.name:lower() or entry.key == key.latin then
      return true, session.tell { kind = "key", name = entry.key }
    end
  end
  if name and (not input.focus or key.name:find("^ctrl") or key.name:find("^f%d")) then commands.find(name).run() end
  return true
end

local function draw_scene()
  local area = layout.screen
  if state.zen then
    view.draw(area)
    menu.draw_way_back()
  else
    local plan = dock.arrange(layout.rect(0, 0, area.w, area.h - menu.height()))
    local free = plan.world
    area = layout.rect(free.x, free.y + banners.FIGURES_HEIGHT, free.w, free.h - banners.FIGURES_HEIGHT)
    view.draw(area)
    area = layout.rect(area.x, area.y, plan.uncovered, area.h)
    banners.figures(layout.rect(free.x, free.y, area.w, free.h))
    large_plot.draw(area)
    dock.draw(plan)
    menu.draw()
  end
  banners.fault(area)
  banners.message(area)
  view.handle_mouse()
end

local function largest_scale(width, height)
  local room = math.min(math.max(width, height) / LONG_SIDE, math.min(width, height) / SHORT_SIDE) / host.density()
  local largest = 1
  for _, one in ipairs(theme.SCALES) do
    if one <= room then largest = one end
  end
  return largest
end

local function draw_pass(width, height)
  theme.largest = largest_scale(width, height)
  local wanted = theme.fitting_scale() * host.density()
  if wanted ~= scale then text.forget() end
  scale = wanted
  gfx.style(theme.light, scale)
  if access.current and layout.screen.h ~= height / scale then access.reveal = true end
  layout.begin(width / scale, height / scale)
  layout.blocked = dialogs.showing()
  local focus = input.focus
  if state.gallery then
    gallery.draw()
    banners.message(layout.screen)
  else
    draw_scene()
  end
  if layout.blocked then
    layout.blocked = false
    dialogs.draw()
  end
  -- A text box that is no longer drawn must not keep the keys.
  if focus and focus == input.focus and not layout.touched[focus] then input.focus = nil end
  layout.ring()
  widgets.tip()
end

--- What was scrolled or said belonged to the scene before.
local function forget_scene()
  shown_scene, state.front, state.tool_choices = session.scenes, "about", {}
  layout.forget_scrolls("gallery")
  widgets.forget_complaints()
end

local function note_cost(name, seconds) state.costs[name] = state.costs[name] + (seconds - state.costs[name]) * 0.1 end

---@param width integer in pixels
---@param height integer
---@param showing number seconds that the last frame took to reach the screen
function main.draw(width, height, showing)
  local began = host.work_seconds()
  gliding, stalled = not state.gallery and session.progress() < 1, session.stalled()
  input.advance()
  if input.pressed then access.move_to(nil) end
  if shown_scene ~= session.scenes then forget_scene() end
  -- What a click or a key changes may already have been drawn, so one more frame follows it.
  stale = input.pressed ~= nil
    or input.released ~= nil
    or #input.keys > 0
    or access.busy()
    or input.wheel ~= 0
    or input.held ~= nil and (input.dx ~= 0 or input.dy ~= 0)
  for _ = 1, MAX_PASSES do
    draw_pass(width, height)
    input.offer_keys(run_key)
    input.settle()
    if not layout.unsettled then break end
  end
  local wanted = session.name and (document.unsaved() and "• " or "") .. session.title() .. " – Throng" or "Throng"
  if wanted ~= title then host.title(wanted) end
  title = wanted
  access.settle()
  local world = view.take_seconds()
  note_cost("world", world)
  note_cost("interface", host.work_seconds() - began - world)
  note_cost("screen", showing)
  if not stale then probe(scale) end
end

return main
