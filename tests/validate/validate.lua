-- What a suite uses: runs of the built-in scenes, and figures beside their references.
local scene = require "support.scene"
local shell = require "support.shell"
local throng = require "support.throng"

local validate = { met = 0, missed = 0, skipped = 0, ROW = "  %-58s %8s  %-16s %s" }

-- The names in order, and each name's path.
function validate.suites()
  local suites = {}
  for i, path in ipairs(shell.files "tests/validate/suites/*.lua") do
    suites[i] = path:match "([^/]*)%.lua$"
    suites[suites[i]] = path
  end
  return suites
end

function validate.between(least, most) return { least = least, most = most, text = least .. " to " .. most } end
function validate.at_least(least) return { least = least, most = math.huge, text = "at least " .. least } end
function validate.at_most(most) return { least = -math.huge, most = most, text = "at most " .. most } end
function validate.exactly(value) return { least = value, most = value, text = tostring(value) } end

function validate.about(middle, margin)
  return { least = middle - margin, most = middle + margin, text = ("%.3g +- %.2g"):format(middle, margin) }
end

function validate.report(label, figure, reference)
  local verdict = figure >= reference.least and figure <= reference.most and "met" or "missed"
  validate[verdict] = validate[verdict] + 1
  local shown = (math.abs(figure) < 1000 and "%.3g" or "%.0f"):format(figure)
  print(validate.ROW:format(label, shown, reference.text, verdict == "met" and "ok" or "MISSED"))
end

-- The path of a file of the public data, which is not part of the project. Says so and gives nil if it is missing.
function validate.data(name)
  local path = shell.absolute(os.getenv "THRONG_DATA" or shell.root .. "/../shared/data") .. "/" .. name
  local file <close> = io.open(path)
  if file then return path end
  validate.skipped = validate.skipped + 1
  print(("  skipped: there is no %s in the folder that THRONG_DATA names (see docs/lessons.md)"):format(name))
end

function validate.run(name, options)
  return scene.assert_compiled(throng.run(name, throng.with({ threads = 1 }, options)))
end

-- Each column of a run's CSV file, by name. Row 1 is the start.
function validate.series(name, options)
  validate.run(name, throng.with(options, { csv = "series.csv" }))
  local lines, columns = shell.read(shell.scratch "series.csv"):gmatch "[^\n]+", {}
  for heading in lines():gmatch "[^,]+" do
    columns[#columns + 1] = {}
    columns[heading:gsub('"', "")] = columns[#columns]
  end
  for line in lines do
    local i = 1
    for cell in (line .. ","):gmatch "([^,]*)," do
      table.insert(columns[i], tonumber(cell) or 0 / 0)
      i = i + 1
    end
  end
  return columns
end

-- A built-in scene's own text with instruments added, which can see and replace its locals. Gives the file's name.
-- `changes` maps patterns, each of which must match once, to their replacements.
function validate.instrumented(name, instruments, changes)
  local text = shell.read(("%s/scenes/%s.lua"):format(shell.root, name))
  for pattern, replacement in pairs(changes or {}) do
    local changed, count = text:gsub(pattern, replacement)
    text = count == 1 and changed or error(("%s matches %s %d times"):format(pattern, name, count))
  end
  return throng.scene(text .. instruments)
end

-- Of the whole list, or of its last items.
function validate.mean(list, last)
  local count, sum = last or #list, 0
  for i = #list - count + 1, #list do
    sum = sum + list[i]
  end
  return sum / count
end

-- The list of what fn gives for the seeds from 1.
function validate.over_seeds(count, fn)
  local results = {}
  for seed = 1, count do
    results[seed] = fn(seed)
  end
  return results
end

return validate
