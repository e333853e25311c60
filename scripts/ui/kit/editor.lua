-- The code editor: a Buffer shown in rows of equal-width characters. Long lines fold, so nothing is out of sight.
local access = require("ui.kit.access")
local gfx = require("native.gfx")
local highlight = require("ui.kit.highlight")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local theme = require("ui.kit.theme")

---@class Remark
---@field line integer
---@field text string
---@field tone string the name of a theme's colour

---@class EditorRow
---@field from integer the position of its start
---@field to integer
---@field indent integer columns before a folded row
---@field line? integer set on a line's first row
---@field remark? string a row of a remark, which holds no text of the buffer
---@field tone? string

---@class Editor
---@field buffer Buffer
---@field scroll number
---@field rows EditorRow[]
---@field spans Span[]
---@field made_for? string
---@field text? string
---@field reveal? boolean
---@field to_top? boolean scroll until the cursor is at the top
local Editor = {}
Editor.__index = Editor

local LINE, FOLD_INDENT, INDENT = 17, 4, "  "
local CHARACTER = "[^\128-\191][\128-\191]*"

---@param buffer Buffer
---@return Editor
function Editor.new(buffer) return setmetatable({ buffer = buffer, scroll = 0, rows = {}, spans = {} }, Editor) end

local function columns_in(text) return select(2, text:gsub("[^\128-\191]", "")) end

--- How many bytes the first columns of the text take.
local function bytes_in(text, columns)
  for at in text:gmatch("()" .. CHARACTER) do
    if columns <= 0 then return at - 1 end
    columns = columns - 1
  end
  return #text
end

--- Calls `add(start, size, indent)` for each row that a line folds into.
local function fold(line, columns, add)
  local start, indent = 0, 0
  repeat
    local rest = line:sub(start + 1, start + columns * 4 + 4)
    local size = #rest <= columns - indent and #rest or bytes_in(rest, columns - indent)
    local after_space = size < #rest and rest:sub(1, size):match("^.*%S.* ()")
    if after_space and after_space > size / 2 then size = after_space - 1 end
    add(start, size, indent)
    start, indent = start + size, math.min(#line:match("^ *") + FOLD_INDENT, columns // 2)
  until start >= #line
end

---@param columns integer
---@param remarks Remark[]
function Editor:arrange(columns, remarks)
  local source, wanted = self.buffer.text, tostring(columns)
  for _, remark in ipairs(remarks) do
    wanted = wanted .. remark.line .. remark.text
  end
  if source == self.text and wanted == self.made_for then return end
  local rows, number = {}, 0
  for at, line in (source .. "\n"):gmatch("()([^\n]*)\n") do
    number = number + 1
    local first = #rows + 1
    fold(
      line,
      columns,
      function(start, size, indent)
        rows[#rows + 1] = { from = at - 1 + start, to = at - 1 + start + size, indent = indent }
      end
    )
    rows[first].line = number
    for _, remark in ipairs(remarks) do
      if remark.line == number then
        rows[first].tone = rows[first].tone or remark.tone
        fold(remark.text, columns, function(start, size)
          local words, last = remark.text:sub(start + 1, start + size), at - 1 + #line
          rows[#rows + 1] = { from = last, to = last, indent = 0, remark = words, tone = remark.tone }
        end)
      end
    end
  end
  self.rows, self.spans, self.text, self.made_for = rows, highlight(source), source, wanted
end

---@return integer
function Editor:cursor_row()
  for i = #self.rows, 1, -1 do
    if not self.rows[i].remark and self.rows[i].from <= self.buffer.cursor then return i end
  end
  return 1
end

function Editor:column_of(row, position) return row.indent + columns_in(self.text:sub(row.from + 1, position)) end

function Editor:position_at(index, column)
  if index < 1 or index > #self.rows then return index < 1 and 0 or #self.text end
  local row, following = self.rows[index], self.rows[index + 1]
  local words = self.text:sub(row.from + 1, row.to)
  -- The end of a folded row is the start of the next one.
  local folded = following and following.indent > 0
  return row.from + bytes_in(words, math.min(column - row.indent, columns_in(words) - (folded and 1 or 0)))
end

---@param line integer
---@param to_top? boolean
function Editor:go_to(line, to_top)
  local position = 0
  for _ = 2, line do
    position = self.buffer.text:find("\n", position + 1, true) or position
  end
  self.buffer:move(position)
  self.reveal, self.to_top = not to_top, to_top
end

function Editor:move_rows(count, extend)
  local from = self:cursor_row()
  local to = from + count
  while self.rows[to] and self.rows[to].remark do
    to = to + (count < 0 and -1 or 1)
  end
  self.buffer:move(self:position_at(to, self:column_of(self.rows[from], self.buffer.cursor)), extend)
end

function Editor:shift_lines(outwards)
  local buffer = self.buffer
  local from, to = buffer:range()
  if from == to and not outwards then return buffer:insert(INDENT) end
  from = buffer:line_start(from)
  buffer:select(from, buffer:line_end(math.max(to - 1, from)))
  local shifted = ("\n" .. buffer:selected())
    :gsub(outwards and "\n  ?" or "\n", outwards and "\n" or "\n" .. INDENT)
    :sub(2)
  buffer:insert(shifted)
  buffer:select(from, from + #shifted)
end

local function opens_block(line)
  local code = " " .. line:gsub("%s*%-%-.*", ""):gsub("%s+$", "")
  local last = code:match("[^%w_](%l+)$")
  return last == "then"
    or last == "do"
    or last == "else"
    or last == "repeat"
    or code:find("{$") ~= nil
    or code:find("%f[%w_]function%f[^%w_][^()]*%b()$") ~= nil
end

local function closes_block(line)
  local first = line:match("^%s*([%w_]+)")
  return first == "end" or first == "else" or first == "elseif" or first == "until" or line:find("^%s*}") ~= nil
end

--- Indents the new line within its block, and first moves a line that closes one back out.
function Editor:break_line()
  local buffer = self.buffer
  local from, to = buffer:range()
  local start = buffer:line_start(from)
  local line = buffer.text:sub(start + 1, from)
  local above = start > 0 and buffer.text:sub(buffer:line_start(start - 1) + 1, start - 1) or ""
  local within = above:match("^[ \t]*") .. (opens_block(above) and INDENT or "")
  if closes_block(line) and line:match("^[ \t]*") == within then line = line:gsub("^" .. INDENT, "") end
  buffer:select(start, to)
  buffer:insert(line .. "\n" .. line:match("^[ \t]*") .. (opens_block(line) and INDENT or ""))
end

---@param key Key
---@param page integer rows in view
---@return boolean handled
function Editor:press(key, page)
  local buffer = self.buffer
  local rows = not key.typed and ({ up = -1, down = 1, pageup = -page, pagedown = page })[key.name]
  if rows then
    self:move_rows(rows, key.shift)
  elseif key.name == "return" then
    self:break_line()
  elseif key.name == "tab" then
    self:shift_lines(key.shift)
  elseif key.name == "escape" then
    input.focus = nil
  elseif not buffer:press(key) then
    return false
  end
  self.reveal = true
  return true
end

local function draw_code(self, row, x, y, advance)
  local low, high = 1, #self.spans
  while low < high do
    local middle = (low + high) // 2
    if self.spans[middle].last <= row.from then
      low = middle + 1
    else
      high = middle
    end
  end
  local at, column = row.from, row.indent
  while at < row.to do
    local span = self.spans[low]
    local words = self.text:sub(at + 1, math.min(span.last, row.to))
    gfx.text(words, x + column * advance, y, theme.color[span.tone], "mono", theme.CODE)
    at, low, column = at + #words, low + 1, column + columns_in(words)
  end
end

local function draw_row(self, row, place, left, advance)
  local color, middle = theme.color, place.y + LINE / 2
  if row.tone then
    gfx.box(place.x, place.y, place.w, LINE, theme.fade(color[row.tone], row.remark and 0.08 or 0.18))
  end
  if row.remark then return gfx.text(row.remark, left, middle, color[row.tone], "mono", theme.CODE) end
  if row.line then
    local number = tostring(row.line)
    gfx.text(number, left - (#number + 1.5) * advance, middle, color[row.tone or "comment"], "mono", theme.CODE)
  end
  local from, to = self.buffer:range()
  if from < to and from <= row.to and to > row.from then
    local first = self:column_of(row, math.max(from, row.from))
    local last = self:column_of(row, math.min(to, row.to)) + (to > row.to and 0.5 or 0)
    gfx.box(left + first * advance, place.y, (last - first) * advance, LINE, color.chosen)
  end
  draw_code(self, row, left, middle, advance)
end

---@param id string
---@param rect Rect
---@param remarks Remark[]
function Editor:draw(id, rect, remarks)
  local advance = gfx.text_width("0", "mono", theme.CODE)
  local left = rect.x + advance * (math.max(#tostring(#self.rows), 2) + 2.5)
  local columns, top = math.max(math.floor((rect.x + rect.w - 12 - left) / advance), 12), rect.y + 4
  self:arrange(columns, remarks)

  local _, hovered, held =
    layout.touch(id, layout.rect(rect.x, rect.y, rect.w - 8, rect.h), { role = "code", label = "Code" })
  if access.key(id, { ["return"] = true }) then input.focus = id end
  if input.pressed and not hovered and input.focus == id then input.focus = nil end
  if held and (input.pressed or input.dx ~= 0 or input.dy ~= 0) then
    local index, column =
      math.floor((input.y - top + self.scroll) / LINE) + 1, math.floor((input.x - left) / advance + 0.5)
    input.focus, self.reveal = id, true
    self.buffer:move(self:position_at(index, column), not input.pressed or input.shift)
    if input.pressed and input.clicks > 1 then self.buffer:select_word() end
  end
  if input.focus == id and not layout.blocked then
    input.offer_keys(function(key)
      local handled = self:press(key, math.floor(rect.h / LINE))
      self:arrange(columns, remarks)
      return handled
    end)
  end
  local cursor_row = self:cursor_row()
  if self.to_top then
    self.scroll, self.to_top = math.max(math.min((cursor_row - 2) * LINE, #self.rows * LINE + 8 - rect.h), 0), false
  elseif self.reveal then
    local margin = held and 0 or 3
    local least, most = (cursor_row + margin) * LINE + 8 - rect.h, (cursor_row - 1) * LINE
    self.scroll, self.reveal = math.max(math.min(math.max(self.scroll, least), most), 0), false
  end

  gfx.box(rect.x, rect.y, rect.w, rect.h, theme.color.well, theme.CORNER)
  layout.within(rect, function()
    for i = math.floor(self.scroll / LINE) + 1, math.min(math.ceil((self.scroll + rect.h) / LINE), #self.rows) do
      local row, y = self.rows[i], top + (i - 1) * LINE - self.scroll
      draw_row(self, row, layout.rect(rect.x, y, rect.w, LINE), left, advance)
      if i == cursor_row and input.focus == id then
        gfx.box(left + self:column_of(row, self.buffer.cursor) * advance - 0.5, y, 1.6, LINE, theme.color.accent)
      end
    end
    self.scroll = layout.scrollbar(id, rect, self.scroll, #self.rows * LINE + 8)
  end)
end

return Editor
