-- A pupil's runs, plots and experiments, handed to the page to keep with a worksheet, and taken back after a reload.
-- web/src/classroom/records.ts is the other end. Bytes cross as hexadecimal text.
local codec = require("wire.codec")
local experiment = require("ui.model.experiment")
local files = require("ui.model.files")
local host = require("native.host")
local plots = require("ui.model.plots")
local runs = require("ui.model.runs")
local session = require("ui.model.session")

local KEEP_INTERVAL, PICTURE_FILE = 2, "/tmp/record.png"

local sheet ---@type string? whose runs these are; nil while none are kept
local kept_state, next_keep = "", 0
local kept_experiment = ""

local HEX, BYTES = {}, {}
for byte = 0, 255 do
  local letter, digits = string.char(byte), ("%02x"):format(byte)
  HEX[letter], BYTES[digits] = digits, letter
end

local function picture_by(write)
  local bytes = write(PICTURE_FILE) and files.read(PICTURE_FILE)
  os.remove(PICTURE_FILE)
  return bytes and (bytes:gsub(".", HEX)) or nil
end

local function tell(news)
  news.kind, news.sheet = "record", sheet
  host.page(codec.encode(news))
end

local function state_of_runs()
  local list = runs.list()
  local last = list[#list] or {}
  return ("%s %d %s %s"):format(session.name, #list, last.number, last.steps)
end

--- A picture takes a moment, so it is made only when the scene is left or handed in.
---@param with_picture boolean
local function keep_runs(with_picture)
  if not (sheet and session.report) then return end
  kept_state, next_keep = state_of_runs(), host.seconds() + KEEP_INTERVAL
  local pictured = with_picture and #runs.list() > 0 and #plots.list() > 0 and session.frame
  tell {
    scene = session.name,
    runs = {
      title = session.title(),
      source = session.source,
      rows = runs.rows(),
      history = (codec.encode(runs.saved()):gsub(".", HEX)),
    },
    plots = pictured and picture_by(plots.save_png) or nil,
  }
end

local function keep_experiment()
  local findings, design, summary = experiment.findings, experiment.design, experiment.summary
  if not (sheet and design) or experiment.running then return end
  local state = ("%d %s"):format(experiment.starts, summary)
  local measures = state ~= kept_experiment and findings:measures(summary) or {}
  kept_experiment = state
  if #measures == 0 then return end
  local rows = { { design.param } } ---@type (string|number)[][]
  for i, value in ipairs(findings.values) do
    rows[i + 1] = { value }
  end
  for _, measure in ipairs(measures) do
    table.move({ measure.name, "standard deviation", "runs" }, 1, 3, #rows[1] + 1, rows[1])
    for i, spread in ipairs(measure.spreads) do
      table.move({ spread.mean, spread.deviation, spread.runs }, 1, 3, #rows[i + 1] + 1, rows[i + 1])
    end
  end
  local picture = picture_by(function(path) return experiment.save_png(path, summary) end)
  tell { scene = experiment.scene, experiment = { about = experiment.about, rows = rows, picture = picture } }
end

local open = session.open

---@diagnostic disable-next-line: duplicate-set-field
function session.open(...)
  keep_runs(true)
  open(...)
end

local records = { requests = {} }

--- Runs that were made for no worksheet go with the first that comes. Those of another worksheet do not.
function records.requests.worksheet(request)
  if sheet and sheet ~= request.sheet then keep_runs(true) end
  if sheet then
    runs.forget_all()
    kept_experiment = ("%d %s"):format(experiment.starts, experiment.summary)
  end
  sheet, kept_state = request.sheet, ""
  for name, history in pairs(request.histories) do
    runs.restore(name, codec.decode((history:gsub("..", BYTES))))
  end
end

function records.requests.keep_records()
  keep_runs(true)
  keep_experiment()
end

--- Call it now and then. A run that has halted is kept at once.
function records.watch()
  if not sheet then return end
  if (host.seconds() >= next_keep or not session.running()) and state_of_runs() ~= kept_state then keep_runs(false) end
  keep_experiment()
end

return records
