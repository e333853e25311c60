---@meta
-- What scripts/scene/session/report.lua says of a scene.

---@class Report
---@field title string
---@field about string
---@field hash? string Only while it rests and the timing panel is open.
---@field index string
---@field indexes string[]
---@field timing { step: number, frame: number, dt: number, phases: { name: string, seconds: number }[] }
---@field rules { species: string, compiled: boolean, notes: string[] }[]
---@field measures string[]
---@field histograms Histogram[]
---@field params Control[]
---@field buttons string[]
---@field keys { key: string, about: string }[]
---@field tools ToolInfo[]
---@field panels { name: string, controls: Control[] }[]
---@field inspected? Inspected

---A parameter, or a widget of a scene's own panel.
---@class Control: Range
---@field kind? string
---@field name string
---@field label string
---@field value any
---@field choices? any[]
---@field restart? boolean

---@class Histogram
---@field name string
---@field min number
---@field max number
---@field counts integer[]

---@class ToolInfo
---@field name string
---@field about? string
---@field choices? string[]
---@field in_hand? boolean
---@field spacing? number
---@field hovers boolean

---@class Inspected
---@field id integer
---@field species string
---@field alive boolean
---@field variables { name: string, value: string|boolean, fixed: boolean? }[]
---@field senses string[]
