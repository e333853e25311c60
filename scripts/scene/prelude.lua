-- Gives a scene its globals.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"
local params = require "scene.api.params"

local globals = engine.globals

-- A snapshot repeats declarations in this order, so a kind comes after those that its options can name.
for _, file in ipairs { "scene", "param", "world", "species", "field", "route", "obstacle", "console", "callbacks" } do
  for _, kind in ipairs(require("scene.kinds." .. file)) do
    declarations.register(kind)
  end
end

local numbers = require "scene.api.numbers"
globals.math.clamp, globals.math.random_normal = numbers.clamp, numbers.random_normal
globals.vec.random = numbers.random_vec

local lists = require "scene.api.lists"
globals.math.pick, globals.math.shuffle, globals.stats = lists.pick, lists.shuffle, lists.stats

require "scene.api.choosing" -- now, so that it holds the built-in functions whatever the scene does to them

globals.params = params.view
globals.steer = require "scene.api.steer"
check.guard_reads(globals.steer, "steer has no behaviour")

return globals
