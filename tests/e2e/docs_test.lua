-- The README and docs/ against the program. Every Lua example is run as a scene. A comment just above one can say:
--
--   <!-- continues -->                       it goes after the page's example before it
--   <!-- given CODE -->                      it goes after this code, which the reader is assumed to have
--   <!-- within FILE FUNCTION -->            it goes at the end of that function of a scene in the project
--   <!-- map FILE -->                        it finds an empty floor of 800 by 360 in a map of that name
--   <!-- test -->                            it is a file of tests, and not a scene
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local pages = shell.files "docs/*.md"
table.insert(pages, shell.root .. "/README.md")

local function scene_of(example, line_above, previous)
  local file, name = line_above:match "^<!%-%- within (%S+) (%S+) %-%->$"
  if file then
    local head, tail = shell.read(shell.root .. "/" .. file):match("^(.-\nfunction " .. name .. "%(.-\n)(end\n.*)")
    return head .. example .. tail
  end
  local map = line_above:match "^<!%-%- map (%S+) %-%->$"
  if map then shell.write(shell.scratch(map), "POLYGON ((0 0, 800 0, 800 360, 0 360, 0 0))") end
  local given = line_above:match "^<!%-%- given (.*) %-%->$"
  return (line_above == "<!-- continues -->" and previous or given and given .. "\n" or "") .. example
end

local function examples_of(page)
  local text, scenes = shell.read(page), {}
  for line_above, at, example in text:gmatch "([^\n]*)\n *()```lua\n(.-) *```" do
    local line = select(2, text:sub(1, at):gsub("\n", "")) + 1
    table.insert(scenes, {
      line = line,
      is_test = line_above == "<!-- test -->",
      text = scene_of(example, line_above, #scenes > 0 and scenes[#scenes].text),
    })
  end
  test.equal(#scenes, select(2, text:gsub("``` *[Ll]ua", "")), page .. ": examples found")
  return scenes
end

for _, page in ipairs(pages) do
  for _, example in ipairs(examples_of(page)) do
    test(("the example at %s:%d runs"):format(page:match "[^/]*$", example.line), function()
      if example.is_test then
        local words = { shell.interpreter, shell.root .. "/tests/run.lua", throng.scene(example.text), throng.program }
        return test.contains(shell.run(shell.command(words)).out, " passed, 0 failed")
      end
      throng.run(throng.scene(example.text), { steps = 10, threads = 1, png = "example.png", size = "64x64" })
    end)
  end
end

test("the tutorial ends with a flock that forms, and a hawk that eats, all compiled", function()
  local examples = examples_of(shell.root .. "/docs/tutorial.md")
  local run = throng.run(throng.scene(examples[#examples].text), { steps = 900 })
  test.equal(run.rules.bird .. " " .. run.rules.hawk, "compiled compiled")
  test.equal(run.agents, run.measures.birds + 1)
  assert(run.measures.birds < 500 and run.measures.order > 0.2, run.out)
end)

test("every link leads to a file, and the README leads to every page", function()
  local readme = shell.read(shell.root .. "/README.md")
  for _, page in ipairs(pages) do
    for target in shell.read(page):gsub("```.-```", ""):gmatch "%]%(([^)#:]+)[)#]" do
      assert(io.open(page:match ".*/" .. target), ("%s links to %s"):format(page, target)):close()
    end
    test.contains(readme, page:match "docs/[^/]*$" or "", "the README")
  end
end)

test("the command line's page has every option, and no page gives throng another", function()
  local help, page = throng.call("--help").out, shell.read(shell.root .. "/docs/command-line.md")
  for option in help:gmatch "\n  (%-%-[%a-]+)" do
    assert(page:find("`" .. option:gsub("%-", "%%-") .. "[ `]"), "docs/command-line.md lacks " .. option)
  end
  for _, path in ipairs(pages) do
    for command in shell.read(path):gmatch "[`\n ]throng ([^`\n|]+)" do
      for option in command:gmatch " (%-%-[%a-]+)" do
        assert(help:find("  " .. option .. " ", 1, true), path .. " has " .. option)
      end
    end
  end
end)

test("the API reference is what the annotations give; if not, run ./dev docs", function()
  local words = { shell.interpreter, shell.root .. "/tools/api_reference.lua" }
  local files = shell.files "scripts/annotations/*.lua"
  local made = shell.run(shell.command(table.move(files, 1, #files, 3, words))).out
  assert(made == shell.read(shell.root .. "/docs/api.md"), "docs/api.md is out of date")
  for _, file in ipairs(files) do
    for name in shell.read(file):gmatch "\nfunction [%w_]-[.:]?([%w_]+)%(" do
      test.matches(made, "| `[%w.:]*" .. name .. "[( ]", file)
    end
  end
end)
