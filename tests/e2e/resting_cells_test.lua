-- Compiled rules skip the cells that rest, and the interpreter skips none. So the two must agree on every step.
local resume = require "support.resume"
local scene = require "support.scene"
local test = require "support.test"

-- Each of these leaves most of the world at rest, and then wakes a part of it in a way of its own.
local STAGE = [[
  world { size = %s }
  local land, wind, coarse = field "land" {}, field "wind" {}, field "coarse" { cell = 7 }
  local Ant = species "ant" {}
  local EAST, SOUTH, UP = vec(1, 0), vec(0, 1), vec(0, 0, 1)
  local WAYS, NEXT, level = { EAST, -SOUTH * 2, UP }, { [0] = 0, 2, 3, 3 }, 0
  local function anywhere() return world.size * vec(math.random(), math.random(), math.random()) end
  local function spark(on) on:set(anywhere(), 1) end
  local function catches(pos, from) return land:get(pos) == 0 and land:get(pos + from) == 1 end
  land:set(vec(0.5, 0.5, 0.5), 1) land:set(world.size - vec(0.5, 0.5, 0.5), 1) spark(land)
  local function event() end
  function land:step(pos)
    %s
  end
  %s
  local digest = 0
  function scene.update()
    if world.steps %% 4 == 0 then event() end
    digest = (digest * 31 + land:sum() + wind:sum()) %% 1e9
  end
  measure("digest", function() return digest end)]]

local SPREAD = "if self:get(pos) == 0 and self:around(pos) > 0 then return 1 end"

local CASES = {
  { "the cells round it", SPREAD },
  {
    "cells two away",
    "if catches(pos, SOUTH * 2) or catches(pos, -EAST * 2) or catches(pos, UP * 2) then return 1 end",
  },
  {
    "cells far away",
    "if catches(pos, SOUTH * 5) or catches(pos, EAST * 70) or catches(pos, UP * 3) then return 1 end",
  },
  { "the cells round a cell", "if self:around(pos + SOUTH * 2) > 0 then return 1 end" },
  { "the cells beside it", "if self:around(pos, 4) > 0 then return 1 end" },
  { "a slope", "if self:gradient(pos - SOUTH * 2).y ~= 0 then return 1 end" },
  {
    "one fixed cell",
    "if pos.x < 3 then return self:get(vec(90, 2)) end",
    "event = function() land:add(vec(90, 2), 1) end",
  },
  { "ways from a list", "for _, way in ipairs(WAYS) do if catches(pos, way) then return 1 end end" },
  { "chance", "if self:get(pos) == 0 and self:around(pos) > 0 and math.random() < 0.02 then return 1 end" },
  { "chance alone", "if pos.y < 1 and math.random_normal() > 3 then return self:get(pos) + 1 end" },
  { "the clock", "if world.steps == 7 then return 2 end" },
  { "a variable", "if pos.x < level then return 2 end", "event = function() level = level + 1 end" },
  { "a table", "return NEXT[self:get(pos)]", "event = function() NEXT[3] = (NEXT[3] + 1) % 4 end" },
  { "a sum", "if pos.x < wind:sum() then return 2 end", "event = function() spark(wind) end" },
  { "its own cell being set", "if self:get(pos) == 1 then return 5 end", "event = function() spark(land) end" },
  { "another field", "return wind:get(pos + EAST)", "event = function() spark(wind) end" },
  {
    "either of two fields",
    "return (pos.x < 50 and wind or coarse):get(pos)",
    "event = function() spark(wind) spark(coarse) end",
  },
  { "a field that fades", "return wind:get(pos)", "spark(wind) event = function() wind.decay = 1 - wind.decay end" },
  {
    "another rule",
    "return wind:get(pos)",
    "function wind:step(pos) return math.min(self:around(pos), 1) end spark(wind)",
  },
  {
    "an applied rule",
    "return wind:get(pos)",
    "event = function() wind:apply(function(_, p) if p.x < 1 then return world.steps end end) end",
  },
  { "a deposit", "return wind:get(pos) * 2", "Ant:spawn { speed = 99 } function Ant:step() wind:add(self.pos, 1) end" },
  {
    "an agent's set",
    "return wind:get(pos)",
    "Ant:spawn { speed = 99 } function Ant:step() wind:set(self.pos, 1) end",
  },
  { "an agent", "for _ in Ant:near(pos, 1) do return 3 end", "Ant:spawn { speed = 99 }" },
  { "what it adds", "if self:get(pos) == 1 then wind:add(pos, 1) end" },
  { "what it sets", "if self:get(pos) == 1 then wind:set(pos, 1) end", "event = function() wind:fill(0) end" },
  {
    "a new wall",
    "return wind:around(pos)",
    "wind:fill(1) event = function() obstacle { center = anywhere(), radius = 2 } end",
  },
  { "a new rule", "", "event = function() function land:step(pos) return self:get(pos) + 1 end end" },
  {
    "a step without it",
    SPREAD,
    "local step = land.step event = function() land.step = not land.step and step or nil spark(land) end",
  },
}

for _, case in ipairs(CASES) do
  test("a cell wakes for " .. case[1], function()
    for _, size in ipairs { "vec(150, 24), wrap = true", 'vec(66, 9, 9), wrap = "z"' } do
      scene.assert_compiled(scene.agrees(STAGE:format(size, case[2], case[3] or ""), { steps = 10 }))
    end
  end)
end

test("a fire resumes", function()
  local text = STAGE:format("vec(150, 24)", SPREAD, "event = function() print(land:sum()) end")
  resume.text(text, 5, 12)
end)
