-- Immediate-mode widgets. Each draws itself and returns what the user just did with it, if anything.
-- Those without a rect take the next rows of the column.
local access = require("ui.kit.access")
local field = require("ui.kit.field")
local gfx = require("native.gfx")
local host = require("native.host")
local icon = require("ui.kit.icons")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local widgets = {}

local color = theme.color
local KNOB, VALUE_WIDTH = 6.5, 72

-- How many steps a key moves a slider.
local NUDGES = { left = -1, down = -1, right = 1, up = 1, pagedown = -10, pageup = 10, home = -1e9, ["end"] = 1e9 }

--- A raised surface that keeps the mouse from the world.
---@param rect Rect
---@param border? integer
function widgets.surface(rect, border)
  layout.cover(rect)
  gfx.box(rect.x, rect.y, rect.w, rect.h, border or color.border, 9)
  gfx.box(rect.x + 1, rect.y + 1, rect.w - 2, rect.h - 2, color.card, 8)
end

--- A surface as tall as what `draw` puts on it, in the column's next row.
---@param id string
---@param draw fun()
---@param border? integer
function widgets.card(id, draw, border)
  local rect = layout.row(layout.recall(id) + 2 * theme.PAD)
  widgets.surface(rect, border)
  layout.remember(id, layout.stack(rect.x + theme.PAD, rect.y + theme.PAD, rect.w - 2 * theme.PAD, draw))
end

---@param words string
---@param style? TextStyle
---@param role? Role
function widgets.paragraph(words, style, role)
  local lines, step = text.wrap(words, layout.column.w, style), math.ceil(text.size(style) * 1.38)
  local rect = layout.row(#lines * step)
  layout.describe(rect, { role = role or "text", label = words })
  for i, line in ipairs(lines) do
    local place = layout.rect(rect.x, rect.y + (i - 1) * step, rect.w, step)
    if layout.visible(place) then text.draw(line, place, style) end
  end
end

---@param words string
---@param tone? integer
function widgets.note(words, tone) widgets.paragraph(words, { size = theme.SMALL, color = tone or color.faint }) end

--- A name on the left and a value on the right.
---@param name string
---@param value string
function widgets.figure(name, value)
  local row = layout.row(theme.LINE - 2)
  layout.describe(row, { role = "text", label = name .. ": " .. value })
  local used = text.draw(name, layout.rect(row.x, row.y, row.w * 0.7, row.h), { color = color.faint }) - row.x + 8
  text.draw(value, layout.rect(row.x + used, row.y, row.w - used, row.h), { align = 1 })
end

---@class ButtonOptions
---@field label? string
---@field name? string what a screen reader calls it, if not its label
---@field icon? string
---@field on? boolean shows it as chosen
---@field quiet? boolean has no face until the mouse is on it
---@field primary? boolean
---@field tip? string

---@param label string
---@return number
function widgets.button_width(label) return math.max(math.ceil(text.width(label)) + 18, theme.TARGET) end

---@param id string
---@param rect Rect
---@param options ButtonOptions
---@return boolean clicked
function widgets.button(id, rect, options)
  local name = options.name or options.label or options.tip or id
  local clicked, hovered = layout.touch(id, layout.target(rect), { role = "button", label = name, on = options.on })
  local face = options.on and color.chosen or hovered and color.hover or not options.quiet and color.control
  local ink = options.quiet and not (options.on or hovered) and color.faint or color.text
  if options.primary then
    face, ink = hovered and color.text or color.accent, color.on_accent
  end
  if face then gfx.box(rect.x, rect.y, rect.w, rect.h, face, theme.CORNER) end
  if options.icon then icon(options.icon, rect.x + rect.w / 2, rect.y + rect.h / 2, ink) end
  if options.label then
    text.draw(options.label, layout.rect(rect.x + 4, rect.y, rect.w - 8, rect.h), { color = ink, align = 0.5 })
  end
  if hovered and options.tip then layout.tip = { text = options.tip, rect = rect } end
  return clicked
end

--- Buttons side by side, of which one may show as chosen.
---@param id string
---@param labels string[]
---@param chosen? integer
---@param of? string what they choose
---@return integer? clicked
function widgets.buttons(id, labels, chosen, of)
  local place, clicked = layout.flow(), nil
  for i, label in ipairs(labels) do
    local options = { label = label, name = of and of .. ": " .. label, on = chosen and i == chosen }
    if widgets.button(id .. "/" .. label, place(widgets.button_width(label)), options) then clicked = i end
  end
  return clicked
end

--- A title with a button that closes what it heads.
---@param id string
---@param title string
---@return boolean closed
function widgets.heading(id, title)
  local row = layout.row(theme.touch and theme.TARGET - theme.PAD or theme.LINE)
  if theme.touch then row.y = row.y - theme.PAD / 2 end
  layout.describe(row, { role = "heading", label = title })
  text.draw(title, layout.rect(row.x, row.y, row.w - 24, row.h), { face = "bold" })
  return widgets.button(
    id .. "/close",
    layout.rect(row.x + row.w - 17, row.y + row.h / 2 - 11, 22, 22),
    { icon = "close", name = "Close " .. title, quiet = true }
  )
end

--- Wraps a label into the left of a row, and gives the rect of that width at its right.
---@param label string
---@param width number
---@return Rect control
---@return Rect row
function widgets.labelled(label, width)
  local lines = text.wrap(label, layout.column.w - width - 8)
  local row, height = layout.row(math.max(#lines * theme.LINE + 4, theme.TARGET)), math.max(22, theme.TARGET)
  local top = row.y + (row.h - #lines * theme.LINE) / 2
  for i, line in ipairs(lines) do
    text.draw(line, layout.rect(row.x, top + (i - 1) * theme.LINE, row.w - width - 8, theme.LINE))
  end
  return layout.rect(row.x + row.w - width, row.y + (row.h - height) / 2, width, height), row
end

---@param id string
---@param label string
---@param on boolean
---@return boolean? changed
function widgets.switch(id, label, on)
  local rect, row = widgets.labelled(label, 32)
  local clicked, hovered = layout.touch(id, row, { role = "switch", label = label, on = on })
  local middle = rect.y + rect.h / 2
  gfx.box(rect.x, middle - 9, 32, 18, on and color.accent or hovered and color.hover or color.control, 9)
  gfx.disc(rect.x + (on and 23 or 9), middle, 6, on and color.on_accent or color.faint)
  if clicked then return not on end
end

--- A knob on a rail.
---@param id string
---@param rect Rect
---@param rail { share: number, label: string, value: string, quiet: boolean? } quiet is grey until the mouse is on it
---@return number? dragged to that share
---@return number? nudged by so many steps
function widgets.rail(id, rect, rail)
  local share, quiet, knob = math.max(math.min(rail.share, 1), 0), rail.quiet, theme.touch and 10 or KNOB
  local _, hovered, held =
    layout.touch(id, rect, { role = "slider", label = rail.label, value = rail.value, share = share })
  local length, middle = rect.w - 2 * knob, rect.y + rect.h / 2
  local dragged = held and math.max(math.min((input.x - rect.x - knob) / length, 1), 0) or nil
  local x = rect.x + knob + length * share
  gfx.box(rect.x, middle - 2, rect.w, 4, color.hover, 2)
  local resting = quiet and not (hovered or held)
  if not resting then gfx.box(rect.x, middle - 2, x - rect.x, 4, color.accent, 2) end
  gfx.disc(x, middle, (hovered or held) and knob + 1 or knob, resting and color.faint or color.accent)
  return dragged, not layout.blocked and (access.key(id, NUDGES) or access.take_order(id)) or nil
end

---@class Range
---@field min? number
---@field max? number
---@field step? number

--- Ranges over many powers of ten get a logarithmic rail, or their small values could not be reached.
local function is_steep(range) return range.min > 0 and range.max / range.min >= 200 end

local function share_of(value, range)
  if is_steep(range) then return math.log(math.max(value / range.min, 1)) / math.log(range.max / range.min) end
  return (value - range.min) / (range.max - range.min)
end

--- A round number near that point of the rail.
local function value_at(share, range)
  if share <= 0 or share >= 1 then return share <= 0 and range.min or range.max end
  local steep = is_steep(range)
  local value = steep and range.min * (range.max / range.min) ^ share or range.min + (range.max - range.min) * share
  local unit = 10 ^ math.floor(math.log(steep and value / 10 or (range.max - range.min) / 50, 10))
  value = math.floor(value / unit + 0.5) * unit
  if range.step then value = range.min + math.floor((value - range.min) / range.step + 0.5) * range.step end
  return math.max(math.min(tonumber(("%.12g"):format(value)) or value, range.max), range.min)
end

--- So many steps along: each a hundredth of the rail, or as much more as it takes to reach another value.
local function nudge(value, steps, range)
  local share, reached = share_of(value, range), value
  for hundredths = math.abs(steps), math.abs(steps) + 100 do
    reached = value_at(share + hundredths / (steps < 0 and -100 or 100), range)
    if (reached - value) * steps > 0 then break end
  end
  return reached
end

local complaints = {} ---@type table<string, string>

function widgets.forget_complaints() complaints = {} end

--- A finger's rail lies beside the box, so that the two take the height of one target.
---@return Rect box
---@return Rect? rail
local function slider_places(label, range)
  local has_rail = range.min and range.max and range.max > range.min
  if not (has_rail and theme.touch) then
    local box = widgets.labelled(label, VALUE_WIDTH)
    layout.space(has_rail and -4 or 0)
    return box, has_rail and layout.row(16) or nil
  end
  widgets.paragraph(label)
  layout.space(-theme.GAP)
  local row = layout.row(theme.ROW)
  local length = row.w - VALUE_WIDTH
  return layout.rect(row.x + length, row.y, VALUE_WIDTH, row.h), layout.rect(row.x, row.y, length - theme.PAD, row.h)
end

--- A number to type, with a rail if it has a range.
---@param id string
---@param label string
---@param value number
---@param range Range
---@return number? changed
function widgets.slider(id, label, value, range)
  local box, rail = slider_places(label, range)
  local typed =
    field(id .. "/value", box, text.number(value), { label = label, align = 1, exact = ("%.12g"):format(value) })
  local changed
  if typed then
    changed, complaints[id] = host.read_number(typed)
  end
  if changed and (changed < (range.min or -math.huge) or changed > (range.max or math.huge)) then
    local low = range.min and changed < range.min
    complaints[id] = ("The %s is %s."):format(
      low and "least" or "most",
      text.number(assert(low and range.min or range.max))
    )
    changed = nil
  end
  if rail then
    local share, steps =
      widgets.rail(id, rail, { share = share_of(value, range), label = label, value = text.number(value) })
    if share or steps then
      changed, complaints[id] = share and value_at(share, range) or nudge(value, steps, range), nil
    end
  end
  if complaints[id] then widgets.paragraph(complaints[id], { size = theme.SMALL, color = color.danger }, "status") end
  return changed ~= value and changed or nil
end

---@param id string
---@param label string
---@param value any
---@param choices any[]
---@return any changed
function widgets.chooser(id, label, value, choices)
  local labels, chosen = {}, nil
  for i, choice in ipairs(choices) do
    labels[i] = type(choice) == "number" and text.number(choice) or tostring(choice)
    if choice == value then chosen = i end
  end
  widgets.paragraph(label)
  layout.space(-2)
  local clicked = widgets.buttons(id, labels, chosen, label)
  if clicked and clicked ~= chosen then return choices[clicked] end
end

---@param id string
---@param label string
---@param value string
---@return string? changed
function widgets.text_box(id, label, value)
  local box = widgets.labelled(label, layout.column.w * 0.58)
  return field(id, box, value, { label = label })
end

--- Draws the tip that a widget asked for. Call it last.
function widgets.tip()
  local tip = layout.tip
  if not tip or input.held or theme.touch and tip.rect.w > 0 then return end
  local style = { size = theme.SMALL, align = 0.5, color = color.card }
  local width = math.min(text.width(tip.text, style) + 16, layout.screen.w - 8)
  local x = math.max(math.min(tip.rect.x + (tip.rect.w - width) / 2, layout.screen.w - width - 4), 4)
  local rect = layout.rect(x, tip.rect.y > 40 and tip.rect.y - 30 or tip.rect.y + tip.rect.h + 6, width, 22)
  gfx.box(rect.x, rect.y, rect.w, rect.h, color.text, theme.CORNER)
  text.draw(tip.text, rect, style)
end

return widgets
