-- What Lua would otherwise take from the C library, or have only in some builds.
local Rank = { __lt = function(a, b) return a[1] < b[1] end }
local LOW, HIGH = setmetatable({ 1 }, Rank), setmetatable({ 2 }, Rank)
local Dot = species "dot" { vars = { power = 0, angle = 0, curve = 0, scaled = 0 } }
function scene.setup()
  for i = 1, 500 do Dot:spawn { power = (i / 7) ^ 1.5 + 91.7 ^ 0.3, scaled = LOW <= HIGH and 1 or 2 } end
end
function Dot:step()
  local x = math.random() * 3
  self.power = self.power ^ 0.9 + x ^ x
  self.angle = math.atan2(x, self.angle) + math.log10(x)
  self.curve = math.cosh(x) * math.sinh(x) + math.tanh(x)
  self.scaled = self.scaled + math.ldexp(math.frexp(x), self.id % 5)
end
