-- What the interface has to tell or to ask: a passing message, and a question that waits for its answer.
local host = require("native.host")

---@class Question
---@field text string
---@field answers { label: string, run?: fun() }[] Enter gives the first, and Escape the last

local notices = {
  message = nil, ---@type { text: string, bad: boolean?, of_file: boolean?, ends: number }?
  question = nil, ---@type Question?
}

---@param text string
---@param bad? boolean
function notices.say(text, bad)
  notices.message = { text = text, bad = bad, ends = host.seconds() + (bad and 8 or 2.5) + #text / 25 }
end

--- Tells where a file went, or why it did not.
---@param path string?
---@param problem string?
function notices.saved(path, problem)
  notices.say(path and "Saved " .. path or tostring(problem), not path)
  notices.message.of_file = true
end

--- Only where a file went is still worth knowing in the next scene.
function notices.leave_scene()
  if notices.message and not notices.message.of_file then notices.message = nil end
end

---@param text string
---@param answers { label: string, run?: fun() }[]
function notices.ask(text, answers)
  table.insert(answers, { label = "Cancel" })
  notices.question = { text = text, answers = answers }
end

return notices
