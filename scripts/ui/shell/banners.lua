-- What lies over the world itself: the line of figures, the scene's error, and passing messages.
local clock = require("ui.model.clock")
local commands = require("ui.shell.commands")
local gfx = require("native.gfx")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local connection = require("native.connection")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local banners = { FIGURES_HEIGHT = 32, remedy = "Mend the code and save it, and the scene goes on." }

local HEIGHT, color = 26, theme.color

local function condition()
  if not session.opened then return not session.fault and "starting…" or nil end
  if session.stalled() then return "working…" end
  if session.frame.stopped then return "finished" end
  return not session.running() and "paused" or nil
end

--- The figures that matter most come first, and those that do not fit are left out.
---@param area Rect
function banners.figures(area)
  local frame, figures = session.frame, { condition() }
  if frame then
    figures[#figures + 1] = text.count(frame.agents) .. (frame.agents == 1 and " agent" or " agents")
    figures[#figures + 1] = "step " .. text.count(frame.steps)
    figures[#figures + 1] = clock.reading(frame.time)
    if session.report then figures[#figures + 1] = ("%.1f ms a step"):format(session.report.timing.step * 1000) end
  end
  local said = table.concat(figures, ", ")
  local title, style, room = session.title(), { color = color.faint, size = text.size { size = 12 } }, area.w - 36
  local title_width = math.min(text.width(title, { face = "bold" }), room)
  -- Measured with every digit a zero, so that the line holds still while they change.
  local function width_of(figure) return text.width(figure:gsub("%d", "0"), style) + 14 end
  local width = title_width
  for i, figure in ipairs(figures) do
    if width + width_of(figure) > room then
      figures[i] = nil
      break
    end
    width = width + width_of(figure)
  end
  local x, y = area.x + 18, area.y + 8
  layout.describe(layout.rect(x, y, title_width, HEIGHT), { role = "heading", label = title })
  layout.describe(layout.rect(x + title_width, y, width - title_width, HEIGHT), { role = "text", label = said })
  gfx.box(x - 10, y, width + 20, HEIGHT, theme.fade(color.backdrop, 0.94), theme.CORNER)
  text.draw(title, layout.rect(x, y, title_width, HEIGHT), { face = "bold" })
  x = x + title_width
  for _, figure in ipairs(figures) do
    gfx.text(figure, x + 14, y + HEIGHT / 2, color.faint, "regular", style.size)
    x = x + width_of(figure)
  end
end

local function centred(area, widest, y, draw)
  local width = math.min(area.w - 32, widest)
  layout.stack(area.x + (area.w - width) // 2, y, width, draw)
end

local function draw_fault()
  local fault = assert(session.fault)
  local heading = fault.kind == "reload" and "The new code has an error. The old rules still run."
    or session.abandoned and "Stopped"
    or session.opened and "Paused by an error"
    or "The scene could not start"
  widgets.paragraph(heading, { face = "bold", color = color.danger })
  widgets.paragraph(fault.message, { face = "mono", size = theme.CODE }, "status")
  local code = commands.find("panel.code")
  if code.hidden then return widgets.note("The link hides the code. Try other settings, and press Restart.") end
  widgets.note(banners.remedy)
  if code.on() and not state.zen or not widgets.buttons("fault", { "Show the code" }) then return end
  state.open.code, state.front, state.zen, input.focus = true, "code", false, "code"
end

local function draw_stalled()
  widgets.paragraph("The scene is not answering", { face = "bold", color = color.warning }, "status")
  widgets.note("It may only be slow, or it may be in a loop that never ends. Stop shows the line.")
  if widgets.buttons("stalled", { "Stop" }) then session.stop() end
end

---@param area Rect
function banners.fault(area)
  if session.stalled() and connection.can_stop() then
    return centred(area, 360, area.y + 12, function() widgets.card("stalled", draw_stalled, color.warning) end)
  end
  if not session.fault then return end
  centred(area, 560, area.y + 12, function() widgets.card("fault", draw_fault, color.danger) end)
end

---@param area Rect
function banners.message(area)
  local message = notices.message
  if not message then return end
  local widest = math.min(text.width(message.text) + 2 * theme.PAD + 2, 560)
  centred(area, widest, area.y + area.h - layout.recall("message") - 2 * theme.PAD - 20, function()
    widgets.card(
      "message",
      function() widgets.paragraph(message.text, nil, "status") end,
      message.bad and color.warning or nil
    )
  end)
end

return banners
