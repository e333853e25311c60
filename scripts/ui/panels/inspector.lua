-- One agent's variables, to read and to change, and what it senses.
local field = require("ui.kit.field")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local view = require("ui.shell.view")
local widgets = require("ui.kit.widgets")

local function draw_variable(agent, variable)
  local id, entered = "inspector/" .. variable.name, nil
  if type(variable.value) == "boolean" then
    entered = widgets.switch(id, variable.name, session.shown(id, variable.value))
  elseif variable.fixed then
    widgets.figure(variable.name, variable.value)
    if variable.contents then widgets.note(variable.contents) end
  else
    local box = widgets.labelled(variable.name, math.floor(layout.column.w * 0.6))
    entered = field(id, box, session.shown(id, variable.value), { label = variable.name, align = 1 })
  end
  layout.space(theme.touch and 0 or -3)
  if entered == nil then return end
  session.tell { kind = "edit", id = agent.id, name = variable.name, value = entered }
  session.expect(id, entered)
end

local function draw()
  local agent = view.inspected()
  if not agent then return widgets.note("Click an agent to see what it knows.") end
  widgets.paragraph(("%s %d"):format(text.title(agent.species), agent.id), { color = theme.color.accent })
  if not agent.alive then return widgets.note("It has died.") end
  if widgets.switch("inspector/follow", "Follow it", state.following) ~= nil then
    state.following = not state.following
  end
  for _, variable in ipairs(agent.variables) do
    draw_variable(agent, variable)
  end
  layout.space(3)
  for _, sense in ipairs(agent.senses) do
    widgets.note(sense)
  end
  for _, rule in ipairs(session.report.rules) do
    if rule.species == agent.species and not rule.compiled and not session.running() then
      widgets.note("Its rule is interpreted, so what it senses shows only as it takes a step.")
    elseif rule.species == agent.species and rule.compiled and rule.changes_lua then
      widgets.note("Its rule uses tables or counts, so it runs more slowly while you inspect it.")
    end
  end
end

---@type Panel
return {
  id = "inspector",
  title = "Inspector",
  side = "right",
  floats = true,
  draw = draw,
  on_close = function() view.inspect(nil) end,
}
