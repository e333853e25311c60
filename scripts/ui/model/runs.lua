-- The history of a scene's runs: what each began with, and what came of it. Each scene has its own, which lasts as long
-- as the window unless it is saved. A run joins it with its first step. Only the latest few keep their curves.
local Series = require("ui.model.series")
local clock = require("ui.model.clock")
local session = require("ui.model.session")

---@class Run
---@field number integer from 1, within its scene
---@field seed integer
---@field code integer which version of the scene's code it ended with, from 1
---@field settings table<string, any> every parameter, as the run began
---@field changes table<string, { value: any, step: integer }> those moved while it ran: to what, and first when
---@field first_step integer not 0 if it began with a snapshot
---@field steps integer
---@field time number
---@field results table<string, { last: number, peak: number, lowest: number }> by measure
---@field series? Series

---@class History
---@field runs Run[]
---@field versions table<string, integer> by source
---@field version_count integer

local runs = {}

local MAX_RUNS, MAX_WITH_CURVES = 500, 9
local SAVED_FORMAT = 1

local histories = {} ---@type table<string, History> by the scene's name
local current, started_as, named ---@type Run?, integer?, string?

---@return History
local function history()
  local name = session.name or ""
  histories[name] = histories[name] or { runs = {}, versions = {}, version_count = 0 }
  return histories[name]
end

--- The open scene's runs, oldest first. The last may still be going on.
---@return Run[]
function runs.list() return history().runs end

--- Whether it is the one in the window.
---@param run Run
---@return boolean
function runs.is_current(run) return run == current and started_as == session.runs end

---@return Run[]
function runs.earlier()
  local list = {}
  for _, run in ipairs(runs.list()) do
    if not runs.is_current(run) then list[#list + 1] = run end
  end
  return list
end

--- Drops all but the one in the window.
function runs.forget()
  local last = runs.list()[#runs.list()]
  history().runs = { last and runs.is_current(last) and last or nil }
  if history().runs[1] then last.number = 1 end
end

local function join(list, run)
  run.number = #list > 0 and list[#list].number + 1 or 1
  list[#list + 1] = run
  if #list > MAX_WITH_CURVES then list[#list - MAX_WITH_CURVES].series = nil end
  if #list > MAX_RUNS then table.remove(list, 1) end
end

---@param known History
local function version_in(known, source)
  if not known.versions[source] then
    known.version_count = known.version_count + 1
    known.versions[source] = known.version_count
  end
  return known.versions[source]
end

--- The open scene's history as plain data, with fewer points in its curves.
---@return table
function runs.saved()
  local known = history()
  local saved = { format = SAVED_FORMAT, versions = known.versions, version_count = known.version_count, runs = {} }
  for i, run in ipairs(known.runs) do
    local copy = {}
    for name, value in pairs(run) do
      copy[name] = value
    end
    copy.series = run.series and { names = run.series.names, samples = run.series:outline() }
    saved.runs[i] = copy
  end
  return saved
end

--- Puts saved runs before those that the scene has had since.
---@param name string the scene's
---@param saved table
function runs.restore(name, saved)
  if saved.format ~= SAVED_FORMAT then return end
  local since, list, codes = histories[name] or { runs = {}, versions = {} }, saved.runs, {}
  for _, run in ipairs(list) do
    local outline = run.series
    run.series = outline and Series.new(outline.names)
    if outline then run.series:add(outline.samples) end
  end
  for source, code in pairs(since.versions) do
    codes[code] = version_in(saved, source)
  end
  for _, run in ipairs(since.runs) do
    run.code = codes[run.code]
    join(list, run)
  end
  histories[name] = { runs = list, versions = saved.versions, version_count = saved.version_count }
end

--- Drops the runs of every scene, but for the one in the window.
function runs.forget_all()
  runs.forget()
  histories = { [session.name or ""] = history() }
end

local function note_results(run, series)
  run.series, run.results = series, {}
  for i, name in ipairs(series.count > 0 and series.names or {}) do
    run.results[name] = { last = series.latest[i + 2], peak = series.most[i], lowest = series.least[i] }
  end
end

--- A slider counts once a step has run with it, and one that waits for a restart not at all.
local function note_changes(run, step)
  for _, param in ipairs(session.report.params) do
    local change, first = run.changes[param.name], run.settings[param.name]
    if first == nil then
      run.settings[param.name] = param.value
    elseif not param.restart and (change or param.value ~= first) then
      run.changes[param.name] = { value = param.value, step = change and change.step or step }
    end
  end
end

--- Rewinding and then changing something throws the later steps away.
local function cut(run, step)
  for name, change in pairs(run.changes) do
    if change.step >= step then run.changes[name] = nil end
  end
end

---@param frame FrameNews
local function follow(frame)
  if started_as ~= session.runs then
    current = {
      seed = frame.seed,
      settings = {},
      changes = {},
      results = {},
      first_step = frame.steps,
      steps = frame.steps,
      time = frame.time,
      number = 0,
      code = 0,
    }
    started_as, named = session.runs, nil
  elseif named and named ~= session.name then
    histories[session.name], histories[named] = histories[named], nil -- it was saved under a name of its own
  end
  local run = assert(current)
  -- A snapshot's scene gets its name after this frame.
  named = frame.source == "" and session.name or nil
  if frame.steps < frame.last_step then return end
  if frame.steps < run.steps then cut(run, frame.steps) end
  if frame.steps == run.first_step then
    for _, param in ipairs(session.report.params) do
      if not param.restart or run.settings[param.name] == nil then run.settings[param.name] = param.value end
    end
  elseif frame.steps > run.steps then
    if run.number == 0 then join(runs.list(), run) end
    note_changes(run, run.steps)
    run.code = version_in(history(), session.source)
  end
  run.steps, run.time = frame.steps, frame.time
  note_results(run, session.series)
end

session.listen(function(frame)
  if frame.dimensions > 0 and session.report then follow(frame) end
end)

--- The names in one part of all the runs: first in the order of the scene's code, and then those that it has lost.
---@param part "settings"|"results"
---@return string[]
function runs.names(part)
  local names, seen, report = {}, {}, session.report
  for i, item in ipairs(report and (part == "settings" and report.params or report.measures) or {}) do
    names[i] = part == "settings" and item.name or item
    seen[names[i]] = true
  end
  local lost = {}
  for _, run in ipairs(runs.list()) do
    for name in pairs(run[part]) do
      if not seen[name] then
        lost[#lost + 1], seen[name] = name, true
      end
    end
  end
  table.sort(lost)
  return table.move(lost, 1, #lost, #names + 1, names)
end

local function cell(value) return value == nil and "" or type(value) == "number" and value or tostring(value) end

local function changes_in_words(run, settings)
  local words = {}
  for _, name in ipairs(settings) do
    local change = run.changes[name]
    local value = change and (type(change.value) == "number" and ("%.12g"):format(change.value) or change.value)
    if change then words[#words + 1] = ("%s moved from step %d, last to %s"):format(name, change.step, value) end
  end
  return table.concat(words, "; ")
end

--- The whole history as a table for a spreadsheet, with its headings first.
---@return (string|number)[][]
function runs.rows()
  local settings, measures, unit = runs.names("settings"), runs.names("results"), clock.unit()
  local headings = { "run", "seed", "code version", "first step", "last step" }
  if unit ~= "steps" then headings[#headings + 1] = ("time (%s)"):format(unit) end
  local taken = { run = true, seed = true, changes = true }
  for _, name in ipairs(settings) do
    headings[#headings + 1] = taken[name] and name .. " (parameter)" or name
  end
  for _, name in ipairs(measures) do
    table.move({ name .. " (end)", name .. " (peak)", name .. " (lowest)" }, 1, 3, #headings + 1, headings)
  end
  headings[#headings + 1] = "changes"
  local rows = { headings }
  for i, run in ipairs(runs.list()) do
    local row = { run.number, run.seed, run.code, run.first_step, run.steps } ---@type (string|number)[]
    if unit ~= "steps" then row[#row + 1] = tonumber(("%.12g"):format(run.time)) end
    for _, name in ipairs(settings) do
      row[#row + 1] = cell(run.settings[name])
    end
    for _, name in ipairs(measures) do
      local result = run.results[name] or {}
      table.move({ cell(result.last), cell(result.peak), cell(result.lowest) }, 1, 3, #row + 1, row)
    end
    row[#row + 1] = changes_in_words(run, settings)
    rows[i + 1] = row
  end
  return rows
end

return runs
