-- The behaviour library, against geometry worked by hand and against what each behaviour is for.
local scene = require "support.scene"
local test = require "support.test"
local throng = require "support.throng"

-- Checks wishes in a compiled step. Me is at HERE, heading along x; each case is an expression and its value.
local function wishes(size, setup, cases)
  local vars, steps, checks = {}, {}, {}
  for i, case in ipairs(cases) do
    vars[i] = ("w%d = vec()"):format(i)
    steps[i] = ("self.w%d = %s"):format(i, case[1])
    checks[i] = ("near(me.w%d, %s, 1e-9)"):format(i, case[2])
  end
  scene.holds_compiled(([[
    world { size = %s, wrap = "y" }
    local HERE = vec(10, 1, world.size.z / 2)
    local Me, Other = species "me" { vars = { %s } }, species "other" {}
    local me, other
    local function put(Kind, offset, vel) return Kind:spawn { pos = HERE + offset, vel = vel } end
    function scene.setup() me = put(Me, vec(), vec(2, 0)) %s end
    function Me:step() if self == me then %s end end
    function scene.update()
    %s end
  ]]):format(size, table.concat(vars, ", "), setup, table.concat(steps, " "), table.concat(checks, "\n")))
end

for name, size in pairs { ["2D"] = "vec(40, 30)", ["3D"] = "vec(40, 30, 20)" } do
  test(
    "flocking wishes, with a neighbour over an edge and one behind, in " .. name,
    function()
      wishes(size, "put(Me, vec(0, -3), vec(0, 4)) put(Me, vec(-1, 0), vec(3, 0)) put(Other, vec(1, 0), vec(0, -1))", {
        { "steer.separate(self, 4)", "vec(0.75, 0.25)" },
        { "steer.separate(self, 4, nil, 4)", "vec(0, 0.25)" },
        { "steer.separate(self, 2, Other)", "vec(-0.5, 0)" },
        { "steer.separate(self, 0)", "vec()" },
        { "steer.align(self, 4)", "vec(0.6, 0.8)" },
        { "steer.align(self, 4, nil, 4)", "vec(0, 1)" },
        { "steer.align(self, 4, nil, 3)", "vec()" },
        { "steer.align(self, 4, nil, 2 * math.pi)", "vec(0.6, 0.8)" },
        { "steer.cohere(self, 4)", "vec(-1, -3) / math.sqrt(10)" },
        { "steer.cohere(self, 4, nil, 4)", "vec(0, -1)" },
        { "steer.flock(self, 4, 2)", "vec(3, 0) + vec(1.8, 2.4) + vec(-1, -3) / math.sqrt(10)" },
        { "steer.flock(self, 4, 4, { 4, 20, 300 }, 4)", "vec(0, 1 + 20 - 300)" },
      })
    end
  )

  test(
    "wishes about places and other agents, in " .. name,
    function()
      wishes(size, "other = put(Other, vec(8, 0), vec(0, 6)) put(Other, vec(-5, 0), vec())", {
        { "steer.seek(self, HERE + vec(3, 26))", "vec(0.6, -0.8)" },
        { "steer.seek(self, HERE + vec(3, 4), 20)", "vec(0.6, 0.8) * 0.75" },
        { "steer.seek(self, HERE + vec(3, 4), 5)", "vec()" },
        { "steer.seek(self, HERE + vec(3, 4), nil, 1.8)", "vec()" },
        { "steer.seek(self, nil)", "vec()" },
        { "steer.flee(self, HERE + vec(3, 4), 10, 1.9)", "vec(-0.3, -0.4)" },
        { "steer.arrive(self, HERE + vec(3, 4), 10)", "vec(0.3, 0.4)" },
        { "steer.arrive(self, HERE + vec(3, 4), 2)", "vec(0.6, 0.8)" },
        { "steer.pursue(self, other)", "vec(0.8, 0.6)" },
        { "steer.pursue(self, Other)", "vec(-1, 0)" },
        { "steer.pursue(self, Other, 16, 3)", "vec(0.4, 0.3)" },
        { "steer.pursue(self, false)", "vec()" },
        { "steer.evade(self, Other, 10)", "vec(0.5, 0)" },
        { "steer.evade(self, Other, 4)", "vec()" },
        { "steer.stay_inside(self, 5)", "vec()" },
        { "steer.stay_inside(self, 4, HERE - vec(1, 9, 9), HERE + vec(9, 2, 9))", "vec(0.75, -0.5)" },
        { "steer.stay_inside(self, 4, HERE - vec(1, 9, 9), HERE + vec(9, 2, 9), 4)", "vec(0, -0.5)" },
        { "steer.stay_inside(self, 4, HERE + vec(1, -9, -9), HERE + vec(20, 9, 9), 1)", "vec(1, 0)" },
        { "steer.follow_path(self, { HERE + vec(-5, 3), HERE + vec(9, 3) }, 4)", "vec(0.8, 0.6)" },
        { "steer.follow_path(self, { HERE - vec(5, 0), HERE + vec(3, 0), HERE + vec(3, 9) }, 7)", "vec(0.6, 0.8)" },
        { "steer.follow_path(self, { HERE - vec(5, 0), HERE + vec(1, 0) }, 8)", "vec(0.25, 0)" },
      })
    end
  )

  local function travels(rule, check, steps)
    scene.holds_compiled(
      ([[
      world { size = %s, dt = 0.05 }
      local MIDDLE, Dot = world.size / 2, species "dot" { radius = 0.3, vars = { laps = 0 } }
      local RING = { MIDDLE + vec(9, 9), MIDDLE + vec(-9, 9), MIDDLE + vec(-9, -9), MIDDLE + vec(9, -9) }
      RING[5] = RING[1]
      function scene.setup()
        for i = 1, 6 do Dot:spawn { pos = MIDDLE + vec.polar(i, 8), heading = -vec.polar(i), speed = 4 } end
      end
      %s
      function scene.update() for dot in Dot:all() do %s end end
    ]]):format(size, rule, check),
      { steps = steps }
    )
  end

  test("an agent that arrives comes to rest on the spot, in " .. name, function()
    local rule = "function Dot:step() steer.move(self, steer.arrive(self, MIDDLE + vec(5, 1), 4), 4) end"
    travels(
      rule,
      "if world.steps == 300 then near(dot.pos, MIDDLE + vec(5, 1), 1e-3) near(dot.speed, 0, 1e-3) end",
      300
    )
  end)

  test(
    "a follower keeps to a loop and goes round it, in " .. name,
    function()
      travels(
        [[function Dot:step(dt)
        local from = self.pos - MIDDLE
        steer.move(self, steer.follow_path(self, RING, 2), 4)
        self.laps = self.laps + from:cross(self.vel).z / from:dot(from) * dt / (2 * math.pi)
      end]],
        [[local from = dot.pos - MIDDLE
        if world.steps > 100 then near(math.max(math.abs(from.x), math.abs(from.y)), 9, 1) end
        if world.steps == 600 then near(dot.laps, 4 * 30 / 72, 0.25) end]],
        600
      )
    end
  )

  test(
    "a wanderer stays within its view, and away from the walls, in " .. name,
    function()
      travels(
        [[function Dot:step()
        local whim = steer.wander(self, 2)
        self.laps = math.max(self.laps, math.acos(math.min(whim:dot(self.heading), 1)))
        steer.turn(self, whim + steer.stay_inside(self, 6) * 12)
      end]],
        "near(dot.speed, 4, 1e-9) if world.steps == 600 then near(dot.laps, 0.85, 0.151) end",
        600
      )
    end
  )

  test(
    "antennas take an agent past a ball that is dead ahead, untouched, in " .. name,
    function()
      travels(
        [[obstacle { center = MIDDLE, radius = 3 }
      function Dot:step() steer.turn(self, steer.avoid_obstacles(self, 4) * 8) end]],
        "same(dot:nearest_obstacle(0.5), nil) near(dot.speed, 4, 1e-9)",
        45
      )
    end
  )
end

test(
  "antennas turn an agent that meets a flat wall exactly head on",
  function()
    wishes("vec(40, 30)", "obstacle { from = vec(13, -9), to = vec(13, 9) }", {
      { "steer.avoid_obstacles(self, 4)", "vec(-1, 1):with_length(0.25)" },
      { "steer.avoid_obstacles(self, 2.9)", "vec()" },
    })
  end
)

test("mistakes are named at the scene's own line", function()
  for call, message in pairs {
    ["steer.seperate(self, 1)"] = "steer has no behaviour 'seperate'. Did you mean 'separate'?",
    ["steer.cohere(self, 3, 2)"] = "cohere needs a species or nil before the view.",
    ["steer.stay_inside(self, 3, 2)"] = "stay_inside needs two corners, or nil twice, before the view.",
    ["steer.align(3)"] = "align needs the agent first, as in steer.align(self, ...).",
    ["steer:cohere(self, 3)"] = "cohere needs the agent first",
    ["steer.flock(self, 3)"] = "flock needs a distance",
    ["steer.arrive(self, vec(1, 1))"] = "arrive needs a distance",
    ["steer.seek(self, self)"] = "seek needs a position",
    ["steer.pursue(self, vec(1, 1))"] = "pursue needs an agent or a species",
    ["steer.follow_path(self, { vec() }, 1)"] = "follow_path needs a list of at least two positions",
    ["steer.align(self, 3, nil, 270)"] = "align needs a view in radians",
    ["steer.turn(self, 3)"] = "turn needs a wish",
  } do
    local file = throng.scene('local Dot = species "dot" {} Dot:spawn {}\nfunction Dot:step() ' .. call .. " end")
    test.contains(throng.attempt(file, { steps = 1 }).err, "scene.lua:2: " .. message)
  end
end)

for _, size in ipairs { "vec(20, 20)", "vec(20, 20, 20)" } do
  test(
    "an agent turns round for a wish from straight behind, and walls take none of a given speed, in " .. size,
    function()
      scene.holds_compiled(("world { size = %s }"):format(size) .. [[
      local Dot = species "dot" {}
      local dot = Dot:spawn { pos = world.size - vec(0.1, 10, world.size.z / 2), vel = vec(5, 0.01) }
      function Dot:step() steer.turn(self, vec(-5, 0), 3) end
      local Free = species "free" {}
      local free = Free:spawn { pos = world.size / 2, vel = vec(1, 0) }
      function Free:step() steer.turn(self, vec(-5, 0)) end
      function scene.update()
        if world.steps == 150 then near(free.vel, vec(-1, 0), 0.01) near(dot.vel, vec(-3, 0), 0.01) end
      end]], { steps = 150 })
    end
  )
end
