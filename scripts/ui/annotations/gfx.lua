---@meta native.gfx
-- Drawing, in points from the top left corner. Colours are 0xRRGGBBAA. See engine/ui/bind_gfx.c.

---@alias Face "regular"|"bold"|"mono"

---@class native.gfx
---@field style fun(light: boolean, scale: number) Sets the world's theme, and the pixels to a point.
---@field clip fun(x: number, y: number, w: number, h: number)
---@field box fun(x: number, y: number, w: number, h: number, color: integer, corner?: number)
---@field disc fun(x: number, y: number, radius: number, color: integer)
---@field lines fun(points: number[], width: number, color: integer) Through x, y, x, y and so on.
---@field polygon fun(points: number[], color: integer)
---@field text fun(text: string, x: number, middle: number, color: integer, face: Face, size: number): number Gives its end.
---@field text_width fun(text: string, face: Face, size: number): number
---@field image fun(asset: string, x: number, y: number, w: number, h: number): boolean? Nothing if there is none.
---@field world fun(progress: number) The latest frame, with its agents that far through their move.
---@field save fun(path: string, w: number, h: number, draw: fun()): boolean, string Draws into a PNG file.
local gfx = {}
return gfx
