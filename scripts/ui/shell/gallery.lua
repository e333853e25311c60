-- The built-in scenes, with their pictures, by subject and by search.
local catalog = require("ui.model.catalog")
local dock = require("ui.shell.dock")
local document = require("ui.model.document")
local field = require("ui.kit.field")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local view = require("ui.shell.view")
local widgets = require("ui.kit.widgets")

local gallery = {}

local MIN_TILE, WIDEST, GAP, SUMMARY_LINES, ALL = 250, 1500, 16, 3, "All"

local subjects, subject, sought = { ALL }, ALL, ""
for _, entry in ipairs(catalog) do
  if not subjects[entry.subject] then
    subjects[#subjects + 1], subjects[entry.subject] = entry.subject, true
  end
end

--- The scenes of the subject that have every word that is sought. Those that have it in their name come first.
---@return CatalogEntry[]
local function found()
  local named, others = {}, {}
  for _, entry in ipairs(catalog) do
    local fits, names = subject == ALL or subject == entry.subject, (entry.name .. " " .. entry.title):lower()
    local in_name = true
    for word in sought:lower():gmatch("%S+") do
      local start = "%f[%w]" .. word:gsub("%p", "%%%0")
      fits, in_name = fits and entry.words:find(start) ~= nil, in_name and names:find(start) ~= nil
    end
    if fits then table.insert(in_name and named or others, entry) end
  end
  return table.move(others, 1, #others, #named + 1, named)
end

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

local function caption_height() return 40 + SUMMARY_LINES * (theme.LINE - 2) end

---@param entry CatalogEntry
---@param rect Rect
local function draw_tile(entry, rect)
  local label = ("%s (%s). %s"):format(entry.title, entry.name, entry.summary)
  local clicked, hovered = layout.touch("gallery/" .. entry.name, rect, { role = "button", label = label })
  if clicked then gallery.open(entry.name) end
  if not layout.visible(rect) then return end
  widgets.surface(rect, hovered and theme.color.accent or nil)
  local picture = layout.rect(rect.x + 6, rect.y + 6, rect.w - 12, rect.h - caption_height() - 6)
  if not gfx.image("assets/gallery/" .. entry.name .. ".png", picture.x, picture.y, picture.w, picture.h) then
    gfx.box(picture.x, picture.y, picture.w, picture.h, theme.color.well, 4)
  end
  local code = { face = "mono", size = 12, align = 0.5 }
  local tag = layout.rect(picture.x + 6, picture.y + picture.h - 28, text.width(entry.name, code) + 14, 22)
  gfx.box(tag.x, tag.y, tag.w, tag.h, theme.color.card, 4)
  text.draw(entry.name, tag, code)
  local line = layout.rect(rect.x + theme.PAD, picture.y + picture.h + 8, rect.w - 2 * theme.PAD, 20)
  text.draw(entry.title, line, { face = "bold", size = theme.TEXT + 2 })
  local style, step = { size = 12, color = theme.color.faint }, theme.LINE - 2
  local lines = text.wrap(entry.summary, line.w, style)
  for i = 1, math.min(#lines, SUMMARY_LINES) do
    local words = i < SUMMARY_LINES and lines[i] or table.concat(lines, " ", i)
    text.draw(words, layout.rect(line.x, line.y + 22 + step * (i - 1), line.w, step), style)
  end
end

local function draw_top()
  local top, label = layout.row(math.max(36, theme.ROW)), "Back to the scene"
  text.draw("Throng", top, { face = "bold", size = 28 })
  layout.describe(top, { role = "heading", label = "Throng" })
  local width, height = widgets.button_width(label), math.max(30, theme.ROW)
  local back = layout.rect(top.x + top.w - width, top.y + (top.h - height) / 2, width, height)
  if session.name and widgets.button("gallery-back", back, { label = label, primary = true }) then
    dock.show_gallery(false)
  end
  local words = "Simple rules, many agents. Choose a scene, or drop a .lua file on this window."
  widgets.paragraph(theme.touch and "Simple rules, many agents." or words, { color = theme.color.faint, size = 14 })
  layout.space(6)
  local place = layout.flow()
  local options = { label = "Search the scenes", hint = "Search", live = true }
  local box = place(layout.column.w < 2 * MIN_TILE and layout.column.w or MIN_TILE)
  local searching = input.focus == "gallery-search" and input.keys[1] and input.keys[#input.keys].name == "return"
  sought = field("gallery-search", box, sought, options) or sought
  if searching and found()[1] then gallery.open(found()[1].name) end
  for _, name in ipairs(subjects) do
    local rect = place(widgets.button_width(name))
    if widgets.button("subject/" .. name, rect, { label = name, on = name == subject }) then subject = name end
  end
  layout.space(GAP - theme.GAP)
end

local function draw_page()
  draw_top()
  local entries, width, row = found(), layout.column.w, layout.screen
  local columns = math.max(math.floor((width + GAP) / (MIN_TILE + GAP)), 1)
  local tile = math.floor((width + GAP) / columns) - GAP
  for i, entry in ipairs(entries) do
    local column = (i - 1) % columns
    if column == 0 then
      row = layout.row(math.floor((tile - 12) * 9 / 16) + 6 + caption_height())
      layout.space(GAP - theme.GAP)
    end
    draw_tile(entry, layout.rect(row.x + column * (tile + GAP), row.y, tile, row.h))
  end
  if #entries > 0 then return end
  local within = subject == ALL and "" or " in " .. subject
  widgets.paragraph(("No scene%s mentions '%s'."):format(within, sought), nil, "status")
end

function gallery.draw()
  local screen = layout.screen
  gfx.box(0, 0, screen.w + 1, screen.h + 1, theme.color.backdrop)
  layout.scroll("gallery", screen, screen.w < 600 and 14 or 24, function()
    local column = layout.column
    local width = math.min(column.w, WIDEST)
    layout.row(layout.stack(column.x + (column.w - width) // 2, column.y, width, draw_page))
  end, true)
end

return gallery
