-- How a link presents its scene, and what of the present run a link cannot hold.
local commands = require("ui.shell.commands")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
require("ui.shell.actions")

local handout = { hide_code = false }

local SHARED_PANELS = { "about", "tools", "controls", "view", "plots", "experiment", "timing", "code", "console" }

--- What a link can keep of the layout: names with plain values.
---@return table<string, boolean|number|string>
local function layout_now()
  local layout =
    { zen = state.zen, trails = state.overlays.trails, cells = state.overlays.cells, speed = session.speed }
  for _, id in ipairs(SHARED_PANELS) do
    layout[id] = state.open[id] == true
  end
  if session.speed == math.huge then layout.speed = "max" end
  return layout
end

local usual = layout_now()

--- Only what differs from the usual, which keeps links short.
---@return table<string, boolean|number|string>
function handout.layout()
  local changed = {}
  for name, value in pairs(layout_now()) do
    if value ~= usual[name] then changed[name] = value end
  end
  return changed
end

local function arrange(layout)
  local function wanted(name)
    if type(layout[name]) == "boolean" then return layout[name] == true end
    return usual[name] == true
  end
  for _, id in ipairs(SHARED_PANELS) do
    state.open[id] = wanted(id)
  end
  state.zen, state.overlays.trails, state.overlays.cells = wanted("zen"), wanted("trails"), wanted("cells")
  for _, speed in ipairs(session.SPEEDS) do
    if speed == (layout.speed == "max" and math.huge or layout.speed or 1) then session.speed = speed end
  end
end

--- Call before the run starts.
---@param wishes { layout: table?, hide_code: boolean?, paused: boolean? }
function handout.present(wishes)
  if wishes.layout then arrange(wishes.layout) end
  handout.hide_code, session.playing = wishes.hide_code or false, not wishes.paused
end

local code = commands.find("panel.code")
local toggle_code = code.run

function code.run()
  if not handout.hide_code then return toggle_code() end
  notices.say("The link to this scene hides its code.")
end

local ONLY_LOOKING = { inspect = true, index = true }
local changed_run, loaded_run ---@type integer?, integer?
local tell, open = session.tell, session.open

---@diagnostic disable-next-line: duplicate-set-field
function session.tell(message)
  if not ONLY_LOOKING[message.kind] and message.phase ~= "hover" then changed_run = session.runs end
  tell(message)
end

---@diagnostic disable-next-line: duplicate-set-field
function session.open(...)
  handout.hide_code = false
  open(...)
end

session.listen(function(frame) loaded_run = frame.source ~= "" and session.runs or loaded_run end)

--- Whether a tool, a button, the inspector or the console has acted on this run.
---@return boolean
function handout.changed_by_hand() return changed_run == session.runs end

---@return boolean
function handout.began_with_snapshot() return loaded_run == session.runs end

return handout
