-- Runs StyLua on Lua 5.4 files. conda-forge builds it for Lua 5.1 alone, so newer syntax goes through in a disguise
-- of the same width, which comes off afterwards.
-- usage: lua5.4 tools/stylua.lua [--check] FILE...

local OPERATOR_DISGUISES = { ["//"] = "..", ["<<"] = "..", [">>"] = "..", ["&"] = "%", ["|"] = "%", ["~"] = "-" }
local AMBIGUOUS = { [".."] = true, ["%"] = true, ["-"] = true }

-- Each takes a name, which stands in for the whole token. Statements must come out as calls.
local NEWER_TOKENS = {
  { pattern = "goto +[%w_]+", suffix = "()" },
  { pattern = "::[%w_]+::", suffix = "()" },
  { pattern = "[%w_]+ <close>", suffix = "" },
  { pattern = "[%w_]+ <const>", suffix = "" },
  { pattern = "0x[%x.]+p[-+]?%d+", suffix = "" },
}
local OLDER_TOKENS = { "%-%-[^\n]*", "[%w_]+", "%.%.%.?", "//", "<<", ">>", "~=", "." }

local function quoted_string(text, at)
  local quote, last = text:match("^['\"]", at), at + 1
  if not quote then return nil end
  while last < #text and text:sub(last, last) ~= quote do
    last = last + (text:sub(last, last) == "\\" and 2 or 1)
  end
  return text:sub(at, last)
end

local function token_at(text, at)
  local token = text:match("^(%[(=*)%[.-%]%2%])", at) or text:match("^(%-%-%[(=*)%[.-%]%2%])", at)
  token = token or quoted_string(text, at)
  if token then return token end
  for _, newer in ipairs(NEWER_TOKENS) do
    token = text:match("^" .. newer.pattern, at)
    if token then return token, newer.suffix end
  end
  for _, pattern in ipairs(OLDER_TOKENS) do
    token = text:match("^" .. pattern, at)
    if token then return token end
  end
end

local function replace_tokens(text, replace)
  local parts, at = {}, 1
  while at <= #text do
    local token, suffix = token_at(text, at)
    parts[#parts + 1], at = replace(token, suffix), at + #token
  end
  return table.concat(parts)
end

-- Gives the disguised text, and a function that undoes it. StyLua keeps operators in order, so a queue restores them.
local function disguise(text)
  local operators, originals, count = {}, {}, 0
  local disguised = replace_tokens(text, function(token, suffix)
    if suffix then
      count = count + 1
      local name = "_Z" .. count
      name = name .. ("_"):rep(#token - #name - #suffix)
      originals[name .. suffix] = token
      return name .. suffix
    end
    local operator = OPERATOR_DISGUISES[token] or token
    if AMBIGUOUS[operator] then operators[#operators + 1] = token end
    return operator == token and token or " " .. operator .. " "
  end)
  return disguised,
    function(formatted)
      local restored = replace_tokens(
        formatted,
        function(token) return AMBIGUOUS[token] and table.remove(operators, 1) or token end
      )
      assert(#operators == 0, "StyLua dropped an operator")
      return (restored:gsub("_Z%d+_*%(%)", originals):gsub("_Z%d+_*", originals))
    end
end

local function read(file) return assert(file:read "a"), file:close() end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
end

local checking = arg[1] == "--check"
local scratch, all_well = os.tmpname(), true
for _, path in ipairs { table.unpack(arg, checking and 2 or 1) } do
  local text = read(assert(io.open(path, "rb")))
  local disguised, restore = disguise(text)
  write(scratch, disguised)
  local formatted, parsed = read(assert(io.popen(("stylua --stdin-filepath '%s' - <'%s'"):format(path, scratch))))
  formatted = parsed and restore(formatted)
  if not formatted then
    print(path .. ": StyLua cannot read this file")
    all_well = false
  elseif formatted ~= text and checking then
    write(scratch, formatted)
    os.execute(("diff -u '%s' '%s'"):format(path, scratch))
    all_well = false
  elseif formatted ~= text then
    write(path, formatted)
  end
end
os.remove(scratch)
os.exit(all_well)
