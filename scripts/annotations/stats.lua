---@meta
-- Statistics of a list of numbers.

---Each function takes a list of at least one number, such as `Person:values("coins")`, and leaves it as it is.
---If the list holds NaN ("not a number"), the result is NaN.
---@class Stats
stats = {}

---The middle number, or the mean of the two in the middle.
---@param list number[]
---@return number
function stats.median(list) end

---The number that a share `q` of the list lies below. Between two items it follows a straight line, as in a spreadsheet.
---@param list number[]
---@param q number From 0, the least, to 1, the greatest.
---@return number
function stats.quantile(list, q) end

---The standard deviation of a sample, which divides by one less than the length. It is 0 for one number.
---@param list number[]
---@return number
function stats.deviation(list) end

---The Gini coefficient: 0 if all have the same, and nearly 1 if one has everything.
---@param list number[]
---@return number
function stats.gini(list) end
