-- A run that is saved and loaded halfway must end as one that never stopped.
local resume = require "support.resume"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

for name in throng.call("list").out:gmatch "%f[^\n%z](%S+)" do
  test("the built-in scene " .. name .. " resumes", function() resume.check(name, 7, 12) end)
end

test("a scene of 10,000 resumes on other threads, with other vectors, and interpreted", function()
  local options = { set = { birds = 10000 }, seed = 5, threads = 3 }
  local whole = throng.run("flock", throng.with(options, { steps = 5 }))
  throng.run("flock", throng.with(options, { steps = 3, save = "flock.throng" }))
  for _, way in ipairs { { threads = 1, simd = "baseline" }, { threads = 4 }, { interpret = true } } do
    local resumed = throng.run("flock", throng.with(way, { steps = 2, load = "flock.throng" }))
    test.equal(resumed.hash, whole.hash)
    test.equal(resumed.seed, 5)
  end
end)

test(
  "what the run has set of a species' options, and what it has only just set",
  function()
    resume.text [[
    local Dot = species "dot" { max_speed = 5 }
    for _ = 1, 20 do Dot:spawn {} end
    function Dot:step() self.vel = (world.size / 2 - self.pos) * self.radius end
    function scene.update()
      Dot.max_speed, Dot.solid = 100 + world.steps, true
      Dot.radius = world.steps % 2 == 0 and 4 or nil
      Dot.mass = world.steps % 2 == 1 and 4 or nil
      print(Dot:sum "mass", Dot:sum "radius", Dot:max "speed")
    end]]
  end
)

test(
  "file-level locals, globals and shared upvalues",
  function()
    resume.text [[
    local count, total = 0, 0.5
    history = {}
    local function counter()
      local n = 0
      return function() n = n + math.random(9) end, function() return n end
    end
    local add, read = counter()
    local add_other, read_other = counter()
    local Dot = species "dot" { vars = { seen = 0 } }
    function scene.setup() Dot:spawn {} end
    function Dot:step() self.seen = count + read() end
    function scene.update()
      count, total = count + 1, total * 1.5
      add() add_other() add_other()
      history[#history + 1] = read()
      print(count, total, read(), read_other(), table.concat(history, " "))
    end
  ]]
  end
)

test(
  "every kind of plain value keeps its bits",
  function()
    resume.text [[
    local values = { math.mininteger, math.maxinteger, -1, 2^53, -0.0, 1 / 0, 0 / 0, 5e-324, 3, 3.0, "", "a\0b\255",
      true, false, vec(1, -0.0), vec(1, 2, -0.0), vec(1, 2, 3), ("long"):rep(999) }
    local Box = species "box" { vars = { held = false } }
    local keyed = { [true] = 1, [false] = 2, [1.5] = 3, [values[17] ] = 4, [print] = 5, [Box] = 6 }
    local gappy = { 1, nil, 3, nil, 5 }
    function scene.setup() for _, value in ipairs(values) do Box:spawn { held = value } end end
    local function show(v)
      if type(v) == "userdata" then return ("%q %q %q"):format(v.x, v.y, v.z) end
      return type(v) == "string" and table.concat({ #v, v:byte(1, 9) }, " ") or ("%q %s"):format(v, v)
    end
    function scene.update()
      for box in Box:all() do print(show(values[box.id]), show(box.held)) end
      print(keyed[true], keyed[false], keyed[1.5], keyed[ values[17] ], keyed[print], keyed[Box], #gappy)
    end
  ]]
  end
)

test(
  "tables keyed by agents, and the dead among them",
  function()
    resume.text [[
    local Ant = species "ant" { vars = { friend = false, memory = {} } }
    local scores, gone, all = {}, {}, {}
    function scene.update()
      for _ = 1, 3 do
        all[#all + 1] = Ant:spawn { speed = 3, friend = all[#all] or false }
        scores[ all[#all] ] = math.random(100)
      end
      for ant in Ant:shuffled() do
        ant.memory[#ant.memory + 1] = ant.friend
        if math.random() < 0.3 then ant:die() gone[ant] = world.steps end
      end
      for _, ant in ipairs(all) do
        print(ant, ant.alive, scores[ant], gone[ant], ant.alive and ant.friend and scores[ant.friend],
          ant.alive and #ant.memory)
      end
    end
    function Ant:step() if self.friend and self.friend.alive then self.heading = self.friend.heading end end
  ]]
  end
)

test(
  "metatables, cycles, and a chain too long for any stack",
  function()
    resume.text [[
    local Account = {}
    Account.__index = Account
    Account.__add = function(a, n) return setmetatable({ sum = a.sum + n }, Account) end
    Account.__metatable = "private"
    function Account:show() return self.sum end
    local account = setmetatable({ sum = 0 }, Account)
    local ring, chain = {}, nil
    ring.next = { next = ring }
    for i = 1, 100000 do chain = { rest = chain, i = i } end
    local Dot = species "dot" {}
    Dot.__index, Dot.shared = Dot, 7
    local heir = setmetatable({}, Dot)
    local weak = setmetatable({ ring }, { __mode = "v" })
    function scene.update()
      account, chain = account + 2, chain.rest
      print(account:show(), getmetatable(account), ring.next.next == ring, chain.i, heir.shared, weak[1] == ring)
    end
  ]]
  end
)

test(
  "closures held by agents, made in loops, and made by load",
  function()
    resume.text [[
    local Dot = species "dot" { vars = { think = false, value = 0 } }
    local twins = { function() return 1 end, function() return 2 end }
    local made = { load("local n = 0 return function() n = n + 1 return n end", "same")(),
      load("local n = 9 return function() n = n - 1 return n end", "same")(),
      load("x = x + 1 return x", "own", "t", { x = 5 }) }
    function scene.setup()
      for i = 1, 5 do
        local sum = 0
        Dot:spawn { think = function(...) sum = sum + i * ... return sum end }
      end
    end
    function Dot:step() self.value = self.think(2) end
    function scene.update() print(twins[1](), twins[2](), made[1](), made[2](), made[3](), Dot:sum "value") end
  ]]
  end
)

test(
  "built-in functions held in locals, and changes to the libraries",
  function()
    resume.text [[
    local sin, maths, Dot = math.sin, math, species "dot" {}
    local spawn, offset, length = Dot.spawn, world.offset, vec.length
    local die = Dot:spawn {}.die
    function math.twice(x) return 2 * x end
    function string.shout(text) return text:upper() end
    function vec.flipped(v) return vec(v.y, v.x) end
    utf8, math.tan = nil, nil
    function scene.update()
      die(spawn(Dot, {}))
      print(sin == math.sin, maths == math, math.twice(sin(1)), ("a"):shout(), vec(1, 2):flipped(), rawget(_G, "utf8"),
        rawget(math, "tan"), length(offset(world, vec(), vec(3, 4))), Dot:count())
    end
  ]]
  end
)

test(
  "declarations made while running, from options that have changed since",
  function()
    resume.text [[
    scene { title = "Kinds" }
    world { size = vec(30, 20, 10), wrap = "xz", dt = 0.25 }
    local kinds, options = {}, { vars = { prey = false, age = 0 }, max_speed = 1 }
    function scene.update()
      local Kind = species("kind" .. world.steps)(options)
      kinds[#kinds + 1] = Kind
      function Kind:step(dt) self.age, self.speed = self.age + dt, 9 end
      options.max_speed, options.vars.prey = options.max_speed + 1, Kind
      for _, Each in ipairs(kinds) do
        local agent = Each:spawn {}
        print(agent.prey, agent.pos, world.time, world.size)
        options.vars.elder = agent
      end
      if Kind ~= kinds[1] then print(Kind:spawn {}.elder, kinds[2]:spawn {}.elder) end
      measure("count" .. world.steps, function() return Kind:count() end)
    end
  ]]
  end
)

test(
  "fields, with their rules and with settings that have changed",
  function()
    resume.text [[
    world { size = vec(20, 12), wrap = "x" }
    local scent, grass = field "scent" { cell = 0.7, diffuse = 2, color = false }, field "grass" { full = 3 }
    local Ant, get = species "ant" { vars = { follows = scent } }, scent.get
    grass.growth = 0.25
    function grass:step(pos, dt) return self:get(pos) + self.growth * math.random() end
    function scene.setup() for _ = 1, 9 do Ant:spawn { speed = 30 } end end
    function Ant:step()
      self.follows:add(self.pos, 1)
      self.heading = self.heading + self.follows:gradient(self.pos)
    end
    function scene.update()
      scent.decay = world.steps
      if world.steps == 2 then Ant:spawn { follows = field "late" { cell = 4 } } end
      print(scent:sum(), grass:sum(), get(grass, vec(3, 3)), scent.decay, scent.color, grass.full, scent.cell)
    end
  ]]
  end
)

test("solid agents among obstacles that come and go", function()
  for _, size in ipairs { "vec(24, 24)", "vec(24, 24, 6)" } do
    resume.text("world { size = " .. size .. [[, wrap = "y", dt = 0.1 }
      local Walker = species "walker" { solid = true, avoid = "sidestep", look_every = 3 }
      local smoke = field "smoke" { diffuse = 3 }
      local walls = { obstacle { center = vec(5, 5), radius = 2 }, obstacle { min = vec(9, 1), max = vec(11, 9) } }
      obstacle { polygon = { vec(12, 12), vec(22, 12), vec(17, 22) },
        holes = { { vec(15, 14), vec(19, 14), vec(17, 17) } } }
      if world.size.z > 0 then obstacle { heights = { { 0, 1, 0 }, { 2, 0, 1 } } } end
      function scene.setup() for _ = 1, 150 do Walker:spawn { speed = 4, radius = 0.2 + math.random() / 2 } end end
      function Walker:step() smoke:add(self.pos, self:cast(self.heading, 5) or 0) end
      function scene.update()
        walls[#walls + 1] = obstacle { from = vec(1, world.steps), to = vec(8, 20 - world.steps) }
        table.remove(walls, 1):remove()
        print(Walker:spawn {}.pos, walls[1].id, smoke:sum())
      end
    ]], 4, 9)
  end
end)

test(
  "the order of pairs, the names that tables are printed with, and a finalizer that never counted",
  function()
    resume.text [[
    local bag, meta = {}, {}
    local late = setmetatable({}, meta)
    meta.__gc = function() print "finalized" end
    function scene.update()
      bag["k" .. math.random(99)], bag[math.random(99) / 2] = {}, function() end
      bag[next(bag)] = nil
      for key, value in pairs(bag) do print(key, value, {}, print) end
      if world.steps == 5 then late = nil collectgarbage() end
      print(late, meta.__gc)
    end
  ]]
  end
)

test(
  "routes whose goals and obstacles change, and fields that are set under an obstacle",
  function()
    resume.text [[
    world { size = vec(20, 10), dt = 0.2 }
    local Walker, paint = species "walker" { vars = { way = false } }, field "paint" { diffuse = 1 }
    local ways = { route { to = vec(19, 5) }, route { to = { vec(1, 1), vec(1, 9) }, radius = 0.4 } }
    local wall
    function scene.setup() for i = 1, 8 do Walker:spawn { way = ways[i % 2 + 1] } end end
    function Walker:step() self.vel = self.way:direction(self.pos) end
    function scene.update()
      if wall then wall:remove() end
      wall = obstacle { min = vec(4 + world.steps, 2), max = vec(7 + world.steps, 8) }
      if world.steps ~= 3 then paint:set(vec(8.5, 5), 9) end
      ways[1].to = vec(19, world.steps)
      print(ways[1]:distance(vec(2, 5)), ways[2]:distance(vec(18, 5)), paint:sum(), paint:get(vec(8.5, 5)))
    end
  ]]
  end
)

test("a module is in the snapshot, with its state", function()
  throng.scene("print 'loading' local n = 0 return { next = function() n = n + 1 return n end }", "tally.lua")
  throng.scene 'local tally = require "tally" function scene.update() print(tally.next(), require "tally" == tally) end'
  throng.run("scene.lua", { steps = 2, save = "half.throng" })
  shell.run "rm tally.lua scene.lua"
  test.equal(throng.call("run", "--load", "half.throng", "--steps", 1, "--json").err, "3\ttrue\n")
end)

local SETTINGS = [[
  param "size" { default = 2, min = 1, max = 9, step = 1 }
  param "mood" { choices = { "calm", "wild" } }
  print "loading"
  function scene.setup() print "setup" end
  function scene.update() print(params.size, params.mood) end
  measure("size", function() return params.size end)
]]

test("parameters are kept, --set changes them, and none of the scene's code runs again", function()
  throng.run(throng.scene(SETTINGS), { steps = 1, set = { size = 5, mood = "wild" }, save = "half.throng" })
  test.equal(throng.run("scene.lua", { steps = 1, load = "half.throng" }).err, "5\twild\n")
  test.equal(throng.run("scene.lua", { steps = 1, load = "half.throng", set = { size = 7 } }).err, "7\twild\n")
  local wrong = throng.attempt("scene.lua", { load = "half.throng", set = { sise = 7 } })
  test.equal(wrong.status, 2)
  test.contains(wrong.err, "Did you mean 'size'?")
end)

test("the snapshot's code and seed hold, whatever the command line names", function()
  throng.run(throng.scene(SETTINGS), { steps = 3, seed = 4, save = "half.throng" })
  local resumed = throng.run("flock", { steps = 1, seed = 4, load = "half.throng", csv = "rows.csv" })
  test.contains(resumed.err, "half.throng: note: the run goes on with the code in this snapshot")
  test.matches(shell.read(shell.scratch "rows.csv"), "^step,time,size\n3,0.05,2\n4,[%d.]+,2\n$")
  local reseeded = throng.attempt("scene.lua", { seed = 5, load = "half.throng" })
  test.equal(reseeded.status, 2)
  test.contains(reseeded.err, "its own seed, 4")
end)

test("an error after loading names the scene's own line, and a stopped run stays stopped", function()
  throng.scene "function scene.update()\n  if world.steps == 3 then error 'late' end\nend"
  throng.run("scene.lua", { steps = 2, save = "half.throng" })
  test.contains(throng.attempt("scene.lua", { load = "half.throng" }).err, "scene.lua:2: late")
  throng.run(throng.scene "function scene.update() world:stop() end", { save = "half.throng" })
  test.equal(throng.run("scene.lua", { load = "half.throng" }).steps, 1)
end)

test("a snapshot of a loaded snapshot is as good", function()
  local file = throng.scene [[
    local Dot, n = species "dot" {}, 0
    function scene.update() n = n + 1 for _ = 1, n do Dot:spawn { speed = n } end end
  ]]
  throng.run(file, { steps = 0, save = "chain.throng" })
  for _ = 1, 3 do
    throng.run(file, { steps = 1, load = "chain.throng", save = "chain.throng" })
  end
  test.equal(throng.run(file, { steps = 1, load = "chain.throng" }).hash, throng.run(file, { steps = 4 }).hash)
end)

test("text that no closure comes from any more is let go, and the rest is kept", function()
  local run = resume.text(
    [[
    local first, latest = load "return 'first'", nil
    function scene.update()
      for i = 1, 20 do latest = load("return " .. world.steps .. " --" .. i .. ("x"):rep(2000)) end
      print(first(), latest())
    end
    measure("megabytes", function() collectgarbage() return collectgarbage "count" // 1024 end)
  ]],
    150,
    151
  )
  test.equal(run.measures.megabytes, 0, "of the 6 that were loaded")
end)
