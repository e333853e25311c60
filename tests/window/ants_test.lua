-- The tools of the scene `ants`, under the real mouse.
local driver = require "window.driver"
local test = require "support.test"

test("the ants' tools found a colony, drop food and drop a rock", function()
  local window <close> = driver.open { "ants", "--set", "ants=1", "--threads", 1 }
  local function use(tool, across, down)
    window:click("tool/" .. tool)
    window:click("world", across, down)
  end
  window:press("space", "t")
  local before = tonumber(window:ask "math.floor(food:sum())")
  window:click "menu/panel.console"
  use("Colony", 0.5, 0.3)
  use("Food", 0.6, 0.3)
  use("Rock", 0.5, 0.3)
  test.equal(window:ask "#colonies, Ant:count()", "2  301")
  test.equal(window:ask(("food:sum() > %d"):format(before + 3000)), "true")
  test.equal(window:ask "Ant:spawn { pos = colonies[2].pos + vec(5, 0) }:nearest_obstacle(1.1) ~= nil", "true")
end)
