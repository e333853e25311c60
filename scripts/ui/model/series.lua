-- The history of a run's measures. Every sample is kept, packed, for export and for the value under the mouse.
-- Plots draw a summary instead, whose size does not grow with the run: the extremes of buckets that double in width.
local points = require("ui.model.points")

---@class Series
---@field names string[]
---@field count integer samples so far
---@field latest number[] a sample: the step, the time, and each measure
---@field cursor? integer the step that is shown, while the run is rewound
---@field steps number[] where each bucket starts
---@field lows number[][] by measure, then by bucket
---@field highs number[][]
---@field low_at integer[][] the samples that those came from
---@field high_at integer[][]
---@field traces table<string, table> the curves that have been asked for, by their columns
---@field outlined? { latest: number[], samples: string }
---@field least number[] by measure
---@field most number[]
---@field width integer samples to a bucket
---@field format string
---@field size integer of a packed sample
---@field pages string[] full pages of packed samples
---@field page string[] the page being filled
local Series = {}
Series.__index = Series

local MAX_BUCKETS, PAGE = 512, 1024
local TIME_COLUMN, PATH_POINTS = 2, 4 -- to a bucket, of one measure against another

---@param names string[]
---@return Series
function Series.new(names)
  local self = { names = names, count = 0, latest = {}, steps = {}, width = 1, pages = {}, page = {} }
  self.format, self.size = ("d"):rep(#names + 2), 8 * (#names + 2)
  self.lows, self.highs, self.least, self.most = {}, {}, {}, {}
  self.low_at, self.high_at, self.traces = {}, {}, {}
  for i = 1, #names do
    self.low_at[i], self.high_at[i] = {}, {}
    self.lows[i], self.highs[i], self.least[i], self.most[i] = {}, {}, math.huge, -math.huge
  end
  return setmetatable(self, Series)
end

--- Of each two buckets it keeps the one whose value is the lower, or with a `sign` of -1 the higher.
local function halve(values, places, sign)
  for i = 1, MAX_BUCKETS do
    local kept = i <= MAX_BUCKETS // 2 and (values[2 * i] * sign < values[2 * i - 1] * sign and 2 * i or 2 * i - 1)
    values[i], places[i] = values[kept], places[kept]
  end
end

local function summarise(self, sample)
  if self.count == MAX_BUCKETS * self.width then
    self.width = self.width * 2
    halve(self.steps, {}, 1)
    for i = 1, #self.names do
      halve(self.lows[i], self.low_at[i], 1)
      halve(self.highs[i], self.high_at[i], -1)
    end
  end
  local bucket, n = self.count // self.width + 1, self.count + 1
  local is_new = not self.steps[bucket]
  if is_new then self.steps[bucket] = sample[1] end
  for i = 1, #self.names do
    local value, lows, highs = sample[i + 2], self.lows[i], self.highs[i]
    if is_new then
      lows[bucket], highs[bucket], self.low_at[i][bucket], self.high_at[i][bucket] = math.huge, -math.huge, n, n
    end
    if value < lows[bucket] and math.abs(value) < 1e300 then
      lows[bucket], self.low_at[i][bucket], self.least[i] = value, n, math.min(self.least[i], value)
    end
    if value > highs[bucket] and math.abs(value) < 1e300 then
      highs[bucket], self.high_at[i][bucket], self.most[i] = value, n, math.max(self.most[i], value)
    end
  end
end

--- Forgets the samples from a step on, which a rewound run has left behind.
---@param step number
function Series:cut(step)
  local buckets = #self.steps
  while buckets > 0 and self.steps[buckets] >= step do
    buckets = buckets - 1
  end
  -- The last bucket that is left may reach past the step, so it is filled again.
  buckets = math.max(buckets - 1, 0)
  local again, kept = {}, buckets * self.width
  for n = kept + 1, self.count do
    local sample = self:sample(n)
    if sample[1] >= step then break end
    again[#again + 1] = self.format:pack(table.unpack(sample))
  end
  local page, pages = {}, kept // PAGE
  for n = pages * PAGE + 1, kept do
    page[#page + 1] = self.format:pack(table.unpack(self:sample(n)))
  end
  local function first(count, list) return table.move(list, 1, count, 1, {}) end
  self.count, self.page, self.pages, self.steps = kept, page, first(pages, self.pages), first(buckets, self.steps)
  for i = 1, #self.names do
    self.lows[i], self.highs[i] = first(buckets, self.lows[i]), first(buckets, self.highs[i])
    self.least[i], self.most[i] =
      math.min(math.huge, table.unpack(self.lows[i])), math.max(-math.huge, table.unpack(self.highs[i]))
  end
  self.latest, self.traces = {}, {}
  self:add(table.concat(again))
end

---@param packed string whole samples, as a frame carries them
function Series:add(packed)
  for at = 1, #packed - self.size + 1, self.size do
    local sample = { string.unpack(self.format, packed, at) }
    if self.latest[1] and sample[1] <= self.latest[1] then self:cut(sample[1]) end
    self.latest = sample
    summarise(self, self.latest)
    self.count = self.count + 1
    self.page[#self.page + 1] = packed:sub(at, at + self.size - 1)
    if #self.page == PAGE then
      self.pages[#self.pages + 1], self.page = table.concat(self.page), {}
    end
  end
end

---@param n integer from 1
---@return number[]
function Series:sample(n)
  local page, place = self.pages[(n - 1) // PAGE + 1], (n - 1) % PAGE
  return { string.unpack(self.format, page or self.page[place + 1], page and place * self.size + 1 or 1) }
end

--- The sample nearest to a step, or in column 2 to a time.
---@param moment number
---@param column? integer
---@return number[]
function Series:nearest(moment, column)
  local low, high = 1, self.count
  column = column or 1
  while low < high do
    local middle = (low + high) // 2
    if self:sample(middle)[column] + self:sample(middle + 1)[column] < 2 * moment then
      low = middle + 1
    else
      high = middle
    end
  end
  return self:sample(low)
end

--- The samples that stand for a bucket: against time its extremes, and otherwise evenly spaced ones.
local function chosen_in(self, bucket, x, y)
  local chosen = {}
  if x <= TIME_COLUMN then
    local low, high = self.low_at[y - TIME_COLUMN][bucket], self.high_at[y - TIME_COLUMN][bucket]
    return low == high and { low } or { math.min(low, high), math.max(low, high) }
  end
  local last = math.min(bucket * self.width, self.count)
  for n = (bucket - 1) * self.width + 1, last, math.max(self.width // PATH_POINTS, 1) do
    chosen[#chosen + 1] = n
  end
  return chosen
end

--- One column against another, for a chart. Every point is a real sample, and the first and the last are among them.
---@param x integer
---@param y integer a measure's
---@return string points
function Series:curve(x, y)
  local trace = self.traces[x .. " " .. y]
  if not trace or trace.width ~= self.width then trace = { width = self.width, count = 0, parts = {}, points = "" } end
  self.traces[x .. " " .. y] = trace
  if trace.count == self.count then return trace.points end
  local function point(n)
    local sample = self:sample(n)
    return points.pack(sample[x], sample[y])
  end
  for bucket = trace.count // self.width + 1, #self.steps do
    local part = ""
    for _, n in ipairs(chosen_in(self, bucket, x, y)) do
      part = part .. point(n)
    end
    trace.parts[bucket] = part
  end
  trace.count, trace.points = self.count, point(1) .. table.concat(trace.parts) .. point(self.count)
  return trace.points
end

--- The samples that its curves against time are drawn from, so it does not grow with the run.
---@return string samples as `add` takes them
function Series:outline()
  if self.outlined and self.outlined.latest == self.latest then return self.outlined.samples end
  local chosen, packed = { [1] = true, [self.count] = true }, {}
  for i = 1, #self.names do
    for bucket = 1, #self.steps do
      chosen[self.low_at[i][bucket]], chosen[self.high_at[i][bucket]] = true, true
    end
  end
  local places = {}
  for n in pairs(self.count > 0 and chosen or {}) do
    places[#places + 1] = n
  end
  table.sort(places)
  for i, n in ipairs(places) do
    packed[i] = self.format:pack(table.unpack(self:sample(n)))
  end
  self.outlined = { latest = self.latest, samples = table.concat(packed) }
  return self.outlined.samples
end

---@return string samples all of them, as `add` takes them
function Series:packed() return table.concat(self.pages) .. table.concat(self.page) end

return Series
