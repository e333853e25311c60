---@meta native.files
-- All that the interface writes. A failure leaves the old file whole. See engine/ui/bind_files.c.

---@class native.files
---@field write fun(path: string, bytes: string, unsynced?: boolean): boolean?, string?
---@field write_measures fun(path: string, names: string[], samples: string): boolean?, string? As `run --csv` does.
---@field write_rows fun(path: string, rows: (string|number)[][]): boolean?, string? As CSV.
local files = {}
return files
