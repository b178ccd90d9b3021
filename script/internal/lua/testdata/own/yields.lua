-- Yields cross pcall, iterators, metamethods and sorting.
local yield = coroutine.yield
local function drive(f)
  local co, count = coroutine.create(f), 0
  local ok, v = coroutine.resume(co)
  while coroutine.status(co) ~= "dead" do
    count = count + 1
    ok, v = coroutine.resume(co, v)
  end
  assert(ok, v)
  return v, count
end

local meta = {
  __add = function() return yield(3) end,
  __concat = function() return yield("c") end,
  __index = function(_, key) return yield(key) end,
  __newindex = function(t, key, v) rawset(t, key, yield(v)) end,
  __lt = function() return yield(true) end,
  __eq = function() return yield(true) end,
  __call = function(_, ...) return yield(...) end,
}
local a, b = setmetatable({}, meta), setmetatable({}, meta)
local result, count = drive(function()
  a.x = 7
  assert(a + 1 == 3 and a.name == "name" and a.x == 7 and a(5) == 5)
  assert(a < b and not (a <= b) and a == b)
  return "a" .. "b" .. a .. "d" .. "e"
end)
assert(result == "abc" and count == 8)

assert(drive(function()
  local ok, problem = pcall(function() error(yield("late"), 0) end)
  assert(not ok and problem == "late")
  local _, handled = xpcall(function(x) error(yield(x), 0) end, string.upper, "loud")
  local list = { 3, 1, 2 }
  table.sort(list, function(x, y) return yield(x < y) end)
  for i in function(_, i) return yield(i < 2 and i + 1 or nil) end, nil, 0 do handled = handled .. i end
  return handled .. table.concat(list)
end) == "LOUD12123")

local ok, problem = coroutine.resume(coroutine.create(function() ("x"):gsub(".", yield) end))
assert(not ok and problem:find("yield across"))
print "done"
