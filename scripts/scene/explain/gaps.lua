-- Finds lists that may get gaps while their length is used. Lua may then give any index that has nil after it. Which
-- one depends on how the table lies in memory: on the seed of string hashes, and on whether it came from a snapshot.
-- Nothing can watch `#` as it runs without slowing it, so this reads the text.
local check = require "scene.check"
local engine = require "engine"

local gaps = {}

local function text_at(tokens, i) return tokens[i] and tokens[i].text end

---The variables that mark the end of a list: set to a length, or counted down.
local function end_markers(tokens)
  local markers = {}
  for i, token in ipairs(tokens) do
    if token.variable and text_at(tokens, i + 1) == "=" and text_at(tokens, i - 1) ~= "for" then
      local counts_down = tokens[i + 2] and tokens[i + 2].variable == token.variable and text_at(tokens, i + 3) == "-"
      markers[token.variable] = markers[token.variable] or counts_down or text_at(tokens, i + 2) == "#"
    end
  end
  return markers
end

---Whether the key is that of a counting loop whose own body, outside any `if`, holds the statement.
local function clears_a_range(tokens, key, statement)
  local block = statement.inside
  for at = block and block.text == "do" and block.index - 1 or 0, 1, -1 do
    if tokens[at].text == "while" or tokens[at].text == "in" then return false end
    if tokens[at].text == "for" then return tokens[at + 1].variable == key.variable end
  end
  return false
end

---@param element Path It is set to nil.
local function may_leave_gap(tokens, list, element, markers)
  local variables, at = require "scene.explain.variables", list.last.index + 2
  local is_length = tokens[at].text == "#"
  local key = variables.value_at(tokens, is_length and at + 1 or at)
  if not key or key.last.index + 1 ~= element.last.index then return tokens[at].kind ~= "string" end
  if is_length then return key.variable ~= list.variable end
  return not markers[key.variable] and not clears_a_range(tokens, key, list.first)
end

---@return Path[] lists
local function emptied_in(tokens)
  local lists, markers = {}, end_markers(tokens)
  for i = 1, #tokens do
    local list, element
    if text_at(tokens, i - 1) ~= "." then
      for path in require("scene.explain.variables").paths(tokens, i) do
        list, element = element, path
      end
    end
    local after = list and element.last.text == "]" and element.last.index
    local is_cleared = after and text_at(tokens, after + 1) == "=" and text_at(tokens, after + 2) == "nil"
    if is_cleared and may_leave_gap(tokens, list, element, markers) then lists[#lists + 1] = list end
  end
  return lists
end

local function clears_elements()
  for _, text in next, engine.sources do
    if text:find "%]%s*=%s*nil" then return true end
  end
end

---Gives a note for each such list, at the line that may leave the gap.
function gaps.note()
  if not clears_elements() then return end
  local variables, files = require "scene.explain.variables", require("scene.explain.source").files()
  local origins_of, measured, noted = variables.trace(files), {}, {}
  for _, file in ipairs(check.names(files)) do
    for i in ipairs(files[file]) do
      local list = variables.measured_at(files[file], i)
      for origin in next, list and not measured[list.variable] and origins_of(list.variable) or {} do
        measured[origin] = measured[origin] or list
      end
    end
  end
  for _, file in ipairs(check.names(files)) do
    for _, list in ipairs(emptied_in(files[file])) do
      for _, origin in ipairs(noted[list.variable] and {} or check.names(origins_of(list.variable))) do
        local use = not noted[list.variable] and measured[origin]
        if use then
          engine.note(file, list.first.line, { "note/gaps", list.text, use.first.line, use.first.file })
          noted[list.variable] = true
        end
      end
    end
  end
end

return gaps
