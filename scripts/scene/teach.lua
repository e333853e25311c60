-- Turns errors into lessons: the student's own line, the cause, and what to write. It loads only when it is needed.
local check = require "scene.check"
local engine = require "engine"

local teach = {}

local LONGEST_SOURCE = 1 << 18

-- A syntax error is explained when it is found, and comes by again as it ends the run.
local explained ---@type string?

---@return string? file
---@return string text
local function file_named_in(message)
  for chunk, text in next, engine.sources do
    local file = chunk:match "^@(.*)"
    if file and message:sub(1, #file + 1) == file .. ":" then return file, #text <= LONGEST_SOURCE and text or "" end
  end
  return nil, ""
end

---@param message string It starts with a file's name, and its line if that is known.
---@param unreadable boolean It is a syntax error.
---@return string
function teach.explain(message, unreadable)
  local file, text = file_named_in(message)
  local line, rest = message:match("^(%d*):? (.*)", #(file or "") + 2)
  if message == explained or not file or not line or (line == "" and not unreadable) then return message end
  local teacher = unreadable and require "scene.teach_syntax" or require "scene.teach_runtime"
  explained = ("%s:%d: %s"):format(file, teacher.explain(text, math.tointeger(tonumber(line)) or 1, rest))
  return explained
end

---Lines on the names that are read although nothing sets them. Lua takes those for nil, often without any error.
---@return string
function teach.notes()
  local names, source, notes = require "scene.teach_names", require "scene.teach_source", {}
  for _, chunk in ipairs(check.names(engine.sources)) do
    local text = engine.sources[chunk]
    local known, noted = source.names(source.tokens(chunk:find "^@" and #text <= LONGEST_SOURCE and text or "")), {}
    for _, token in ipairs(names.never_set(known)) do
      if not noted[token.text] then
        notes[#notes + 1] = ("%s:%d: note: %s"):format(chunk:sub(2), token.line, names.explain(token.text, known))
      end
      noted[token.text] = true
    end
  end
  return table.concat(notes, "\n")
end

return teach
