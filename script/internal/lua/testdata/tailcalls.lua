-- Each tail call leaves a level.
local function levels()
  local n = 0
  while debug.getinfo(3 + n, "S").what == "tail" do n = n + 1 end
  return n
end

local function plain(n) if n == 0 then return levels() + 0, "second" end return plain(n - 1) end
local function variadic(n, ...) if n == 0 then return levels() + 0, ... end return variadic(n - 1, ...) end
local ping
local function pong(n) return ping(n - 1, "a", "b") end
function ping(n, ...) if n <= 0 then return levels() + 0, ... end return pong(n - 1) end
local object = setmetatable({}, {
  __call = function(self, n) if n == 0 then return levels() + 0 end return self(n - 1) end,
  __index = function(_, n) return plain(n) end,
  __add = function(_, n) return plain(n) end,
})

for _, n in ipairs { 0, 1, 2, 14, 15, 16, 29, 30, 31, 32, 61, 62, 63, 500 } do
  print(n, plain(n))
  print(variadic(n, 1, nil, 3))
  print(ping(n))
  print(object(n), object[n], object + n, pcall(plain, n))
  print(coroutine.wrap(function() return (plain(n)) end)())
  print((("x"):gsub(".", function() return plain(n) end)))
  for count in plain, n do print(count) break end
end

-- A comparison keeps its sense.
local function answer(n, result) if n == 0 then return result end return answer(n - 1, result) end
local ordered = { __lt = function(a, b) return answer(70, a[1] < b[1]) end }
local one, two = setmetatable({ 1 }, ordered), setmetatable({ 2 }, ordered)
print(one < two, two < one, one <= two, two <= one)

-- Each frame has its own count.
local function nest(n, depth)
  if n > 0 then return nest(n - 1, depth) end
  local inner = depth > 0 and nest(depth * 20, depth - 1) or ""
  return levels() .. " " .. inner
end
print(nest(45, 4))

-- An error passes through, and a level may be a tail call.
local function fail(n, level) if n == 0 then error("no", level) end return fail(n - 1, level) end
for _, level in ipairs { 1, 2, 41, 43 } do
  print((select(2, pcall(function() fail(40, level) end)):match(":%d+: no")))
end

local returns = 0
debug.sethook(function(event) if event == "tail return" then returns = returns + 1 end end, "r")
plain(100)
debug.sethook()
print(returns)

local function pause(n) if n == 0 then coroutine.yield() else return pause(n - 1) end end
for _, n in ipairs { 1, 3, 12 } do
  local co = coroutine.create(pause)
  coroutine.resume(co, n)
  print(select(2, debug.traceback(co):gsub("tail call", "")))
end
