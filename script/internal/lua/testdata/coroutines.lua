local co = coroutine.create(function(a, b)
  print("started", a, b, coroutine.status(coroutine.running()))
  local c, d, e = coroutine.yield(a + b)
  print("resumed", c, d, e)
  local f = coroutine.yield()
  print("resumed", f, select("#", coroutine.yield(1, nil)))
  return "done", nil
end)
print(coroutine.status(co), coroutine.running(), type(co))
print(coroutine.resume(co, 1, 2))
print(coroutine.resume(co, "only one"))
print(coroutine.resume(co, 1, 2, 3))
print(coroutine.resume(co))
print(coroutine.status(co), coroutine.resume(co))

local tail = coroutine.wrap(function(x) return coroutine.yield(x) end)
print(tail(1))
print(tail(2, 3))
print(pcall(tail))

local function pause(...) return coroutine.yield(...) end
local nested = coroutine.wrap(function()
  local a, b = pause("a")
  local t = { pause(a, b) }
  return #t, (pause())
end)
print(nested())
print(nested(1))
print(nested(1, 2, 3))
print(nested())

local function walk(tree)
  if type(tree) ~= "table" then return coroutine.yield(tree) end
  for _, branch in ipairs(tree) do walk(branch) end
end
for leaf in coroutine.wrap(function() walk { 1, { 2, { 3 } }, 4 } end) do print(leaf) end

local outer
outer = coroutine.create(function()
  local inner = coroutine.create(function()
    print(coroutine.status(outer), coroutine.resume(outer))
    coroutine.yield("from inner")
  end)
  print(coroutine.resume(inner))
  print(coroutine.resume(outer))
  print(pcall(function() return coroutine.running() == outer, coroutine.status(outer) end))
  coroutine.yield("from outer")
end)
print(coroutine.resume(outer))

local shared = 0
local failing = coroutine.create(function()
  local own = 5
  getter = function() return own end
  shared = 1
  coroutine.yield()
  local t
  return t.x
end)
print(coroutine.resume(failing))
print(coroutine.resume(failing))
shared = shared + 1
print(coroutine.status(failing), getter(), shared)
print(select(2, coroutine.resume(coroutine.create(function() error({ 7 }) end)))[1])
print(pcall(function() coroutine.wrap(function() error("inside") end)() end))
print(coroutine.wrap(function() return pcall(error, "caught") end)())
print(coroutine.wrap(function() end)())

print(pcall(function() coroutine.resume({}) end))

local sum = 0
for i = 1, 300 do sum = sum + coroutine.wrap(function(n) coroutine.yield(n) end)(i) end
print(sum)
