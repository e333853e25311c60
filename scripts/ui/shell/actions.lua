-- The commands themselves.
local access = require("ui.kit.access")
local commands = require("ui.shell.commands")
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local files = require("ui.model.files")
local gfx = require("native.gfx")
local host = require("native.host")
local keymap = require("ui.shell.keymap")
local large_plot = require("ui.panels.plots.large")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local snapshots = require("ui.shell.snapshots")
local state = require("ui.model.state")
local theme = require("ui.kit.theme")
local timeline = require("ui.shell.timeline")
local view = require("ui.shell.view")

local add = commands.add
local NUDGE = 60

---@param holder table
---@param field string
---@param afterwards? fun(on: boolean)
local function add_switch(name, label, holder, field, afterwards)
  add(name, label, function()
    holder[field] = not holder[field]
    if afterwards then afterwards(holder[field]) end
  end, function() return holder[field] end)
end

--- The item of a list that is so many places from `item`, stopping at the ends.
local function beside(list, item, by)
  for i, other in ipairs(list) do
    if other == item then return list[i + by] or item end
  end
  return list[1]
end

add("play", "Play or pause", function() session.play(not session.running()) end)
add("step", "One step", session.step)
add("step_back", "One step back", function() timeline.move(-1) end)
add("snapshot.save", "Save a snapshot", snapshots.save)
add("snapshot.open", "Open a snapshot", snapshots.choose)
add("restart", "Restart", session.restart)
add("new_seed", "Restart with the next seed", function()
  session.seed = session.seed + 1
  session.restart()
end)
add("slower", "Slower", function() session.set_speed(beside(session.SPEEDS, session.speed, -1)) end)
add("faster", "Faster", function() session.set_speed(beside(session.SPEEDS, session.speed, 1)) end)
add("save", "Save and apply the code", document.save)
add("quit", "Quit", function()
  document.guard(function() state.quit = true end)
end)

add("gallery", "Gallery", function() dock.show_gallery(not state.gallery) end)
add_switch("help", "Keys", state, "help")
add_switch("more", "More", state, "more")
add_switch("zen", "Zen mode", state, "zen", function(on)
  notices.message = nil
  if on then
    notices.say(("Press %s, or the cross in the corner, to bring the interface back."):format(keymap.hint("zen")))
  end
end)
add("back", "Back", function()
  if state.help or state.more then
    state.help, state.more = false, false
  elseif access.current then
    access.move_to(nil)
  elseif state.gallery then
    dock.show_gallery(false)
  elseif state.zen then
    state.zen = false
  elseif large_plot.showing() then
    large_plot.close()
  elseif state.tool then
    state.tool = nil
  else
    view.inspect(nil)
  end
end)

for _, panel in ipairs(dock.PANELS) do
  add("panel." .. panel.id, panel.title, function() dock.toggle(panel) end, function() return dock.shown(panel) end)
end
add("next_tool", "Next tool", function()
  local tools, current = session.report and session.report.tools or {}, view.tool()
  local following = beside(tools, current, 1)
  state.tool = following and following ~= current and following.name or nil
  state.open.tools, state.reveal = true, "tools"
end)
add("use", "Click the middle of the view", view.click_middle)
add("larger", "Larger interface", function()
  local larger = beside(theme.SCALES, theme.fitting_scale(), 1)
  if larger > theme.largest then return notices.say("A larger interface needs a larger window.") end
  theme.scale = larger
end)
add("smaller", "Smaller interface", function() theme.scale = beside(theme.SCALES, theme.fitting_scale(), -1) end)

add("zoom_in", "Zoom in", function() view.zoom(1.4) end)
add("zoom_out", "Zoom out", function() view.zoom(1 / 1.4) end)
add("left", "Look left", function() view.turn(NUDGE, 0) end)
add("right", "Look right", function() view.turn(-NUDGE, 0) end)
add("up", "Look up", function() view.turn(0, NUDGE) end)
add("down", "Look down", function() view.turn(0, -NUDGE) end)
add("fit", "Whole world", view.fit)
add_switch("follow", "Follow the inspected agent", state, "following")
add_switch("trails", "Trails", state.overlays, "trails")
add_switch("cells", "Cells of the index", state.overlays, "cells")
add_switch("theme", "Light theme", theme, "light", theme.choose)
add_switch("touch", "Large controls, for fingers", theme, "touch", theme.size_for)
add_switch("full_screen", "Full screen", state, "full_screen", host.full_screen)
add("screenshot", "Screenshot of the world", function()
  if not session.frame then return end
  local screen, stem = layout.screen, ("%s-%d"):format(document.stem, session.frame.steps)
  notices.saved(files.create(stem, ".png", function(path)
    return gfx.save(path, screen.w, screen.h, function() view.draw_alone(screen, 0, 1) end)
  end))
end)
