-- With THRONG_PROBE=FILE in the environment, each frame leaves in that file what the window shows: the place of every
-- widget in pixels, and the scene's state. A script can then drive the window with real input and check the effect.
local access = require("ui.kit.access")
local codec = require("wire.codec")
local document = require("ui.model.document")
local experiment = require("ui.model.experiment")
local files = require("ui.model.files")
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local state = require("ui.model.state")
local theme = require("ui.kit.theme")

local PATH = os.getenv("THRONG_PROBE")

local frames = 0

---@param scale number pixels to a point
return function(scale)
  if not PATH or input.waiting() then return end
  local widgets, frame = {}, session.frame
  for id, rect in pairs(layout.placed) do
    widgets[id] = layout.rect(rect.x * scale, rect.y * scale, rect.w * scale, rect.h * scale)
  end
  frames = frames + 1
  files.write(
    PATH,
    codec.encode {
      frames = frames,
      inputs = input.taken,
      logged = session.logged,
      width = layout.screen.w * scale,
      widgets = widgets,
      mouse = { x = input.x * scale, y = input.y * scale, down = input.down[input.LEFT] },
      focus = input.focus,
      ring = access.current,
      items = access.items,
      theme = { light = theme.light, touch = theme.touch, scale = theme.fitting_scale() },
      seed = session.seed,
      speed = session.speed,
      state = state,
      message = notices.message and notices.message.text,
      code = document.buffer.text,
      scene = session.name,
      runs = session.runs,
      settled = session.opened and session.caught_up() and not session.frame.seeking,
      stalled = session.stalled(),
      running = session.running(),
      steps = frame and frame.steps,
      last_step = frame and frame.last_step,
      question = notices.question and notices.question.text,
      agents = frame and frame.agents,
      stopped = frame and frame.stopped,
      fault = session.fault,
      report = session.report,
      latest = session.series.latest,
      experiment = {
        running = experiment.running,
        path = experiment.path,
        done = experiment.findings.done,
        failure = experiment.findings.failure,
        doubt = experiment.findings.doubt,
        measures = experiment.findings:measures(experiment.summary),
      },
      log = session.log[#session.log],
    },
    true
  )
end
