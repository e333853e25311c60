-- Colours (0xRRGGBBAA) and sizes (points). `theme.color` always holds the current theme's colours.
local theme = {
  light = false,
  touch = false, -- sized for fingers
  scale = 1, -- as the user chose it
  largest = 1, -- the largest scale that the window has room for
  color = {},
}

theme.GAP, theme.PAD, theme.CORNER = 6, 12, 6
theme.SCALES = { 1, 1.25, 1.5, 1.75, 2 }

-- stylua: ignore
local COLORS = {
  --            dark        light
  backdrop  = { 0x0a0c11ff, 0xe3e6ebff },
  card      = { 0x191d26ff, 0xffffffff },
  border    = { 0x2a303dff, 0xcdd2daff },
  well      = { 0x10131aff, 0xf3f4f7ff },
  control   = { 0x282e3bff, 0xe9ecf1ff },
  hover     = { 0x353d4eff, 0xd8dde5ff },
  text      = { 0xe6eaf1ff, 0x1a202aff },
  faint     = { 0x97a1b3ff, 0x5a6473ff },
  accent    = { 0x6cc0f0ff, 0x0068a5ff },
  chosen    = { 0x1f4260ff, 0xcde5f7ff },
  on_accent = { 0x08141cff, 0xffffffff },
  warning   = { 0xf0b447ff, 0x8f5a00ff },
  danger    = { 0xff8f85ff, 0xb82a20ff },
  veil      = { 0x05070ab0, 0x3a425080 },
  keyword   = { 0xdb9bc4ff, 0x9c2f78ff },
  string    = { 0x6fd1abff, 0x00734fff },
  number    = { 0xf0b95cff, 0xa24f00ff },
  comment   = { 0x8591a5ff, 0x667080ff },
  call      = { 0x7cc6f2ff, 0x0b62a0ff },
}

-- The palette of Okabe and Ito, which stays distinct with the common kinds of colour blindness.
local SERIES = {
  { 0x56b4e9ff, 0x0072b2ff },
  { 0xe69f00ff, 0xd55e00ff },
  { 0x1fbf92ff, 0x009e73ff },
  { 0xcc79a7ff, 0xb5588eff },
  { 0xf0e442ff, 0x1a202aff },
  { 0xd55e00ff, 0xc78a00ff },
}

---@param light boolean
function theme.choose(light)
  theme.light = light
  for name, pair in pairs(COLORS) do
    theme.color[name] = pair[light and 2 or 1]
  end
end

--- No text is smaller than LEAST. With `touch`, no control is lower or narrower than TARGET.
---@param touch boolean
function theme.size_for(touch)
  local function size(for_mouse, for_finger) return touch and for_finger or for_mouse end
  theme.touch, theme.LEAST, theme.TARGET = touch, size(0, 14), size(0, 44)
  theme.TEXT, theme.SMALL, theme.CODE = size(13, 15), size(11.5, 14), size(12.5, 14)
  theme.LINE, theme.ROW = size(18, 21), size(26, 44)
end

--- The scale that applies.
---@return number
function theme.fitting_scale() return math.min(theme.scale, theme.largest) end

---@param n integer
---@return integer
function theme.series(n) return SERIES[(n - 1) % #SERIES + 1][theme.light and 2 or 1] end

---@param color integer
---@param opacity number from 0 to 1
---@return integer
function theme.fade(color, opacity) return color & ~0xff | math.floor(opacity * 255) end

theme.choose(false)
theme.size_for(false)
return theme
