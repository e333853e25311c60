-- What the left mouse button does in the world.
local session = require("ui.model.session")
local state = require("ui.model.state")
local view = require("ui.shell.view")
local widgets = require("ui.kit.widgets")

local function draw()
  local tools, current = session.report.tools, view.tool()
  local labels, chosen = { "Look" }, 1
  for i, tool in ipairs(tools) do
    labels[i + 1] = tool.name
    if tool == current then chosen = i + 1 end
  end
  local clicked = widgets.buttons("tool", labels, chosen)
  if clicked then state.tool = clicked > 1 and labels[clicked] or nil end
  if not current then
    return widgets.note("Click an agent to inspect it. Drag to move the view, and scroll or pinch to zoom.")
  end
  if current.about then widgets.note(current.about) end
  if current.choices and #current.choices > 1 then
    local choice = state.tool_choices[current.name] or current.choices[1]
    state.tool_choices[current.name] = widgets.chooser("tool-choice", "Which", choice, current.choices) or choice
  end
end

---@type Panel
return {
  id = "tools",
  title = "Tools",
  side = "left",
  tab = true,
  draw = draw,
  on_close = function() state.tool = nil end,
}
