-- Every form that docs/netlogo.md teaches for a step is compiled, and agrees with the interpreter.
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"

local STAGE = [[
  world { size = vec(12, 9), wrap = true, dt = 1 }
  local Wolf, Sheep, scent = species "wolf" { vars = { energy = 0, got = false } }, species "sheep" {}, field "scent" {}
  local function hungry(wolf) return wolf.energy < 5 end
  function scene.setup()
    for i = 1, 70 do Wolf:spawn { energy = i // 8 } Sheep:spawn {} scent:set(Sheep:random().pos, 1) end
  end
  function Wolf:step()
    local other = self:nearest(99)
    if other then %s end
  end
]]

-- What a form gives is kept, so that the compiler cannot drop it.
local function statement(form)
  if load("return " .. form) then
    return ("local got = %s if type(got) == 'table' then self.energy = #got else self.got = got or false end"):format(
      form
    )
  end
  return (form:gsub("%.%.%.", "self.energy = self.energy + 1"))
end

local section = assert(shell.read(shell.root .. "/docs/netlogo.md"):match "\n## Inside a step\n(.-)\n## ")
local forms = 0
for cell in section:gmatch "([^|\n]*)|\n" do
  for form in cell:gmatch "`(.-)`" do
    forms = forms + 1
    test(form, function() scene.assert_compiled(scene.agrees(STAGE:format(statement(form)), { steps = 2 })) end)
  end
end

test("the page's forms are found", function() assert(forms > 50, forms) end)
