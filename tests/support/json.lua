-- A strict reader of JSON, so that a test fails on output that another program would refuse.
local json = { null = setmetatable({}, { __tostring = function() return "null" end }) }

local ESCAPES = { ['"'] = '"', ["\\"] = "\\", ["/"] = "/", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }
local WORDS = { ["true"] = true, ["false"] = false, null = json.null }

function json.decode(text)
  local at = 1
  local read_value

  local function refuse() error(("not JSON at byte %d: %s"):format(at, text), 0) end

  local function take(pattern)
    local found = text:match("^" .. pattern, at)
    if found then at = at + #found end
    return found
  end

  local function take_token(pattern) return take "[ \t\r\n]*" and take(pattern) end

  local function read_escape()
    local code = take "u%x%x%x%x"
    return code and utf8.char(tonumber(code:sub(2), 16)) or ESCAPES[take "."] or refuse()
  end

  local function read_string()
    local parts = {}
    while not take '"' do
      parts[#parts + 1] = take '[^\0-\31"\\]+' or take "\\" and read_escape() or refuse()
    end
    return table.concat(parts)
  end

  local function read_items(closer, read_key)
    local items = {}
    if take_token(closer) then return items end
    repeat
      local key = read_key(items)
      if items[key] ~= nil then refuse() end
      items[key] = read_value()
    until not take_token ","
    return take_token(closer) and items or refuse()
  end

  local function read_name()
    local name = take_token '"' and read_string()
    return name and take_token ":" and name or refuse()
  end

  function read_value()
    if take_token "{" then return read_items("}", read_name) end
    if take "%[" then
      return read_items("%]", function(items) return #items + 1 end)
    end
    if take '"' then return read_string() end
    local whole = take "%-?0" or take "%-?[1-9]%d*"
    if whole then return tonumber(whole .. (take "%.%d+" or "") .. (take "[eE][-+]?%d+" or "")) end
    local word = WORDS[take "%l+"]
    if word == nil then refuse() end
    return word
  end

  if not utf8.len(text) then refuse() end
  local value = read_value()
  if take_token "." then refuse() end
  return value
end

return json
