-- The scene's lesson. In its text a blank line parts paragraphs, "# " starts a heading and "- " an item of a list.
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local function blocks_of(about)
  local blocks, current = {}, nil
  for line in (about .. "\n"):gmatch("[ \t]*(.-)%s-\n") do
    local mark, rest = line:match("^([#-]) (.*)")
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

local shown, blocks = "", {}

local function draw()
  local about, column = session.report.about, layout.column
  if about ~= shown then
    shown, blocks = about, blocks_of(about)
  end
  if #blocks == 0 then widgets.note('This scene has no lesson text. Give it one with scene { about = "..." }.') end
  for _, block in ipairs(blocks) do
    if block.mark == "-" then
      text.draw("•", layout.rect(column.x, column.y, 12, theme.LINE), { color = theme.color.accent })
      layout.row(layout.stack(column.x + 14, column.y, column.w - 14, function() widgets.paragraph(block.text) end))
    else
      widgets.paragraph(block.text, block.mark and { face = "bold", color = theme.color.accent })
    end
  end
end

---@type Panel
return { id = "about", title = "About", side = "left", draw = draw }
