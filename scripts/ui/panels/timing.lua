-- Where a step's time goes, and how each rule runs.
local gfx = require("native.gfx")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")
local text = require("ui.kit.text")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local function milliseconds(seconds) return ("%.2f ms"):format(seconds * 1000) end

local function draw()
  local timing = session.report.timing
  for i, phase in ipairs(timing.phases) do
    widgets.figure(text.title(phase.name), milliseconds(phase.seconds))
    layout.space(-4)
    local row = layout.row(3)
    gfx.box(row.x, row.y, row.w, row.h, theme.color.control)
    gfx.box(row.x, row.y, row.w * math.min(phase.seconds / math.max(timing.step, 1e-9), 1), row.h, theme.series(i))
  end
  widgets.figure("Whole step", milliseconds(timing.step))
  widgets.figure("Slowdown", ("%.3g"):format(timing.step / timing.dt))
  widgets.note("Slowdown is wall time over simulated time. Under 1, the scene keeps up.")
  for _, rule in ipairs(session.report.rules) do
    widgets.figure(
      "Rule of " .. rule.species,
      rule.backend and ("compiled (%s)"):format(rule.backend) or rule.compiled and "compiled" or "interpreted"
    )
  end
  local index = widgets.chooser("timing/index", "Spatial index", session.report.index, session.report.indexes)
  if index then session.tell { kind = "index", name = index } end
  local costs = state.costs
  widgets.figure("Drawing the world", milliseconds(timing.frame + costs.world + costs.screen))
  widgets.figure("Drawing the panels", milliseconds(costs.interface))
  widgets.figure("Hash", session.report.hash or "pause to see it")
end

---@type Panel
return { id = "timing", title = "Timing", side = "right", draw = draw }
