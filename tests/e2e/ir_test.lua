-- The IR as `throng check --ir` prints it, and as the reference back end runs it.
local test = require "support.test"
local throng = require "support.throng"

local FISH = [[
  world { size = vec(9, 9) }
  local Fish = species "fish" { vars = { energy = 0 } }
  function scene.setup() Fish:spawn { energy = 1 } Fish:spawn { energy = 20 } end
  function Fish:step()
    if self.energy > 10 then self.energy = self.energy / 2 + 1 end
  end
]]

test("check --ir prints a rule's operations, regions and lines", function()
  local result = throng.call("check", "--ir", throng.scene(FISH))
  test.equal(result.status, 0, result.err)
  local ten, energy = result.out:match "(n%d+) = constant 10\n.*block\n.-(n%d+) = load fish energy%.x\n"
  local mask = result.out:match(("(m%%d+) = less %s %s  ; scene%%.lua:5\n"):format(ten, energy))
  local region = "  if %s\n    n%%d+ = divide %s n%%d+\n    n%%d+ = add n%%d+ n%%d+\n  end\n"
  test.matches(result.out, region:format(mask, energy))
  test.matches(result.out, "store n%d+ fish energy%.x")
  assert(not throng.call("check", "scene.lua").out:find "uniform", "it is printed without --ir")
end)

test("a rule that does not compile has no IR, and other commands have no --ir", function()
  local slow = throng.scene((FISH:gsub("self.energy / 2", "#(self.energy .. '')")))
  local result = throng.call("check", "--ir", slow)
  test.matches(result.out, "fish: step is interpreted")
  assert(not result.out:find "uniform", result.out)
  test.matches(throng.call("run", slow, "--ir").err, "%-%-ir is an option of 'throng check'")
end)

-- Between them they have searches, fields, cell rules, rays, routes, births and deaths.
for _, name in ipairs { "ants", "evacuation", "life", "reef", "traffic", "wolves" } do
  test(name .. " gives one run at widths of 1, 4 and 64", function()
    local machine = throng.run(name, { steps = 2 })
    for _, width in ipairs { 1, 4 } do
      local reference = throng.run(name, { steps = 2, reference = width })
      test.equal(reference.hash, machine.hash)
      assert(next(reference.rules), "the scene has no rule")
      for rule, mode in pairs(reference.rules) do
        test.equal(mode, "compiled", rule)
      end
    end
  end)
end

test("a wrong width for the reference back end names the right ones", function()
  local result = throng.attempt(throng.scene(FISH), { reference = 3 })
  test.matches(result.err, "THRONG_REFERENCE must be 1, 2, 4")
end)
