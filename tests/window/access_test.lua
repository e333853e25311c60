-- The window by keyboard alone, and laid out for fingers.
local driver = require "window.driver"
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local POND = [[
scene { title = "Pond", about = "Ripples.\n1. Watch.\n2. Count\nthe ducks, as in\n1987. Or guess." }
world { size = vec(40, 20) }
param "pace" { default = 0, min = 0, max = 10, step = 1 }
param "calm" { default = false }
local Duck = species "duck" { radius = 1, vars = { age = 0 } }
function scene.setup() Duck:spawn { pos = vec(20, 10) } end
function Duck:step() self.age = self.age + 1 end
measure("ducks", function() return Duck:count() end)
button("Hatch", function() Duck:spawn { pos = vec(1, 1) } end)
]]

local function labels(seen)
  local list = { "" }
  for _, item in ipairs(seen.items) do
    list[#list + 1] = item.label
  end
  return table.concat(list, "|") .. "|"
end

local function tab_to(window, id)
  for _ = 1, 60 do
    if window:send("key", "Tab").ring == id then return end
  end
  error("Tab never reached " .. id)
end

test("Tab reaches every widget, and the keys work each kind", function()
  local window <close> = driver.open { throng.scene(POND) }
  local seen, listed = window:settled(), {}
  for _, item in ipairs(seen.items) do
    listed[item.id or ""] = true
  end
  for id in pairs(seen.widgets) do
    test.equal(listed[id] or id == "world" or id:find "/scroll$" ~= nil, true, id)
  end
  test.contains(labels(seen), "|Ripples.|Watch.|Count the ducks, as in 1987. Or guess.|")
  test.contains(labels(seen), "|Ducks: 1|")

  tab_to(window, "param/pace/value")
  window:type "4"
  window:press("Tab", "Right", "Right", "Left")
  window:press("Tab", "space", "Tab", "Return")
  seen = window:await("the new duck", function(now) return now.agents == 2 and now.settled end)
  test.equal(seen.report.params[1].value, 5)
  test.equal(seen.report.params[2].value, true)
  test.equal(seen.running, true, "Space was the switch's")
  window:press("Escape", "Return")
  test.equal(window:settled().report.inspected.id, 1)
  test.equal(window:send("key", "shift+Tab").ring, "menu/help")
  test.equal(window:send("key", "Tab").ring, nil)
end)

test("an inspector's box that is entered and left changes nothing", function()
  local window <close> = driver.open { throng.scene(POND) }
  window:click "world"
  local entered = window:click("inspector/age").steps
  window:await("more steps", function(seen) return seen.steps > entered + 5 end)
  window:click "menu/play"
  test.equal(window:ask "Duck:sum 'age' == world.steps", "true")
end)

test("a panel or a control that lies below the fold comes into view", function()
  local sliders = 'for i = 1, 30 do param("p" .. i) { default = 0, min = 0, max = 1 } end\n'
  local window <close> = driver.open { throng.scene(POND .. sliders) }
  window:press "v"
  window:await("the View panel", function(seen) return seen.widgets["view/Screenshot"] ~= nil end)
  tab_to(window, "param/pace")
  window:await("the first slider", function(seen) return seen.widgets["param/pace"] ~= nil end)
end)

test("phones and tablets get targets of 44 points that are all on the screen, and an unhidden world", function()
  local window <close> = driver.open({ throng.scene(POND) }, "1280x1200")
  window:resize(1280, 720)
  window:press "v"
  window:click "view/touch"
  for _, size in ipairs { { 390, 720 }, { 820, 1180 }, { 740, 360 } } do
    window:resize(table.unpack(size))
    for _, key in ipairs { "a", "c", "p", "t" } do
      local seen = window:send("key", key)
      for _, item in ipairs(seen.items) do
        local rect, name = item.rect, ("%s at %d"):format(item.label, size[1])
        test.equal(not item.id or rect.w >= 44 and rect.h >= 44, true, name)
        test.equal(rect.x >= 0 and rect.x + rect.w <= size[1], true, name)
      end
      test.equal(seen.widgets.world.w >= 380 and seen.widgets.world.h >= 200, true, "the world")
    end
  end
  window:resize(390, 720)
  window:click "menu/more"
  window:enter("menu/seed", "7")
  window:await("the seed", function(seen) return seen.seed == 7 end)
end)

test("an upright tablet shows the whole of the first plot, under the text", function()
  local window <close> = driver.open({ "epidemic" }, "1280x1200")
  window:resize(1280, 1000)
  window:press("space", "v")
  window:click "view/touch"
  window:press "v"
  window:resize(820, 1127) -- what the site's top bar leaves
  local seen = window:await("the plot", function(seen) return seen.widgets["plots/1"] ~= nil end)
  local chart = seen.widgets["plots/1"]
  test.equal(chart.h >= 180 and chart.y + chart.h < seen.widgets["menu/play"].y - 4, true)
end)

test("on a phone the large plot fills the view, and a short view keeps the world's width", function()
  local window <close> = driver.open { "epidemic" }
  window:press "space"
  window:resize(390, 667)
  window:click "menu/panel.plots"
  window:click "plots/1"
  local large = window:await("the large plot", function(seen) return seen.widgets["large/figure"] ~= nil end)
  test.equal(large.widgets["large/figure"].h > 300, true)
  window:click "menu/panel.controls"
  window:await("the controls", function(seen) return seen.widgets["param/r0"] and not seen.widgets["large/figure"] end)
  window:resize(390, 400)
  local short = window:await("the short view", function(seen) return seen.widgets["menu/play"].y < 400 end)
  test.equal(short.widgets.world.w, 390)
end)

test("the theme and the size are remembered, and a size without room is not shown as chosen", function()
  local scene = throng.scene(POND)
  do
    local window <close> = driver.open { scene }
    window:press("d", "v")
    window:click "view/scale/200%"
    window:press "ctrl+q"
    window:await_exit()
  end
  local window <close> = driver.open { scene, remembers = true }
  local theme = window:settled().theme
  test.equal(theme.light and theme.scale, 2)
  window:press "v"
  window:resize(1000, 600)
  local seen, chosen = window:settled(), {}
  for _, item in ipairs(seen.items) do
    if item.on and item.label:find "^Size" then chosen[#chosen + 1] = item.label end
  end
  test.equal(seen.theme.scale, 1.5)
  test.equal(table.concat(chosen), "Size: 150%")
end)

test("an upright screen is not taken for a dense one", function()
  local window <close> = driver.open({ throng.scene(POND) }, "1080x1920")
  test.equal(window:settled().widgets["menu/play"].h, 30)
end)

test("a held key saves one snapshot", function()
  local window <close> = driver.open { throng.scene(POND) }
  local before = window:send("keydown", "k").inputs
  window:await("the key to repeat", function(seen) return seen.inputs > before + 3 end)
  window:xdotool("keyup", "k")
  window:settled()
  test.equal(shell.run("ls *.throng | wc -l").out, "1\n")
end)

for _, language in ipairs { "ru", "gr" } do
  test("shortcuts work in the keyboard layout " .. language, function()
    if not shell.has "setxkbmap" then test.skip "it needs setxkbmap" end
    local window <close> = driver.open { throng.scene(POND) }
    shell.run(("DISPLAY=%s setxkbmap %s"):format(window.display, language))
    local KEY_D, KEY_Q, CONTROL = 40, 24, 37 -- by their places
    test.equal(window:send("key", KEY_D).theme.light, true)
    window:xdotool("key", CONTROL .. "+" .. KEY_Q)
    test.equal(window:await_exit(), 0)
  end)
end
