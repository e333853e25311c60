-- The code in the page's editor. Whatever starts the scene or lets it go on takes that code, run or not.
local commands = require("ui.shell.commands")
local session = require("ui.model.session")
require("ui.shell.actions")

local draft = {
  source = nil, ---@type string? nil while the editor has yet to be given the scene's code
}

local doubtful = false -- it was sent while an error stood, and no frame has been free of one since

--- Whether the run is of other code than the editor's.
---@return boolean
function draft.unapplied()
  if not draft.source then return false end
  return draft.source ~= session.source or doubtful or session.fault ~= nil and session.fault.kind == "reload"
end

--- Hot reload.
---@param play boolean also go on, if the code is taken
---@param name? string a new one for the scene
function draft.apply(play, name)
  name = name or session.name
  if not name then return end
  doubtful = session.fault ~= nil
  session.reload(name, draft.source or session.source, play)
end

session.listen(function(frame)
  if frame.source ~= "" then draft.source = nil end
  if session.caught_up() and not session.fault then doubtful = false end
end)

local open, restart = session.open, session.restart

---@diagnostic disable-next-line: duplicate-set-field
function session.open(...)
  draft.source = nil
  open(...)
end

---@diagnostic disable-next-line: duplicate-set-field
function session.restart()
  -- Every scene on a page has a folder, though that may be empty.
  session.source, session.is_file, doubtful = draft.source or session.source, true, false
  restart()
end

commands.find("restart").run = session.restart

local function can_take_over() return draft.unapplied() and session.opened and not session.frame.stopped end

local play, step = commands.find("play"), commands.find("step")
local toggle, take_step = play.run, step.run

function play.run()
  if session.running() or not can_take_over() then return toggle() end
  draft.apply(true)
end

function step.run()
  if can_take_over() and draft.source ~= session.source then draft.apply(false) end
  take_step()
end

return draft
