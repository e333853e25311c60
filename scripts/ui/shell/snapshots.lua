-- Saving the running scene to a file, and going on from one. The simulation makes and checks the bytes.
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local files = require("ui.model.files")
local host = require("native.host")
local keymap = require("ui.shell.keymap")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")

local snapshots = {}

local MAX_RECENT, MAGIC = 6, "\137THRONG\n"

local opening ---@type string? the file that the simulation is trying

---@return string? path
local function list_file()
  local folder = host.own_folder()
  return folder and folder .. "snapshots.txt"
end

--- The latest first.
---@return string[]
local function recent()
  local paths, file = {}, list_file()
  for path in (file and files.read(file) or ""):gmatch("[^\n]+") do
    paths[#paths + 1] = host.real_path(path)
  end
  return paths
end

local function remember(path)
  local paths, file = { host.real_path(path) }, list_file()
  for _, other in ipairs(recent()) do
    if other ~= paths[1] and #paths < MAX_RECENT then paths[#paths + 1] = other end
  end
  if file then files.write(file, table.concat(paths, "\n")) end
end

--- By its name or by its first bytes.
---@param path string
---@return boolean
function snapshots.is_one(path)
  local file <close> = io.open(path, "rb")
  return path:lower():find("%.throng$") ~= nil or file ~= nil and file:read(#MAGIC) == MAGIC
end

function snapshots.save()
  if session.opened then session.send("save", {}) end
end

--- The running scene goes on unless the snapshot proves sound.
---@param path string
---@param settings? table<string, string> from the command line
function snapshots.open(path, settings)
  document.guard(function()
    local bytes, problem = files.read(path)
    if not bytes then return notices.say("Cannot open " .. tostring(problem), true) end
    opening = path
    session.load(path, bytes, settings)
  end)
end

function snapshots.choose()
  local answers = {}
  for i, path in ipairs(recent()) do
    answers[i] = { label = files.base(path), run = function() snapshots.open(path) end }
  end
  local other = "drop a .throng file on this window."
  notices.ask(#answers > 0 and "Open a recent snapshot, or " .. other or "To open a snapshot, " .. other, answers)
end

---@param frame FrameNews
local function write(frame)
  local stem = ("%s-%d"):format(document.stem, frame.saved_step)
  local path, problem = files.create(stem, ".throng", function(new) return files.write(new, frame.snapshot) end)
  notices.saved(path, problem)
  if path then remember(path) end
end

---@param path string
---@param frame FrameNews
local function take_over(path, frame)
  local name, source = frame.source:match("^(.-)%z(.*)")
  document.show(name, source, path)
  state.tool, state.open.inspector = nil, false
  dock.show_gallery(false)
  remember(path)
  local news = "Opened %s at step %s. Press %s to go on."
  notices.say(news:format(files.base(path), text.count(frame.steps), keymap.hint("play")))
end

session.listen(function(frame)
  if frame.snapshot ~= "" then write(frame) end
  if opening and frame.source ~= "" then take_over(opening, frame) end
  if not opening or not session.caught_up() then return end
  -- It was refused, and no scene was open before it.
  if session.name == opening then
    session.name = nil
    dock.show_gallery(true)
  end
  opening = nil
end)

return snapshots
