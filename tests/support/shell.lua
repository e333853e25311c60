-- Commands and files, in a scratch folder that lasts for one test file.
local shell = {}

function shell.quote(word) return "'" .. tostring(word):gsub("'", [['\'']]) .. "'" end

-- A list of words as a command line.
function shell.command(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = shell.quote(word)
  end
  return table.concat(quoted, " ")
end

local function first_line(command)
  local pipe <close> = assert(io.popen(command))
  return assert(pipe:read "l", command .. " printed nothing")
end

function shell.absolute(path) return path:sub(1, 1) == "/" and path or first_line "pwd" .. "/" .. path end

shell.root = shell.absolute(debug.getinfo(1, "S").source:match "^@(.-)support/shell%.lua$" .. "..")

shell.interpreter = arg[-1] -- the Lua that runs this

shell.processor_seconds = nil -- if set, a process is killed after using that many

local scratch

-- The path of a file in the scratch folder.
function shell.scratch(name)
  scratch = scratch or first_line "mktemp -d"
  return scratch .. "/" .. name
end

function shell.remove_scratch()
  if scratch then os.execute("rm -rf " .. shell.quote(scratch)) end
  scratch = nil
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function shell.write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

-- Runs a command line in the scratch folder. Gives { status, out, err }; a signal's status is 128 plus its number.
function shell.run(command)
  if shell.processor_seconds then command = ("ulimit -t %d; %s"):format(shell.processor_seconds, command) end
  local pipe = assert(io.popen(("cd %s && { %s\n} 2>.stderr"):format(shell.quote(shell.scratch ""), command)))
  local out = pipe:read "a"
  local _, ending, code = pipe:close()
  return { status = ending == "signal" and 128 + code or code, out = out, err = shell.read(shell.scratch ".stderr") }
end

-- Shell functions about the latest command in the background. Neither waits for more than a few minutes.
--   await CONDITION   waits until it holds, and fails if the command ends first
--   finish            waits for the command to end, kills it if it does not, and gives its status
shell.WAITING = [[
  await() {
    for _ in $(seq 3000); do eval "$1" && return; kill -0 $! 2>/dev/null || break; sleep 0.02; done
    eval "$1"
  }
  finish() { await false; kill -KILL $! 2>/dev/null; wait $!; }
]]

function shell.has(program) return shell.run("command -v " .. shell.quote(program)).status == 0 end

-- The paths of the project's files that match a shell pattern such as "scenes/*.lua", sorted.
function shell.files(pattern)
  local paths = {}
  for path in shell.run("ls -d " .. shell.quote(shell.root) .. "/" .. pattern).out:gmatch "[^\n]+" do
    paths[#paths + 1] = path
  end
  return paths
end

return shell
