-- The scene's file: its text in the editor, saving it, and noticing when another editor has.
local Buffer = require("ui.kit.buffer")
local catalog = require("ui.model.catalog")
local files = require("ui.model.files")
local host = require("native.host")
local notices = require("ui.model.notices")
local session = require("ui.model.session")

local document = {
  path = nil, ---@type string? nil for a built-in scene
  stem = "", -- its name without folder or extension
  buffer = Buffer.new(""),
}

local on_disk = "" -- as last read or written
local edited_from = "" -- the text on which the edits began
local glimpsed ---@type string?

local function for_editing(source) return host.decode(source) or source end

local function adopt(path, name, source)
  document.path, document.stem = path, files.base(name):gsub("%.[^.]*$", "")
  on_disk, edited_from, session.is_file = source, for_editing(source), path ~= nil
end

---@return boolean
function document.unsaved() return document.buffer.text ~= edited_from end

---@return string
function document.name() return document.path and files.base(document.path) or document.stem .. ".lua" end

---@return boolean saved
local function write()
  local source, path = document.buffer.text, document.path
  local problem
  if on_disk:find("\r\n") then source = source:gsub("\n", "\r\n") end
  if path then
    problem = select(2, files.write(path, source))
  else
    path, problem = files.create(document.stem .. "-copy", ".lua", function(new) return files.write(new, source) end)
  end
  if problem or not document.path then notices.saved(not problem and path or nil, problem) end
  if problem or not path then return false end
  adopt(path, path, source)
  session.reload(path, source)
  return true
end

--- Saves and reloads. A built-in scene becomes a copy in the current folder.
---@param afterwards? fun()
function document.save(afterwards)
  local function finish()
    if write() and afterwards then afterwards() end
  end
  if not session.name then return end
  if not document.unsaved() then return session.reload(session.name, on_disk) end
  document.watch(true)
  if for_editing(on_disk) == edited_from then return finish() end
  notices.ask(document.name() .. " was changed by another program while you were editing it here.", {
    { label = "Keep my version", run = finish },
    {
      label = "Take the other",
      run = function()
        edited_from = for_editing(on_disk)
        document.buffer:replace(edited_from)
      end,
    },
  })
end

--- Runs `leave`, after asking what should become of unsaved edits.
---@param leave fun()
function document.guard(leave)
  if not document.unsaved() then return leave() end
  notices.ask(("Save your changes to %s?"):format(document.name()), {
    { label = "Save", run = function() document.save(leave) end },
    { label = "Don't save", run = leave },
  })
end

---@param wanted string a built-in name or a path
---@param settings? table<string, string>
---@return boolean opened
function document.open(wanted, settings)
  local built_in, source, problem = catalog[wanted], nil, nil
  if not built_in then
    source, problem = files.read(wanted)
  end
  if not source and catalog[wanted:lower()] then
    built_in, wanted = catalog[wanted:lower()], wanted:lower()
  end
  source = built_in and built_in.source or source
  if not source then
    notices.say("Cannot open " .. tostring(problem), true)
    return false
  end
  local name = built_in and wanted .. ".lua" or wanted
  adopt(not built_in and wanted or nil, name, source)
  document.buffer = Buffer.new(edited_from)
  session.open(name, source, settings)
  return true
end

--- Opens code that has no file, as a built-in scene has none.
---@param name string
---@param source string
function document.open_text(name, source)
  adopt(nil, name, source)
  document.buffer = Buffer.new(edited_from)
  session.open(name, source)
end

--- Shows the code that a snapshot has brought. It is tied to a file only if that holds the very same.
---@param name string as it was when the snapshot was made
---@param source string
---@param snapshot string the snapshot's path
function document.show(name, source, snapshot)
  local found, beside = nil, snapshot:sub(1, -#files.base(snapshot) - 1) .. files.base(name)
  for _, path in ipairs { beside, document.path } do
    local text = not found and files.read(path)
    if text and for_editing(text) == for_editing(source) then
      found, source = path, text
    end
  end
  session.name, session.source = found or files.base(name), source
  adopt(found, name, source)
  document.buffer = Buffer.new(edited_from)
end

---@return string code on which the unsaved edits began
function document.edited_from() return edited_from end

--- Puts unsaved edits into the editor again.
---@param before string the code on which they began
---@param code string
function document.resume_editing(before, code)
  if document.path then edited_from = before end
  document.buffer:replace(code)
end

--- Reloads if the file has changed. An editor may be halfway through writing it, so it must look the same twice.
---@param at_once? boolean
---@return boolean changed
function document.watch(at_once)
  local source = document.path and files.read(document.path)
  local steady = at_once or source == glimpsed
  glimpsed = source
  if not source or source == on_disk or not steady then return false end
  on_disk = source
  if document.unsaved() then
    notices.say(document.name() .. " was changed by another program. Your edits here are kept.", true)
  else
    edited_from = for_editing(source)
    document.buffer:replace(edited_from)
  end
  session.reload(document.path, source)
  return true
end

return document
