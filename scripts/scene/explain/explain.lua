-- Turns errors into lessons: the student's own line, the cause, and what to write. It loads only when it is needed.
local check = require "scene.check"
local engine = require "engine"
local source = require "scene.explain.source"

local teach = {}

---These two take what Lua said, and give the line of its cause and a message.
function teach.syntax(file, line, words)
  local syntax = require "scene.explain.syntax"
  return syntax.explain(source.text(file), line, words)
end

function teach.runtime(file, line, words)
  return require("scene.explain.runtime").explain(source.text(file), line, words)
end

---@return Message? sentence To add to one of the engine's errors, which is about a nil.
function teach.trace_nil(file, line) return require("scene.explain.runtime").trace_nil(source.text(file), line) end

---@param tokens Token[]
---@param note fun(line: integer, message: Message|string)
local function note_unknown_names(tokens, note)
  local names = require "scene.explain.names"
  local known, noted = source.names(tokens), {}
  for _, token in ipairs(names.never_set(known)) do
    if not noted[token.text] then note(token.line, names.explain(token.text, known)) end
    noted[token.text] = true
  end
end

---@param tokens Token[]
---@param note fun(line: integer, message: Message|string)
local function note_decimal_commas(tokens, note)
  for i = 2, #tokens - 1 do
    local whole, comma, fraction = tokens[i - 1], tokens[i], tokens[i + 1]
    local in_statement = comma.text == "," and (not comma.inside or comma.inside.kind == "keyword")
    if in_statement and whole.text:find "^%d+$" and fraction.text:find "^%d+$" then
      local code = source.code(tokens, comma.line)
      if code:find "^[^,]* = [^=]*$" and not code:find " for " and not code:find " return " then
        note(comma.line, { "note/decimal-comma", whole.text, fraction.text })
      end
    end
  end
end

---Gives a note for each slip that Lua accepts without an error.
function teach.notes()
  local arguments = require "scene.explain.arguments"
  local files, all = source.files(), {}
  for i, file in ipairs(check.names(files)) do
    all[i] = files[file]
  end
  local own = arguments.own_names(all)
  for _, file in ipairs(check.names(files)) do
    local tokens = files[file]
    local function note(line, message) engine.note(file, line, message) end
    note_unknown_names(tokens, note)
    note_decimal_commas(tokens, note)
    arguments.note_surplus(tokens, own, note)
  end
  require("scene.explain.ignored").note(files)
  require("scene.api.map").note_placement()
end

return teach
