-- The gallery, and each of its scenes as it opens.
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local function tiles(seen)
  local names = {}
  for _, item in ipairs(seen.items) do
    names[#names + 1] = (item.id or ""):match "^gallery/(%a+)$"
  end
  return table.concat(names, " ")
end

test("the gallery begins with the guide's lessons, and narrows by subject and by search", function()
  local window <close> = driver.open {}
  test.matches(tiles(window:click "subject/All"), "^flock vicsek segregation epidemic ")
  test.equal(tiles(window:click "subject/Computing"), "life fleet indexes")
  window:click "subject/All"
  window:click "gallery-search"
  window:type "Schelling"
  window:await("one scene", function(seen) return tiles(seen) == "segregation" end)
  window:press "Return"
  local seen = window:await("the scene", function(now) return now.scene == "segregation.lua" and now.settled end)
  for _, id in ipairs { "about/close", "controls/reset", "plots/1" } do
    test.differ(seen.widgets[id], nil, id)
  end
  test.equal(seen.widgets.world.w > seen.width / 2, true, "a large world")
end)

test("the code opens at the rules", function()
  local source = ("-- filler\n"):rep(80) .. 'local Ant = species "ant" {}\n-- Walks.\nfunction Ant:step() end\n'
  local window <close> = driver.open { throng.scene(source .. ("-- more\n"):rep(80)) }
  window:click "menu/panel.code"
  window:click("code", 0.9, 0.05)
  window:type "!"
  window:await("the comment above the rule", function(seen) return seen.code:find "Walks%.!" ~= nil end)
  window:press "ctrl+z"
end)

test("scrolling, speed, seed and messages stay with their scene", function()
  local long = 'for i = 1, 30 do param("p" .. i) { default = 0, min = 0, max = 1 } end'
  local window <close> = driver.open { throng.scene(long), "--seed", 5, "--threads", 1 }
  window:point_at "param/p1"
  window:send("click", "--repeat", 9, "--delay", 0, 5)
  window:press "bracketright"
  window:enter("menu/seed", "five")
  local seen = window:await("a complaint", function(now) return now.message ~= nil end)
  test.equal(("%s %s %s"):format(seen.seed, seen.speed, seen.widgets["controls/close"]), "5 2 nil")
  window:press("g")
  window:click "gallery/flock"
  seen = window:await("the flock", function(now) return now.report.title == "Flock" end)
  test.equal(("%s %s %s"):format(seen.seed, seen.speed, seen.message), "1 1 nil")
  test.differ(seen.widgets["controls/close"], nil)
end)

for name in shell.run("ls " .. shell.quote(shell.root .. "/scenes")).out:gmatch "(%w+)%.lua" do
  test("every tool that " .. name .. " offers works in it", function()
    local window <close> = driver.open { name, "--threads", 1 }
    window:press "period"
    local seen = window:settled()
    local world = seen.widgets.world
    local x, y = math.floor(world.x + world.w * 0.5), math.floor(world.y + world.h * 0.5)
    for _, tool in ipairs(seen.report.tools) do
      while window:settled().state.tool ~= tool.name do
        window:press "y"
      end
      local before = window:settled()
      window:xdotool("mousemove", x, y, "mousedown", 1, "mousemove", x + 90, y + 140, "mouseup", 1, "key", "period")
      seen = window:await("a step", function(now) return now.inputs >= before.inputs + 3 and now.settled end)
      test.equal(seen.fault and seen.fault.message, nil, tool.name)
      test.equal(seen.logged, before.logged, tool.name .. ": " .. (seen.log and seen.log.text or ""))
    end
    test.equal(#seen.report.tools == 0, name == "traffic")
  end)
end
