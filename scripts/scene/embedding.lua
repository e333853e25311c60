-- What a host program asks of the scene through throng.h.
local check = require "scene.check"
local console = require "scene.session.console"
local engine = require "engine"
local params = require "scene.api.params"

local embedding = { run = console.run }

---@param name string
---@param text string
function embedding.set(name, text)
  local param = params.by_name[name]
  if not param then
    engine.wrong_usage(
      ("there is no parameter '%s'.%s"):format(name, engine.suggest(name, check.names(params.by_name)))
    )
  end
  local fault = params.set_text(param, text)
  if fault then engine.wrong_usage(fault) end
end

return embedding
