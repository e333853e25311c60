-- The files that the plots' buttons write.
local document = require("ui.model.document")
local files = require("ui.model.files")
local notices = require("ui.model.notices")
local plots = require("ui.model.plots")
local runs = require("ui.model.runs")
local session = require("ui.model.session")

local saving = {}

local function save(suffix, extension, write) notices.saved(files.create(document.stem .. suffix, extension, write)) end

--- The measures of this run, and its histograms.
function saving.csv()
  local series, rows = session.series, { { "histogram", "from", "to", "count" } } ---@type Series, (string|number)[][]
  for _, histogram in ipairs(session.report.histograms) do
    for i, count in ipairs(histogram.counts) do
      local from, to = plots.bin(histogram, i)
      rows[#rows + 1] = { histogram.name, from, to, count }
    end
  end
  if #rows > 1 then save("-histograms", ".csv", function(path) return files.write_rows(path, rows) end) end
  if #series.names == 0 then return end
  save("", ".csv", function(path) return files.write_measures(path, series.names, series:packed()) end)
end

---@param plot? Plot|Histogram all by default
function saving.png(plot)
  save(plot and "-plot" or "-plots", ".png", function(path) return plots.save_png(path, plot and { plot }) end)
end

function saving.runs()
  save("-runs", ".csv", function(path) return files.write_rows(path, runs.rows()) end)
end

function saving.forget_runs()
  notices.ask("Forget the earlier runs? Their curves and their rows in the table cannot be brought back.", {
    { label = "Forget them", run = runs.forget },
  })
end

return saving
