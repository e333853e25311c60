-- Keys, in the groups and the order in which the help shows them. Each entry is a command and its keys.
local keymap = {}

keymap.GROUPS = {
  {
    title = "Run",
    { "play", " " },
    { "step", "." },
    { "step_back", "," },
    { "restart", "r" },
    { "new_seed", "n" },
    { "slower", "[" },
    { "faster", "]" },
    { "save", "ctrl+s", "ctrl+return" },
    { "snapshot.save", "k" },
    { "snapshot.open", "o", "ctrl+o" },
    { "gallery", "g" },
    { "back", "escape" },
    { "help", "?", "f1" },
    { "quit", "ctrl+q" },
  },
  {
    title = "Panels",
    { "panel.about", "a" },
    { "panel.controls", "c" },
    { "panel.tools", "t" },
    { "panel.plots", "p" },
    { "panel.experiment", "u" },
    { "panel.code", "e" },
    { "panel.console", "l", "`" },
    { "panel.view", "v" },
    { "panel.inspector", "i" },
    { "panel.timing", "m" },
    { "next_tool", "y" },
    { "use", "return" },
    { "zen", "z" },
    { "larger", "ctrl+=", "ctrl++" },
    { "smaller", "ctrl+-" },
  },
  {
    title = "View",
    { "zoom_in", "+", "=" },
    { "zoom_out", "-" },
    { "left", "left" },
    { "right", "right" },
    { "up", "up" },
    { "down", "down" },
    { "fit", "0", "home" },
    { "follow", "f" },
    { "trails", "w" },
    { "cells", "x" },
    { "theme", "d" },
    { "full_screen", "f11" },
    { "screenshot", "s", "f12" },
  },
}

--- Commands whose keys do not reach the interface, as a browser keeps some for itself.
keymap.withheld = {} ---@type table<string, boolean>

local REPEATING = " step step_back zoom_in zoom_out left right up down "

--- Whether a command is run again and again while its key is held.
---@param command string
---@return boolean
function keymap.repeats(command) return REPEATING:find(" " .. command .. " ", 1, true) ~= nil end

local command_of, key_of = {}, {}
for _, group in ipairs(keymap.GROUPS) do
  for _, entry in ipairs(group) do
    key_of[entry[1]] = entry[2]
    for i = 2, #entry do
      command_of[entry[i]] = entry[1]
    end
  end
end

---@param key string
---@return string? command
function keymap.command(key) return command_of[key:lower()] end

local PRINTED =
  { [" "] = "Space", escape = "Esc", ["return"] = "Enter", left = "←", right = "→", up = "↑", down = "↓" }

--- A key as it is printed on a keyboard.
---@param key string
---@return string
function keymap.print(key) return PRINTED[key] or (key:gsub("%f[%a]%a", string.upper)) end

---@param command string
---@return string
function keymap.hint(command) return keymap.print(key_of[command] or "") end

return keymap
