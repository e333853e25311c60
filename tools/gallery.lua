-- Draws assets/gallery/SCENE.png. The pictures are built into the program, so they are small and have few colours.
-- usage: lua5.4 tools/gallery.lua PROGRAM [SCENE...]
local SIZE, COLORS, USUAL = "448x252", 40, "--steps 400 --view 1.8"

-- The moment and the view that show a scene best.
local FRAMINGS = {
  ants = "--steps 2400 --view 1.5",
  birds = "--steps 300 --view 2.2",
  bridge = "--steps 500",
  couzin = "--steps 600 --view 2.6",
  crossing = "--steps 700 --view 1.8",
  crowd = "--steps 300 --view 6",
  epidemic = "--steps 600 --view 1.5",
  evacuation = "--steps 250",
  fireflies = "--steps 437 --view 1.4",
  fleet = "--steps 400 --view 4",
  life = "--steps 60 --view 1.3",
  reef = "--steps 400 --view 2.4",
  segregation = "--steps 40 --view 1.8",
  shark = "--steps 120 --view 1.8",
  slime = "--steps 400 --view 1.2",
  termites = "--steps 2500",
  traffic = "--steps 3000",
  wolves = "--steps 200 --view 2",
}

local program, names = arg[1], { table.unpack(arg, 2) }
if #names == 0 then
  for line in io.popen(program .. " list"):lines() do
    names[#names + 1] = line:match "^%S+"
  end
end

for _, name in ipairs(names) do
  local path = "assets/gallery/" .. name .. ".png"
  local draw = ("%s run %s --size %s %s --png %s >/dev/null"):format(program, name, SIZE, FRAMINGS[name] or USUAL, path)
  local shrink = ("pngquant --force --strip --nofs --speed 1 --output %s %d %s"):format(path, COLORS, path)
  if not os.execute(draw .. " && " .. shrink) then os.exit(1) end
  print(path)
end
