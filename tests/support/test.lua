-- Named cases, and the checks that they make. `test(name, fn)` declares a case; tests/run.lua runs them.
local test, cases = {}, {}

local function show(value)
  if math.type(value) == "float" then return ("%.17g"):format(value) end
  return type(value) == "string" and '"' .. value .. '"' or tostring(value)
end

local function fail(what, complaint) error((what and what .. ": " or "") .. complaint, 3) end

function test.equal(actual, expected, what)
  if actual ~= expected then fail(what, ("expected %s, got %s"):format(show(expected), show(actual))) end
end

function test.differ(actual, other, what)
  if actual == other then fail(what, "expected anything but " .. show(other)) end
end

function test.near(actual, expected, tolerance, what)
  if type(actual) == "number" and math.abs(actual - expected) <= tolerance then return end
  fail(what, ("expected %g ± %g, got %s"):format(expected, tolerance, show(actual)))
end

function test.contains(text, part, what)
  if not text:find(part, 1, true) then fail(what, ("expected %s in %s"):format(show(part), show(text))) end
end

function test.lacks(text, part, what)
  if text:find(part, 1, true) then fail(what, ("expected no %s in %s"):format(show(part), show(text))) end
end

function test.matches(text, pattern, what)
  if not text:find(pattern) then fail(what, ("expected the pattern %s in %s"):format(show(pattern), show(text))) end
end

-- A long run is there for its statistics. A sanitizer needs only to see each line run, so it gets the small size.
function test.size(full, small) return os.getenv "THRONG_SMALL" and small or full end

local Skip = {}

-- Ends a case that cannot run here, and says why.
function test.skip(reason) error(setmetatable({ reason = reason }, Skip)) end

-- Gives the numbers of cases that passed, failed and were skipped.
function test.run_all(wanted)
  local passed, failed, skipped = 0, 0, 0
  for _, case in ipairs(cases) do
    if case.name:find(wanted, 1, true) then
      local ok, reason = pcall(case.run)
      if ok then
        passed = passed + 1
        print("ok    " .. case.name)
      elseif getmetatable(reason) == Skip then
        skipped = skipped + 1
        print(("skip  %s: %s"):format(case.name, reason.reason))
      else
        failed = failed + 1
        print(("FAIL  %s\n      %s"):format(case.name, (tostring(reason):gsub("\n", "\n      "))))
      end
    end
  end
  print(("%d passed, %d failed, %d skipped"):format(passed, failed, skipped))
  return passed, failed, skipped
end

return setmetatable(test, { __call = function(_, name, run) cases[#cases + 1] = { name = name, run = run } end })
