-- What markers and avoidance are worth to a colony of ants. These figures do not depend on the machine.
local bench = require "bench.bench"

local function colony(steps, set)
  return bench.once(bench.scene("scenes/ants.lua", { steps = steps, set = set })).measures
end

local function compare(label, name, a, b, goal)
  bench.report(label, a[name] / b[name], goal, ("%d / %d"):format(a[name], b[name]))
end

local marked, unmarked = colony(18000, { markers = true }), colony(18000, { markers = false })
compare("food with markers / without, 5 minutes", "delivered", marked, unmarked, bench.at_least(3))

local sidestep, off = colony(7200, { ants = 2000 }), colony(7200, { ants = 2000, avoid = "off" })
compare("contacts with avoidance / without", "contacts", sidestep, off, bench.at_most(0.5))
compare("food with avoidance / without", "delivered", sidestep, off, bench.at_least(1))
