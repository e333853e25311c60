-- Draws docs/pictures/tutorial-NAME.png from the tutorial's own examples. Few colours keep the site small.
-- usage: lua5.4 tools/tutorial_pictures.lua PROGRAM
local COLORS, WORLD = 24, " --size 560x315 --png "

-- The example, the command, and its options up to the picture's file.
local PICTURES = {
  bird = { 1, "run", "--steps 0 --view 4,10.5,39.4" .. WORLD },
  many = { 4, "run", "--steps 60" .. WORLD },
  follow = { 5, "run", "--steps 200" .. WORLD },
  order = { 7, "run", "--steps 1200 --plot order=" },
  room = { 8, "run", "--steps 400" .. WORLD },
  hawk = { 9, "run", "--steps 320" .. WORLD },
  birds = { 12, "run", "--steps 600 --plot birds=" },
  flee = { 13, "run", "--seed 2 --steps 120" .. WORLD },
  experiment = { 13, "sweep", "--vary alarm=0:20:2 --repeats 5 --overwrite --measure birds --chart " },
}

local function output_of(command) return assert(io.popen(command)):read "l" end

local examples, folder = {}, output_of "mktemp -d"
local program, root = output_of("realpath " .. arg[1]), output_of "pwd"
for example in assert(io.open "docs/tutorial.md"):read("a"):gmatch "```lua\n(.-)```" do
  examples[#examples + 1] = example
end

for name, picture in pairs(PICTURES) do
  local path = ("%s/docs/pictures/tutorial-%s.png"):format(root, name)
  assert(io.open(folder .. "/sky.lua", "w")):write(examples[picture[1]]):close()
  local draw = ("cd %s && %s %s sky.lua %s%s >/dev/null"):format(folder, program, picture[2], picture[3], path)
  local shrink = ("pngquant --force --strip --nofs --speed 1 --output %s %d %s"):format(path, COLORS, path)
  if not os.execute(draw .. " && " .. shrink) then os.exit(1) end
  print(path)
end
os.execute("rm -r " .. folder)
