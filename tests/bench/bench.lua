-- What a suite uses: commands that print JSON with ms_per_step, a race between them, and figures beside their targets.
local json = require "support.json"
local shell = require "support.shell"
local throng = require "support.throng"

local bench = { repeats = 3, misses = 0 }

local function output_of(command)
  local result = shell.run(command)
  if result.status ~= 0 then error(command .. " failed:\n" .. result.err, 0) end
  return result.out
end

function bench.is_installed(program) return shell.run("command -v " .. program).status == 0 end

function bench.machine()
  local name = shell.run "sed -n 's/^model name.*: //p' /proc/cpuinfo || sysctl -n machdep.cpu.brand_string"
  return ("%s, %d cores"):format(name.out:match "[^\n]+" or "Unknown processor", output_of "getconf _NPROCESSORS_ONLN")
end

function bench.yardstick_path(file) return shell.root .. "/tests/bench/yardstick/" .. file end

-- Builds yardstick/NAME.c with any further flags, and gives a function from its arguments to a command.
function bench.yardstick(name, ...)
  local program = shell.scratch(name)
  output_of(
    shell.command { "cc", "-O3", "-march=native", bench.yardstick_path(name .. ".c"), "-o", program, "-lm", ... }
  )
  return function(...) return { program, ... } end
end

-- The command that runs a scene, given by its path in the project, on one thread unless the options say otherwise.
function bench.scene(path, options)
  local words = throng.run_words(shell.root .. "/" .. path, throng.with({ threads = 1 }, options))
  return { throng.program, table.unpack(words) }
end

-- The command's JSON, with its peak memory as `megabytes`.
function bench.once(command)
  local timer = bench.is_installed "gtime" and "gtime" or "env time"
  local result = json.decode(output_of(timer .. " -f %M -o peak " .. shell.command(command)))
  result.megabytes = tonumber(shell.read(shell.scratch "peak")) * 1024 / 1e6
  return result
end

-- Gives each command's fastest result. Taking turns spreads a busy spell of the machine over all of them.
function bench.race(commands)
  local names, best = {}, {}
  for name in pairs(commands) do
    names[#names + 1] = name
  end
  table.sort(names)
  for _ = 1, bench.repeats do
    for _, name in ipairs(names) do
      local result = bench.once(commands[name])
      if not best[name] or result.ms_per_step < best[name].ms_per_step then best[name] = result end
    end
  end
  return best
end

function bench.at_most(limit)
  return { text = "at most " .. limit, holds = function(x) return x <= limit end }
end

function bench.at_least(limit)
  return { text = "at least " .. limit, holds = function(x) return x >= limit end }
end

function bench.about(middle, margin)
  return { text = middle .. " +- " .. margin, holds = function(x) return math.abs(x - middle) <= margin end }
end

function bench.exactly(wanted)
  return { text = wanted, holds = function(x) return x == wanted end }
end

-- The target and the detail are optional.
function bench.report(label, figure, goal, detail)
  local verdict = not goal and "" or goal.holds(figure) and "ok" or "MISSED"
  if verdict == "MISSED" then bench.misses = bench.misses + 1 end
  figure = type(figure) == "number" and ("%.4g"):format(figure) or figure
  local line = ("  %-44s %11s  %-14s %-7s %s"):format(label, figure, goal and goal.text or "", verdict, detail or "")
  print((line:gsub(" +$", "")))
end

function bench.ratio(label, a, b, goal)
  bench.report(label, a.ms_per_step / b.ms_per_step, goal, ("%.2f / %.2f ms"):format(a.ms_per_step, b.ms_per_step))
end

return bench
