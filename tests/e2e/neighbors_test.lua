-- neighbors and nearest against brute force, in a step and in sequence.
local scene = require "support.scene"
local test = require "support.test"

-- Needs SIZE, WRAP, SPEED, place(i) and reach(i).
local SEARCH = [[
  world { size = SIZE, wrap = WRAP }
  local VARS = { reach = 0, count = 0, ids = 0, squares = 0, offsets = vec(), closest = -1, way = vec() }
  local Seeker, Other = species "seeker" { vars = VARS }, species "other" { vars = VARS }

  function Seeker:step()
    local count, ids, squares, offsets = 0, 0, 0, vec()
    for other, offset in self:neighbors(self.reach) do
      count, ids, squares, offsets = count + 1, ids + other.id, squares + other.id * other.id, offsets + offset
    end
    self.count, self.ids, self.squares, self.offsets = count, ids, squares, offsets
    local other, offset = self:nearest(self.reach)
    self.closest, self.way = other and other.id or -1, offset or vec()
  end

  function Other:step()
    self.count, self.ids, self.squares, self.offsets = 0, 0, 0, vec()
    for other, offset in self:neighbors(self.reach, Seeker) do
      self.count, self.ids, self.offsets = self.count + 1, self.ids + other.id, self.offsets + offset
      self.squares = self.squares + other.id ^ 2
    end
    local other, offset = self:nearest(self.reach, Seeker)
    self.closest, self.way = other and other.id or -1, offset or vec()
  end

  local function shortest(from, to, axis)
    local apart = math.abs(to[axis] - from[axis])
    return (WRAP == true or WRAP and WRAP:find(axis)) and math.min(apart, SIZE[axis] - apart) or apart
  end

  local function brute_force(agent)
    local found, pos, least = { ids = 0, squares = 0, offsets = vec(), way = vec() }, agent.pos, math.huge
    for other in Seeker:all() do
      local offset = world:offset(pos, other.pos)
      local distance = offset:length()
      if other.id % 8 == agent.id % 8 then
        local to = other.pos
        near(distance, vec(shortest(pos, to, "x"), shortest(pos, to, "y"), shortest(pos, to, "z")):length(), 1e-9)
      end
      if other ~= agent and distance <= agent.reach then
        found[#found + 1] = { other, offset }
        found.ids, found.squares = found.ids + other.id, found.squares + other.id ^ 2
        found.offsets = found.offsets + offset
        if distance < least then least, found.closest, found.way = distance, other, offset end
      end
    end
    return found
  end

  local expected, pairs_found, born = {}, 0, 0

  -- Checks the searches in sequence, and notes what the next step must find.
  local function search_now()
    expected = {}
    for _, Kind in ipairs { Seeker, Other } do
      for agent in Kind:all() do
        local found, i = brute_force(agent), 0
        for other, offset in agent:neighbors(agent.reach, Seeker) do
          i = i + 1
          same(other, found[i] and found[i][1]) same(offset, found[i][2])
        end
        same(i, #found)
        local other, offset = agent:nearest(agent.reach, Seeker)
        same(other, found.closest) same(offset or vec(), found.way)
        expected[#expected + 1], found.agent, pairs_found = found, agent, pairs_found + i
      end
    end
  end

  local function spawn(Kind)
    born = born + 1
    Kind:spawn { pos = place(born), reach = reach(born), speed = SPEED }
  end

  function scene.setup()
    for i = 1, 90 do spawn(i % 6 == 0 and Other or Seeker) end
    search_now()
  end

  function scene.update()
    for _, found in ipairs(expected) do
      local agent = found.agent
      near(agent.count, #found) near(agent.ids, found.ids) near(agent.squares, found.squares)
      near(agent.offsets, found.offsets, 1e-6)
      near(agent.closest, found.closest and found.closest.id or -1) same(agent.way, found.way)
    end
    for seeker in Seeker:all() do
      seeker:nearest(1) -- builds whatever the next changes must make stale
      local fate = math.random(10)
      if fate == 1 then seeker:die() spawn(Seeker) end
      if fate == 2 then seeker.pos = place(math.random(90)) end
    end
    search_now()
  end

  measure("pairs", function() return pairs_found end)
]]

local ANYWHERE = "vec(math.random() * SIZE.x, math.random() * SIZE.y, math.random() * SIZE.z)"

local function lattice(spacing)
  local function along(axis)
    return ("math.random(0, math.floor(SIZE.%s / %s + 0.5)) * %s"):format(axis, spacing, spacing)
  end
  return ("vec(%s, %s, %s)"):format(along "x", along "y", along "z")
end

local LAYOUTS = {
  { "scattered", size = "10, 10, 6", reach = "1.5" },
  { "in a world that is no multiple of the cell", size = "7.3, 4.1, 2.9", reach = "1.1" },
  { "each with its own radius", size = "12, 9, 5", reach = "i % 7 == 0 and 6 or math.random() * 2" },
  { "with a radius of about half the world", size = "4, 4.2, 3.9", reach = "2" },
  { "with a radius larger than the world", size = "3, 2, 1", reach = "i % 2 == 0 and 50 or math.huge" },
  { "in a thin world", size = "60, 0.3, 0.2", reach = "1" },
  { "exactly on edges and at the radius", size = "6, 4, 3", reach = "1", place = lattice "1", speed = 0 },
  { "a rounding error from the radius", size = "1.2, 0.9, 0.6", reach = "0.3", place = lattice "0.1", speed = 0 },
  { "on one point", size = "5, 5, 5", reach = "i % 2", place = "SIZE / 2", speed = 0 },
  {
    "at the far corner of a world 1,000,000 wide",
    size = "1e6, 1e6, 1e6",
    reach = "0.02",
    place = "(i % 9 == 0 and vec() or SIZE * (1 - 5e-8)) + " .. ANYWHERE .. " * 5e-8",
    speed = 0.1,
  },
}

for _, layout in ipairs(LAYOUTS) do
  for _, dimensions in ipairs { 2, 3 } do
    for _, wrap in ipairs { "false", "true", '"y"' } do
      test(("%dD, wrap = %s, %s"):format(dimensions, wrap, layout[1]), function()
        local settings = ("local SIZE, WRAP, SPEED = vec(%s), %s, %s "):format(
          dimensions == 3 and layout.size or layout.size:match "^(.*),",
          wrap,
          layout.speed or 20
        )
        local place = "local function place(i) return " .. (layout.place or ANYWHERE) .. " end "
        local reach = "local function reach(i) return " .. layout.reach .. " end "
        local run = scene.holds_compiled(settings .. place .. reach .. SEARCH, { steps = 2 })
        assert(run.measures.pairs > 100, "too few neighbours to prove anything")
      end)
    end
  end
end

test(
  "an agent alone has no neighbours, even round a tiny wrapping world",
  function()
    scene.holds_compiled [[
    world { size = vec(1, 1), wrap = true }
    local Dot, None, dot = species "dot" { vars = { found = 0 } }, species "none" {}
    function scene.setup() dot = Dot:spawn {} end
    function Dot:step()
      for _ in self:neighbors(9) do self.found = 1 end
      for _ in self:neighbors(9, None) do self.found = 2 end
      if self:nearest(9) or self:nearest(9, None) then self.found = 3 end
    end
    function scene.update() same(dot.found, 0.0) same(dot:nearest(9), nil) same(dot:nearest(9, None), nil) end
  ]]
  end
)

test("over a thousand agents on one point all find each other", function()
  local run = scene.agrees [[
    world { size = vec(100, 100) }
    local Dot = species "dot" { vars = { found = 0 } }
    function scene.setup() for _ = 1, 1100 do Dot:spawn { pos = vec(7, 7) } end end
    function Dot:step()
      local found = 0
      for _ in self:neighbors(1) do found = found + 1 end
      self.found = found
    end
    measure("found", function() return Dot:mean("found") end)
  ]]
  test.equal(scene.assert_compiled(run).measures.found, 1099)
end)

for _, shape in ipairs { "vec(9, 7)", "vec(9, 7), wrap = true", 'vec(5, 4, 6), wrap = "y"' } do
  test(
    "near finds what brute force does, for agents, cells and code in sequence, in " .. shape,
    function()
      scene.holds_compiled(("world { size = %s }"):format(shape) .. [[
      local Dot, probe = species "dot" { vars = { place = vec(), found = vec() } }, species "probe" {}:spawn {}
      local seen = field "seen" {}
      for _ = 1, 150 do Dot:spawn { place = vec.random(math.random() * 12), speed = 3 } end
      local function tally(pos)
        local sum = vec()
        for dot, offset in Dot:near(pos, 1.5) do sum = sum + vec(dot.id, offset:length(), 1) end
        return sum
      end
      local function brute_force(pos)
        probe.pos = pos
        local sum = vec()
        for dot in Dot:all() do
          local distance = world:offset(probe.pos, dot.pos):length()
          if distance <= 1.5 then sum = sum + vec(dot.id, distance, 1) end
        end
        return sum
      end
      function Dot:step() self.found = tally(self.place) + tally(self.pos) end
      function seen:step(pos) return tally(pos).x end
      local expected = {}
      function scene.update()
        for pos in seen:cells() do same(seen:get(pos), brute_force(pos).x) end
        for dot in Dot:all() do
          near(dot.found, expected[dot] or dot.found, 1e-9)
          near(tally(dot.place), brute_force(dot.place), 1e-9)
          expected[dot] = brute_force(dot.place) + brute_force(dot.pos)
        end
        fails(function() Dot:near(vec(0 / 0, 1), 1) end, "must be finite")
        fails(function() Dot:near(vec(), -1) end, "0 or more")
      end]], { steps = 3 })
    end
  )
end
