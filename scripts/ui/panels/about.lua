-- The scene's lesson. In its text a blank line parts paragraphs, "# " starts a heading and "- " or "1. " an item.
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local function blocks_of(about)
  local blocks, current = {}, nil
  for line in (about .. "\n"):gmatch("[ \t]*(.-)%s-\n") do
    local mark, rest = line:match("^(%S+) +(.*)")
    local number = mark and tonumber(mark:match("^(%d%d?)[.)]$") or "")
    -- A sentence may end in a number that happens to start a line.
    local counts = number and (number == 1 or not current or current.mark)
    if not (counts or mark == "#" or mark == "-" or mark == "*") then
      mark, rest = nil, nil
    end
    if line == "" then
      current = nil
    elseif mark or not current or current.mark == "#" then
      current = { mark = mark, text = rest or line }
      blocks[#blocks + 1] = current
    else
      current.text = current.text .. " " .. line
    end
  end
  return blocks
end

local function draw_item(block)
  local column, mark = layout.column, block.mark:find("%d") and block.mark or "•"
  local indent = math.max(text.width((mark:gsub("%d", "0"))) + 6, 14)
  text.draw(mark, layout.rect(column.x, column.y, indent, theme.LINE), { color = theme.color.accent })
  layout.row(layout.stack(column.x + indent, column.y, column.w - indent, function() widgets.paragraph(block.text) end))
end

local shown, blocks = "", {}

local function draw()
  local about = session.report.about
  if about ~= shown then
    shown, blocks = about, blocks_of(about)
  end
  if #blocks == 0 then widgets.note('This scene has no lesson text. Give it one with scene { about = "..." }.') end
  for _, block in ipairs(blocks) do
    if block.mark == "#" then
      layout.space(4)
      widgets.paragraph(block.text, { face = "bold", color = theme.color.accent }, "heading")
      layout.space(-3)
    elseif block.mark then
      draw_item(block)
    else
      widgets.paragraph(block.text)
    end
  end
end

---@type Panel
return { id = "about", title = "About", side = "right", tab = true, elastic = true, draw = draw }
