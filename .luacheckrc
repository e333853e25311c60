std = "lua54"
max_line_length = 120
self = false -- a method need not use its self

-- What a scene finds among its globals.
stds.scene = {
  globals = { "scene" },
  read_globals = { "world", "field", "param", "params", "species", "route", "steer", "measure", "obstacle", "read_file", "vec", math = { fields = { "pow", "clamp", "random_normal", "random_exponential" } } },
}

stds.window = { read_globals = { "button", "histogram", "key", "panel", "plot", "tool" } }

files["scenes"] = { std = "+scene+window" }
files["examples"] = { std = "+scene+window" }
files["tests/bench/scenes"] = { std = "+scene" }
files["tests/bench/workloads"] = files["tests/bench/scenes"]
files["tests/unit/annotations.lua"] = { std = "+scene+window" }
files["tests/bench/cells.lua"] = { std = "+scene" }
files["scripts"] = { std = "+scene" }

-- Annotations declare globals, and functions without bodies.
files["scripts/annotations"] = { ignore = { "1", "2" }, max_line_length = false }
files["scripts/ui/annotations"] = files["scripts/annotations"]
