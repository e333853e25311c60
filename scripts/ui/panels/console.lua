-- Lua against the running world, under what the scene has printed.
local Buffer = require("ui.kit.buffer")
local field = require("ui.kit.field")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")

local LINE, STYLE = 17, { face = "mono", size = 12 }

local line, history, recalled = Buffer.new(""), {}, 1
local lifted = 0 -- how far the log is scrolled up from its end
local folded = setmetatable({}, { __mode = "k" })

local function recall(key)
  local direction = not key.typed and ({ up = -1, down = 1 })[key.name]
  if not direction then return false end
  recalled = math.max(math.min(recalled + direction, #history + 1), 1)
  line:replace(history[recalled] or "")
  line:move(#line.text)
  return true
end

local function run(code)
  if code ~= history[#history] then history[#history + 1] = code end
  line, recalled, lifted = Buffer.new(""), #history + 1, 0
  session.write("> " .. code, "faint")
  session.tell { kind = "console", text = code }
end

local function draw_log(rect)
  local y = rect.y + rect.h + lifted
  for i = #session.log, 1, -1 do
    local entry = session.log[i]
    if not folded[entry] or folded[entry].width ~= rect.w then
      folded[entry] = { width = rect.w, lines = text.wrap(entry.text, rect.w - 10, STYLE) }
    end
    local lines = folded[entry].lines
    y = y - #lines * LINE
    if y < rect.y + rect.h and y + #lines * LINE > rect.y then
      for n, words in ipairs(lines) do
        gfx.text(words, rect.x, y + (n - 0.5) * LINE, theme.color[entry.tone], STYLE.face, text.size(STYLE))
      end
    end
  end
  local hidden = math.max(math.ceil(rect.y + lifted - y), 0)
  lifted = hidden - layout.scrollbar("console/log", rect, hidden - lifted, hidden + rect.h)
end

---@param bottom number
local function draw(bottom)
  local log = layout.row(math.max(bottom - layout.column.y - theme.ROW - theme.GAP, 0) // LINE * LINE)
  layout.describe(log, { role = "status", label = session.log[1] and session.log[#session.log].text or "" })
  layout.within(log, function() draw_log(log) end)
  local options = {
    face = STYLE.face,
    size = STYLE.size,
    label = "Console",
    keeps = line,
    on_key = recall,
    hint = "Lua, such as world.steps",
  }
  local entered = field("console", layout.rect(log.x, bottom - theme.ROW, log.w, theme.ROW), line.text, options)
  if entered and entered:find("%S") then run(entered) end
end

---@type Panel
return {
  id = "console",
  title = "Console",
  side = "bench",
  share = 1,
  draw = draw,
  on_open = function() input.focus = "console" end,
}
