-- Prints docs/api.md, made from the annotations.
-- usage: lua5.4 tools/api_reference.lua scripts/annotations/*.lua

-- These files come first, and the rest follow by name.
local ORDER = { "scene", "world", "species", "agent", "vec", "steer", "field", "obstacle", "route", "window", "stats" }

local INTRODUCTION = [[
# API reference

Everything that a scene can use beyond [Lua 5.4](https://www.lua.org/manual/5.4/) itself.
A `?` marks what may be left out. The [tutorial](tutorial.md) shows how it fits together.
`./dev docs` makes this page from `scripts/annotations/`.

| | together: a `step` | in sequence: `scene.setup`, `scene.update`, `later` calls, buttons, tools |
|---|---|---|
| sees | its own writes; everything else as it was when the step began | everything as it is now |
| changes | itself; `field:add` and `self:die()` take effect after all rules have run | anything, at once |
]]

local function code(text) return "`" .. text:gsub("|", "\\|") .. "`" end

-- A type ends at the first space that is outside brackets and follows no colon or comma.
local function split_type(text)
  local masked = text:gsub("%b()", function(part) return ("x"):rep(#part) end)
  for _, brackets in ipairs { "%b<>", "%b{}" } do
    masked = masked:gsub(brackets, function(part) return ("x"):rep(#part) end)
  end
  local ends = masked:find "[^:,] " or #text
  return text:sub(1, ends), text:sub(ends + 2)
end

local function sentences(parts) return (table.concat(parts, " "):gsub("%s+", " "):gsub("^ ", ""):gsub(" $", "")) end

-- What a call looks like in a scene.
local RECEIVERS = { Vec = "v", Species = "Species", Graphics = "g", Widgets = "ui" }

local function call_of(name, comment)
  local names = {}
  for i, param in ipairs(comment.params) do
    names[i] = param.name
  end
  name = name:gsub("^(%u%w*):", function(class) return (RECEIVERS[class] or class:lower()) .. ":" end)
  local options, result = (comment.results[1] or ""):match "^fun%(options: (%w+)%):? ?(.*)"
  if options then return ('%s "%s" { %s }'):format(name, names[1], options), result end
  local results = table.concat(comment.results, ", ")
  if names[1] == "options" and #names == 1 then return ("%s { %s }"):format(name, comment.params[1].type), results end
  return ("%s(%s)"):format(name, table.concat(names, ", ")), (results:gsub("^fun%(%): (.*)", "loop of %1"))
end

local function function_row(name, comment)
  local call, result = call_of(name, comment)
  local notes = { table.unpack(comment.prose) }
  for _, param in ipairs(comment.params) do
    if param.text ~= "" then notes[#notes + 1] = code(param.name:gsub("?", "")) .. ": " .. param.text end
  end
  return { code(call), result ~= "" and code(result) or "", sentences(notes) }
end

-- Gives the file's subject, and its groups of rows: one for each class, and one for what belongs to none.
local function read_file(path)
  local general = { rows = {} }
  local groups, group_of, subject, class = { general }, {}, nil, nil
  local comment = { prose = {}, params = {}, results = {} }
  for line in io.lines(path) do
    local tag, rest = line:match "^%-%-%-@(%w+) ?(.*)"
    local name, after = (rest or ""):match "^([^ :]+):? ?(.*)"
    local type, text = split_type(after or "")
    local called, variable = line:match "^function ([%w_.:]+)", line:match "^l?o?c?a?l? ?([%w_]+) = "
    if tag == "class" then
      class = { name = name, about = sentences(comment.prose), rows = {} }
      groups[#groups + 1] = class
    elseif tag == "field" and class and not name:find "^%[" then
      table.insert(class.rows, { code(name), code(type), text })
    elseif tag == "overload" then
      comment.overload = rest
    elseif tag == "alias" then
      table.insert(general.rows, { code(name), code(after), sentences(comment.prose) })
    elseif tag == "param" then
      table.insert(comment.params, { name = name, type = type, text = text })
    elseif tag == "return" or tag == "type" then
      table.insert(comment.results, (split_type(rest)))
    elseif called then
      table.insert((group_of[called:match "^[%w_]+"] or general).rows, function_row(called, comment))
    elseif variable and class then
      group_of[variable], class.variable = class, not line:find "^local" and variable
      local options = comment.overload and comment.overload:match "options: (%w+)"
      if options then
        table.insert(class.rows, 1, { code(("%s { %s }"):format(variable, options)), "", "Declares it." })
      end
    elseif variable and not comment.results[1] then
      general.about = sentences(comment.prose)
    elseif variable then
      table.insert(general.rows, { code(variable), code(comment.results[1]), sentences(comment.prose) })
    elseif not tag and line:find "^%-%-%-" then
      table.insert(comment.prose, line:sub(4))
    elseif line == "" then
      comment, class = { prose = {}, params = {}, results = {} }, nil
    end
    subject = subject or line:match "^%-%- (.*)"
  end
  return subject, groups
end

local function print_group(group)
  if #group.rows == 0 then return end
  if group.name then print("\n### " .. (group.variable and code(group.variable) or group.name)) end
  if group.about and group.about ~= "" then print("\n" .. group.about) end
  print "\n| | type | |\n|---|---|---|"
  for _, row in ipairs(group.rows) do
    print("| " .. table.concat(row, " | ") .. " |")
  end
end

local function stem(path) return path:match "([%w_]+)%.lua$" end

local function rank(path)
  for i, name in ipairs(ORDER) do
    if name == stem(path) then return ("%02d"):format(i) end
  end
  return stem(path)
end

local paths, links = { ... }, {}
table.sort(paths, function(a, b) return rank(a) < rank(b) end)
for i, path in ipairs(paths) do
  links[i] = ("[%s](#%s)"):format(stem(path), stem(path))
end
print(INTRODUCTION .. "\n" .. table.concat(links, " · "))
for _, path in ipairs(paths) do
  local subject, groups = read_file(path)
  print("\n## " .. stem(path):gsub("^%l", string.upper) .. (subject and "\n\n" .. subject or ""))
  for _, options in ipairs { false, true } do
    for _, group in ipairs(groups) do
      if options == ((group.name or ""):find "Options$" ~= nil) then print_group(group) end
    end
  end
end
