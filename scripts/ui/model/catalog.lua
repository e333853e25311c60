-- The built-in scenes, described without running them.
local host = require("native.host")

---@class CatalogEntry
---@field name string
---@field source string
---@field title string
---@field summary string

local catalog = {} ---@type table<string|integer, CatalogEntry> in order of name, and by name

--- The table in a source's `scene { ... }`, if it is plain data.
local function heading_of(source)
  local chunk = load("return " .. (("\n" .. source):match("\nscene%s*(%b{})") or "{}"), "=heading", "t", {})
  local read, heading = pcall(chunk or error)
  return read and heading or {}
end

for path, source in pairs(host.scenes()) do
  local name, heading = path:match("([^/]*)%.lua$"), heading_of(source)
  local about = (heading.about or ""):match("^%s*(.-)%s*$"):gsub("%s+", " ")
  catalog[name] =
    { name = name, source = source, title = heading.title or name, summary = about:match("^.-[.?!]%f[%s%z]") or about }
  table.insert(catalog, catalog[name])
end
table.sort(catalog, function(a, b) return a.name < b.name end)

return catalog
