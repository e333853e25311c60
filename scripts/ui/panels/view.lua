-- Overlays, the theme and the size of the interface. Each switch is a command, and so has a key too.
local commands = require("ui.shell.commands")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local SWITCHES = { "trails", "cells", "panel.timing", "theme", "touch", "full_screen" }

local function draw()
  for _, name in ipairs(SWITCHES) do
    local command = commands.find(name)
    if widgets.switch("view/" .. name, command.label, command.on()) ~= nil then command.run() end
  end
  local labels, chosen = {}, nil
  for i, scale in ipairs(theme.SCALES) do
    if scale <= theme.largest then labels[i] = ("%.0f%%"):format(scale * 100) end
    if scale == theme.fitting_scale() then chosen = i end
  end
  widgets.paragraph("Size of the interface")
  theme.scale = theme.SCALES[widgets.buttons("view/scale", labels, chosen, "Size")] or theme.scale
  if #labels < #theme.SCALES then widgets.note("Larger sizes need a larger window.") end
  local clicked = widgets.buttons("view", { "Whole world", "Screenshot" })
  if clicked then commands.find(clicked == 1 and "fit" or "screenshot").run() end
end

---@type Panel
return { id = "view", title = "View", side = "left", draw = draw }
