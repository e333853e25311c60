-- The running scene as the interface knows it: what was asked of the simulation, and what its frames have said.
local Series = require("ui.model.series")
local codec = require("wire.codec")
local host = require("native.host")
local connection = require("native.connection")
local notices = require("ui.model.notices")

local session = {
  name = nil, ---@type string? the scene's file, as messages name it
  source = "",
  is_file = false, -- not a built-in scene
  seed = 1,
  settings = {}, ---@type table<string, any> the parameters that the user has set
  changed = {}, ---@type table<string, boolean> those set since the run began
  playing = true,
  speed = 1, -- times the scene's own pace
  until_step = nil, ---@type integer? every run pauses there
  frame = nil, ---@type FrameNews? the latest that held a world
  report = nil, ---@type Report?
  fault = nil, ---@type { kind: string, message: string, line: integer? }?
  series = Series.new({}),
  log = {}, ---@type { text: string, tone: string }[]
  logged = 0, -- lines ever written
  runs = 0,
  scenes = 0, -- how many have been opened
  applied = 0, -- how many commands the latest frame shows
  hidden = false,
  opened = false, -- this run has shown a world
  stopping = false, -- Stop was pressed, and the simulation has not answered yet
  abandoned = false, -- it could not be stopped, so only its last frame is left
  refusal = nil, ---@type string? why the command line's settings were refused
  strict = false, -- the settings came from the command line, so a wrong one ends the program
}

session.SPEEDS = { 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 16, math.huge }

-- Two frames may be on their way, so that a step is not skipped when it ends just before the window takes one.
local FRAMES_AHEAD, MAX_LOG_LINES, PATIENCE = 2, 500, 1

local sent, expected, last_sent = 0, {}, {}
local resuming ---@type { play: boolean? }? what is to follow a reload, once the new code is taken
local heard_at, moved_at, glide, waited_for = 0, 0, 0, 0

local function send(kind, command)
  if not session.name then return end
  connection.send(kind, command)
  sent = sent + 1
  if kind ~= "ready" and kind ~= "view" then
    if session.caught_up() then heard_at = host.seconds() end
    waited_for = sent
  end
end

session.send = send

local listeners = {} ---@type fun(frame: FrameNews)[]

--- Calls a function with each frame, once the session has read it.
---@param listener fun(frame: FrameNews)
function session.listen(listener) listeners[#listeners + 1] = listener end

--- Sends a command unless it is the same as the last of its kind.
---@param kind CommandKind
---@param command table
function session.keep(kind, command)
  local key, bytes = kind .. (command.name or ""), codec.encode(command)
  if last_sent[key] ~= bytes then send(kind, command) end
  last_sent[key] = bytes
end

--- Whether the latest frame shows everything that was asked.
---@return boolean
function session.caught_up() return session.applied >= waited_for end

--- Whether the simulation has been silent for longer than a person would expect.
---@return boolean
function session.stalled()
  if session.abandoned then return false end
  local awaited = session.running() and not session.hidden or not session.caught_up()
  return awaited and host.seconds() - heard_at > PATIENCE
end

---@return boolean
function session.running()
  local halted = session.fault and session.fault.kind == "run" or session.frame and session.frame.stopped
  return session.playing and session.opened and not halted
end

---@return string
function session.title()
  local title = session.report and session.report.title or ""
  return title ~= "" and title or (session.name or ""):match("[^/\\]*$")
end

local function scene_pace()
  local report = session.report
  if not (report and report.pace) then return 1 end
  return report.time_unit == "steps" and report.pace * report.timing.dt or report.pace
end

local function send_pace()
  local speed = session.playing and not session.hidden and session.speed * scene_pace() or 0
  send("play", { speed, whole = session.until_step })
end

--- A value as `--set` takes it.
---@return string
function session.text_of(value) return math.type(value) == "float" and ("%.17g"):format(value) or tostring(value) end

---@param kind "open"|"reload"
local function send_source(kind)
  local strict, is_file = session.strict and 1 or 0, session.is_file and 1 or 0
  send(kind, { strict, is_file, name = session.name, text = session.source, whole = session.seed })
end

local function renew()
  connection.renew()
  sent, expected, last_sent, waited_for, heard_at = 0, {}, {}, 0, host.seconds()
  session.applied, session.changed, session.opened, session.fault = 0, {}, false, nil
  session.stopping, session.abandoned, resuming = false, false, nil
  session.runs, session.series = session.runs + 1, Series.new({})
  for name, value in pairs(session.settings) do
    send("setting", { name = name, text = session.text_of(value) })
  end
end

local function ask_for_frames()
  for _ = 1, FRAMES_AHEAD do
    send("ready", {})
  end
end

function session.restart()
  if not session.name then return end
  -- It paused by itself, so the user expects the next run to start.
  if session.frame and session.frame.steps == session.until_step then session.playing = true end
  renew()
  send_source("open")
  send_pace()
  ask_for_frames()
end

--- Asks the simulation to go on from a snapshot. If it does, a frame brings the scene's source.
---@param path string
---@param bytes string
---@param settings? table<string, string> from the command line
function session.load(path, bytes, settings)
  local first = not session.name or session.abandoned
  if first then
    session.name, session.settings = path, settings or {}
    renew()
  end
  send("load", { first and 1 or 0, name = path, text = bytes })
  if first then ask_for_frames() end
end

--- Takes the parameters as the run now has them, so that a restart keeps what is shown.
---@param all? boolean also those that the user has not set
function session.adopt_params(all)
  for _, param in ipairs(session.report and session.report.params or {}) do
    if all or session.settings[param.name] ~= nil then session.settings[param.name] = param.value end
  end
end

---@param name string
---@param source string
---@param settings? table<string, string> from the command line
function session.open(name, source, settings)
  connection.forget()
  -- The first scene has the command line's seed.
  if session.name then
    session.seed, session.speed = 1, 1
  end
  session.scenes = session.scenes + 1
  notices.leave_scene()
  session.name, session.source, session.settings, session.strict = name, source, settings or {}, settings ~= nil
  session.playing, session.frame, session.report, session.log = true, nil, nil, {}
  session.until_step = nil
  session.restart()
end

--- New rules take over if they can. Otherwise the scene starts again.
---@param name string
---@param source string
---@param play? boolean go on with them, even if it is paused
function session.reload(name, source, play)
  session.name, session.source = name, source
  if not session.opened or session.stalled() then
    session.playing = session.playing or play == true
    return session.restart()
  end
  send_source("reload")
  if play or session.fault and session.fault.kind == "run" then resuming = { play = play } end
end

---@param playing boolean
function session.play(playing)
  resuming = nil
  if playing and (session.abandoned or session.frame and session.frame.stopped) then
    session.playing = true
    return session.restart()
  end
  session.playing = playing
  send_pace()
end

--- Pauses, and ends whatever keeps the scene from answering. Its code's next version runs as soon as it is saved.
function session.stop()
  send("play", { 0 })
  session.stopping = true
end

--- Its line, if it is about the scene's own file. A snapshot may know that file without its folder.
---@param diagnostic Diagnostic
---@return integer?
local function line_in_scene(diagnostic)
  local file = diagnostic.file or ""
  return (session.name == file or (session.name or ""):sub(-#file - 1) == "/" .. file) and diagnostic.line or nil
end

---@param kind string
---@param reason Diagnostic
function session.set_fault(kind, reason)
  session.fault = { kind = kind, reason = reason, message = reason.words, line = line_in_scene(reason) }
end

--- Leaves a simulation that cannot be stopped. Its last frame stays in view.
---@param reason Diagnostic
function session.abandon(reason)
  connection.renew()
  session.abandoned, session.stopping, session.opened = true, false, false
  session.set_fault("run", reason)
end

--- A stop that came between two steps has only paused the scene.
local function finish_stopping()
  session.stopping = false
  if not session.fault then session.playing = false end
end

--- A scene that cannot be seen waits.
---@param hidden boolean
function session.hide(hidden)
  session.hidden = hidden
  if session.running() or not session.opened then send_pace() end
end

---@param speed number
function session.set_speed(speed)
  session.speed = speed
  if session.running() then send_pace() end
end

function session.step()
  session.play(false)
  send("step", {})
end

---@param message table see scripts/scene/session/messages.lua
function session.tell(message) send("message", { text = codec.encode(message) }) end

--- Shows a value that was just sent, until the frames can have caught up with it.
function session.expect(key, value) expected[key] = { value = value, after = sent } end

function session.shown(key, reported)
  local hope = expected[key]
  if hope and session.applied < hope.after then return hope.value end
  return reported
end

---@param name string
---@param value any
function session.set_param(name, value)
  session.settings[name], session.changed[name] = value, true
  send("param", { name = name, text = session.text_of(value) })
  session.expect("param/" .. name, value)
end

---@param line string
---@param tone string the name of a theme's colour
function session.write(line, tone)
  table.insert(session.log, { text = line, tone = tone })
  session.logged = session.logged + 1
  if #session.log > MAX_LOG_LINES then table.remove(session.log, 1) end
end

--- How far the agents are drawn from their places in the frame before to those in the latest.
---@return number
function session.progress() return glide > 0 and math.min((host.seconds() - moved_at) / glide, 1) or 1 end

--- The scene's error, or else the notes on its rules, each with its line if it has one.
---@return { line: integer?, message: string, severity: "error"|"warning" }[]
function session.problems()
  local list = {}
  local function add(diagnostic, severity)
    local line = line_in_scene(diagnostic)
    list[#list + 1] = { line = line, message = line and diagnostic.brief or diagnostic.words, severity = severity }
  end
  if session.fault then add(session.fault.reason, "error") end
  -- An error also keeps a rule from running compiled, so a note on its speed would mislead.
  for _, rule in ipairs(not session.fault and session.report and session.report.rules or {}) do
    for _, note in ipairs(rule.notes) do
      add(assert(connection.diagnostic(note)), "warning")
    end
  end
  return list
end

-- By first letter: printed, a result, an error, a warning and news. The last two also show over the world.
local TONES = { p = "text", r = "string", e = "danger", w = "warning", n = "faint" }

local function read_printed(printed)
  for letter, line in printed:gmatch("(.)(.-)%z") do
    session.write(line, TONES[letter])
    if letter == "w" or letter == "n" then notices.say(line, letter == "w") end
  end
end

---@param frame FrameNews
local function read_world(frame)
  local loaded = frame.source ~= ""
  if loaded then
    session.seed, session.settings, session.changed, session.playing = frame.seed, {}, {}, false
    session.until_step, session.speed, session.scenes = nil, 1, session.scenes + 1
    session.runs, session.series = session.runs + 1, Series.new({})
  end
  if not session.opened or frame.steps ~= session.frame.steps then
    moved_at, glide = frame.sent_at, frame.glide
    if frame.steps == session.until_step then session.playing = false end
  end
  local pace = scene_pace()
  session.frame, session.opened, session.strict = frame, true, false
  session.report = codec.decode(frame.report) or session.report
  if scene_pace() ~= pace and session.running() and not frame.fault then send_pace() end
  local names = session.report and session.report.measures or {}
  if table.concat(names, "\n") ~= table.concat(session.series.names, "\n") then session.series = Series.new(names) end
  session.series:add(frame.samples)
  if loaded then session.adopt_params(true) end
end

--- Going on before the answer would run the old rules if the new code is refused, and their error would hide its own.
local function resume_after_reload()
  if not resuming or not session.caught_up() then return end
  local play = resuming.play and not session.playing
  resuming = nil
  if session.fault and session.fault.kind ~= "restart" then return end
  if play then return session.play(true) end
  send_pace()
end

--- Takes the frames that have come.
---@return boolean any
function session.receive()
  local any, stuck = false, connection.stuck()
  if stuck then
    session.abandon(stuck)
    return true
  end
  for _ = 1, session.name and FRAMES_AHEAD or 0 do
    local frame = connection.receive()
    if not frame then break end
    any, heard_at, session.applied = true, host.seconds(), frame.commands
    send("ready", {})
    read_printed(frame.printed)
    if frame.dimensions > 0 then read_world(frame) end
    session.fault = nil
    if frame.fault then session.set_fault(frame.fault, frame.reason or { words = "" }) end
    for _, listener in ipairs(listeners) do
      listener(frame)
    end
    if frame.fault == "usage" and session.strict then session.refusal = session.fault.message end
    resume_after_reload()
    if frame.fault == "restart" then
      notices.say("Restarted, because " .. session.fault.message)
      session.restart()
    end
  end
  if session.stopping then (session.caught_up() and finish_stopping or connection.stop)() end
  return any
end

return session
