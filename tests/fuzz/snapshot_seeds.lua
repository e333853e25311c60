-- Puts the kept snapshots among the fuzzer's seeds.
local folder = arg[0]:match "^(.-)fuzz/[^/]*$" .. "snapshots/"

for _, name in ipairs { "format1.throng" } do
  local from <close> = assert(io.open(folder .. name, "rb"))
  local to <close> = assert(io.open(arg[1] .. "/" .. name, "wb"))
  to:write(from:read "a")
end
