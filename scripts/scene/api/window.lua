-- What a scene declares for the window: buttons, keys, tools, panels and histograms.
local check = require "scene.check"
local engine = require "engine"

local live = {}

---Each kind in order of declaration.
---@type table<string, table[]>
live.declared = { button = {}, key = {}, tool = {}, panel = {}, histogram = {}, plot = {} }

---@param list table[]
---@param name string
---@return table? entry
function live.find(list, name)
  for _, entry in ipairs(list) do
    if entry.name == name then return entry end
  end
end

---@param kind string
---@param entry { name: string, [string]: any }
function live.declare(kind, entry)
  engine.require_sequence("add a " .. kind)
  if live.find(live.declared[kind], entry.name) then check.fail("there is already a %s '%s'.", kind, entry.name) end
  table.insert(live.declared[kind], entry)
end

---@type Check
local function callback(value) return type(value) ~= "function" and "a function" or nil end

local function declare_function(kind, example, name, fn, about)
  check.name(kind, name, example)
  if callback(fn) then
    check.fail("the %s '%s' needs a function, as in %s, not %s.", kind, name, example, engine.describe(fn))
  end
  live.declare(kind, { name = name, fn = fn, about = about })
end

local globals = engine.globals

function globals.button(name, fn) declare_function("button", 'button("Add food", add_food)', name, fn) end
function globals.panel(name, fn) declare_function("panel", 'panel("Nest", function(ui) ... end)', name, fn) end

local KEY_NAMES = { "backspace", "delete", "down", "left", "return", "right", "space", "tab", "up" }

---A key as the window names it.
---@param name string
---@return string
function live.key_name(name) return name:lower() == "space" and " " or name:lower() end

function globals.key(name, about, fn)
  local example = 'key("b", "Add a bird", add_bird)'
  check.name("key", name, example)
  if type(about) ~= "string" then
    check.fail("the key '%s' needs a description before its function, as in %s.", name, example)
  end
  name = name:lower()
  if utf8.len(name) ~= 1 and not (" " .. table.concat(KEY_NAMES, " ") .. " "):find(" " .. name .. " ", 1, true) then
    check.fail("'%s' is not one character, nor the name of a key.%s", name, engine.suggest(name, KEY_NAMES))
  end
  declare_function("key", example, live.key_name(name), fn, about)
end

---@type Check
local function strings(list)
  local wanted = 'a list of names, such as { "red", "blue" }'
  if type(list) ~= "table" or #list == 0 then return wanted end
  for i = 1, #list do
    if type(list[i]) ~= "string" then return wanted end
  end
end

local TOOL_OPTIONS = {
  about = check.text,
  choices = strings,
  in_hand = check.boolean,
  spacing = check.positive,
  press = callback,
  drag = callback,
  release = callback,
  hover = callback,
}

function globals.tool(name, ...)
  check.heading("tool", name, 'tool "Food" { press = function(mouse) ... end }', ...)
  return function(options)
    check.options("tool", options, TOOL_OPTIONS)
    live.declare("tool", { name = name, options = options })
  end
end

local bin_count = check.between(1, 100)

local HISTOGRAM_OPTIONS = {
  of = function(of) return getmetatable(of) ~= "species" and "a species" or nil end,
  value = function(value)
    return check.text(value) and callback(value) and "a variable's name, or a function of an agent" or nil
  end,
  min = check.between(-1e300, 1e300),
  max = check.between(-1e300, 1e300),
  bins = function(bins) return (bin_count(bins) or bins % 1 ~= 0) and "a whole number from 1 to 100" or nil end,
}

function globals.histogram(name, ...)
  local example = 'histogram "energy" { of = Fox }'
  check.heading("histogram", name, example, ...)
  return function(options)
    check.options("histogram", options, HISTOGRAM_OPTIONS)
    if not options.of then check.fail("a histogram needs a species, as in %s.", example) end
    if options.min and options.max and options.min >= options.max then
      check.fail "a histogram's min must be below its max."
    end
    if type(options.value) ~= "function" then options.of:sum(options.value or name) end
    live.declare("histogram", { name = name, options = options })
  end
end

-- These draw only for the inspected agent, through senses.lua. Being empty, they cost a compiled rule nothing.
function engine.agent_methods.show_arrow(_agent, _way, _color) end
function engine.agent_methods.show_view(_agent, _radius, _angle) end

check.guard_reads(engine.g, "g cannot draw a")

function live.draw()
  local draw = rawget(engine.scene, "draw")
  if draw == nil then return end
  if callback(draw) then check.fail("the scene's draw must be a function, not %s.", engine.describe(draw)) end
  draw(engine.g)
end

return live
