-- Reads JSON strictly, so that a test fails on output that another program would refuse.
local cjson = require("cjson").new()
cjson.decode_invalid_numbers(false)

local json = { null = cjson.null }

-- cjson gives every number as a float. Also counts the names in all objects.
local function with_integers(value)
  if type(value) == "number" then return math.tointeger(value) or value, 0 end
  if type(value) ~= "table" then return value, 0 end
  local names = 0
  for key, item in pairs(value) do
    local within
    value[key], within = with_integers(item)
    names = names + within + (type(key) == "string" and 1 or 0)
  end
  return value, names
end

function json.decode(text)
  assert(utf8.len(text), "the JSON is not UTF-8")
  local value, names = with_integers(cjson.decode(text))
  local _, colons = text:gsub("\\.", ""):gsub('"[^"\0-\31]*"', ""):gsub(":", "")
  assert(colons == names, "the JSON repeats a name: " .. text)
  return value
end

return json
