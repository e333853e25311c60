-- Compares what a scene can call with scripts/annotations/, both ways. annotations_test.c runs it.
local annotations, standard_names, raw_metatable, module, vec_table = ...
local check, engine = module "scene.check", module "engine"

-- Where the class of a declaration's options is not named after it.
local CLASS_OF_KIND = { ["a shape's part"] = "ShapePart", clusters = "ClusterOptions" }

-- Besides options, the classes whose fields are compared.
local WITH_FIELDS = { ShapePart = true, World = true, Agent = true }

local annotated, class = {}, nil
for line in annotations:gmatch "[^\n]+" do
  class = line:match "^%-%-%-@class (%w+)" or class
  local name = line:match "^function ([%w_.:]+)" or line:match "^([%w_]+) ="
  local option = class and (class:find "Options$" or WITH_FIELDS[class]) and line:match "^%-%-%-@field ([%w_]+)"
  if name or option then annotated[name and name:gsub(":", ".") or class .. "." .. option] = true end
end

local present = {}

local function note(name)
  if not standard_names:find(" " .. name .. " ", 1, true) then present[name] = true end
end

local function note_functions(owner, holder)
  for name, value in next, type(holder) == "table" and holder or {} do
    if type(value) == "function" and not name:find "^__" then note(owner .. "." .. name) end
  end
  local meta = holder ~= nil and raw_metatable(holder)
  if meta and type(rawget(meta, "__index")) == "table" then note_functions(owner, meta.__index) end
end

-- Declarations reveal their options by checking them.
local check_options = check.options
function check.options(kind, options, checks)
  for name in pairs(checks) do
    note((CLASS_OF_KIND[kind] or kind:gsub("^%l", string.upper) .. "Options") .. "." .. name)
  end
  check_options(kind, options, checks)
end

scene {}
world {}
param "p" { default = 1 }
tool "t" {}
local Dot = species "dot" {}
histogram "speed" { of = Dot }
measure("m", print)
plot "p" { "m" }
Dot:clusters { radius = 1 }
note_functions("Field", field "f" {})
note_functions("Obstacle", obstacle { center = vec(), radius = 1 })
note_functions("Route", route { to = vec(9, 9) })
note_functions("Species", Dot)
note_functions("Agent", engine.agent_methods)
note_functions("Graphics", engine.g)
module("scene.session.panels").run({ name = "p", fn = function(ui) note_functions("Widgets", ui) end })

for name, value in pairs(engine.world) do
  if type(value) ~= "function" then note("World." .. name) end
end
for name in pairs(module("scene.api.species").PROPERTIES) do
  note("Agent." .. name)
end

for name, value in pairs(engine.globals) do
  note(name)
  if type(value) == "table" and value ~= vec_table and value ~= engine.globals then note_functions(name, value) end
end
-- One table holds the methods of vectors and the functions that make them.
for name in pairs(vec_table) do
  note((annotated["vec." .. name] and "vec." or "Vec.") .. name)
end

local faults = {}
for _, name in ipairs(check.names(present)) do
  if not annotated[name] then faults[#faults + 1] = name .. " has no annotation" end
end
for _, name in ipairs(check.names(annotated)) do
  if not present[name] then faults[#faults + 1] = name .. " is annotated, but was not found" end
end
assert(#faults == 0, table.concat(faults, "\n"))
