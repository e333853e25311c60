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

-- `rows` are strings, and `pixels` gives the bytes that each of their characters stands for.
-- `format` has the header's `depth` and `kind`, and perhaps a `palette` and a false `height`.
return function(rows, pixels, format)
  local data = "\0" .. table.concat(rows, "\n"):gsub(".", function(char) return pixels[char] or "\0" end)
  return "\x89PNG\r\n\x1a\n"
    .. chunk("IHDR", (">I4I4BBBBB"):pack(#rows[1], format.height or #rows, format.depth, format.kind, 0, 0, 0))
    .. (format.palette and chunk("PLTE", format.palette) or "")
    .. chunk("IDAT", stored(data))
    .. chunk("IEND", "")
end
