-- Steps that run one after another, against the same loops written out in scene.update.
local resume = require "support.resume"
local scene = require "support.scene"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function fill(template, words) return (template:gsub("%$(%w+)", words)) end

local function same_run(template, one, other, steps)
  local run = scene.agrees(fill(template, one), { steps = steps })
  test.equal(run.hash, throng.run(throng.scene(fill(template, other)), { steps = steps }).hash)
  return run
end

local HERD = [[
  world { size = $size, wrap = true }
  local Cow = species "cow" { $order vars = { coins = 5 } }
  for _ = 1, 150 do Cow:spawn {} end
  function Cow:$name(dt)
    local other = self:nearest(3)
    if other then other.coins, self.coins = other.coins + 1, self.coins - dt end
    if other and math.random() < 0.1 then other:die() end
    if math.random() < 0.1 then Cow:spawn { pos = self.pos } end
    self.pos = self.pos + vec.polar(math.random() * 7)
  end
  $update]]

for order, loop in pairs { random = "shuffled", id = "all" } do
  for _, size in ipairs { "vec(30, 30)", "vec(12, 12, 12)" } do
    test(("order = %q is a loop over %s(), in a world of %s"):format(order, loop, size), function()
      local update = ("function scene.update(dt) for cow in Cow:%s() do cow:act(dt) end end"):format(loop)
      local run = same_run(
        HERD,
        { size = size, order = ("order = %q,"):format(order), name = "step", update = "" },
        { size = size, order = "", name = "act", update = update },
        12
      )
      assert(run.rules.cow and not run.update)
    end)
  end
end

for _, size in ipairs { "vec(7, 5)", "vec(4, 3, 5)" } do
  test("cells in order of id go row by row and store at once, in a world of " .. size, function()
    local template = [[
      world { size = $size, wrap = true }
      local heat = field "heat" { $order }
      function heat:$name(pos) if math.random() < 0.7 then return self:around(pos) % 11 + 1 end end
      $update]]
    same_run(template, { size = size, order = 'order = "id"', name = "step", update = "" }, {
      size = size,
      order = "",
      name = "act",
      update = "function scene.update() for p in heat:cells() do heat:set(p, heat:act(p) or heat:get(p)) end end",
    }, 4)
  end)
end

test(
  "every order of three agents, and of three cells, is equally likely",
  function()
    scene.holds(
      [[
    world { size = vec(3, 1) }
    local Dot, row = species "dot" { order = "random" }, field "row" { order = "random" }
    for _ = 1, 3 do Dot:spawn {} end
    local dots, cells, seen = "", "", {}
    function Dot:step() dots = dots .. self.id end
    function row:step(pos) cells = cells .. math.floor(pos.x) end
    function scene.update()
      seen[dots .. cells], dots, cells = (seen[dots .. cells] or 0) + 1, "", ""
      if world.steps < 1800 then return end
      local kinds, chi_square = 0, 0
      for _, count in pairs(seen) do kinds, chi_square = kinds + 1, chi_square + (count - 50) ^ 2 / 50 end
      same(kinds, 36)
      same(chi_square < 66.6, true) -- 35 degrees of freedom, p = 0.001
    end]],
      { steps = 1800 }
    )
  end
)

local PHASES = [[
  world { size = vec(1, 1) }
  local log = ""
  local A = species "a" { order = "id" }
  local b = field "b" { order = "random" }
  local Plain, plain = species "plain" {}, field "plain" {}
  local C = species "c" { order = "random" }
  A:spawn {} Plain:spawn {} C:spawn {}
  local function late() log = log .. "L" end
  function Plain:step() self:later(late) end
  function plain:step(pos) return self:get(pos) + 1 end
  function A:step() log = log .. "A" .. world.steps .. plain:sum() C:spawn {} end
  function b:step() log = log .. "b" end
  function C:step() log = log .. "C" end
]]

test("turns come after the fields, in order of declaration, before later and update; the newborn wait", function()
  local run = scene.holds(
    PHASES .. 'function scene.update() same(log, world.steps == 1 and "A01.0bCL" or "A12.0bCCL") log = "" end',
    { steps = 2 }
  )
  test.equal(run.update, "interpreted")
  assert(run.rules.a and run.rules.b and run.rules.c)
end)

test(
  "a snapshot keeps the order of declaration across species and fields",
  function() resume.text(PHASES .. "function scene.update() print(log, math.random()) end") end
)

test("only a world with an order needs format 2", function()
  for format, options in ipairs { "", 'order = "id"' } do
    throng.run(throng.scene(('species "dot" { %s }'):format(options)), { steps = 1, save = "saved.throng" })
    test.equal(string.unpack("<I8", shell.read(shell.scratch "saved.throng"), 9), format)
  end
end)

test(
  "a wrong order names the valid ones",
  function()
    scene.holds [[
    fails(function() species "a" { order = "shuffled" } end, '"together", "random" or "id"')
    fails(function() field "a" { order = true } end, '"together", "random" or "id"')
    local Dot, grass = species "dot" { order = "id" }, field "grass" { order = "together" }
    same(Dot.order .. grass.order, "idtogether")
    fails(function() Dot.order = "random" end, "in the declaration")
    fails(function() grass.order = "random" end, "in the declaration")]]
  end
)

test(
  "a scene's own order stays its own",
  function()
    scene.holds_compiled [[
    order = 3
    local Dot, Shop, grass = species "dot" { vars = { order = 1 } }, species "shop" {}, field "grass" {}
    same(Dot.order, nil) same(grass.order, nil)
    Dot.order, grass.order, grass.border = { 2 }, "tall", 4
    function Shop:order() return grass.border end
    local dot, shop = Dot:spawn {}, Shop:spawn {}
    function Dot:step() self.order = order + Dot.order[1] + shop:order() end
    function scene.update() same(dot.order, 9.0) same(grass.order, "tall") end]]
  end
)

test(
  "changing another agent in a together rule offers later and order",
  function()
    scene.holds [[
    local Dot = species "dot" {}
    local a, b = Dot:spawn {}, Dot:spawn {}
    function Dot:step()
      local function push() (self == a and b or a).mass = 2 end
      fails(push, "self:later(fn, other)")
      fails(push, 'order = "random"')
    end]]
  end
)
