-- Everything that a key or a button of the menu can do, by name. actions.lua fills it, and keymap.lua gives the keys.

---@class UiCommand
---@field name string
---@field label string
---@field run fun()
---@field on? fun(): boolean for a command that switches something
---@field hidden? boolean the menu leaves it out

local commands = {}

local by_name = {} ---@type table<string, UiCommand>

---@param name string
---@param label string
---@param run fun()
---@param on? fun(): boolean
function commands.add(name, label, run, on) by_name[name] = { name = name, label = label, run = run, on = on } end

---@param name string
---@return UiCommand
function commands.find(name) return by_name[name] or error("there is no command named " .. name) end

return commands
