-- Scenes that check themselves. Each runs compiled and interpreted, and the two runs must agree.
--
-- A scene given here finds `same(actual, expected)`, `near(actual, expected, tolerance)` and `fails(fn, text)` among
-- its locals. They count their calls, so they do not compile: a step stores its result for scene.update to check.
local test = require "support.test"
local throng = require "support.throng"

local scene = {}

-- On one line, so that messages give the scene's own line numbers.
local CHECKS = ([[
local checks = 0
local function verdict(ok, actual, expected)
  checks = checks + 1
  if not ok then error("expected " .. tostring(expected) .. ", got " .. tostring(actual), 3) end
end
local function same(a, b) verdict(a == b and math.type(a) == math.type(b), a, b) end
local function near(a, b, tolerance)
  verdict((type(b) == "number" and math.abs(a - b) or (a - b):length()) <= (tolerance or 1e-12), a, b)
end
local function fails(fn, text)
  local ok, message = pcall(fn)
  verdict(not ok and message:find(text or "", 1, true), ok and "no error" or message, text or "an error")
end
]]):gsub("%s+", " ")

-- Gives the compiled run. It takes one step unless the options say otherwise.
function scene.agrees(text, options)
  local file = throng.scene(text)
  options = throng.with({ steps = 1 }, options or {})
  local compiled = throng.run(file, options)
  local interpreted = throng.run(file, throng.with(options, { interpret = true }))
  test.equal(compiled.hash, interpreted.hash, "compiled against interpreted")
  test.equal(compiled.err, interpreted.err, "what the scene printed")
  for name, value in pairs(interpreted.measures) do
    test.equal(compiled.measures[name], value, name)
  end
  return compiled
end

function scene.holds(text, options)
  local run = scene.agrees(CHECKS .. text .. '\nmeasure("checks", function() return checks end)', options)
  test.differ(run.measures.checks, 0, "checks made")
  return run
end

-- Asserts that the latest scene had rules, and that all of them ran compiled.
function scene.assert_compiled(run)
  assert(next(run.rules), "the scene has no rule")
  for name, mode in pairs(run.rules) do
    if mode ~= "compiled" then error(name .. " ran " .. mode .. ":\n" .. throng.call("check", "scene.lua").out, 0) end
  end
  return run
end

function scene.holds_compiled(text, options) return scene.assert_compiled(scene.holds(text, options)) end

return scene
