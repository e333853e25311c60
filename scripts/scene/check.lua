-- Checks the option tables of declarations, and words what is wrong with them.
local engine = require "engine"

local check = {}

---Returns nothing if the value is fine, and otherwise what it should have been.
---@alias Check fun(value: any): string?

---A code from engine/base/sentences.c, and then its arguments: strings, numbers or other messages.
---@alias Message any[]

---Raises an error, which the engine places at the scene's own line.
---@param code string
---@param ... string|number|Message|nil
function check.raise(code, ...) error(engine.raised { code, ... }, 0) end

---The same for a one-off sentence.
---@param format string
---@param ... any
function check.fail(format, ...) check.raise("plain", format:format(...)) end

---The string keys of a table, in order.
---@param map table
---@return string[]
function check.names(map)
  local names = {}
  for name in pairs(map) do
    if type(name) == "string" then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

---A copy of options that have been checked, since a scene may go on to change its own table.
---@generic T: table
---@param options T
---@param depth? integer How many levels of plain tables within it are copied too.
---@return T
function check.copy(options, depth)
  local copy = {}
  for name, value in pairs(options) do
    local plain = depth and depth > 0 and type(value) == "table" and not getmetatable(value)
    copy[name] = plain and check.copy(value, depth - 1) or value
  end
  return copy
end

---A value as a message should show it.
---@param value any
---@return string
function check.show(value)
  return (type(value) == "number" or engine.is_vec(value)) and tostring(value) or engine.describe(value)
end

---@param kind string
---@param name any
---@param example string
function check.name(kind, name, example)
  if type(name) ~= "string" or name == "" then check.raise("api/needs-name", kind, example) end
end

---For a declaration that takes its options after its name. Given both in brackets, it would declare nothing.
---@param kind string
---@param name any
---@param example string
---@param surplus any The second argument.
function check.heading(kind, name, example, surplus)
  check.name(kind, name, example)
  if surplus ~= nil then check.raise("api/no-brackets", kind, example) end
end

---@param kind string
---@param options any
---@param checks table<string, Check>
function check.options(kind, options, checks)
  if type(options) ~= "table" then check.raise("api/options-in-braces", kind, engine.described(options)) end
  if options[1] ~= nil then check.raise("api/unnamed-option", kind, check.names(checks)[1]) end
  for _, name in ipairs(check.names(options)) do
    if not checks[name] then check.raise("api/no-option", kind, name, engine.hint(name, check.names(checks))) end
    local wanted = checks[name](options[name])
    if wanted then check.raise("api/wrong-value", name, wanted, check.show(options[name])) end
  end
end

---Makes reading a missing key an error. Keys that exist stay plain fields, which compiled rules can fetch.
---@param map table
---@param complaint string
function check.guard_reads(map, complaint)
  setmetatable(map, {
    __index = function(_, name)
      check.fail("%s '%s'.%s", complaint, name, engine.suggest(tostring(name), check.names(map)))
    end,
  })
end

---@type Check
function check.anything() end

---@type Check
function check.text(value) return type(value) ~= "string" and "a string" or nil end

---@type Check
function check.boolean(value) return type(value) ~= "boolean" and "true or false" or nil end

---@type Check
function check.number(value) return (type(value) ~= "number" or value ~= value) and "a number" or nil end

---@type Check
function check.positive(value)
  return (check.number(value) or value <= 0 or value == math.huge) and "a finite number above 0" or nil
end

---@type Check
function check.not_negative(value)
  return (check.number(value) or value < 0 or value == math.huge) and "a finite number, 0 or more" or nil
end

---@param least number
---@param most number
---@return Check
function check.between(least, most)
  local wanted = most == math.huge and ("a number, %.15g or more"):format(least)
    or ("a number from %.15g to %.15g"):format(least, most)
  return function(value) return (check.number(value) or value < least or value > most) and wanted or nil end
end

return check
