-- Runs the built program as a user would.
--
-- Options are those of `throng run` by name ({ steps = 3, interpret = true, set = { count = 10 } }), and two
-- from the environment: `simd`, and `reference`, the width of the reference back end.
local json = require "support.json"
local shell = require "support.shell"

local throng = { program = nil } -- set by whoever starts the run

-- A sanitizer's report must not pass for a scene's error, whose status is 1.
local SANITIZERS = 'ASAN_OPTIONS="exitcode=99:$ASAN_OPTIONS" UBSAN_OPTIONS="exitcode=99:$UBSAN_OPTIONS" '

function throng.command(words) return SANITIZERS .. shell.command { throng.program, table.unpack(words) } end

-- Gives { status, out, err }.
function throng.call(...) return shell.run(throng.command { ... }) end

-- ThreadSanitizer holds signals back while a thread stays out of the C library.
function throng.defers_signals() return shell.read(throng.program):find("__tsan_init", 1, true) ~= nil end

-- Writes a scene into the folder that the program runs in, and gives its name there.
function throng.scene(text, name)
  name = name or "scene.lua"
  shell.write(shell.scratch(name), text)
  return name
end

-- The words of `throng run SCENE --json` with these options.
function throng.run_words(scene, options)
  local words = { "run", scene, "--json" }
  for name, value in pairs(options) do
    if name == "set" then
      for parameter, setting in pairs(value) do
        table.move({ "--set", parameter .. "=" .. tostring(setting) }, 1, 2, #words + 1, words)
      end
    elseif name ~= "simd" and name ~= "reference" and name ~= "backend" and value then
      words[#words + 1] = "--" .. name
      if value ~= true then words[#words + 1] = value end
    end
  end
  return words
end

-- Runs a built-in scene or a file. Gives { status, out, err } and, on success, the fields of the JSON.
-- The notes on slow rules, which --interpret does not give, are taken from `err` into the list `slow_notes`.
function throng.attempt(scene, options)
  options = options or {}
  local environment = options.simd and "THRONG_SIMD=" .. options.simd .. " " or ""
  if options.reference then environment = environment .. "THRONG_REFERENCE=" .. options.reference .. " " end
  if options.backend then environment = environment .. "THRONG_BACKEND=" .. options.backend .. " " end
  local result = shell.run(environment .. throng.command(throng.run_words(scene, options)))
  result.slow_notes = {}
  result.err = result.err:gsub("[^\n]+\n?", function(line)
    if not line:find(": note: step runs slowly", 1, true) then return line end
    table.insert(result.slow_notes, line)
    return ""
  end)
  if result.status == 0 then setmetatable(result, { __index = json.decode(result.out) }) end
  return result
end

-- Like attempt, but the run must succeed.
function throng.run(scene, options)
  local result = throng.attempt(scene, options)
  if result.status ~= 0 then error(("%s ended with status %d:\n%s"):format(scene, result.status, result.err), 2) end
  return result
end

-- A copy of the options, with changes.
function throng.with(options, changes)
  local copy = {}
  for _, source in ipairs { options or {}, changes } do
    for name, value in pairs(source) do
      copy[name] = value
    end
  end
  return copy
end

return throng
