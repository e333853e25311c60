-- A sweep of the open scene over one parameter. `throng sweep` does the work, and this follows its table.
local document = require("ui.model.document")
local subprocess = require("native.subprocess")
local files = require("ui.model.files")
local host = require("native.host")
local session = require("ui.model.session")

---@class Design
---@field param? string
---@field values string as after the = of --vary
---@field repeats integer
---@field steps integer

---@class Spread
---@field mean number
---@field deviation number
---@field runs integer

local experiment = {
  possible = subprocess.possible(),
  running = false,
  path = nil, ---@type string? the table
  scene = nil, ---@type string? whose it is
  param = "",
  said = "", -- the latest that the sweep has printed
  doubt = nil, ---@type string? its note on values that were probably meant otherwise
  rows = 0,
  failures = 0,
  values = {}, ---@type string[] those that the table has so far
  measures = {}, ---@type { name: string, spreads: Spread[] }[] with a spread for each value
}

local READ_INTERVAL = 0.5

local unfinished ---@type string? the command that was stopped, which can go on with its table
local table_text, next_read = "", 0

--- The cells before a line's last, which is the error.
local function cells_of(line, count)
  local cells = {}
  for cell in line:gsub('"[^"]*"', function(quoted) return (quoted:gsub(",", "\0")) end):gmatch("([^,]*),") do
    if #cells ~= count then cells[#cells + 1] = cell:gsub("\0", ","):gsub('^"(.*)"$', "%1"):gsub('""', '"') end
  end
  return cells
end

---@param numbers number[]
---@return Spread
local function spread_of(numbers)
  local sum, squares = 0, 0
  for _, number in ipairs(numbers) do
    sum = sum + number
  end
  for _, number in ipairs(numbers) do
    squares = squares + (number - sum / #numbers) ^ 2
  end
  return { mean = sum / #numbers, deviation = math.sqrt(squares / math.max(#numbers - 1, 1)), runs = #numbers }
end

local function read_table()
  local lines = table_text:gsub('"[^"]*"', function(quoted) return (quoted:gsub("\n", " ")) end):gmatch("[^\n]+")
  local header, groups = cells_of(lines() or ""), {}
  experiment.rows, experiment.failures, experiment.values, experiment.measures = 0, 0, {}, {}
  for line in lines do
    local cells = cells_of(line, #header)
    if cells[1] ~= experiment.values[#groups] then
      table.insert(experiment.values, cells[1])
      table.insert(groups, {})
    end
    table.insert(groups[#groups], cells)
    experiment.rows, experiment.failures = experiment.rows + 1, experiment.failures + (line:find(",$") and 0 or 1)
  end
  local is_measure = false
  for column, name in ipairs(header) do
    local spreads = {}
    for i, group in ipairs(is_measure and groups or {}) do
      local numbers = {}
      for _, cells in ipairs(group) do
        numbers[#numbers + 1] = tonumber(cells[column])
      end
      spreads[i] = spread_of(numbers)
    end
    if is_measure then table.insert(experiment.measures, { name = name, spreads = spreads }) end
    is_measure = is_measure or name == "steps"
  end
end

--- The other parameters keep the values that the user has given them.
--- A scene can propose those values itself, so they must not open files to it.
---@param design Design
---@return string[]
local function command_for(design)
  local scene = document.path and document.path:gsub("^[^/]", "./%0") or document.stem
  local words = { "sweep", scene, "--progress", "--confined", "--vary=" .. design.param .. "=" .. design.values }
  for _, option in ipairs { { "repeats", design.repeats }, { "steps", design.steps }, { "seed", session.seed } } do
    table.insert(words, ("--%s=%d"):format(table.unpack(option)))
  end
  for _, param in ipairs(session.report.params) do
    local value = session.settings[param.name]
    if value ~= nil and param.name ~= design.param then
      table.insert(words, ("--set=%s=%s"):format(param.name, value))
    end
  end
  return words
end

local function identity_of(design) return table.concat(command_for(design), "\n") .. session.source end

---@param design Design
---@return boolean
function experiment.can_go_on(design) return unfinished == identity_of(design) end

---@param design Design
function experiment.start(design)
  local words, path, problem = command_for(design), experiment.path, nil
  if not experiment.can_go_on(design) then
    path, problem = files.create(document.stem .. "-sweep", ".csv", function(new) return files.write(new, "") end)
    table.insert(words, "--overwrite")
  end
  if path then
    table.insert(words, "--out=" .. path)
    experiment.running, problem = subprocess.start(table.unpack(words))
  end
  experiment.path, experiment.scene, experiment.param = path, session.name, design.param
  experiment.said, unfinished = experiment.running and "" or tostring(problem), identity_of(design)
  table_text, experiment.doubt = "", nil
  read_table()
end

local function follow_table()
  local text = files.read(experiment.path) or ""
  if text == "" and not experiment.running then
    os.remove(experiment.path)
    experiment.path, unfinished = nil, nil
  end
  if text == table_text then return end
  local began = host.seconds()
  table_text = text
  read_table()
  next_read = began + math.max(READ_INTERVAL, (host.seconds() - began) * 20)
end

function experiment.stop()
  subprocess.stop()
  experiment.running, experiment.said = false, "Stopped."
  follow_table()
end

--- Call it now and then.
---@return boolean changed
function experiment.watch()
  if not experiment.running then return false end
  local heard = ""
  repeat
    local said
    experiment.running, said = subprocess.listen()
    heard = heard .. said
  until said == ""
  experiment.doubt = experiment.doubt or heard:match("^note: ([^\n]+)")
  experiment.said = heard:gsub("^throng: ", ""):match("([^\n]+)\n*$") or experiment.said
  if not experiment.running then unfinished = nil end
  if not experiment.running or host.seconds() >= next_read then follow_table() end
  return true
end

return experiment
