-- A scene's own names win. Giving a global a value replaces the built-in one anyway; this is for `plot = plot or {}`,
-- which must find the name free, as it was before Throng had it.
local declarations = require "scene.declarations"
local engine = require "engine"

local own_names = {}

---Call before one of the scene's files runs.
---@param chunk_name string
function own_names.make_way(chunk_name)
  local text = engine.sources[chunk_name]
  for _, kind in ipairs(declarations.with "yields") do
    -- Reading the file's names is slow beside opening a small scene, so a pattern rules most files out.
    if rawget(engine.globals, kind.name) == kind.declare and text:find("%f[%w_]" .. kind.name .. "%s*=") then
      local source = require "scene.explain.source"
      local names = source.names(source.tokens(source.text(chunk_name:sub(2))))
      if names.set[kind.name] then rawset(engine.globals, kind.name, nil) end
    end
  end
end

return own_names
