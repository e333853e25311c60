---@meta native.camera
-- The view of the world. Positions on the screen are in points. See engine/ui/bind_camera.c.

---@class native.camera
---@field fit fun(x: number, y: number, w: number, h: number) Shows the whole world in that area.
---@field center fun(x: number, y: number) Where the camera's target appears.
---@field pan fun(dx: number, dy: number)
---@field orbit fun(yaw: number, pitch: number)
---@field zoom fun(factor: number, x: number, y: number)
---@field scale fun(): number Points to a unit of the world.
---@field place fun(x: number, y: number, agent?: integer): number, number, number In 3D, as far away as the agent.
---@field pick fun(x: number, y: number, slack: number): integer? The agent there.
---@field follow fun(agent: integer, progress: number)
local camera = {}
return camera
