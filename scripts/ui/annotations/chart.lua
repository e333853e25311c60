---@meta native.chart
-- The engine's chart renderer. See engine/gfx/chart.h and engine/ui/bind_chart.c.

---@class ChartAxis
---@field label? string
---@field log? boolean
---@field names? string[] They stand at 0, 1, 2... in place of numbers.
---@field whole? boolean
---@field min? number It reaches at least this far.
---@field max? number

---@class ChartLine
---@field name? string For the legend.
---@field style "marked"|"curve"|"earlier"|"bars"
---@field points string Each as ui.model.points packs it.
---@field color? string A name or a code, as a scene writes it.
---@field bar_width? number

---@class Chart
---@field title? string
---@field subtitle? string
---@field x ChartAxis
---@field y ChartAxis
---@field lines ChartLine[]

---Where an axis was drawn. On a logarithmic one, `low` and `high` are logarithms.
---@class ChartScale
---@field from number
---@field to number
---@field low number
---@field high number
---@field log boolean

---@class native.chart
---@field draw fun(chart: Chart, x: number, y: number, w: number, h: number, text_size: number): ChartScale, ChartScale
---@field key fun(x: number, y: number, w: number, color: string?, text_size: number) A short piece of a curve.
---@field save fun(path: string, charts: Chart[]): boolean, string One under another, into a PNG file.
local chart = {}
return chart
