-- The interface's door in a browser: ui.main, with the page's editor in place of the code panel.
-- The page sends requests and hears news, both through wire.codec. web/src/engine/news.ts describes them.
local banners = require("ui.shell.banners")
local catalog = require("ui.model.catalog")
local codec = require("wire.codec")
local commands = require("ui.shell.commands")
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local draft = require("ui.page.draft")
local handout = require("ui.page.handout")
local host = require("native.host")
local input = require("ui.kit.input")
local keymap = require("ui.shell.keymap")
local layout = require("ui.kit.layout")
local main = require("ui.main")
local mirror = require("ui.page.mirror")
local preferences = require("ui.model.preferences")
local records = require("ui.page.records")
local session = require("ui.model.session")
local snapshots = require("ui.shell.snapshots")
local state = require("ui.model.state")
local theme = require("ui.kit.theme")
local view = require("ui.shell.view")

local page = {}

local STOPPED = "The scene was stopped, because it did not answer. Look for a loop that never ends."

local leaving = false -- the user has gone on to the rest of the page
local started_run ---@type integer? the latest that showed a world
local stopping_run ---@type integer? the run that was asked to pause, and has not answered

local function tell(news) host.page(codec.encode(news)) end

---@diagnostic disable-next-line: missing-fields
local function redraw() main.input { kind = "refresh" } end

for i, panel in ipairs(dock.PANELS) do
  if panel.id == "code" then table.remove(dock.PANELS, i) end
end
banners.remedy = "Mend the code and press Run, and the scene goes on."
keymap.withheld = { quit = true, larger = true, smaller = true, full_screen = true }
---@diagnostic disable-next-line: duplicate-set-field
function preferences.store(text) tell { kind = "preferences", text = text } end
commands.find("save").run = function() tell { kind = "run" } end
commands.find("snapshot.open").run = function() tell { kind = "choose_file" } end

--- Makes a command that saves a file say why it cannot, or what the file lacks.
---@param name string
---@param refusal fun(): string?
---@param warning? fun(): string?
local function explain(name, refusal, warning)
  local command = commands.find(name)
  local run = command.run
  function command.run()
    local reason = refusal()
    local message = reason or warning and warning()
    if message then tell { kind = "notice", message = message } end
    if not reason then run() end
  end
end

explain("snapshot.save", function()
  if session.abandoned then
    return "There is no snapshot, because the run was ended. Restart it, or download the scene."
  end
  if session.stalled() then return "There is no snapshot, because the scene is not answering. Stop it, or wait." end
  if not session.opened then return "There is no snapshot, because the scene has not started." end
end, function()
  if draft.unapplied() then return "This snapshot holds the code that is running, without your latest changes." end
end)
explain("screenshot", function()
  if not session.frame then return "There is no picture, because the scene has not started." end
end)

local requests = { focus = mirror.focus, operate = mirror.operate }
for _, more in ipairs { records.requests, require("ui.page.sweeper") } do
  for kind, answer in pairs(more) do
    requests[kind] = answer
  end
end

function requests.preferences(request) preferences.apply(request.text) end

function requests.open(run)
  document.open_text(run.name, run.source)
  -- Settings that were typed into a link are checked. Those of kept work may be for parameters that have gone since.
  session.seed, session.settings, session.strict = tonumber(run.seed), run.settings, run.strict or false
  draft.source = run.source
  handout.present(run)
  session.restart()
  state.tool, state.open.inspector = nil, false
  view.fit()
  dock.show_gallery(false)
end

function requests.built_in(run)
  if not catalog[run.name] then
    return tell { kind = "refused", message = ("This Throng has no scene called '%s'."):format(run.name) }
  end
  run.name, run.source, run.strict = run.name .. ".lua", catalog[run.name].source, true
  requests.open(run)
  tell { kind = "opened", name = run.name, source = run.source, built_in = true, linked = true }
end

function requests.edited(request) draft.source = request.source end
function requests.reload() draft.apply(true) end
function requests.leave() leaving = true end

function requests.rename(request)
  document.stem = request.name:gsub("%.lua$", "")
  draft.apply(false, request.name)
end

function requests.clear_settings()
  session.settings, session.playing = {}, true
  session.restart()
end

function requests.stop()
  if not session.name or session.abandoned then return end
  if session.caught_up() and not session.running() then return end
  session.play(false)
  stopping_run = session.runs
end

function requests.found_loop(found)
  if found.run ~= session.runs or not session.abandoned then return end
  local words = ("%s:%d: %s"):format(found.file, found.line, STOPPED)
  session.set_fault("run", { file = found.file, line = found.line, words = words, brief = STOPPED })
end

function requests.snapshot(request)
  -- With no scene open, loading starts a new worker.
  if session.abandoned or session.stalled() then session.name = nil end
  snapshots.open(request.path)
  os.remove(request.path)
end

function requests.crashed(request) session.abandon { words = request.message } end
function requests.gallery() dock.show_gallery(true) end
function requests.command(request) commands.find(request.name).run() end

function requests.panels(request)
  for id, shown in pairs(request.open) do
    state.open[id] = shown
  end
end

--- Lengths are in widths of the view.
function requests.pinch(request)
  if state.gallery or not session.frame then return end
  local width = layout.screen.w
  view.pan(request.dx * width, request.dy * width)
  view.zoom(request.factor, request.x * width, request.y * width)
end

local function settings_as_text()
  local settings = {}
  for name, value in pairs(session.settings) do
    settings[name] = session.text_of(value)
  end
  return settings
end

local function reflect()
  local news = mirror.news()
  if news then tell(news) end
end

local function report()
  if session.name and session.source ~= "" and not draft.source then
    draft.source, session.is_file = session.source, true
    local entry = catalog[session.name:gsub("%.lua$", "")]
    local built_in = entry ~= nil and entry.source == session.source
    tell { kind = "opened", name = session.name, source = session.source, built_in = built_in }
  end
  if session.opened then started_run = session.runs end
  tell {
    kind = "status",
    gallery = state.gallery,
    code = state.open.code and not state.zen or false,
    hide_code = handout.hide_code,
    zen = state.zen,
    layout = handout.layout(),
    light = theme.light,
    typing = input.focus ~= nil,
    scrolls = layout.covered or state.gallery or state.help or state.more,
    stalled = session.stalled(),
    started = session.opened,
    blocked = started_run ~= session.runs and session.fault ~= nil and next(session.settings) ~= nil,
    unapplied = draft.unapplied(),
    by_hand = handout.changed_by_hand(),
    from_snapshot = handout.began_with_snapshot(),
    sliders_moved = next(session.changed) ~= nil and session.opened and session.frame.steps > 0,
    seed = tostring(session.seed),
    settings = settings_as_text(),
    problems = session.problems(),
  }
end

--- Stop pauses a scene that answers in time, and ends one that does not.
local function see_stop_through()
  if stopping_run ~= session.runs or session.caught_up() then
    stopping_run = nil
  elseif session.stalled() then
    stopping_run = nil
    tell { kind = "stopped", run = session.runs, steps = session.opened and session.frame.steps or 0 }
    session.abandon { words = STOPPED }
    redraw()
  end
end

function page.update()
  -- Frames come first, or a scene would seem stuck whenever the page itself had been held up.
  if session.receive() then redraw() end
  for request in function() return codec.decode(host.page()) end do
    requests[request.kind](request)
    redraw()
  end
  see_stop_through()
  records.watch()
  local wait = main.update()
  if wait > 0 then reflect() end
  -- A page does not quit, and a refused setting shows as the scene's fault.
  return wait, false
end

function page.draw(...)
  commands.find("panel.code").hidden = handout.hide_code
  main.draw(...)
  -- A text box hands in its text when it is next drawn without the keys.
  if leaving and not input.waiting() then
    leaving, input.focus = false, nil
    main.draw(...)
  end
  if handout.hide_code then state.open.code = false end
  -- The keys for the code are the editor's.
  if input.focus == "code" then input.focus = nil end
  preferences.keep()
  reflect()
  report()
end

return setmetatable(page, { __index = main })
