-- Steering as a list of closures, with methods and helpers that give several results.
world { size = vec(70, 60), wrap = true }

local Fish = species "fish" { max_speed = 3 }

function Fish:steer_towards(way) return (way:with_length(3) - self.vel):limit(1) end

local function survey(fish, radius)
  local count, middle, motion = 0, vec(), vec()
  for other, offset in fish:neighbors(radius) do
    count, middle, motion = count + 1, middle + offset, motion + other.vel
  end
  return count, middle, motion
end

local function school(radius)
  return function(fish)
    local count, middle, motion = survey(fish, radius)
    return count > 0 and fish:steer_towards(middle + motion) or vec()
  end
end

local function keep_apart(radius)
  return function(fish)
    local count, middle = survey(fish, radius)
    return count > 0 and fish:steer_towards(-middle) * 2 or vec()
  end
end

local function seek(goal)
  return function(fish) return fish:steer_towards(world:offset(fish.pos, goal)) * 0.1 end
end

local URGES = { school(1.2), keep_apart(0.4), seek(vec(35, 30)) }

function scene.setup()
  for _ = 1, 10000 do
    Fish:spawn { speed = 2 }
  end
end

function Fish:step(dt)
  for _, urge in ipairs(URGES) do
    self.vel = self.vel + urge(self) * dt
  end
end
