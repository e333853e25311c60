-- A widget for each of the scene's parameters, its buttons, where its runs end, and the panels that it makes itself.
local clock = require("ui.model.clock")
local field = require("ui.kit.field")
local host = require("native.host")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

--- Picks the widget by the value's type.
---@param id string
---@param control Control
---@return any changed
local function draw_value(id, control)
  local label, value = control.label or text.title(control.name), session.shown(id, control.value)
  if control.choices then return widgets.chooser(id, label, value, control.choices) end
  if type(value) == "boolean" then return widgets.switch(id, label, value) end
  if type(value) == "number" then return widgets.slider(id, label, value, control) end
  return widgets.text_box(id, label, value)
end

---@param param Control
---@return boolean waits for a restart
local function draw_param(param)
  local changed = draw_value("param/" .. param.name, param)
  if changed ~= nil then session.set_param(param.name, changed) end
  if not param.restart then return false end
  layout.space(-4)
  widgets.note("Takes effect on restart", session.changed[param.name] and theme.color.warning or nil)
  layout.space(theme.touch and 8 or 2)
  return session.changed[param.name]
end

local function draw_reset(params)
  local moved = {}
  for _, param in ipairs(params) do
    if session.shown("param/" .. param.name, param.value) ~= param.default then moved[#moved + 1] = param end
  end
  local options = { label = "Reset the sliders", quiet = #moved == 0 }
  if #params == 0 or not widgets.button("controls/reset", layout.row(theme.ROW), options) then return end
  for _, param in ipairs(moved) do
    session.set_param(param.name, param.default)
  end
  session.settings = {}
end

local function draw_until()
  local box, moment = widgets.labelled(("Run until (%s)"):format(clock.unit()), 72), clock.run_until()
  local shown = moment and ("%.12g"):format(moment) or ""
  local typed = field("controls/until", box, shown, { label = "Run until", align = 1, hint = "no end" })
  if not typed then return end
  if not typed:find("%S") then return clock.set_until(nil) end
  local number, remark = host.read_number(typed)
  if remark then notices.say(remark, true) end
  if number and number > 0 and number < math.huge then return clock.set_until(number) end
  if number then notices.say(("Run until takes a number of %s above 0, or nothing."):format(clock.unit()), true) end
end

local function draw()
  local report, waiting = session.report, false
  for _, param in ipairs(report.params) do
    waiting = draw_param(param) or waiting
  end
  if
    waiting and widgets.button("controls/restart", layout.row(theme.ROW), { label = "Restart now", primary = true })
  then
    session.restart()
  end
  local clicked = widgets.buttons("button", report.buttons)
  if clicked then session.tell { kind = "button", name = report.buttons[clicked] } end
  if #report.params + #report.buttons == 0 then
    widgets.note('Add a slider with param "name" { default = 1, min = 0, max = 2 }.')
  end
  draw_until()
  draw_reset(report.params)
end

---@param panel { name: string, controls: Control[] }
local function draw_scene_panel(panel)
  widgets.paragraph(panel.name, { face = "bold" }, "heading")
  for _, control in ipairs(panel.controls) do
    local id, changed = ("panel/%s/%s"):format(panel.name, control.name), nil
    if control.kind == "label" then
      widgets.paragraph(control.label)
    elseif control.kind == "figure" then
      widgets.figure(control.label, type(control.value) == "number" and text.number(control.value) or control.value)
    elseif control.kind == "button" then
      changed = widgets.button(id, layout.row(theme.ROW), { label = control.label }) or nil
    else
      changed = draw_value(id, control)
    end
    if changed ~= nil then
      session.tell { kind = "widget", panel = panel.name, name = control.name, value = changed }
      session.expect(id, changed)
    end
  end
end

local function draw_after()
  for _, panel in ipairs(session.report.panels) do
    widgets.card("panel/" .. panel.name, function() draw_scene_panel(panel) end)
  end
end

---@type Panel
return { id = "controls", title = "Controls", side = "left", tab = true, draw = draw, draw_after = draw_after }
