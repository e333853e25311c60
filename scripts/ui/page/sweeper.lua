-- Gives experiments to the page's workers, in place of a copy of the program. web/src/experiment/ is the other end.
local codec = require("wire.codec")
local document = require("ui.model.document")
local draft = require("ui.page.draft")
local experiment = require("ui.model.experiment")
local files = require("ui.model.files")
local host = require("native.host")
local session = require("ui.model.session")

-- A class cannot wait the command line's minute for each run of an endless loop.
local TIME_LIMIT = 10

local id, running, unread = 0, false, ""

local function tell(news)
  news.kind = "sweep"
  host.page(codec.encode(news))
end

experiment.sweeper = {
  start = function(words, going_on)
    local name, source = files.base(assert(session.name)), draft.source or session.source
    id, running, unread, words[2] = id + 1, true, "", "./" .. name
    table.insert(words, "--timeout=" .. TIME_LIMIT)
    tell { action = "start", id = id, words = words, name = name, source = source, going_on = going_on }
    return document.stem .. "-sweep.csv"
  end,
  listen = function()
    local printed = unread
    unread = ""
    return running, printed
  end,
  stop = function() tell { action = "stop" } end,
  download = function() tell { action = "download", name = experiment.path } end,
}

local requests = {}

function requests.sweep_printed(request)
  if request.id ~= id then return end
  unread, running = unread .. request.text, request.running
  experiment.watch()
end

return requests
