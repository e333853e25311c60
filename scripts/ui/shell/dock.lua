-- Where the panels go: a stack of cards on each side of the world, and a bench for the code and the console.
-- The right stack joins the left when both fit in one, or when the window is too narrow for all three.
local input = require("ui.kit.input")
local layout = require("ui.kit.layout")
local session = require("ui.model.session")
local state = require("ui.model.state")
local theme = require("ui.kit.theme")
local widgets = require("ui.kit.widgets")

---@class Panel
---@field id string
---@field title string
---@field side "left"|"right"|"bench"
---@field draw fun(bottom: number) on the bench it fills the column down to `bottom`
---@field floats? boolean alone on its side, it lies over the world, so that opening it moves nothing
---@field share? number of the bench's height
---@field draw_after? fun() more cards under its own
---@field on_open? fun()
---@field on_close? fun()

local dock = {}

--- In the order in which they stack. To add a panel, list it here, and give it a key in keymap.lua.
dock.PANELS = {} ---@type Panel[]
for i, name in ipairs {
  "about",
  "tools",
  "controls",
  "view",
  "inspector",
  "plots",
  "experiment",
  "timing",
  "code",
  "console",
} do
  dock.PANELS[i] = require("ui.panels." .. name)
end

local MARGIN, STACK_WIDTH, MIN_WORLD = 8, 264, 300

---@param panel Panel
function dock.toggle(panel)
  local open = not state.open[panel.id] or state.zen
  state.open[panel.id], state.zen, state.reveal = open, false, open and panel.id or nil
  local react = open and panel.on_open or not open and panel.on_close
  if react then react() end
end

---@param shown boolean
function dock.show_gallery(shown)
  state.gallery, input.focus = shown or not session.name, nil
  session.hide(state.gallery)
end

-- Decided only when the panels or the window change, so that a card that grows does not make the others jump.
local together, decided_for, deciding_for = false, "", ""

local function fit_together(sides, area)
  local height, situation = 2 * MARGIN, { area.h, session.name, session.report ~= nil and "" or "waiting" }
  for _, side in ipairs { sides.left, sides.right } do
    for _, panel in ipairs(side) do
      if not panel.floats then
        height, situation[#situation + 1] = height + layout.recall("stacked/" .. panel.id), panel.id
      end
    end
  end
  deciding_for = table.concat(situation, " ")
  if deciding_for ~= decided_for then together = height <= area.h end
  return together
end

--- Call at the end of a frame.
function dock.settle() decided_for = deciding_for end

---@class Arrangement
---@field world Rect
---@field uncovered number how much of its width no panel lies over
---@field stacks { id: string, rect: Rect, panels: Panel[] }[]
---@field bench? { rect: Rect, panels: Panel[] }

---@param area Rect
---@return Arrangement
function dock.arrange(area)
  local sides = { left = {}, right = {}, bench = {} }
  for _, panel in ipairs(dock.PANELS) do
    if state.open[panel.id] and (session.report or panel.side == "bench") then
      table.insert(sides[panel.side], panel)
    end
  end
  local bench_share = #sides.left + #sides.right > 0 and 0.42 or 0.58
  local bench_width = #sides.bench > 0 and math.floor(math.max(math.min(area.w * bench_share, 960), 340)) or 0
  local narrow = area.w - bench_width - STACK_WIDTH * (#sides.left > 0 and 2 or 1) < MIN_WORLD
  if narrow or fit_together(sides, area) then
    local right = {}
    for _, panel in ipairs(sides.right) do
      table.insert(panel.floats and not narrow and right or sides.left, panel)
    end
    sides.right = right
  end

  local world = layout.rect(area.x, area.y, area.w, area.h)
  local function cut(width, from_left)
    world.x, world.w = world.x + (from_left and width - MARGIN or 0), world.w - width + MARGIN
    return layout.rect(from_left and area.x or world.x + world.w - MARGIN, area.y, width, area.h)
  end
  local plan, covered = { world = world, stacks = {} }, 0
  if #sides.bench > 0 then plan.bench = { rect = layout.inset(cut(bench_width), MARGIN), panels = sides.bench } end
  for _, side in ipairs { "left", "right" } do
    if #sides[side] == 1 and sides[side][1].floats and side == "right" and world.w >= 2.5 * STACK_WIDTH then
      covered = STACK_WIDTH - MARGIN
      local rect = layout.rect(world.x + world.w - STACK_WIDTH, area.y, STACK_WIDTH, area.h)
      table.insert(plan.stacks, { id = side, rect = rect, panels = sides[side] })
    elseif #sides[side] > 0 then
      table.insert(plan.stacks, { id = side, rect = cut(STACK_WIDTH, side == "left"), panels = sides[side] })
    end
  end
  plan.uncovered = world.w - covered
  return plan
end

local function draw_panel(panel, bottom)
  local closed = widgets.heading(panel.id, panel.title)
  panel.draw(bottom)
  if closed then dock.toggle(panel) end
end

local function draw_stack(stack)
  local rect = stack.rect
  layout.scroll(stack.id, rect, MARGIN, function()
    for _, panel in ipairs(stack.panels) do
      local top = layout.column.y
      widgets.card("card/" .. panel.id, function() draw_panel(panel) end)
      if state.reveal == panel.id and not layout.unsettled and session.caught_up() then
        local below = layout.column.y + 2 - (rect.y + rect.h)
        layout.scroll_by(stack.id, math.min(math.max(below, 0), top - rect.y - MARGIN))
        state.reveal = nil
      end
      if panel.draw_after then panel.draw_after() end
      layout.remember("stacked/" .. panel.id, layout.column.y - top)
    end
  end)
  if layout.recall(stack.id) > rect.h then layout.cover(rect) end
end

local function draw_bench(bench)
  local shares = 0
  for _, panel in ipairs(bench.panels) do
    shares = shares + panel.share
  end
  local area, y = bench.rect, bench.rect.y
  for _, panel in ipairs(bench.panels) do
    local rect = layout.rect(area.x, y, area.w, math.floor((area.h + theme.GAP) * panel.share / shares) - theme.GAP)
    local inner = layout.inset(rect, theme.PAD)
    widgets.surface(rect)
    layout.stack(inner.x, inner.y, inner.w, function() draw_panel(panel, inner.y + inner.h) end)
    y = y + rect.h + theme.GAP
  end
end

---@param plan Arrangement
function dock.draw(plan)
  for _, stack in ipairs(plan.stacks) do
    draw_stack(stack)
  end
  if plan.bench then draw_bench(plan.bench) end
end

return dock
