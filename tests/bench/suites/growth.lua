-- Ten times the size must cost about ten times as much, where a square law would give a hundred. The targets leave
-- room for a tree's depth and for the larger world outgrowing the caches.
local bench = require "bench.bench"

local CASES = {
  { "free_cell", 2500 },
  { "nearest_far", 3000 },
  { "nearest_few_far", 3000 },
  { "nearest_far_in_sequence", 3000 },
  { "nearest_on_one_point", 3000 },
  { "clusters_on_one_point", 5000 },
  { "clusters_in_a_heap", 5000 },
  { "one_large_among_small", 10000 },
  { "species", 200 },
}

for _, case in ipairs(CASES) do
  local name, size = table.unpack(case)
  local function of_size(n)
    return bench.scene("tests/bench/workloads/growth.lua", { steps = 3, set = { case = name, size = n } })
  end
  local best, label = bench.race { small = of_size(size), large = of_size(size * 10) }, name:gsub("_", " ")
  bench.ratio(("%s, %d / %d"):format(label, size * 10, size), best.large, best.small, bench.at_most(25))
  local megabytes = ("%.0f / %.0f MB"):format(best.large.megabytes, best.small.megabytes)
  bench.report("  and its memory", best.large.megabytes / best.small.megabytes, bench.at_most(11), megabytes)
end
