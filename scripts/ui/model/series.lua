-- The history of a run's measures. Every sample is kept, packed, for export and for the value under the mouse.
-- Plots draw a summary instead, whose size does not grow with the run: the extremes of buckets that double in width.

---@class Series
---@field names string[]
---@field count integer samples so far
---@field latest number[] a sample: the step, the time, and each measure
---@field cursor? integer the step that is shown, while the run is rewound
---@field steps number[] where each bucket starts
---@field lows number[][] by measure, then by bucket
---@field highs number[][]
---@field least number[] by measure
---@field most number[]
---@field width integer samples to a bucket
---@field format string
---@field size integer of a packed sample
---@field pages string[] full pages of packed samples
---@field page string[] the page being filled
local Series = {}
Series.__index = Series

local MAX_BUCKETS, PAGE = 192, 1024

---@param names string[]
---@return Series
function Series.new(names)
  local self = { names = names, count = 0, latest = {}, steps = {}, width = 1, pages = {}, page = {} }
  self.format, self.size = ("d"):rep(#names + 2), 8 * (#names + 2)
  self.lows, self.highs, self.least, self.most = {}, {}, {}, {}
  for i = 1, #names do
    self.lows[i], self.highs[i], self.least[i], self.most[i] = {}, {}, math.huge, -math.huge
  end
  return setmetatable(self, Series)
end

local function halve(list, choose)
  for i = 1, MAX_BUCKETS do
    list[i] = i <= MAX_BUCKETS // 2 and choose(list[2 * i - 1], list[2 * i]) or nil
  end
end

local function summarise(self, sample)
  if self.count == MAX_BUCKETS * self.width then
    self.width = self.width * 2
    halve(self.steps, math.min)
    for i = 1, #self.names do
      halve(self.lows[i], math.min)
      halve(self.highs[i], math.max)
    end
  end
  local bucket = self.count // self.width + 1
  self.steps[bucket] = self.steps[bucket] or sample[1]
  for i = 1, #self.names do
    local value, low, high = sample[i + 2], self.lows[i][bucket] or math.huge, self.highs[i][bucket] or -math.huge
    if math.abs(value) < 1e300 then
      low, high = math.min(low, value), math.max(high, value)
      self.least[i], self.most[i] = math.min(self.least[i], low), math.max(self.most[i], high)
    end
    self.lows[i][bucket], self.highs[i][bucket] = low, high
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
  self.latest = {}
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

--- The first sample at or after a step, or else the last.
---@param step number
---@return number[]
function Series:nearest(step)
  local low, high = 1, self.count
  while low < high do
    local middle = (low + high) // 2
    if self:sample(middle)[1] < step - 0.5 then
      low = middle + 1
    else
      high = middle
    end
  end
  return self:sample(low)
end

---@return string samples all of them, as `add` takes them
function Series:packed() return table.concat(self.pages) .. table.concat(self.page) end

return Series
