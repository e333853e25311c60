-- The scene's measures and histograms, and their export.
local chart = require("ui.kit.chart")
local commands = require("ui.shell.commands")
local document = require("ui.model.document")
local files = require("ui.model.files")
local gfx = require("native.gfx")
local layout = require("ui.kit.layout")
local notices = require("ui.model.notices")
local session = require("ui.model.session")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

local HEIGHT, PICTURE_WIDTH, PICTURE_HEIGHT, PICTURE_MARGIN = 88, 900, 240, 24

local together = false

local function draw_charts(height)
  local series, all = session.series, {}
  for i = 1, #series.names do
    all[i] = i
    if not together then chart.lines(series, { i }, height) end
  end
  if together and #all > 0 then chart.lines(series, all, height * 1.5) end
  for i, histogram in ipairs(session.report.histograms) do
    chart.bars(histogram, theme.series(#all + i), height)
  end
end

local function save_table(suffix, write) notices.saved(files.create(document.stem .. suffix, ".csv", write)) end

local function save_csv()
  local series, rows = session.series, { { "histogram", "from", "to", "count" } } ---@type Series, (string|number)[][]
  for _, histogram in ipairs(session.report.histograms) do
    local span = (histogram.max - histogram.min) / #histogram.counts
    for i, count in ipairs(histogram.counts) do
      rows[#rows + 1] = { histogram.name, histogram.min + (i - 1) * span, histogram.min + i * span, count }
    end
  end
  if #rows > 1 then save_table("-histograms", function(path) return files.write_rows(path, rows) end) end
  if #series.names == 0 then return end
  save_table("", function(path) return files.write_measures(path, series.names, series:packed()) end)
end

local function save_png()
  local function draw_page()
    return layout.stack(PICTURE_MARGIN, PICTURE_MARGIN, PICTURE_WIDTH - 2 * PICTURE_MARGIN, function()
      widgets.paragraph(("%s, seed %d, by step"):format(session.title(), session.seed), { face = "bold", size = 16 })
      draw_charts(PICTURE_HEIGHT)
    end)
  end
  local clip, blocked, height = layout.clip, layout.blocked, 0
  layout.blocked = true
  layout.within(layout.rect(0, 0, 0, 0), function() height = math.min(draw_page() + 2 * PICTURE_MARGIN, 4000) end)
  layout.clip = layout.rect(0, 0, PICTURE_WIDTH, height)
  notices.saved(files.create(document.stem .. "-plots", ".png", function(path)
    return gfx.save(path, PICTURE_WIDTH, height, function()
      gfx.box(0, 0, PICTURE_WIDTH, height, theme.color.card)
      draw_page()
    end)
  end))
  layout.clip, layout.blocked = clip, blocked
end

local function draw()
  local measures = #session.series.names
  if measures + #session.report.histograms == 0 then
    return widgets.note('Plot a number with measure("name", function() return ... end).')
  end
  draw_charts(measures + #session.report.histograms > 2 and HEIGHT - 12 or HEIGHT)
  if measures > 1 and widgets.switch("plots/together", "On one chart", together) ~= nil then together = not together end
  local clicked = widgets.buttons("plots", { "Save CSV", "Save PNG", "Experiment" })
  if clicked == 3 then return commands.find("panel.experiment").run() end
  if clicked then (clicked == 1 and save_csv or save_png)() end
end

---@type Panel
return { id = "plots", title = "Plots", side = "right", draw = draw }
