-- Reading and writing the user's files, so that a failure loses nothing.
local native = require("native.files")

local files = { write = native.write, write_measures = native.write_measures, write_rows = native.write_rows }

---@param path string
---@return string? text
---@return string? problem
function files.read(path)
  local file, problem = io.open(path, "rb")
  if not file then return nil, problem end
  local text, reason = file:read("a")
  file:close()
  return text, not text and path .. ": " .. reason or nil
end

--- Writes a new file by calling `write(path)`: in the current folder, or failing that at home.
--- It never takes the name of a file that exists.
---@param stem string
---@param extension string
---@param write fun(path: string): boolean?, string?
---@return string? path
---@return string? problem
function files.create(stem, extension, write)
  local home, first_problem = os.getenv("HOME"), nil
  for _, folder in ipairs { "", home and home .. "/" } do
    local path, n = folder .. stem .. extension, 1
    while files.read(path) do
      n = n + 1
      path = ("%s%s-%d%s"):format(folder, stem, n, extension)
    end
    local written, problem = write(path)
    if written then return path end
    first_problem = first_problem or problem
  end
  return nil, first_problem
end

---@param path string
---@return string
function files.base(path) return path:match("[^/\\]*$") end

return files
