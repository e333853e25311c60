-- Keeps a copy of unsaved code, and offers it back after a crash or a kill.
-- Each window holds a lock on its own numbered draft, so a draft that can be locked belongs to no window any more.
local catalog = require("ui.model.catalog")
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local files = require("ui.model.files")
local host = require("native.host")
local notices = require("ui.model.notices")
local state = require("ui.model.state")

local recovery = {}

local MAX_DRAFTS, LAYOUT = 64, "<s4s4s4"

local own ---@type string? this window's draft
local kept ---@type string? the code that it holds

--- The first draft that passes the test and that no window has.
---@param suits fun(path: string): any
---@return string? path
local function claim(suits)
  local folder = host.own_folder()
  for n = 1, folder and MAX_DRAFTS or 0 do
    local path = ("%sdraft-%d"):format(folder, n)
    if suits(path) and host.lock(path .. ".lock") then return path end
  end
end

function recovery.forget()
  if own and kept then os.remove(own) end
  kept = nil
end

--- Call often. It writes only when the code has changed.
function recovery.keep()
  local code = document.buffer.text
  if not document.unsaved() then return recovery.forget() end
  if code == kept then return end
  own = own or claim(function(path) return not files.read(path) end)
  local origin = document.path and (host.real_path(document.path) or document.path) or document.stem
  if own and files.write(own, LAYOUT:pack(origin, document.edited_from(), code)) then kept = code end
end

--- The scene opens as it was saved, with the edits in the editor. Saving them notices a file that has changed.
local function bring_back(origin, before, code)
  if not (catalog[origin] or files.read(origin)) or not document.open(origin) then
    document.open_text(files.base(origin):gsub("%.[^.]*$", "") .. ".lua", before)
  end
  document.resume_editing(before, code)
  state.open.code = true
  dock.show_gallery(false)
end

function recovery.offer()
  local path = claim(files.read)
  if not path then return end
  local whole, origin, before, code = pcall(string.unpack, LAYOUT, files.read(path))
  if not whole or code == files.read(origin) then
    os.remove(path)
    return recovery.offer()
  end
  local function restore()
    own, kept = path, code
    bring_back(origin, before, code)
  end
  local function discard()
    os.remove(path)
    recovery.offer()
  end
  notices.ask(("Throng closed before your changes to %s were saved."):format(files.base(origin)), {
    { label = "Bring them back", run = restore },
    { label = "Discard them", run = discard },
  })
end

return recovery
