-- Dates, environments, locals, proxies and loading.
for _, at in ipairs { 0, 951782400, 1104537600, 1735603199, 4102444800, -86400 } do
  print(os.date("!%a %A %b %B %c %C %d %D %e %F %g %G %h %H %I %j %m %M %p %r %R %S %T %u %U %V %w %W %x %X %y %Y %%", at))
  local t = os.date("!*t", at)
  print(t.year, t.month, t.day, t.hour, t.min, t.sec, t.wday, t.yday, t.isdst)
end
print(os.time { year = 2001, month = 14, day = -3 } - os.time { year = 2002, month = 1, day = 1, hour = 0 })
print(pcall(os.time, { year = 2001 }))
print(os.difftime(10, 4), os.getenv "NO_SUCH_VARIABLE", os.setlocale "C", os.setlocale "none")

local own = setmetatable({ answer = 42 }, { __index = _G })
coroutine.wrap(function()
  setfenv(0, own)
  print(loadstring "return answer"(), getfenv(0) == own, getfenv(1) == _G)
  print(coroutine.wrap(function() return getfenv(0) == own end)())
end)()
print(loadstring "return answer"(), getfenv(0) == _G)

local function inspect(a, b)
  local shared = "cell"
  do local gone = 1 end
  local function peek() return shared end
  for i = 1, 4 do print((debug.getlocal(1, i))) end
  print(debug.setlocal(1, 2, "new"), debug.setlocal(1, 3, "changed"), debug.getlocal(1, 40))
  return a, b, peek()
end
print(inspect(1, 2))
local waiting = coroutine.create(function(x) coroutine.yield() return x end)
coroutine.resume(waiting, "old")
print(debug.getlocal(waiting, 1, 1))
debug.setlocal(waiting, 1, 1, "new")
print(coroutine.resume(waiting))
print(debug.getinfo(loadstring("return 1", "name")).source)

local log, names = {}, setmetatable({}, { __mode = "k" })
local function make()
  local first = newproxy(true)
  getmetatable(first).__gc = function(proxy) log[#log + 1] = names[proxy] end
  getmetatable(first).__len = function() return 7 end
  local second = newproxy(first)
  names[first], names[second] = "first", "second"
  return #second, type(second)
end
print(coroutine.wrap(make)())
collectgarbage()
print(table.concat(log, " "))
collectgarbage()
print(next(names), (pcall(newproxy, {})))

print(pcall(load, function() error("unreadable", 0) end))
print(pcall(loadstring("for k in\n 3 do end", "=loop")))
print(loadstring("\nfunction f() local " .. ("a, "):rep(300) .. "b end", "=many"))

-- load reads no further than an error, and a piece may end anywhere.
local function byLetter(source)
  local at = 0
  local f, message = load(function()
    at = at + 1
    return source:sub(at, at)
  end)
  print(f and f(), message, at)
end
byLetter "* and much more"
byLetter "local function f(...) return ... end --[==[ ]] ]==] return f(1 ~= 2 and 'a\\65' .. [[\n]] .. 1e+1)"
print(select(2, loadstring "break again"))
print(select(2, loadstring("while x do local f = function() break end end", "=inner")))
print(select(2, loadstring("\255\254x = 1", "=marked")))

-- Steps come to an end, and what they free is counted.
collectgarbage()
collectgarbage "stop"
local litter = {}
for i = 1, 5000 do litter[i] = {} end
local before = collectgarbage "count"
litter = nil
local steps = 1
while not collectgarbage "step" do steps = steps + 1 end
collectgarbage "restart"
print(steps > 1, collectgarbage "count" < before - 200)
