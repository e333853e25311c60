-- The built-in scenes, described without running them.
local host = require("native.host")

---@class CatalogEntry
---@field name string
---@field source string
---@field title string
---@field summary string
---@field subject string
---@field words string all that a search looks through, in small letters

local catalog = {} ---@type table<string|integer, CatalogEntry> in order, and by name

-- The lessons of the teacher's guide, and then from simple rules to elaborate ones. The rest follow by name.
local ORDER = [[ flock vicsek segregation epidemic ants wolves traffic life fireflies termites evacuation slime
  bridge shark couzin birds reef crossing crowd fleet indexes ]]

--- The table in a source's `scene { ... }`, if it is plain data.
local function heading_of(source)
  local chunk = load("return " .. (("\n" .. source):match("\nscene%s*(%b{})") or "{}"), "=heading", "t", {})
  local read, heading = pcall(chunk or error)
  return read and heading or {}
end

for path, source in pairs(host.scenes()) do
  local name, heading = path:match("([^/]*)%.lua$"), heading_of(source)
  local about = (heading.about or ""):match("^%s*(.-)%s*$"):gsub("%s+", " ")
  local title, subject = heading.title or name, heading.subject or "Other"
  catalog[name] = {
    name = name,
    source = source,
    title = title,
    summary = about:match("^.-[.?!]%f[%s%z]") or about,
    subject = subject,
    words = table.concat({ name, title, subject, about }, " "):lower(),
  }
  table.insert(catalog, catalog[name])
end

local function rank(entry) return ("%05d%s"):format(ORDER:find(" " .. entry.name .. "%s") or #ORDER, entry.name) end
table.sort(catalog, function(a, b) return rank(a) < rank(b) end)

return catalog
