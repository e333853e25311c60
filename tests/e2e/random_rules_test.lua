-- Random rules give the same bits, or the same error, compiled and interpreted.
-- THRONG_SEEDS=1-5000 in the environment runs longer. A failing scene is kept in the current folder.
local generate = require "random_rules.generate"
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local first, last = (os.getenv "THRONG_SEEDS" or test.size("1-150", "151-170")):match "^(%d+)%-(%d+)$"
assert(first, "THRONG_SEEDS must look like 1-5000")

local WIDTHS = { "baseline", "avx2" } -- the other seeds get the widest there is; baseline has no machine code on x86

local ORDERS = { "random", "update", "later", "id", "update" }
local COMPILED = {
  random = "ant: step is compiled",
  id = "ant: step is compiled",
  later = "later calls: compiled",
  update = "scene.update: compiled",
}

local function compare(text, risky, seed, order)
  local file, options = throng.scene(text), { steps = 3, seed = seed, simd = WIDTHS[seed % 4 + 1] }
  local compiled = throng.attempt(file, options)
  local interpreted = throng.attempt(file, throng.with(options, { interpret = true }))
  test.equal(compiled.err, interpreted.err)
  test.equal(compiled.status, interpreted.status, "status")
  if risky and compiled.status == 1 then return test.matches(compiled.err, "^scene%.lua:%d+: ") end
  test.equal(compiled.status, 0, compiled.err)
  test.equal(compiled.measures.digest, interpreted.measures.digest, "digest")
  test.equal(compiled.hash, interpreted.hash, "hash")
  for name, choice in pairs {
    ["the reference back end"] = { reference = 1 << seed % 7 },
    ["the batch machine"] = { backend = "batch" },
    ["scalar machine code"] = { backend = "scalar", simd = "avx2" },
  } do
    local other = throng.run(file, throng.with(options, choice))
    test.equal(other.measures.digest, interpreted.measures.digest, "digest on " .. name)
    test.equal(other.measures.noted, interpreted.measures.noted, "what was noted on " .. name)
    test.equal(other.hash, interpreted.hash, "hash on " .. name)
    for species, mode in pairs(compiled.rules) do
      test.equal(other.rules[species], mode, species .. " on " .. name)
    end
  end
  if risky then return end
  if not order then return scene.assert_compiled(compiled) end
  if text:find ":hatch" then return end -- in sequence, the interpreter copies the tables
  local report = throng.call("check", file, "--steps", "3", "--seed", tostring(seed)).out
  test.matches(report, COMPILED[order])
end

local function try(seed, order)
  local text, risky = generate(seed, order)
  assert(load(text, "=the generated scene"))
  local agreed, reason = pcall(compare, text, risky, seed, order)
  if agreed then return end
  local kept = shell.absolute(("random_rule_%d.lua"):format(seed))
  shell.write(kept, text)
  error(reason .. "\nThe scene is in " .. kept, 0)
end

for seed = tonumber(first), tonumber(last) do
  test(("seed %d."):format(seed), function() try(seed) end)
  local order = ORDERS[seed % #ORDERS + 1]
  test(("in sequence, by %s, with the seed of %d."):format(order, seed), function() try(seed, order) end)
end
