-- Measuring, wrapping and shortening text, and writing numbers for people.
local gfx = require("native.gfx")
local theme = require("ui.kit.theme")

local text = {}

---@class TextStyle
---@field face? Face
---@field size? number
---@field color? integer
---@field align? number 0 is left, 0.5 the middle and 1 right

local CHARACTER = "[^\128-\191][\128-\191]*"
local MAX_CACHED = 500
local PLAIN = {}

local cache, cached = {}, 0

---@param style? TextStyle
---@return number
function text.size(style) return math.max(style and style.size or theme.TEXT, theme.LEAST) end

--- Widths change a little with the scale.
function text.forget()
  cache, cached = {}, 0
end

---@param words string
---@param style? TextStyle
---@return number
function text.width(words, style)
  style = style or PLAIN
  return gfx.text_width(words, style.face or "regular", text.size(style))
end

--- The longest start of the text that fits, but at least one character.
local function fitting(words, width, style)
  local used = 0
  for at, character in words:gmatch("()(" .. CHARACTER .. ")") do
    used = used + text.width(character, style)
    if used > width and at > 1 then return words:sub(1, at - 1) end
  end
  return words
end

--- Draws one line in the middle of the rect's height, cut short with an ellipsis if it is too long.
---@param words string
---@param rect Rect
---@param style? TextStyle
---@return number right where it ends
function text.draw(words, rect, style)
  style = style or PLAIN
  local width = text.width(words, style)
  if width > rect.w + 0.01 then
    words = fitting(words, rect.w - text.width("…", style), style) .. "…"
    width = text.width(words, style)
  end
  local x, color = rect.x + (rect.w - width) * (style.align or 0), style.color or theme.color.text
  return gfx.text(words, x, rect.y + rect.h / 2, color, style.face or "regular", text.size(style))
end

local function wrap_line(line, width, style, lines)
  local current = ""
  for space, word in line:gmatch("(%s*)(%S+)") do
    if current ~= "" and text.width(current .. space .. word, style) > width then
      lines[#lines + 1], current = current, word
    else
      current = current .. space .. word
    end
    while text.width(current, style) > width do
      local start = fitting(current, width, style)
      if start == current then break end
      lines[#lines + 1], current = start, current:sub(#start + 1)
    end
  end
  lines[#lines + 1] = current
end

---@param words string
---@param width number
---@param style? TextStyle
---@return string[] lines
function text.wrap(words, width, style)
  style = style or PLAIN
  local key = ("%s %s %s %s"):format(width, style.face, text.size(style), words)
  if cache[key] then return cache[key] end
  if cached >= MAX_CACHED then text.forget() end
  local lines = {}
  for line in (words .. "\n"):gmatch("(.-)\n") do
    wrap_line(line, width, style, lines)
  end
  cache[key], cached = lines, cached + 1
  return lines
end

--- With commas between the thousands.
---@param count number
---@return string
function text.count(count)
  local digits = ("%.0f"):format(count):reverse():gsub("%d%d%d", "%0,"):reverse()
  return (digits:gsub("^(%-?),", "%1"))
end

--- To about four digits.
---@param number number
---@return string
function text.number(number)
  if number ~= number then return "none" end
  if math.abs(number) >= 1000 and math.abs(number) < 1e12 then return text.count(number) end
  return ("%.4g"):format(number)
end

--- A name from a scene, such as "max_speed", as a label.
---@param name string
---@return string
function text.title(name) return (name:gsub("_", " "):gsub("^%l", string.upper)) end

return text
