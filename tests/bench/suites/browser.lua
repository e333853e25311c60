-- The flock in a worker of the built site, in headless Chromium, beside the native program on one thread.
local bench = require "bench.bench"
local shell = require "support.shell"

local built = shell.run(shell.command { shell.root .. "/dev", "web", "throng", "--version" })
if built.status ~= 0 then
  return bench.report("the site", "not built", bench.exactly "built", built.err:match "[^\n]*\n?$")
end

local site = shell.root .. "/build/web"
local native = bench.scene("tests/scenes/flock_bench.lua", { steps = 60, set = { count = 100000 } })
local best = bench.race {
  native = native,
  browser = { "node", shell.root .. "/web/.out/tools/throng.js", site, table.unpack(native, 2) },
}

bench.report("rule", best.browser.rules.boid, bench.exactly "compiled")
bench.report("hash", best.browser.hash == best.native.hash and "the same" or "another", bench.exactly "the same")
bench.ratio("Chromium / native, one thread", best.browser, best.native, bench.at_most(3))

local compressed = shell.run("gzip -c " .. shell.command { site } .. "/* | wc -c")
bench.report("MB of the site, compressed", tonumber(compressed.out) / 1e6, bench.at_most(3))
