-- The theme and the sizes, which last from one visit to the next: in a file, or wherever a page keeps them.
local files = require("ui.model.files")
local host = require("native.host")
local theme = require("ui.kit.theme")

local preferences = {}

local function path()
  local folder = host.own_folder()
  return folder and folder .. "preferences.txt"
end

local function as_text()
  local form = "theme %s\nsize %.0f\ncontrols %s\n"
  return form:format(theme.light and "light" or "dark", theme.scale * 100, theme.touch and "large" or "small")
end

local kept = as_text()

--- Whatever the text lacks, or has wrong, stays as it is.
---@param text string
function preferences.apply(text)
  for name, value in text:gmatch("(%a+) (%w+)") do
    if name == "theme" then theme.choose(value == "light") end
    if name == "controls" then theme.size_for(value == "large") end
    for _, scale in ipairs(name == "size" and theme.SCALES or {}) do
      if scale * 100 == tonumber(value) then theme.scale = scale end
    end
  end
  kept = as_text()
end

---@param text string
function preferences.store(text)
  local file = path()
  if file then files.write(file, text, true) end
end

function preferences.load()
  local file = path()
  preferences.apply(file and files.read(file) or "")
end

--- Call often. It stores them only when they have changed.
function preferences.keep()
  if as_text() == kept then return end
  kept = as_text()
  preferences.store(kept)
end

return preferences
