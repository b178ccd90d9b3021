local function try(f, ...) print(pcall(f, ...)) end
local up

try(function() error("plain") end)
try(function() error("no place", 0) end)
try(function()
  local function inner() error("the caller's", 2) end
  inner()
end)
try(function() error() end)
try(function() error(12) end)
try(error, "from pcall")
try(function() assert(false) end)
try(function() assert(nil, "100%d") end)
try(assert, 1, 2, 3)
print(select(2, pcall(error, { code = 7 })).code)
try(nil)
try(pcall, error, "nested")

try(function() return missing.x end)
try(function() local t = {}; return t.a.b end)
try(function() local t; t.x = 1 end)
try(function() local t = { a = {} }; t.a.b.c = 1 end)
try(function() return up[1] end)
try(function() missing() end)
try(function() local t = {}; t.f() end)
try(function() local t = {}; t:m() end)
try(function() local n = 1; n() end)
try(function() local t; t:m() end)
try(function() return missing() end)
try(function() do local a, b end local n; return n + 1 end)
try(function() for i = 1, 2 do local t = {}; return i * t.speed end end)
try(function() return 2 ^ missing end)
try(function() local s = "x"; return s % 2 end)
try(function() return -up end)
try(function() return {} + 1 end)
try(function() local name; return "a" .. name .. "b" end)
try(function() local t = {}; return "a" .. t.x end)
try(function() return #missing end)
try(function() return 1 < "2" end)
try(function() return {} <= {} end)
try(function() return missing > 1 end)
try(function() for _ = nil, 1 do end end)
try(function() for _ = 1, {} do end end)
try(function() for _ = 1, 2, "x" do end end)
try(function() for _ in nil do end end)
try(function() local t = {}; t[nil] = 1 end)
try(function() local t = {}; t[0 / 0] = 1 end)
try(function() ipairs() end)
try(function() pairs(1) end)
try(function() setmetatable(1, {}) end)
try(function() math.floor("x") end)
try(function() ("x"):rep({}) end)
try(function() string.rep() end)
try(function() table.insert({}, 1, 2, 3) end)
try(function() table.concat({ 1, {} }) end)
try(function() table.sort({ 1, "x" }, function(a, b) error("inside") end) end)
try(function() math.random(0) end)
try(function() select(0) end)
try(function() tonumber("1", 99) end)

print(xpcall(function() return 1, 2 end, print))
print(xpcall(function() error("x") end, function(e) return "handled " .. e, "dropped" end))
print(xpcall(function() local t; return t.x end, function() return debug.getinfo(2, "l").currentline end))
print(xpcall(error, function() error("again") end))
print((select(2, pcall(function() local function f() return 1 + f() end return f() end)):match("stack overflow")))

-- A caught error leaves closures as they were: joined to live locals, and with their own dead ones.
do
  local count = 0
  local function bump() count = count + 1 end
  local kept = {}
  for i = 1, 3 do
    pcall(function()
      local mine = i * 10
      kept[#kept + 1] = function() mine = mine + 1; return mine end
      kept[#kept + 1] = function() return mine end
      bump()
      local _ = nil + 1
    end)
    xpcall(function() pcall(error); bump(); error({}) end, bump)
    count = count + 100
  end
  print(count, kept[1](), kept[2](), kept[5](), kept[6](), kept[4]())
end
