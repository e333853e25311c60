---@meta native.connection
-- The way to the simulation. See engine/wire/command.h and frame.h.

---@alias CommandKind "setting"|"open"|"reload"|"param"|"message"|"play"|"step"|"view"|"show"|"ready"|"seek"|"save"|"load"

---An error or a note. See engine/base/diagnostic.h.
---@class Diagnostic
---@field code? string
---@field file? string
---@field line? integer
---@field words string All of it, for people to read.
---@field brief? string The same without its place.

---What Lua learns of a frame. Its agents and marks stay in C.
---@class FrameNews
---@field dimensions integer 0 if the scene did not open.
---@field steps integer
---@field agents integer
---@field commands integer How many it has applied.
---@field extent number The world's diagonal.
---@field time number
---@field glide number Seconds over which to show the agents' moves.
---@field sent_at number
---@field stopped boolean
---@field fault? "run"|"reload"|"usage"|"restart"
---@field reason? Diagnostic For the fault.
---@field printed string
---@field report string A Report, encoded; or empty if the last one still holds.
---@field samples string
---@field seed integer
---@field saved_step integer
---@field first_step integer
---@field last_step integer
---@field seeking boolean
---@field earlier_code boolean
---@field timeline_note string
---@field snapshot string
---@field source string

---@class native.connection
---@field renew fun() Leaves the simulation for a new one.
---@field forget fun() Stops showing the last frame.
---@field send fun(kind: CommandKind, command: table) It has a name, a text, a whole number, and a list of numbers.
---@field receive fun(): FrameNews?
---@field can_stop fun(): boolean
---@field stop fun() Ends the call into the scene, if that has lasted a while.
---@field stuck fun(): Diagnostic? The reason, if stopping has failed.
---@field diagnostic fun(bytes: string): Diagnostic? Reads one of the notes in a report.
local connection = {}
return connection
