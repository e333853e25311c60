-- Writes short random rules, without their stage, into the folder that is named.
local tests = arg[0]:match "^(.*)/fuzz/[^/]*$"
package.path = tests .. "/?.lua;" .. package.path

local generate = require "random_rules.generate"
local shell = require "support.shell"

local SEEDS, LONGEST = 400, 2500

local stage = shell.read(tests .. "/random_rules/stage.lua.in")
for seed = 1, SEEDS do
  local text = generate(seed)
  local first, last = text:find(stage, 1, true)
  text = text:sub(1, first - 1) .. text:sub(last + 1)
  if #text <= LONGEST then shell.write(("%s/seed_%d"):format(arg[1], seed), text) end
end
