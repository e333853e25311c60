-- Where the panels go: a stack of cards on each side of the world, and a bench for the code and the console.
-- The stacks join when the window is too narrow for both, and lie under the world when it is upright.
-- A phone has room for one panel at a time.
local access = require("ui.kit.access")
local input = require("ui.kit.input")
local large_plot = require("ui.panels.plots.large")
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
---@field elastic? boolean takes the height that the rest of its stack leaves, and scrolls inside that
---@field tab? boolean always has a button in the menu, and so needs no heading when it is shown alone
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

local MARGIN, MIN_WORLD, LEAST_ELASTIC = 8, 380, 0.42
local LEAST_ELASTIC_UPRIGHT = 0.33 -- under the world a stack is short, and the first plot must still fit
local PHONE_WIDTH, PHONE_HEIGHT, LEAST_SIDE_BY_SIDE = 600, 340, 520

local last_tab = "about"
local alone = false -- there is room for only one panel
local waiting = {} ---@type table<string, boolean> those that are open, but behind it

---@param panel Panel
---@return boolean
function dock.shown(panel) return state.open[panel.id] == true and not waiting[panel.id] end

---@param panel Panel
function dock.toggle(panel)
  local open = not dock.shown(panel) or state.zen or alone and panel.tab == true
  if alone and open then large_plot.close() end
  state.open[panel.id], state.zen, state.reveal = open, false, open and panel.id or nil
  local react = open and panel.on_open or not open and panel.on_close
  if react then react() end
end

---@param shown boolean
function dock.show_gallery(shown)
  state.gallery, state.more, input.focus = shown or not session.name, false, nil
  session.hide(state.gallery)
end

---@class Arrangement
---@field world Rect
---@field uncovered number how much of its width no panel lies over
---@field stacks { id: string, rect: Rect, panels: Panel[] }[]
---@field bench? { rect: Rect, panels: Panel[] }

--- Takes a strip from one edge of the world. Neighbours share their margin.
---@param edge "left"|"right"|"bottom"
---@return Rect
local function cut(world, edge, size)
  if edge == "bottom" then
    world.h = world.h - size + MARGIN
    return layout.rect(world.x, world.y + world.h - MARGIN, world.w, size)
  end
  local x = edge == "left" and world.x or world.x + world.w - size
  world.x, world.w = world.x + (edge == "left" and size - MARGIN or 0), world.w - size + MARGIN
  return layout.rect(x, world.y, size, world.h)
end

local function add(plan, id, rect, panels)
  if id == "bench" then
    plan.bench = { rect = layout.inset(rect, MARGIN), panels = panels }
  else
    table.insert(plan.stacks, { id = id, rect = rect, panels = panels })
  end
end

--- The panel that was last opened, or else the last tab that was in front.
local function choose_one(open)
  local chosen
  for _, id in ipairs { last_tab, state.front } do
    for _, panel in ipairs(open) do
      chosen = panel.id == id and panel or chosen
    end
  end
  chosen = chosen or open[1]
  for _, panel in ipairs(open) do
    waiting[panel.id] = panel ~= chosen
  end
  if chosen.tab then last_tab = chosen.id end
  return chosen
end

local function arrange_one(plan, panel)
  local world = plan.world
  local upright = world.h > world.w or world.w < LEAST_SIDE_BY_SIDE
  local size = upright and world.h - math.min(world.w * 0.72, world.h / 2) or math.max(world.w * 0.45, 300)
  local rect = cut(world, upright and "bottom" or "right", math.floor(size))
  add(plan, panel.side == "bench" and "bench" or "alone/" .. panel.id, rect, { panel })
end

local function arrange_upright(plan, sides)
  local world = plan.world
  local under = math.floor(world.h - math.min(world.w * 0.6, world.h * 0.44))
  if #sides.bench > 0 then
    under = under // 2
    add(plan, "bench", cut(world, "bottom", under + 120), sides.bench)
  end
  if #sides.left + #sides.right == 0 then return end
  local rest = cut(world, "bottom", under)
  if #sides.left > 0 then add(plan, "left", #sides.right > 0 and cut(rest, "left", rest.w // 2) or rest, sides.left) end
  if #sides.right > 0 then add(plan, "right", rest, sides.right) end
end

--- In one stack, text that gives way comes last.
local function join(sides)
  for _, elastic in ipairs { false, true } do
    for _, panel in ipairs(sides.right) do
      if (panel.elastic or false) == elastic then table.insert(sides.left, panel) end
    end
  end
  sides.right = {}
end

local function arrange_wide(plan, sides)
  local world = plan.world
  local widths = { left = theme.touch and 280 or 256, right = math.floor(math.max(math.min(world.w * 0.23, 420), 300)) }
  if #sides.bench > 0 then
    local share = #sides.left + #sides.right > 0 and 0.42 or 0.58
    add(plan, "bench", cut(world, "right", math.floor(math.max(math.min(world.w * share, 960), 340))), sides.bench)
  end
  local between, floating = world.w - (#sides.left > 0 and widths.left or 0) - widths.right, {}
  if between < MIN_WORLD then join(sides) end
  for i = #sides.right, 1, -1 do
    if sides.right[i].floats and between >= 2.5 * widths.left then
      table.insert(floating, table.remove(sides.right, i))
    end
  end
  for _, side in ipairs { "left", "right" } do
    if #sides[side] > 0 then add(plan, side, cut(world, side, widths[side]), sides[side]) end
  end
  if #floating == 0 then return end
  add(plan, "floating", layout.rect(world.x + world.w - widths.left, world.y, widths.left, world.h), floating)
  plan.uncovered = world.w - widths.left + MARGIN
end

---@param area Rect
---@return Arrangement
function dock.arrange(area)
  local open, sides = {}, { left = {}, right = {}, bench = {} }
  for _, panel in ipairs(dock.PANELS) do
    if state.open[panel.id] and (session.report or panel.side == "bench") then
      table.insert(open, panel)
      table.insert(sides[panel.side], panel)
    end
  end
  alone, waiting = area.w < PHONE_WIDTH or area.h < PHONE_HEIGHT, {}
  state.front = state.reveal or state.front
  local plan = { world = layout.rect(area.x, area.y, area.w, area.h), stacks = {} }
  if not alone then
    (area.h > area.w * 1.1 and arrange_upright or arrange_wide)(plan, sides)
  elseif large_plot.showing() then -- it is the one panel, and takes the world's place too
    for _, panel in ipairs(open) do
      waiting[panel.id] = true
    end
  elseif #open > 0 then
    arrange_one(plan, choose_one(open))
  end
  plan.uncovered = plan.uncovered or plan.world.w
  return plan
end

--- With a height, what is under the heading scrolls inside that.
local function draw_panel(panel, bottom, height)
  access.within(panel.title, function()
    local column, headed = layout.column, not (alone and panel.tab)
    local top, first = column.y, #access.items + 1
    local function draw()
      if headed and widgets.heading(panel.id, panel.title) then dock.toggle(panel) end
      panel.draw(bottom)
      -- An on-screen keyboard may leave room for one panel, which must be the one that is typed in.
      for i = first, #access.items do
        local id = access.items[i].id
        if id and id == (input.focus or access.current) then state.front = panel.id end
      end
    end
    if not height then return draw() end
    local id, inner = "inside/" .. panel.id, theme.PAD - 2
    local row = layout.row(math.min(layout.recall(id) - 2 * inner, height - 2 * theme.PAD))
    layout.scroll(id, layout.rect(row.x - inner, top - inner, row.w + 2 * inner, row.h + 2 * inner), inner, draw)
  end)
end

--- What the other cards of its stack leave for an elastic one.
local function height_left(stack, elastic)
  local left = stack.rect.h - 2 * MARGIN
  for _, panel in ipairs(stack.panels) do
    if panel ~= elastic then left = left - layout.recall("stacked/" .. panel.id) end
  end
  local least = layout.screen.h > layout.screen.w and LEAST_ELASTIC_UPRIGHT or LEAST_ELASTIC
  return math.max(left, math.floor(stack.rect.h * least))
end

local function draw_stack(stack)
  local rect = stack.rect
  layout.scroll(stack.id, rect, MARGIN, function()
    for i, panel in ipairs(stack.panels) do
      local top, height = layout.column.y, panel.elastic and i < #stack.panels and height_left(stack, panel) or nil
      widgets.card("card/" .. panel.id, function() draw_panel(panel, nil, height) end)
      if state.reveal == panel.id and not layout.unsettled and session.caught_up() then
        local below = layout.column.y + 2 - (rect.y + rect.h)
        layout.scroll_by(stack.id, math.min(math.max(below, 0), top - rect.y - MARGIN))
        state.reveal = nil
      end
      if panel.draw_after then access.within(panel.title, panel.draw_after) end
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
    if state.reveal == panel.id then state.reveal = nil end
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
