-- Reads CSV as RFC 4180 has it.
local csv = {}

local function read_field(text, at)
  if text:sub(at, at) ~= '"' then return text:match("^([^,\n]*)()", at) end
  local parts = {}
  repeat
    parts[#parts + 1], at = text:match('^"([^"]*)"()', at)
  until text:sub(at, at) ~= '"'
  return table.concat(parts, '"'), at
end

-- Gives the rows, each by column name, and the header.
function csv.decode(text)
  local lines, at = { {} }, 1
  while at <= #text do
    local line = lines[#lines]
    line[#line + 1], at = read_field(text, at)
    if text:sub(at, at) == "\n" then lines[#lines + 1] = {} end
    at = at + 1
  end
  assert(#table.remove(lines) == 0, "the last line has no end")
  local header, rows = table.remove(lines, 1), {}
  for i, line in ipairs(lines) do
    assert(#line == #header, ("row %d has %d fields, and the header %d"):format(i, #line, #header))
    rows[i] = {}
    for column, name in ipairs(header) do
      rows[i][name] = line[column]
    end
  end
  return rows, header
end

return csv
