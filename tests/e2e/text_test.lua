-- Files run however they were saved, and a scene's text comes out as nothing but text.
local shell = require "support.shell"
local test = require "support.test"
local throng = require "support.throng"

local CLEAN = '-- Café\nprint [[\n“Grüße” – 5 €\nx]]\nlocal Dot = species "dot" {}\nDot:spawn {}\n'
local WINDOWS_1252 = { [0x201c] = 0x93, [0x201d] = 0x94, [0x2013] = 0x96, [0x20ac] = 0x80 }

local function each_character(text, encode)
  return (text:gsub(utf8.charpattern, function(character) return encode(utf8.codepoint(character)) end))
end

local function packed(format, mark)
  return function(text)
    return each_character(mark .. text:gsub("\n", "\r\n"), function(code) return format:pack(code) end)
  end
end

local SAVED = {
  ["a byte-order mark"] = function(text) return "\u{feff}" .. text end,
  ["CRLF"] = function(text) return (text:gsub("\n", "\r\n")) end,
  ["CR"] = function(text) return (text:gsub("\n", "\r")) end,
  ["DOS's end mark"] = function(text) return text .. "\26" end,
  ["UTF-16LE"] = packed("<I2", "\u{feff}"),
  ["UTF-16BE"] = packed(">I2", "\u{feff}"),
  ["UTF-16LE without a mark"] = packed("<I2", ""),
  ["UTF-32LE"] = packed("<I4", "\u{feff}"),
  ["Windows-1252"] = function(text)
    return each_character(text, function(code) return string.char(WINDOWS_1252[code] or code) end)
  end,
  ["a mark and a shebang"] = function(text) return "\u{feff}" .. text:gsub("^%-%- Café", "#!/usr/bin/env throng") end,
}

for name, save in pairs(SAVED) do
  test("a scene or module saved with " .. name .. " runs as the clean one does", function()
    local clean = throng.run(throng.scene(CLEAN), { steps = 1 })
    local function without_note(err)
      local rest, notes = err:gsub("^%l+%.lua:1: note: this line is not UTF%-8[^\n]*\n", "")
      test.equal(notes, name == "Windows-1252" and 1 or 0, "notes")
      return rest
    end
    for _, file in ipairs { throng.scene(save(CLEAN), "saved.lua"), throng.scene 'require "saved"' } do
      local run = throng.run(file, { steps = 1 })
      test.equal(without_note(run.err), clean.err)
      test.equal(run.hash, clean.hash)
    end
    test.equal(
      without_note(throng.attempt(throng.scene(save(CLEAN .. "error 'here'"))).err),
      clean.err .. "scene.lua:7: here\n"
    )
  end)
end

test("any name and any folder will do", function()
  local folder = "Мои сцены/鱼 群 " .. ("long "):rep(15)
  shell.run(shell.command { "mkdir", "-p", folder })
  shell.write(shell.scratch(folder .. "/données.txt"), "found")
  for _, name in ipairs { "FISH.LUA", "fish.lua.txt", "my fish (2).lua" } do
    local path = throng.scene('error(read_file "données.txt")', folder .. "/" .. name)
    test.equal(throng.attempt(path).err, path .. ":1: found\n")
  end
  test.contains(throng.attempt(folder .. "/fish.lua").err, "fish.lua.txt'?")
end)

test("what is not plain text is named for what it is", function()
  for bytes, name in pairs {
    ["{\\rtf1\\ansi print(1)}"] = "word processor",
    ["PK\3\4\20\0word/document.xml"] = "word processor",
    ["\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0"] = "word processor",
    ["%PDF-1.7"] = "PDF",
    ["\127ELF\2\1\1\0"] = "not a text file",
    ["\xff\xfea\0\n\0\0\xd8b\0"] = "2: from here on this is not text in UTF-16",
  } do
    local run = throng.attempt(throng.scene(bytes))
    test.equal(run.status, 1)
    test.matches(run.err, "^scene%.lua:[^\n]+\n$")
    test.contains(run.err, name)
  end
end)

test("a decimal comma works, unless it could be parting thousands", function()
  throng.scene 'param "n" { default = 1 } measure("n", function() return params.n end)'
  for typed, value in pairs { ["0,5"] = 0.5, ["-12,25"] = -12.25, ["0,125"] = 0.125, ["\u{2212}2"] = -2 } do
    test.equal(throng.run("scene.lua", { steps = 0, set = { n = typed } }).measures.n, value)
  end
  local run = throng.attempt("scene.lua", { set = { n = "1,500" } })
  test.equal(run.status, 2)
  test.contains(run.err, "1500 or 1.5.")
  test.equal(throng.run("scene.lua", { steps = 0, set = { n = "1,000,000" } }).measures.n, 1e6)
end)

test("no control code reaches the terminal", function()
  local named = [[
    local NAME = "a\27]0;x\7\r\u{9b}\x9b\127é"
    local Dot = species(NAME) {}
    function Dot:step() print(NAME) end
    Dot:spawn {}
    measure(NAME, function() return 1 end)
  ]]
  for _, text in ipairs { named, named .. "error(NAME)" } do
    throng.scene(text)
    for _, words in ipairs { "run --steps 1", "run --steps 1 --json", "check", "sweep --steps 1 --overwrite" } do
      local run = shell.run(throng.command {} .. " " .. words .. " scene.lua; cat runs.csv 2>&-")
      test.contains(run.out .. run.err, "é", words)
      for _, code in utf8.codes(run.out .. run.err) do
        assert(code == 10 or (code >= 32 and code < 127) or code >= 160, words .. " wrote the code " .. code)
      end
    end
  end
end)

test("names are escaped in JSON, and never formulas in CSV", function()
  local names = { "=1+1", "+1", "-1", "@x", " =1", 'say "a", b', "a;=1", "two\nlines", "back\\slash", "a-b" }
  local lines = {}
  for i, name in ipairs(names) do
    lines[i] = ("measure(%q, function() return -%d end)"):format(name, i)
  end
  local run = throng.run(throng.scene(table.concat(lines, "\n")), { steps = 0, csv = "out.csv" })
  for i, name in ipairs(names) do
    test.equal(run.measures[name], -i, name)
  end
  test.equal(
    shell.read(shell.scratch "out.csv"),
    [[step,time,'=1+1,'+1,'-1,'@x,' =1,"say ""a"", b","a;'=1","two]]
      .. '\nlines",back\\slash,a-b\n0,0,-1,-2,-3,-4,-5,-6,-7,-8,-9,-10\n'
  )
end)
