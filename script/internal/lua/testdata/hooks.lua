-- debug.sethook, and what a hook can see.

local function trace(source)
  local lines = {}
  local f = assert(loadstring(source))
  debug.sethook(function(_, line)
    if debug.getinfo(2, "S").source == source then lines[#lines + 1] = line end
  end, "l")
  f()
  debug.sethook()
  print(table.concat(lines, " "))
end

trace "x = 1\nif x > 0 then\n  x = 2\nelse\n  x = 3\nend\nx = 4"
trace "x = 0\nwhile x < 2 do\n  x = x + 1\nend\nx = 9"
trace "x = 0\nrepeat\n  x = x + 1\nuntil x == 3\nx = 9"
trace "for i = 1, 2 do\n  x = i\nend"
trace "for i = 1, 3 do x = i end"
trace "for i = 1, 3 do end"
trace "for k, v in pairs { 5, 6 } do\n  x = k .. v\nend"
trace "for k, v in ipairs { 5, 6 } do x = v end"
trace "for k in pairs {} do\n  x = k\nend\nx = 1"
trace "x = 0\nwhile x do\n  if x == 0 then\n    break\n  end\nend\nx = 1"
trace "local function f(a) local g = function() return a end return g() end\nx = f(1)\nx = f(2)"
trace "local t = setmetatable({}, { __index = function() return 1 end })\nx = t.a + t.b\nx = 0"
trace "local function f() error('no') end\npcall(f)\nx = 1"

-- Calls and returns, with the names that the callers use.
local events = {}
local function note(event)
  events[#events + 1] = event .. ":" .. (event == "tail return" and "" or debug.getinfo(2, "n").name or "?")
end
local function leaf() return 1, 2 end
local function branch(...)
  local a, b = leaf()
  return a + b + select("#", ...)
end
debug.sethook(note, "cr")
local sum = branch(7, 8)
pcall(leaf)
debug.sethook()
print(sum, table.concat(events, " "))

events = {}
local function jump() return leaf() end
debug.sethook(function(event) events[#events + 1] = event end, "cr")
jump()
debug.sethook()
print(table.concat(events, " "))

-- A hook sees the locals of the function that it interrupts, and may set them.
local function area(w, h)
  local size = w * h
  return size
end
debug.sethook(function()
  if debug.getinfo(2, "f").func == area then
    print(debug.getlocal(2, 2))
    debug.setlocal(2, 1, 10)
  end
end, "c")
local result = area(2, 3)
debug.sethook()
print(result)

-- A count ends a loop, as sandboxes do, and the hook outlives its error.
local function stop() error("too slow", 0) end
local ran, why = pcall(function()
  debug.sethook(stop, "", 1000)
  while true do end
end)
local f, mask, count = debug.gethook()
debug.sethook()
print(ran, why, f == stop, mask, count)
print(debug.gethook())

-- An error in the hook of a pcall's own return goes to the next pcall out.
print(pcall(function()
  debug.sethook(function()
    if debug.getinfo(2, "f").func == pcall then
      debug.sethook()
      error("late", 0)
    end
  end, "r")
  pcall(error, "early")
  print("not reached")
end))

-- Each coroutine has its own.
local seen = {}
local co = coroutine.create(function(n)
  n = n + 1
  coroutine.yield(n)
  return n
end)
debug.sethook(co, function(_, line) seen[#seen + 1] = line - debug.getinfo(2, "S").linedefined end, "l")
print(coroutine.resume(co, 1))
print(table.concat(seen, " "), debug.gethook() == nil, (select(2, debug.gethook(co))))
print(coroutine.resume(co))
print(table.concat(seen, " "))

co = coroutine.create(function()
  debug.sethook(function() coroutine.yield() end, "l")
  return 1
end)
print((coroutine.resume(co)))

-- Temporaries come after the variables.
local function swap()
  print(debug.getlocal(2, 2))
  print(debug.getlocal(2, 3))
  debug.setlocal(2, 2, 100)
  return 1
end
local function add(a) return a * 2 + swap() end
print(add(4))
print(debug.getlocal(0, 1))
print(debug.getregistry()._LOADED == package.loaded)

-- A constant condition has a line, and locals that open a function have none.
trace "local x, y\nlocal z\nx = 1\nlocal w\ny = 2"
trace "x = 1\nif false then\nx = 2\nelseif nil then\nx = 3\nend\nx = nil"

-- A function with varargs has a local arg, whether or not it names that.
local function show()
  local name, arg = debug.getlocal(2, 2)
  print(name, arg and arg.n, arg and arg[2], debug.getlocal(2, 3))
end
(function(first, ...) local last = first show() end)(1, 2, 3, nil);
(function(first, ...) local last = ... show() end)(1, 2, 3)
