-- A table of short texts in the column's next rows. Columns that do not fit are left out, from the right.
local gfx = require("native.gfx")
local layout = require("ui.kit.layout")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local SPACING, WIDEST, MEASURED_ROWS = 10, 150, 20

-- With every digit a zero, so that the columns hold still while a run changes them.
local function width_of(cell, style) return text.width(cell:gsub("%d", "0"), style) end

---@return number[] widths
local function fit_columns(rows, room, style)
  local widths, used = {}, -SPACING
  for column, heading in ipairs(rows[1]) do
    local width = math.min(text.width(heading, style), room / 4, WIDEST)
    for i = 2, math.min(#rows, MEASURED_ROWS) do
      width = math.max(width, math.min(width_of(rows[i][column], style), WIDEST))
    end
    if used + SPACING + width > room then break end
    widths[column], used = width, used + SPACING + width
  end
  for column, width in ipairs(widths) do
    widths[column] = width + math.min((room - used) / #widths, 24)
  end
  return widths
end

---@param id string
---@param rows string[][] the headings first
---@param size number of the text
---@return integer? hovered from 1 for the row under the headings
return function(id, rows, size)
  size = text.size { size = size }
  local widths, found = fit_columns(rows, layout.column.w, { size = size }), nil
  local whole = layout.row(#rows * (size + 8))
  for i, cells in ipairs(rows) do
    local row = layout.rect(whole.x, whole.y + (i - 1) * (size + 8), whole.w, size + 8)
    layout.describe(row, { role = "text", label = table.concat(cells, ", ") })
    if i > 1 and select(2, layout.touch(id .. "/" .. cells[1], row)) then
      found = i - 1
      gfx.box(row.x - 4, row.y, row.w + 8, row.h, theme.color.control, 4)
    end
    if i == 1 then gfx.box(row.x, row.y + row.h - 1, row.w, 1, theme.color.border) end
    local x, style = row.x, { size = size, color = i == 1 and theme.color.faint or nil }
    for column, width in ipairs(layout.visible(row) and widths or {}) do
      style.align = column > 1 and 1 or 0
      text.draw(cells[column], layout.rect(x, row.y, width, row.h), style)
      x = x + width + SPACING
    end
  end
  return found
end
