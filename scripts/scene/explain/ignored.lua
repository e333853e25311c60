-- Finds code that Lua runs without complaint, but that cannot do what it was written for.
local check = require "scene.check"
local engine = require "engine"
local locals = require "scene.reload.locals"
local variables = require "scene.explain.variables"

local ignored = {}

local NOT_LISTS = { species = "note/species-as-list", field = "note/field-as-list" }
local ITERATORS = { ipairs = true, pairs = true, next = true }

local function text_at(tokens, i) return tokens[i] and tokens[i].text end

---Which variables hold a species or a field: those declared so, and those that the loaded scene shows to.
---@return table<string, string>
local function kinds_in(files)
  local kinds, cells = {}, locals.by_name(locals.roots())
  for _, tokens in next, files do
    for i, token in ipairs(tokens) do
      local maker = token.variable and text_at(tokens, i + 1) == "=" and tokens[i + 2]
      if maker and NOT_LISTS[maker.variable] and not variables.value_at(tokens, i + 2) then
        kinds[token.variable] = maker.variable
      elseif maker and maker.variable == "require" and not token.inside then
        local kind =
          getmetatable(cells[token.text] and locals.get(cells[token.text]) or rawget(engine.globals, token.text))
        kinds[token.variable] = NOT_LISTS[kind] and kind
      end
    end
  end
  return kinds
end

---If this token treats something as a list: that, how, and whether it adds to it.
---@return Path?
---@return string? use
---@return boolean? fills
local function list_use_at(tokens, i)
  if ITERATORS[tokens[i].variable] and (text_at(tokens, i + 1) == "(" or text_at(tokens, i + 1) == ",") then
    return variables.value_at(tokens, i + 2), tokens[i].text
  end
  local bracket = tokens[i].variable and text_at(tokens, i + 1) == "[" and tokens[i + 1].closer
  if bracket then
    local fills, key = text_at(tokens, bracket.index + 1) == "=", tokens[i + 2]
    if fills or key.kind == "number" then return variables.paths(tokens, i)(), "[" .. key.text .. "]", fills end
  end
  local list, use = variables.measured_at(tokens, i)
  return list, use, use == "table.insert"
end

---A species is an ordinary table, so one that the scene fills itself is a list after all.
local function note_false_lists(files, origins_of)
  local kinds, filled, found = kinds_in(files), {}, {}
  for _, file in ipairs(check.names(files)) do
    for i in ipairs(files[file]) do
      local list, use, fills = list_use_at(files[file], i)
      for _, origin in ipairs(list and check.names(origins_of(list.variable)) or {}) do
        filled[origin] = filled[origin] or fills
        if kinds[origin] and (found[#found] or {}).list ~= list then
          found[#found + 1] = { list = list, use = use, origin = origin }
        end
      end
    end
  end
  for _, one in ipairs(found) do
    local first, message = one.list.first, { NOT_LISTS[kinds[one.origin]], one.list.text, one.use }
    if not filled[one.origin] then engine.note(first.file, first.line, message) end
  end
end

---Whether `owner.name` or `owner:name` at this token is given a function outside any block, where nothing chooses.
local function is_defined_at(tokens, i)
  local inside = tokens[i].inside
  if text_at(tokens, i - 1) == "function" then return inside and not inside.inside and text_at(tokens, i + 3) == "(" end
  return not inside and text_at(tokens, i + 3) == "=" and text_at(tokens, i + 4) == "function"
end

---A definition that is read before the next one, to be wrapped or kept, is not lost.
local function note_second_definitions(files)
  local latest, read_in = {}, {}
  local found = {}
  for _, file in ipairs(check.names(files)) do
    local tokens = files[file]
    for i, owner in ipairs(tokens) do
      local joint, name = text_at(tokens, i + 1), tokens[i + 2]
      if
        owner.variable
        and (joint == "." or joint == ":")
        and name
        and name.variable
        and text_at(tokens, i - 1) ~= "."
      then
        local key = owner.variable .. name.variable
        if is_defined_at(tokens, i) then
          if latest[key] then
            found[#found + 1] =
              { key = key, at = owner, earlier = latest[key], text = owner.text .. joint .. name.text }
          end
          latest[key] = owner
        elseif not owner.inside or text_at(tokens, i + 3) ~= "(" then
          latest[key], read_in[key] = nil, true
        end
      end
    end
  end
  for _, one in ipairs(found) do
    local in_one_file = one.at.file == one.earlier.file
    local code = in_one_file and "note/defined-twice" or "note/defined-elsewhere"
    if in_one_file or not read_in[one.key] then
      engine.note(one.at.file, one.at.line, { code, one.text, one.earlier.line, one.earlier.file })
    end
  end
end

---@param files table<string, Token[]>
function ignored.note(files)
  note_false_lists(files, variables.trace(files))
  note_second_definitions(files)
end

return ignored
