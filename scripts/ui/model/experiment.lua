-- A sweep of the open scene over one parameter. A sweeper does the work, and this follows the records that it prints,
-- which engine/app/sweep/records.h describes.
local Findings = require("ui.model.findings")
local document = require("ui.model.document")
local files = require("ui.model.files")
local native = require("native.chart")
local session = require("ui.model.session")
local subprocess = require("native.subprocess")

---@class Design
---@field param? string
---@field values string as after the = of --vary
---@field repeats integer
---@field steps integer

---@class Sweeper
---@field start fun(words: string[], going_on: boolean): string?, string? Gives the table's name, or else why not.
---@field listen fun(): boolean, string Whether it still runs, and what it has printed since.
---@field stop fun()
---@field discard? fun(path: string) Removes a table that stayed empty.
---@field download? fun() Hands over the table, where that is not a file already.

local experiment = {
  running = false,
  stopped = false, -- by the user
  path = nil, ---@type string? the table
  scene = nil, ---@type string? whose it is
  title = "",
  starts = 0,
  reads_every_step = false,
  summary = "end", ---@type Summary what is charted
  design = nil, ---@type Design? as it was at the start
  about = "", -- its design and the other parameters, in words
  findings = Findings.new(),
}

--- A copy of the program, at work beside the window. A page puts its workers here.
---@type Sweeper
experiment.sweeper = {
  start = function(words, going_on)
    local path, problem = experiment.path, nil
    if not going_on then
      path, problem = files.create(document.stem .. "-sweep", ".csv", function(new) return files.write(new, "") end)
      table.insert(words, "--overwrite")
    end
    if not path then return nil, problem end
    table.insert(words, "--out=" .. path)
    local started, reason = subprocess.start(table.unpack(words))
    return started and path or nil, reason
  end,
  listen = subprocess.listen,
  stop = subprocess.stop,
  discard = function(path)
    if files.read(path) == "" then os.remove(path) end
  end,
}

local unfinished ---@type string? the command that was stopped, which can go on with its table

---@param design Design
---@return string[] settings as --set takes them
local function other_settings(design)
  local settings = {}
  for _, param in ipairs(session.report.params) do
    local value = session.settings[param.name]
    if value ~= nil and param.name ~= design.param then table.insert(settings, ("%s=%s"):format(param.name, value)) end
  end
  return settings
end

--- The other parameters keep the values that the user has given them.
--- A scene can propose those values itself, so they must not open files to it.
---@param design Design
---@return string[]
local function command_for(design)
  local scene = document.path and document.path:gsub("^[^/]", "./%0") or document.stem
  local words = { "sweep", scene, "--records", "--confined", "--vary=" .. design.param .. "=" .. design.values }
  for _, option in ipairs { { "repeats", design.repeats }, { "steps", design.steps }, { "seed", session.seed } } do
    table.insert(words, ("--%s=%d"):format(table.unpack(option)))
  end
  if Findings.needs_every_step(experiment.summary) then table.insert(words, "--summary=mean") end
  for _, setting in ipairs(other_settings(design)) do
    table.insert(words, "--set=" .. setting)
  end
  return words
end

local function in_words(design)
  local words = ("%s = %s, with %d runs of %d steps for each, from seed %d"):format(
    design.param,
    design.values,
    design.repeats,
    design.steps,
    session.seed
  )
  return table.concat({ words, table.unpack(other_settings(design)) }, "; ")
end

local function identity_of(design) return table.concat(command_for(design), "\n") .. session.source end

---@param design Design
---@return boolean
function experiment.can_go_on(design) return unfinished == identity_of(design) end

---@param design Design
function experiment.start(design)
  local path, problem = experiment.sweeper.start(command_for(design), experiment.can_go_on(design))
  experiment.path, experiment.running, experiment.stopped = path, path ~= nil, false
  experiment.scene, experiment.title, experiment.findings = session.name, session.title(), Findings.new()
  experiment.starts, experiment.about = experiment.starts + 1, in_words(design)
  experiment.design = { param = design.param, values = design.values, repeats = design.repeats, steps = design.steps }
  experiment.reads_every_step = Findings.needs_every_step(experiment.summary)
  experiment.findings.failure, unfinished = not path and tostring(problem) or nil, path and identity_of(design)
end

local function tidy_up()
  if experiment.findings.planned > 0 then return end
  if experiment.sweeper.discard then experiment.sweeper.discard(experiment.path) end
  experiment.path, unfinished = nil, nil
end

--- Call it now and then.
---@return boolean changed
function experiment.watch()
  if not experiment.running then return false end
  local findings = experiment.findings
  repeat
    local printed
    experiment.running, printed = experiment.sweeper.listen()
    findings:read(printed)
  until printed == ""
  if experiment.running then return true end
  unfinished = nil
  if not findings:is_complete() then findings.failure = findings.failure or "The experiment ended early." end
  tidy_up()
  return true
end

function experiment.stop()
  experiment.watch()
  if not experiment.running then return end
  experiment.sweeper.stop()
  experiment.running, experiment.stopped = false, true
  tidy_up()
end

--- Writes a PNG file on white, with a chart for each measure.
---@param path string
---@param summary Summary
---@return boolean written
---@return string problem
function experiment.save_png(path, summary)
  local design, charts = assert(experiment.design), {}
  for i, measure in ipairs(experiment.findings:measures(summary)) do
    charts[i] = Findings.chart(measure, assert(design.param), experiment.findings.values)
    charts[i].title = experiment.title
    charts[i].subtitle = ("Mean and standard deviation, in runs of %d steps"):format(design.steps)
  end
  return native.save(path, charts)
end

return experiment
