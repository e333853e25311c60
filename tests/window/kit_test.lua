-- The interface's widgets and models in plain Lua, with no window: drawing goes into a list.
local shell = require "support.shell"
local test = require "support.test"

package.path = shell.root .. "/scripts/?.lua;" .. package.path

local drawn, clipboard = {}, ""
package.loaded["native.host"] = { copy = function(text) clipboard = text end, paste = function() return clipboard end }
package.loaded["native.host"].read_number = tonumber
package.loaded["native.gfx"] = setmetatable({
  text_width = function(text) return 7 * (utf8.len(text) or #text) end,
  text = function(text, x)
    table.insert(drawn, { "text", text })
    return x + 7 * #text
  end,
}, {
  __index = function(_, name)
    return function(...) table.insert(drawn, { name, ... }) end
  end,
})

local Buffer = require "ui.kit.buffer"
local Editor = require "ui.kit.editor"
local Series = require "ui.model.series"
local codec = require "wire.codec"
local highlight = require "ui.kit.highlight"
local input = require "ui.kit.input"
local layout = require "ui.kit.layout"
local text = require "ui.kit.text"
local widgets = require "ui.kit.widgets"

-- Draws frames until the events are used up, and gives the last thing that `draw` returned.
local function play(draw, events)
  local result
  for _, event in ipairs(events) do
    input.push(event)
  end
  repeat
    drawn = {}
    input.advance()
    layout.begin(400, 400)
    layout.stack(0, 0, 200, function() result = draw() or result end)
    input.settle()
  until not input.waiting()
  return result
end

local function click(id, across)
  local rect = layout.placed[id]
  local x, y = rect.x + rect.w * across, rect.y + rect.h / 2
  return { kind = "press", x = x, y = y, button = 1, clicks = 1 }, { kind = "release", x = x, y = y, button = 1 }
end

local function shown_text()
  local words = {}
  for _, call in ipairs(drawn) do
    if call[1] == "text" then words[#words + 1] = call[2] end
  end
  return table.concat(words, "|")
end

test("a slider takes clicks and typed values, and refuses those out of range", function()
  local function slider() return widgets.slider("s", "Size", 2, { min = 0, max = 10, step = 0.5 }) end
  local function enter(typed)
    local press, release = click("s/value", 0.5)
    return play(slider, { press, release, { kind = "text", text = typed }, { kind = "key", text = "Return" } })
  end
  play(slider, {})
  test.equal(play(slider, { click("s", 0.5) }), 5)
  test.equal(play(slider, { click("s", 0.999) }), 10)
  test.equal(enter "7.25", 7.25)
  test.equal(enter "11", nil)
  test.contains(shown_text(), "The most is 10.")
end)

test("a shortcut types nothing", function()
  local typed = {}
  local events = { { kind = "key", text = "=", control = true }, { kind = "text", text = "=" } }
  table.move({ { kind = "key", text = "A" }, { kind = "text", text = "a" } }, 1, 2, 3, events)
  play(function()
    input.offer_keys(function(key) table.insert(typed, key.name) end)
  end, events)
  test.equal(table.concat(typed, " "), "ctrl+= a")
end)

test("several lines as one input go in at the cursor, and into a box as one line", function()
  local editor, lines = Editor.new(Buffer.new "one\ntwo\nend"), { kind = "text", text = "a()\r\n  b()\n" }
  editor:go_to(3)
  input.focus = "code"
  play(function() editor:draw("code", layout.row(200), {}) end, { lines })
  test.equal(editor.buffer.text, "one\ntwo\na()\n  b()\nend")
  input.focus = "box"
  local entered = play(
    function() return widgets.text_box("box", "Name", "") end,
    { lines, { kind = "key", text = "Return" } }
  )
  test.equal(entered, "a()   b() ")
end)

test("random edits keep the text valid, and undo retraces them", function()
  local KEYS =
    { "left", "right", "backspace", "delete", "ctrl+left", "ctrl+backspace", "home", "end", "ctrl+x", "ctrl+v" }
  local TYPED, first = { "a", " ", "é", "魚", "\n" }, "ça va\n鳥 bien"
  math.randomseed(1)
  local buffer = Buffer.new(first)
  for _ = 1, 400 do
    local typed = math.random() < 0.5
    buffer:press {
      name = typed and TYPED[math.random(#TYPED)] or KEYS[math.random(#KEYS)],
      typed = typed,
      shift = math.random() < 0.3,
    }
    test.differ(utf8.len(buffer.text), nil)
  end
  local last = buffer.text
  for _, way in ipairs { { "undo", first }, { "redo", last } } do
    for _ = 1, 400 do
      buffer[way[1]](buffer)
    end
    test.equal(buffer.text, way[2])
  end
end)

test("highlighting knows comments and strings from code", function()
  local source, tones, from = 'if x then --[[ "a\n]] s = "--" .. 1e-3 end', {}, 1
  for _, span in ipairs(highlight(source)) do
    if span.tone ~= "text" then tones[#tones + 1] = span.tone .. " " .. source:sub(from, span.last) end
    from = span.last + 1
  end
  test.equal(
    table.concat(tones, "|"),
    'keyword if|keyword then|comment --[[ "a\n]]|string "--"|number 1e-3|keyword end'
  )
end)

test("the editor shows a remark under its line", function()
  local editor = Editor.new(Buffer.new "one\ntwo\nthree")
  play(function() editor:draw("code", layout.row(200), { { line = 2, text = "slow", tone = "warning" } }) end, {})
  test.equal(shown_text(), "1|one|2|two|slow|3|three")
end)

test("the editor indents blocks as they are typed, and keeps what is indented already", function()
  local code =
    "function f(a) -- do\n  if a then\n    go()\n  else\n    t = {\n      1,\n    }\n  end\n  ending()\nend\n"
  local editor = Editor.new(Buffer.new "")
  for line in code:gmatch " *([^\n]*)\n" do
    editor.buffer:insert(line)
    editor:break_line()
  end
  test.equal(editor.buffer.text, code)
  editor.buffer:move(select(2, code:find "  end"))
  editor:break_line()
  test.equal(editor.buffer.text, (code:gsub("  end\n", "  end\n  \n")))
end)

test("wrapped text fits, and loses no word", function()
  local words = "Voilà a line with a veryveryveryverylongword in it"
  local lines = text.wrap(words, 70)
  for _, line in ipairs(lines) do
    test.equal(text.width(line) <= 70, true, line)
  end
  test.equal(table.concat(lines):gsub(" ", ""), (words:gsub(" ", "")))
end)

test("a plot of a long run draws no more than a short one, and keeps its one spike and every value", function()
  local series, STEPS = Series.new { "=wave" }, 100000
  for step = 0, STEPS do
    series:add(string.pack("ddd", step, step / 60, step == 31415 and 50 or math.sin(step)))
  end
  local curve, highest, last = series:curve(1, 3), 0, 0
  test.equal(#curve // 32 <= 1026, true, "points")
  for at = 1, #curve, 32 do
    local x, y = string.unpack("dd", curve, at)
    test.equal(y, x == 31415 and 50 or math.sin(x), "each point is a sample, so there are no stairs")
    test.equal(x >= last, true, "in order")
    highest, last = math.max(highest, y), x
  end
  test.equal(highest, 50)
  test.equal(last, STEPS)
  test.equal(series:nearest(77777.2)[3], math.sin(77777))
  local packed = series:packed()
  test.equal(#packed, (STEPS + 1) * 24)
  test.equal(string.unpack("d", packed, 31415 * 24 + 17), 50)
end)

test("the codec gives back what it was given", function()
  local copy = codec.decode(codec.encode { 1, 1.0, "a\0b", false, deep = { { huge = math.huge } } })
  test.equal(math.type(copy[1]) .. math.type(copy[2]) .. copy[3], "integerfloata\0b")
  test.equal(copy[4], false)
  test.equal(copy.deep[1].huge, math.huge)
end)

test("a series that is rewound equals one that only ever had the new samples", function()
  local function samples(from, to, scale)
    local packed = {}
    for step = from, to do
      packed[#packed + 1] = string.pack("ddd", step, step / 60, math.sin(step) * scale)
    end
    return table.concat(packed)
  end
  for _, cut in ipairs { 0, 1, 1024, 2500, 2999 } do
    local rewound, direct = Series.new { "y" }, Series.new { "y" }
    rewound:add(samples(0, cut - 1, 1) .. samples(cut, 2999, 9))
    rewound:curve(2, 3)
    rewound:add(samples(cut, 3000, 2))
    direct:add(samples(0, cut - 1, 1) .. samples(cut, 3000, 2))
    test.equal(rewound:packed(), direct:packed())
    test.equal(table.concat(rewound.highs[1], " "), table.concat(direct.highs[1], " "))
    test.equal(rewound:curve(2, 3) == direct:curve(2, 3), true, "the curves")
    test.equal(rewound.most[1], direct.most[1])
  end
end)
