-- The console's variables, which a scene may have come to hold.
local declarations = require "scene.declarations"

---@type DeclarationKind
local kind = { name = "console" }

function kind.save(add)
  if declarations.made.console then add({}, declarations.made.console) end
end

function kind.restore() return require("scene.session.console").environment() end

return { kind }
