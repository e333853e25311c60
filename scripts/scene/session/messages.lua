-- What the window asks of the scene, between steps. Each function may answer with a tone and a line for the console.
-- An error in the scene's own code is raised, and pauses it. A mistake in what the user typed is only answered.
local codec = require "wire.codec"
local console = require "scene.session.console"
local engine = require "engine"
local inspector = require "scene.session.inspector"
local live = require "scene.api.window"
local panels = require "scene.session.panels"
local params = require "scene.api.params"
local tools = require "scene.session.tools"

local messages = {}

local function call_declared(message)
  local entry = live.find(live.declared[message.kind], message.name)
  if entry then entry.fn() end
end

local HANDLERS = { button = call_declared, key = call_declared, tool = tools.use }

function HANDLERS.widget(message)
  local panel = live.find(live.declared.panel, message.panel)
  if panel then panels.run(panel, message) end
end

function HANDLERS.index(message) engine.choose_index(message.name) end

function HANDLERS.inspect(message)
  engine.inspect(message.id and engine.find_agent(message.id))
  return nil, nil, true -- it only looks, so rewinding need not repeat it
end

function HANDLERS.edit(message)
  local _, remark = xpcall(inspector.edit, engine.error_words, message.name, message.value)
  if remark then return "warning", remark end
end

function HANDLERS.console(message)
  local fine, answer = xpcall(console.run, engine.error_words, message.text)
  if fine then return "result", answer end
  return "error", answer
end

---@param bytes string
function messages.handle(bytes)
  local message = codec.decode(bytes)
  return HANDLERS[message.kind](message)
end

---@param text string
---@param name string
function messages.param(text, name)
  local param = params.by_name[name]
  if param and param.needs_restart and param.first_value == nil then param.first_value = params.values[name] end
  local fault = param and params.set_text(param, text)
  if fault then return "warning", (fault:gsub("^%l", string.upper)) end
end

function messages.reloaded() return "news", require("scene.reload.reload").outcome() end

return messages
