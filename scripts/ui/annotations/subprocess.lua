---@meta native.subprocess
-- Another copy of the program, at work beside the window. See engine/ui/bind_subprocess.c.

---@class native.subprocess
---@field possible fun(): boolean
---@field start fun(...: string): boolean, string? Takes its command line. Gives why not, if it could not start.
---@field listen fun(): boolean, string Whether it still runs, and what it has said since.
---@field stop fun()
local subprocess = {}
return subprocess
