-- The catalogue of sentences, and how limits are worded.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local CATALOGUE = "engine/base/sentences.c"

test("the catalogue has every code that is used, once, and no other", function()
  local unused, groups = {}, {}
  for code, group in shell.read(shell.root .. "/" .. CATALOGUE):gmatch 'SENTENCE%(%s*"((%l+)/[%l-]+)"' do
    test.equal(unused[code], nil, code)
    unused[code], groups[group] = true, true
  end
  local paths = {}
  for _, pattern in ipairs { "engine/*/*.c", "engine/*/*/*.c", "scripts/scene/*.lua", "scripts/scene/*/*.lua" } do
    local found = shell.files(pattern)
    table.move(found, 1, #found, #paths + 1, paths)
  end
  for _, path in ipairs(paths) do
    for code, group in (path:find(CATALOGUE, 1, true) and "" or shell.read(path)):gmatch '"((%l+)/[%l-]+)"' do
      assert(not groups[group] or unused[code] ~= nil, path .. " has the unknown code " .. code)
      unused[code] = false
    end
  end
  test.equal(unused["limit/time"], false)
  for code, is_unused in pairs(unused) do
    assert(not is_unused, "nothing uses " .. code)
  end
end)

local function refusal(text, ...)
  local result = throng.call("run", throng.scene(text), "--steps", 1, ...)
  test.equal(result.status, 1, result.out)
  return result.err
end

test("every refusal of memory names the limit and its flag", function()
  local big = 'local big = ("x"):rep(6 << 20) local more = big .. "y" function scene.update() return big, more end'
  for _, err in ipairs {
    refusal('local s = ("x"):rep(1 << 30)', "--max-memory", 20),
    refusal(
      'local s = ("x"):rep(1 << 20) local t = {} for i = 1, 30 do t[i] = s end table.concat(t)',
      "--max-memory",
      20
    ),
    refusal(big, "--max-memory", 20, "--save", "big.throng"),
  } do
    test.matches(err, "^scene%.lua:.*limit of 20 MB.*%-%-max%-memory")
  end
end)

test("limits are written as whole numbers", function()
  test.contains(refusal('field "f" { cell = 0.001 }', "--max-cells", 9999), "limit of 9999.")
  test.contains(refusal "world { scale = -1 }", " to 1000000,")
end)

test("an error that a scene catches and raises again keeps its line", function()
  local err = refusal "local _, caught = pcall(function() return vec(1, 2).lenght end)\n\nerror(caught, 0)"
  test.equal(err, "scene.lua:1: a vector has no 'lenght'. Did you mean 'length'?\n")
end)

test(
  "a name of the scene's own is never taken for one of Lua's messages",
  function() test.lacks(refusal 'local v = vec(1, 2)["stack overflow"]', "calls itself") end
)
