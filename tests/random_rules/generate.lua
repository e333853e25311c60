-- Makes a scene with a random rule from a seed, by expanding the forms of grammar.lua.
--
-- In a form, $kind is an expression of that kind, @kind names a new local, &kind is a local that may be assigned, and
-- #1 repeats the form's first @ or &. $block and $loop are statements that see the form's new locals.
local grammar = require "random_rules.grammar"
local shell = require "support.shell"

local STAGE = shell.read(shell.root .. "/tests/random_rules/stage.lua.in")
local FIRST_LOCALS = 'local i, x, n, v, on, mood, found = 0, 0.5, 1, vec(), false, "calm", nil'
local FIRST_KINDS = { "i int", "x float", "n num", "v vec", "on bool", "mood text", "found maybe" }
local LAST_WORDS = "self:record(i, x, n, v, on, mood, found)"

-- Turns the step into a rule that scene.update applies.
local APPLIED = [[
local rule, update = Ant.step, scene.update
Ant.step = nil
function scene.update() Ant:apply(rule) update() end]]

-- Ways to run the step in sequence. Its later calls then happen at once, so they get a `note` that compiles.
local IN_SEQUENCE = {
  random = "",
  id = "",
  later = "local rule = Ant.step\nfunction Ant:step(dt) self:later(rule, dt) end",
  update = [[
local rule, update = Ant.step, scene.update
Ant.step = nil
function scene.update(dt) for ant in Ant:shuffled() do rule(ant, dt) end end
local Judge = species "judge" { order = "id" }
function Judge:step() update() end
local setup = scene.setup
function scene.setup() setup() Judge:spawn {} end]],
}
local PLAIN_NOTE = [[
local noted, latest, births = 0, nil, 0
local function note(ant, number, way, _, other, flag)
  noted = noted * 3 + ant.id + tame(number or way and way.x or 0)
  noted = (noted + (other and other.id or 0) + (flag and 1 or 0)) % 1009
end
measure("noted", function() absorb(noted, latest and latest.id, drift, LIST[1], LIST[3]) return digest >> 12 end)]]

-- Sorted, because the order of `pairs` would make a seed's rule differ between runs.
local KINDS = {}
for kind in pairs(grammar.expressions) do
  KINDS[#KINDS + 1] = kind
end
table.sort(KINDS)

local Writer = {}
Writer.__index = Writer

local function pick(list) return list[math.random(#list)] end
local function chance(share) return math.random() < share end

local function within(scope, changes) return setmetatable(changes, { __index = scope }) end

-- Each seed keeps a part of every list, so that rare forms meet each other more often.
local function some_of(forms, share)
  local kept = { pick(forms) }
  for _, form in ipairs(forms) do
    if chance(share) then kept[#kept + 1] = form end
  end
  return kept
end

local function locals_of(scope, kind, assignable)
  local names, entry = {}, scope.locals
  while entry do
    if entry.kind == kind and (entry.assignable or not assignable) then names[#names + 1] = entry.name end
    entry = entry.outer
  end
  return names
end

local function declare(scope, name, kind, assignable)
  scope.locals = { name = name, kind = kind, assignable = assignable, outer = scope.locals }
end

function Writer:fresh_name(stem)
  self.names = self.names + 1
  return stem .. self.names
end

function Writer:expression(kind, scope)
  if grammar.phrases[kind] then return self:expand(pick(grammar.phrases[kind]), scope) end
  if scope.depth > 0 and self.expressions[kind] and chance(0.7) then
    local risky = chance(self.risk) and grammar.risky_expressions[kind]
    return self:expand(pick(risky or self.expressions[kind]), within(scope, { depth = scope.depth - 1 }))
  end
  local names = locals_of(scope, kind)
  if #names > 0 and chance(0.6) then return names[math.min(math.random(#names), math.random(#names))] end
  return self:expand(pick(grammar.leaves[kind]), within(scope, { depth = 0 }))
end

-- A form that begins with `local` leaves its names in the scope.
function Writer:expand(form, scope)
  local names, inner = {}, within(scope, {})
  local text = form:gsub("([$@&#])(%w+)", function(sign, word)
    if sign == "#" then return names[tonumber(word)] end
    if word == "block" then return self:block(within(inner, { nesting = scope.nesting - 1 })) end
    if word == "loop" then return self:loop(inner) end
    if sign == "$" then return self:expression(word, scope) end
    names[#names + 1] = sign == "&" and pick(locals_of(scope, word, true)) or self:fresh_name(word)
    if sign == "@" then declare(inner, names[#names], word, form:find "^local") end
    return names[#names]
  end)
  if form:find "^local" then scope.locals = inner.locals end
  return text
end

function Writer:statement(scope)
  if chance(self.risk) then return self:expand(pick(grammar.risky_statements), scope) end
  if scope.nesting > 0 and chance(0.3) then return self:expand(pick(self.compounds), scope) end
  if chance(0.12) then return self:expand("if $bool then " .. pick(scope.exits) .. " end", scope) end
  if #self.helpers > 0 and chance(0.1) then
    return self:expand("local @num, @vec, @maybe = " .. pick(self.helpers) .. "(self, keep($num), $agent)", scope)
  end
  return self:expand(pick(self.statements), scope)
end

function Writer:block(scope, length)
  local lines = {}
  for i = 1, length or math.random(3) do
    local line = self:statement(scope)
    lines[i] = line:find "^%(" and ";" .. line or line
  end
  return table.concat(lines, "\n")
end

function Writer:loop(scope)
  local label = self:fresh_name "continue"
  local exits = { "break", "break", "goto " .. label, scope.exits[#scope.exits] }
  local body = self:block(within(scope, { nesting = scope.nesting - 1, exits = exits }))
  return body:find(label .. " ") and body .. "\n::" .. label .. "::" or body
end

function Writer:function_body(parameters, result, length, nesting)
  local scope = { depth = self.depth, nesting = nesting, exits = { result } }
  for _, entry in ipairs(table.move(FIRST_KINDS, 1, #FIRST_KINDS, #parameters + 1, parameters)) do
    local name, kind = entry:match "(%w+) (%w+)"
    declare(scope, name, kind, true)
  end
  local body = self:block(scope, length)
  return table.concat({ FIRST_LOCALS, body, LAST_WORDS, self:expand(result, scope), "end" }, "\n")
end

-- Gives the scene's text, and whether its rule may fail or fall back to the interpreter.
-- `order` is nil for a together rule, or else a key of IN_SEQUENCE.
return function(seed, order)
  math.randomseed(seed)
  local share = pick { 0.2, 0.5, 1 }
  local writer = setmetatable({
    names = 0,
    depth = math.random(3),
    risk = seed % 3 == 0 and pick { 0.02, 0.06 } or 0,
    statements = some_of(grammar.statements, share),
    compounds = some_of(grammar.compounds, share),
    expressions = {},
    helpers = {},
  }, Writer)
  for _, form in ipairs(order and some_of(grammar.sequence_statements, share) or {}) do
    table.insert(writer.statements, form)
  end
  for _, kind in ipairs(KINDS) do
    writer.expressions[kind] = some_of(grammar.expressions[kind], share)
  end

  local size, wrap = pick { "vec(9, 7)", "vec(9, 7)", "vec(5, 4, 4)" }, pick { "true", "false", '"x"' }
  local parts = { ("world { size = %s, wrap = %s, dt = 0.1 }"):format(size, wrap), STAGE }
  if order then parts[#parts + 1] = PLAIN_NOTE end
  if order == "random" or order == "id" then
    parts[2] = STAGE:gsub('species "ant" {', '%0 order = "' .. order .. '",')
  end
  for i = 1, math.random(0, 2) do
    local body =
      writer:function_body({ "given num", "whom agent" }, "return keep($num), $vec, $maybe", math.random(3), 1)
    parts[#parts + 1] = ("local function helper%d(self, given, whom)\n%s"):format(i, body)
    writer.helpers[i] = "helper" .. i
  end
  parts[#parts + 1] = "function Ant:step(dt)"
  parts[#parts + 1] = writer:function_body({ "dt float" }, "return", math.random(3, 12), 3)
  parts[#parts + 1] = IN_SEQUENCE[order] or seed % 7 == 0 and APPLIED or nil
  return table.concat(parts, "\n") .. "\n", writer.risk > 0
end
