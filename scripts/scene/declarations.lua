-- The registry of the kinds of thing that a scene declares. The prelude, snapshots and reloading know them only from
-- here. The entries are in kinds/; what a kind keeps in the engine has a row in engine/script/kinds.c.
--
-- A snapshot holds declarations as plain records, which a later release can repeat. A record has only what the public
-- API takes, and never the built-in scripts' own state. See docs/formats.md.
local check = require "scene.check"
local engine = require "engine"

---@class Declaration
---@field kind string
---@field name? string
---@field format? integer The lowest format of snapshots that has all its options, if not 1.
---@field [string] any

---A declaration as a file makes it while it runs again.
---@alias NotedDeclaration { name: string, options: table?, fn: function?, about: string? }

---@class DeclarationKind
---@field name string Of its records, and of the global that declares one.
---@field declare? any The value of that global.
---@field yields? boolean Scenes are older than that global, so a scene's own of the same name stays.
---@field methods? table<string, function> Lua functions that a scene can hold although no global leads to them.
---Snapshots:
---@field save? fun(add: fun(record: table, handle?: table)) Gives a record for each that is in force.
---@field restore? fun(record: Declaration): table? Declares it in a new scene, and returns the handle.
---@field finish_restoring? fun(own_params: boolean)
---Reloading, which runs the old file and then the new one, and merges the difference into the run:
---@field form? "options"|"function" `kind "name" { ... }` or `kind("name", fn)`. These are noted instead of made.
---@field recognize? fun(name: string, options: table): table? The entry that it repeats. If none, it is made at once.
---@field entries? table[] Those in force, each with its `name`, and its `handle` if it has one.
---@field is_shared? boolean The file fills the handles, which stay the same tables; so none may disappear.
---@field canonical? fun(name: string): string The same for two ways to write one name.
---@field merged? fun(entry: table): any The part of an entry or a note that may hold the scene's functions and tables.
---@field begin_rerun? fun(is_old: boolean): function? Called before each file runs; its result, afterwards.
---@field is_remade? fun(was: any): boolean Whether a value from the old file stands for one that has ceased to exist.
---@field redeclare? fun(old: NotedDeclaration[], new: NotedDeclaration[]) Brings those in force into line.
---@field finish_reloading? fun() Tells the engine of what it holds itself.

local declarations = {}

---In the order in which a snapshot repeats them.
---@type DeclarationKind[]
declarations.kinds = {}

---Every kind's `methods`, by names that are for good.
---@type table<string, function>
declarations.METHODS = {}

---What has been passed on to the engine, by the kinds that have no module to keep it.
---@type table<string, any>
declarations.made = { scene = {}, world = {}, measures = {} }

---@type table<string, DeclarationKind>
local by_name = {}

---@param kind DeclarationKind
function declarations.register(kind)
  assert(not by_name[kind.name] and (kind.save == nil) == (kind.restore == nil))
  assert(kind.entries or not (kind.is_shared or kind.merged))
  declarations.kinds[#declarations.kinds + 1], by_name[kind.name] = kind, kind
  if kind.declare then engine.globals[kind.name] = kind.declare end
  for name, method in pairs(kind.methods or {}) do
    declarations.METHODS[name] = method
  end
end

---@param hook string
---@return DeclarationKind[] # The kinds that have it.
function declarations.with(hook)
  local kinds = {}
  for _, kind in ipairs(declarations.kinds) do
    if kind[hook] then kinds[#kinds + 1] = kind end
  end
  return kinds
end

---@param list table[]
---@param name string
---@return table? entry
function declarations.remove(list, name)
  for i, entry in ipairs(list) do
    if entry.name == name then return table.remove(list, i) end
  end
end

---@return Declaration[] records
---@return table<integer, table> handles What each declaration returned, if anything.
function declarations.list()
  local records, handles = {}, {}
  for _, kind in ipairs(declarations.with "save") do
    kind.save(function(record, handle)
      record.kind = kind.name
      records[#records + 1] = record
      handles[#records] = handle
    end)
  end
  return records, handles
end

---A snapshot's changes to the globals are made only after this.
---@param record Declaration
---@return table? handle
function declarations.repeat_one(record)
  local kind = by_name[record.kind]
  if kind and kind.restore then return kind.restore(record) end
  check.fail("this snapshot is damaged: it has a declaration of no known kind.")
end

---Call once all have been repeated.
---@param own_params boolean Otherwise the user's settings replace those that were saved.
function declarations.finish(own_params)
  for _, kind in ipairs(declarations.with "finish_restoring") do
    kind.finish_restoring(own_params)
  end
end

return declarations
