-- The shapes that a species can name. They are written just as a scene would write its own.

---A pair of an insect's legs.
---@param hip Vec
---@param knee Vec
---@param foot Vec
---@param phase number
---@return ShapePart
local function leg(hip, knee, foot, phase)
  local swing = { vec(), vec(0.22, 0), vec(0.5, 0) }
  return { line = { hip, knee, foot }, swing = swing, phase = phase, shade = -0.05, mirror = "alternate", detail = 2.5 }
end

---@type table<string, ShapeParts>
return {
  disc = { { ball = vec(), gloss = 0.25 } },
  square = { { polygon = { vec(-0.8, -0.8), vec(0.8, -0.8), vec(0.8, 0.8), vec(-0.8, 0.8) } } },
  arrow = {
    { polygon = { vec(1.3, 0), vec(-0.9, 0.8, 0.2), vec(-0.45, 0), vec(-0.9, -0.8, 0.2) } },
    { polygon = { vec(1.3, 0), vec(-0.45, 0), vec(-0.7, 0, -0.45) }, shade = -0.2 },
  },
  bird = {
    stride = 9,
    {
      polygon = { vec(0.45, 0.1), vec(0.35, 0.8, 0.1), vec(-0.55, 1.7), vec(-0.2, 0.7, 0.1), vec(-0.3, 0.1) },
      swing = { vec(), vec(0.05, -0.05, 0.35), vec(0.2, -0.25, 0.95), vec(0.05, -0.05, 0.35), vec() },
      mirror = true,
    },
    { polygon = { vec(-0.4, 0), vec(-1.3, 0.35), vec(-1.05, 0), vec(-1.3, -0.35) }, shade = -0.15 },
    { ball = vec(0.1, 0), radius = vec(0.9, 0.24), shade = 0.15, gloss = 0.3 },
  },
  fish = {
    stride = 5,
    {
      polygon = { vec(-0.6, 0), vec(-1.55, 0.35, 0.45), vec(-1.3, 0), vec(-1.55, -0.35, -0.45) },
      swing = { vec(0, 0.05), vec(0, 0.35), vec(0, 0.27), vec(0, 0.35) },
      shade = -0.15,
    },
    { polygon = { vec(0.45, 0.25), vec(-0.1, 0.7, -0.1), vec(0, 0.25) }, shade = -0.2, mirror = true, detail = 3 },
    { ball = vec(0.15, 0), radius = vec(1.05, 0.36, 0.45), gloss = 0.5 },
    { ball = vec(0.8, 0.2, 0.1), radius = 0.07, color = "#10131a", mirror = true, detail = 7 },
  },
  ant = {
    stride = 5,
    leg(vec(0.4, 0.1), vec(0.85, 0.7), vec(1.45, 1.05), 0),
    leg(vec(0.2, 0.1), vec(0.25, 0.85), vec(-0.1, 1.5), 0.5),
    leg(vec(0, 0.1), vec(-0.5, 0.8), vec(-1.45, 1.25), 0),
    {
      line = { vec(1.2, 0.15), vec(1.45, 0.6), vec(2.1, 0.7) },
      swing = { vec(), vec(0, 0.05), vec(0.05, 0.2) },
      width = 0.08,
      mirror = "alternate",
      detail = 4,
    },
    { ball = vec(-0.85, 0), radius = vec(0.72, 0.52), shade = 0.15, gloss = 0.5 },
    { ball = vec(0.25, 0), radius = vec(0.52, 0.27), shade = 0.05, gloss = 0.4 },
    { ball = vec(1.75, 0), radius = 0.58, color = "#9cf56e", gloss = 0.5, when = "load" },
    { ball = vec(0.98, 0), radius = vec(0.42, 0.37), shade = 0.25, gloss = 0.5 },
    { ball = vec(1.1, 0.24, 0.1), radius = 0.09, color = "#10131a", mirror = true, detail = 8 },
  },
  shark = {
    stride = 4,
    {
      polygon = { vec(-0.85, 0), vec(-1.7, 0.3, 0.6), vec(-1.35, 0), vec(-1.5, -0.2, -0.38) },
      swing = { vec(0, 0.07), vec(0, 0.4), vec(0, 0.27), vec(0, 0.33) },
      shade = -0.2,
    },
    { polygon = { vec(0.55, 0.2, -0.08), vec(-0.1, 0.85, -0.3), vec(0.1, 0.2, -0.08) }, shade = -0.2, mirror = true },
    { ball = vec(-0.55, 0), radius = vec(0.6, 0.15, 0.17), gloss = 0.4, swing = vec(0, 0.07) },
    { ball = vec(0.3, 0), radius = vec(1, 0.27, 0.29), gloss = 0.4 },
    { polygon = { vec(0.4, 0, 0.26), vec(-0.2, 0, 0.72), vec(-0.12, 0, 0.24) }, shade = -0.25 },
    { ball = vec(0.98, 0.16, 0.06), radius = 0.035, color = "#10131a", mirror = true, detail = 7 },
  },
  person = {
    stride = 5,
    {
      ball = vec(0.1, 0.3, -0.9),
      radius = vec(0.36, 0.19),
      shade = -0.5,
      swing = vec(0.55, 0),
      mirror = "alternate",
      detail = 3,
    },
    { ball = vec(), radius = vec(0.55, 0.98, 0.9), gloss = 0.35 },
    { ball = vec(0.1, 0, 1), radius = 0.42, shade = 0.45, gloss = 0.4, detail = 1.5 },
  },
}
