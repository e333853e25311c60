-- Drives the real window on a screen of its own, with real mouse and key events from xdotool.
-- What the window shows is read from the file that scripts/ui/probe.lua writes.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local codec = dofile(shell.root .. "/scripts/wire/codec.lua")

local PATIENCE = tonumber(os.getenv "THRONG_PATIENCE") or 60 -- seconds; only a failing test waits this long

local Window = {}
Window.__index = Window

local function nap(seconds) os.execute("sleep " .. seconds) end

local function read(path)
  local fine, text = pcall(shell.read, path)
  return fine and text or ""
end

local function poll(attempt)
  local deadline = os.time() + PATIENCE
  repeat
    local result = attempt()
    if result then return result end
    nap(0.015)
  until os.time() > deadline
end

function Window:xdotool(...)
  local result = shell.run(("DISPLAY=%s %s"):format(self.display, shell.command { "xdotool", ... }))
  assert(result.status == 0, "xdotool failed: " .. result.err)
  return result.out
end

-- The program's exit status, once it has one.
function Window:status() return tonumber(read(shell.scratch "status")) end

function Window:errors() return read(shell.scratch "errors") end

-- Waits until `holds(seen)` is true of what the window shows, and gives that.
function Window:await(what, holds)
  local seen = poll(function()
    local ended = self:status()
    local now = codec.decode(read(shell.scratch "probe"))
    if now and select(2, pcall(holds, now)) == true then return now end
    if ended then error(("the program ended before %s: %s"):format(what, self:errors()), 0) end
  end)
  return seen or error("waited in vain for " .. what, 2)
end

-- What it shows once the scene has answered everything that it was asked.
function Window:settled()
  return self:await("the scene to catch up", function(seen) return seen.settled end)
end

-- Moves to a widget, or to shares of its width and height.
function Window:point_at(id, across, down)
  local rect = self:await("the widget " .. id, function(seen) return seen.widgets[id] ~= nil end).widgets[id]
  local x, y = math.floor(rect.x + rect.w * (across or 0.5)), math.floor(rect.y + rect.h * (down or 0.5))
  self:xdotool("mousemove", x, y)
  self:await(
    "the mouse to arrive",
    function(seen) return math.abs(seen.mouse.x - x) + math.abs(seen.mouse.y - y) < 1 end
  )
end

-- Sends input, and waits until the window has acted on it.
function Window:send(...)
  local before = self:await("a frame", function() return true end).inputs
  self:xdotool(...)
  return self:await("the input to arrive", function(seen) return seen.inputs > before or self:status() == 0 end)
end

function Window:click(id, across, down)
  self:point_at(id, across, down)
  self:send("mousedown", 1)
  return self:send("mouseup", 1)
end

-- Each end is { across, down } in the widget.
function Window:drag(id, from, to, button)
  self:point_at(id, table.unpack(from))
  self:send("mousedown", button or 1)
  self:point_at(id, table.unpack(to))
  return self:send("mouseup", button or 1)
end

function Window:press(...)
  for _, key in ipairs { ... } do
    self:send("key", "--delay", 0, key)
  end
end

function Window:type(text) self:send("type", "--delay", 1, "--", text) end

-- Types into a text box in place of what it holds.
function Window:enter(id, text)
  self:click(id)
  self:type(text)
  self:press "Return"
end

-- The console's answer.
function Window:ask(code)
  if not self:settled().state.open.console then self:click "menu/panel.console" end
  local asked = self:click("console").logged
  self:type(code)
  self:press("Return", "Escape")
  return self:await("an answer to " .. code, function(seen) return seen.logged >= asked + 2 end).log.text
end

function Window:resize(width, height)
  self:xdotool("windowsize", self.id, width, height, "windowmove", self.id, 0, 0)
  self:await("the new size", function(seen) return math.abs(seen.width - width) < 1 end)
end

-- Gives the exit status.
function Window:await_exit()
  return poll(function() return self:status() end)
end

function Window:__close(failure)
  if not self:status() and self.pid then shell.run("kill " .. (failure and "-KILL " or "") .. self.pid) end
  local status = self.pid and self:await_exit()
  if self.pid and not status then shell.run("kill -KILL " .. self.pid) end
  shell.run("kill " .. self.server)
  if not failure and status ~= (self.expected_status or 0) then
    error(("the program ended with %s: %s"):format(status, self:errors()), 0)
  end
end

local function start_screen(size)
  if not (shell.has "Xvfb" and shell.has "xdotool") then test.skip "it needs Xvfb and xdotool" end
  local command = "Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 %sx24 3>display >/dev/null 2>&1 & echo $!"
  local server = shell.run(command:format(size)).out:match "%d+"
  local number = poll(function() return read(shell.scratch "display"):match "(%d+)\n" end)
  return setmetatable({ server = server, display = ":" .. assert(number, "Xvfb did not start") }, Window)
end

local driver = {}

-- Starts the program on a new screen. Hold the result in a <close> variable, which ends both.
-- It knows nothing of earlier windows, unless the words have `remembers = true`.
function driver.start(words, size)
  shell.run("rm -rf probe status display pid " .. (words.remembers and "" or ".local"))
  local window = start_screen(size or "1280x720")
  local environment = ("DISPLAY=%s SDL_VIDEODRIVER=x11 THRONG_PROBE=probe HOME=. XDG_STATE_HOME= "):format(
    window.display
  )
  local leaks = shell.quote(("suppressions=%s/tests/window/leaks.txt:print_suppressions=0"):format(shell.root))
  environment = environment .. "LSAN_OPTIONS=" .. leaks .. " "
  local command = "{ %s%s 2>errors & echo $! >pid; wait $!; echo $? >status; } >/dev/null 2>&1 &"
  shell.run(command:format(environment, throng.command(words)))
  window.pid = poll(function() return read(shell.scratch "pid"):match "(%d+)\n" end)
  return window
end

-- The same, once the window is up and has the keys.
function driver.open(words, size)
  local window = driver.start(words, size)
  local fine, failure = pcall(function()
    window:await("the first frame", function(seen) return seen.state.gallery or seen.settled or seen.fault ~= nil end)
    window.id = window:xdotool("search", "--onlyvisible", "--pid", window.pid):match "%d+"
    window:xdotool("windowfocus", "--sync", window.id)
  end)
  if fine then return window end
  window:__close(failure)
  error(failure, 0)
end

return driver
