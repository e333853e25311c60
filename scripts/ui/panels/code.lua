-- The scene's source, with errors and notes on slow rules at their lines.
local Editor = require("ui.kit.editor")
local document = require("ui.model.document")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local editor = Editor.new(document.buffer)
local revealed ---@type string? the error that was last scrolled to

---@return Remark[]
local function remarks()
  local list = {}
  for _, problem in ipairs(session.problems()) do
    local tone = problem.severity == "error" and "danger" or "warning"
    if problem.line then
      list[#list + 1] = { line = problem.line, text = problem.message:gsub("\n", " "), tone = tone }
    end
  end
  return list
end

--- Where the first rule begins, with the comment above it.
---@return integer
local function line_of_rules(source)
  source = "\n" .. source
  local at = source:find("\nfunction [%w_]+[:.]step%f[^%w_]") or source:find("\nfunction scene%.update") or 1
  local lines = {}
  for one in source:sub(2, at):gmatch("(.-)\n") do
    lines[#lines + 1] = one
  end
  while lines[1] and lines[#lines]:find("^%-%-") do
    lines[#lines] = nil
  end
  return #lines + 1
end

---@param bottom number
local function draw(bottom)
  if editor.buffer ~= document.buffer then
    editor = Editor.new(document.buffer)
    editor:go_to(line_of_rules(document.buffer.text), true)
  end
  local fault = session.fault
  if fault and fault.line and fault.message ~= revealed and not document.unsaved() then editor:go_to(fault.line) end
  revealed = fault and fault.message

  editor:draw("code", layout.row(math.max(bottom - layout.column.y - theme.ROW - theme.GAP, theme.ROW)), remarks())
  local row, label = layout.row(theme.ROW), document.path and "Save and apply" or "Save a copy and apply"
  local width = widgets.button_width(label)
  local status = document.name() .. (document.unsaved() and ", not saved" or document.path and "" or ", built in")
  local tone = document.unsaved() and theme.color.warning or theme.color.faint
  text.draw(status, layout.rect(row.x, row.y, row.w - width - 8, row.h), { color = tone, size = theme.SMALL })
  local options = { label = label, primary = document.unsaved(), tip = "Ctrl+S" }
  if widgets.button("code/save", layout.rect(row.x + row.w - width, row.y, width, row.h), options) then
    document.save()
  end
end

---@type Panel
return { id = "code", title = "Code", side = "bench", share = 2.2, draw = draw }
