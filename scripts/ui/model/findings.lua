-- What an experiment has found so far, read from the records of `throng sweep --records`.
local points = require("ui.model.points")

---@alias Summary "end"|"mean"|"peak"|"stop"

---@class Spread
---@field mean number
---@field deviation number
---@field runs integer

---@class Findings
---@field planned integer runs; 0 until the sweep has been accepted
---@field repeats integer
---@field done integer
---@field failures integer
---@field first_error? string of a run
---@field failure? string of the whole sweep
---@field doubt? string about values that were probably meant otherwise
---@field values string[] of the varied parameter
---@field names string[] of the measures
---@field sums table<string, { mean: number, squares: number, runs: integer }[]> by column, and then by value
---@field unread string the start of a line
local Findings = {}
Findings.__index = Findings

---@return Findings
function Findings.new()
  local self = { planned = 0, repeats = 1, done = 0, failures = 0, values = {}, names = {}, sums = {}, unread = "" }
  return setmetatable(self, Findings)
end

---@param summary Summary
---@return boolean
function Findings.needs_every_step(summary) return summary == "mean" or summary == "peak" end

--- Welford's method.
local function add(self, column, run, text)
  local number, place = tonumber(text), tonumber(run) // self.repeats + 1
  if not number then return end
  self.sums[column] = self.sums[column] or {}
  local sum = self.sums[column][place] or { mean = 0, squares = 0, runs = 0 }
  local deviation = number - sum.mean
  sum.runs = sum.runs + 1
  sum.mean = sum.mean + deviation / sum.runs
  sum.squares, self.sums[column][place] = sum.squares + deviation * (number - sum.mean), sum
end

local readers = {}

function readers.plan(self, runs, repeats)
  self.planned, self.repeats = tonumber(runs), tonumber(repeats)
end

function readers.value(self, _, value) table.insert(self.values, value) end
function readers.doubt(self, doubt) self.doubt = self.doubt or doubt end
function readers.failure(self, reason) self.failure = self.failure or reason end

function readers.measure(self, run, last, mean, peak, name)
  if not self.sums["end " .. name] then
    table.insert(self.names, name)
    self.sums["end " .. name] = {}
  end
  add(self, "end " .. name, run, last)
  add(self, "mean " .. name, run, mean)
  add(self, "peak " .. name, run, peak)
end

function readers.run(self, run, steps, error)
  self.done = self.done + 1
  if error == "" then return add(self, "stop", run, steps) end
  self.failures, self.first_error = self.failures + 1, self.first_error or error
end

local function unescape(code) return string.char(tonumber(code, 16)) end

--- A failure is the last record. What follows it is the same in words, which may hold any text of the scene's.
---@param printed string any piece of the output
function Findings:read(printed)
  local text, next_line = self.unread .. printed, 1
  for line, after in text:gmatch("([^\n]*)\n()") do
    local fields = {}
    for field in line:gmatch("[^\t]*") do
      fields[#fields + 1] = field:gsub("%%(%x%x)", unescape)
    end
    if readers[fields[1]] and not self.failure then readers[fields[1]](self, table.unpack(fields, 2)) end
    next_line = after
  end
  self.unread = text:sub(next_line)
end

---@return boolean
function Findings:is_complete() return self.planned > 0 and self.done == self.planned end

--- Those that have any number of this kind, each with a spread for every value.
---@param summary Summary
---@return { name: string, spreads: Spread[] }[]
function Findings:measures(summary)
  local measures = {}
  for _, name in ipairs(summary == "stop" and { "last step" } or self.names) do
    local sums, spreads = self.sums[summary == "stop" and summary or summary .. " " .. name] or {}, {}
    for i in ipairs(self.values) do
      local sum = sums[i] or { mean = 0 / 0, squares = 0, runs = 0 }
      spreads[i] = { mean = sum.mean, deviation = math.sqrt(sum.squares / math.max(sum.runs - 1, 1)), runs = sum.runs }
    end
    local label = Findings.needs_every_step(summary) and ("%s (%s)"):format(name, summary) or name
    if next(sums) then table.insert(measures, { name = label, spreads = spreads }) end
  end
  return measures
end

--- A mean for each of a parameter's values, with one standard deviation each way.
---@param measure { name: string, spreads: Spread[] }
---@param param string
---@param values string[]
---@return Chart
---@return number[] places of the values along x
function Findings.chart(measure, param, values)
  local numeric, packed, places = #values > 1, {}, {}
  for _, value in ipairs(values) do
    numeric = numeric and tonumber(value) ~= nil
  end
  for i, spread in ipairs(measure.spreads) do
    places[i] = numeric and tonumber(values[i]) or i - 1
    packed[i] = points.pack(places[i], spread.mean, spread.deviation, spread.runs)
  end
  local chart = {
    x = { label = param, names = not numeric and values or nil },
    y = { label = measure.name },
    lines = { { style = "marked", points = table.concat(packed) } },
  }
  return chart, places
end

return Findings
