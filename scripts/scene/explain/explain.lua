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
  local teacher = unreadable and require "scene.explain.syntax" or require "scene.explain.runtime"
  explained = ("%s:%d: %s"):format(file, teacher.explain(text, math.tointeger(tonumber(line)) or 1, rest))
  return explained
end

---@param tokens Token[]
---@param note fun(line: integer, text: string)
local function note_unknown_names(tokens, note)
  local names = require "scene.explain.names"
  local known, noted = require("scene.explain.source").names(tokens), {}
  for _, token in ipairs(names.never_set(known)) do
    if not noted[token.text] then note(token.line, names.explain(token.text, known)) end
    noted[token.text] = true
  end
end

---@param tokens Token[]
---@param note fun(line: integer, text: string)
local function note_decimal_commas(tokens, note)
  for i = 2, #tokens - 1 do
    local whole, comma, fraction = tokens[i - 1], tokens[i], tokens[i + 1]
    local in_statement = comma.text == "," and (not comma.inside or comma.inside.kind == "keyword")
    if in_statement and whole.text:find "^%d+$" and fraction.text:find "^%d+$" then
      local code = require("scene.explain.source").code(tokens, comma.line)
      if code:find "^[^,]* = [^=]*$" and not code:find " for " and not code:find " return " then
        note(
          comma.line,
          ("Lua drops what follows this comma. Write %s.%s for a decimal."):format(whole.text, fraction.text)
        )
      end
    end
  end
end

---Lines on the slips that Lua accepts without an error.
---@return string
function teach.notes()
  local arguments = require "scene.explain.arguments"
  local notes, chunks, files = {}, check.names(engine.sources), {}
  for i, chunk in ipairs(chunks) do
    local text = engine.sources[chunk]
    files[i] = require("scene.explain.source").tokens(#text <= LONGEST_SOURCE and text or "")
  end
  local own = arguments.own_names(files)
  for i, chunk in ipairs(chunks) do
    local tokens = files[i]
    local function note(line, advice) notes[#notes + 1] = ("%s:%d: note: %s"):format(chunk:sub(2), line, advice) end
    note_unknown_names(tokens, note)
    note_decimal_commas(tokens, note)
    arguments.note_surplus(tokens, own, note)
  end
  return table.concat(notes, "\n")
end

return teach
