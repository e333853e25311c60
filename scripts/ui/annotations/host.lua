---@meta native.host
-- The clock, the window, the clipboard and the built-in scenes. See engine/ui/bind_host.c.

---@class InputEvent
---@field kind "move"|"press"|"release"|"wheel"|"key"|"text"|"drop"|"quit"|"refresh"
---@field text string A key's name, what was typed, or a file's path.
---@field x number
---@field y number For the wheel, how far it turned.
---@field button integer
---@field clicks integer A key that is held down repeats with two.
---@field shift boolean
---@field control boolean
---@field alt boolean

---@class native.host
---@field seconds fun(): number
---@field work_seconds fun(): number How long this thread has run.
---@field density fun(): number Pixels to a point on this screen.
---@field title fun(title: string)
---@field full_screen fun(full: boolean)
---@field copy fun(text: string)
---@field paste fun(): string
---@field scenes fun(): table<string, string> Sources, by path.
---@field decode fun(bytes: string): string? A file's text as UTF-8, if it is text.
---@field read_number fun(typed: string): number?, string? By the rule of base/typed.h: the number, and what to tell the user.
---@field own_folder fun(): string? Where the program keeps its own files.
---@field lock fun(path: string): boolean
---@field real_path fun(path: string): string?
---@field page fun(news?: string): string Exchanges messages with the browser's page.
local host = {}
return host
