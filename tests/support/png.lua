-- Writes a PNG file's bytes, uncompressed, so that tests need no picture files.
local function crc(bytes)
  local sum = 0xffffffff
  for i = 1, #bytes do
    sum = sum ~ bytes:byte(i)
    for _ = 1, 8 do
      sum = (sum >> 1) ~ ((sum & 1) * 0xedb88320)
    end
  end
  return sum ~ 0xffffffff
end

local function chunk(kind, data) return (">I4"):pack(#data) .. kind .. data .. (">I4"):pack(crc(kind .. data)) end

local function stored(bytes)
  local a, b = 1, 0
  for i = 1, #bytes do
    a = (a + bytes:byte(i)) % 65521
    b = (b + a) % 65521
  end
  return "\x78\x01\x01" .. ("<I2I2"):pack(#bytes, #bytes ~ 0xffff) .. bytes .. (">I2I2"):pack(b, a)
end

-- Where each of the seven passes of an interlaced picture begins, and its steps: x, y, across, down.
local PASSES =
  { { 0, 0, 8, 8 }, { 4, 0, 8, 8 }, { 0, 4, 4, 8 }, { 2, 0, 4, 4 }, { 0, 2, 2, 4 }, { 1, 0, 2, 2 }, { 0, 1, 1, 2 } }

-- `rows` are strings, and `pixels` gives the bytes that each of their characters stands for.
-- `format` has the header's `depth` and `kind`, and perhaps `interlaced`, a `gamma`, a `palette` and a false `height`.
return function(rows, pixels, format)
  local data = {}
  for _, pass in ipairs(format.interlaced and PASSES or { { 0, 0, 1, 1 } }) do
    for y = pass[2] + 1, pass[1] < #rows[1] and #rows or 0, pass[4] do
      data[#data + 1] = "\0"
      for x = pass[1] + 1, #rows[y], pass[3] do
        data[#data + 1] = pixels[rows[y]:sub(x, x)]
      end
    end
  end
  local size = (">I4I4"):pack(#rows[1], format.height or #rows)
  return "\x89PNG\r\n\x1a\n"
    .. chunk("IHDR", size .. string.char(format.depth, format.kind, 0, 0, format.interlaced and 1 or 0))
    .. (format.gamma and chunk("gAMA", (">I4"):pack(format.gamma * 100000)) or "")
    .. (format.palette and chunk("PLTE", format.palette) or "")
    .. chunk("IDAT", stored(table.concat(data)))
    .. chunk("IEND", "")
end
