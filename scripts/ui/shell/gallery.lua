-- The built-in scenes, with their pictures.
local catalog = require("ui.model.catalog")
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local gfx = require("native.gfx")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local view = require("ui.shell.view")
local widgets = require("ui.kit.widgets")

local gallery = {}

local MIN_TILE, WIDEST, GAP, CAPTION, SUMMARY_LINES = 250, 1180, 16, 88, 3

--- Opens a scene, once unsaved edits are seen to.
---@param wanted string a built-in name or a path
function gallery.open(wanted)
  document.guard(function()
    if not document.open(wanted) then return end
    state.tool, state.open.inspector = nil, false
    view.fit()
    dock.show_gallery(false)
  end)
end

---@param entry CatalogEntry
---@param rect Rect
local function draw_tile(entry, rect)
  local clicked, hovered = layout.touch("gallery/" .. entry.name, rect)
  widgets.surface(rect, hovered and theme.color.accent or nil)
  local picture = layout.rect(rect.x + 6, rect.y + 6, rect.w - 12, rect.h - CAPTION - 6)
  if not gfx.image("assets/gallery/" .. entry.name .. ".png", picture.x, picture.y, picture.w, picture.h) then
    gfx.box(picture.x, picture.y, picture.w, picture.h, theme.color.well, 4)
    text.draw(entry.name, picture, { size = 24, align = 0.5, color = theme.color.faint })
  end
  local line = layout.rect(rect.x + theme.PAD, rect.y + rect.h - CAPTION + 8, rect.w - 2 * theme.PAD, 20)
  text.draw(entry.title, line, { face = "bold", size = 15 })
  local style = { size = 12, color = theme.color.faint }
  local lines = text.wrap(entry.summary, line.w, style)
  for i = 1, math.min(#lines, SUMMARY_LINES) do
    local words = i < SUMMARY_LINES and lines[i] or table.concat(lines, " ", i)
    text.draw(words, layout.rect(line.x, line.y + 6 + 16 * i, line.w, 16), style)
  end
  if clicked then gallery.open(entry.name) end
end

local function draw_page()
  local top, label = layout.row(36), "Back to the scene"
  text.draw("Throng", top, { face = "bold", size = 28 })
  local width = widgets.button_width(label)
  if
    session.name
    and widgets.button(
      "gallery-back",
      layout.rect(top.x + top.w - width, top.y + 3, width, 30),
      { label = label, primary = true }
    )
  then
    dock.show_gallery(false)
  end
  widgets.paragraph(
    "Simple rules, many agents. Choose a scene, or drop a .lua file on this window.",
    { color = theme.color.faint, size = 14 }
  )
  layout.space(GAP - 4)

  local columns, row = math.max(math.floor((top.w + GAP) / (MIN_TILE + GAP)), 1), top
  local tile = math.floor((top.w + GAP) / columns) - GAP
  for i, entry in ipairs(catalog) do
    local column = (i - 1) % columns
    if column == 0 then
      row = layout.row(math.floor((tile - 12) * 9 / 16) + 6 + CAPTION)
      layout.space(GAP - theme.GAP)
    end
    if layout.visible(row) then draw_tile(entry, layout.rect(row.x + column * (tile + GAP), row.y, tile, row.h)) end
  end
end

function gallery.draw()
  local screen = layout.screen
  gfx.box(0, 0, screen.w + 1, screen.h + 1, theme.color.backdrop)
  layout.scroll("gallery", screen, 28, function()
    local column = layout.column
    local width = math.min(column.w, WIDEST)
    layout.row(layout.stack(column.x + (column.w - width) // 2, column.y, width, draw_page))
  end)
end

return gallery
