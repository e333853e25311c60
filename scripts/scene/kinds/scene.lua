-- `scene { ... }`: a scene's title and the like.
local check = require "scene.check"
local declarations = require "scene.declarations"
local engine = require "engine"

---@type Check
local function time_unit(name)
  return (check.text(name) or not name:find "%S" or #name > 40) and 'a word in the plural, such as "days"' or nil
end

local SCENE_OPTIONS = {
  title = check.text,
  subject = check.text,
  stock_tools = check.boolean,
  about = check.text,
  time_unit = time_unit,
  pace = check.between(1e-12, 1e15),
}

local declare = setmetatable(engine.scene, {
  __call = function(_, options)
    check.options("scene", options, SCENE_OPTIONS)
    engine.describe_scene(options.title or "", options.about or "")
    declarations.made.scene = check.copy(options)
  end,
})

---@type DeclarationKind
local kind = { name = "scene", declare = declare }

function kind.save(add) add { options = declarations.made.scene } end

function kind.restore(record) engine.globals.scene(record.options) end

function kind.finish_restoring()
  for chunk_name in pairs(engine.sources) do
    require("scene.api.own_names").make_way(chunk_name)
  end
end

return { kind }
