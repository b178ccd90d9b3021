local V = {}
V.__index = V
local function v(x) return setmetatable({ x = x }, V) end
local function x(o) return type(o) == "table" and o.x or o end
for name, op in pairs { add = "+", sub = "-", mul = "*", div = "/", mod = "%", pow = "^", concat = ".." } do
  V["__" .. name] = function(a, b) return v("(" .. x(a) .. op .. x(b) .. ")") end
end
V.__unm = function(a) return v("-" .. a.x) end
V.__tostring = function(a) return "v" .. a.x end
V.__call = function(self, a, b) return self.x, a, b end
V.__eq = function(a, b) return a.x == b.x end
V.__lt = function(a, b) return a.x < b.x end
V.__len = function() return 99 end
function V:twice() return self.x * 2 end

print(v(1) + 2, 1 - v(2), v(1) * v(2), v(1) / "a", v(1) % 2, 2 ^ v(3), -v(4))
print("a" .. "b" .. v(1) .. "c" .. 2.5, v(1) .. v(2) .. v(3))
print(v(1) == v(1), v(1) ~= v(2), v(1) == 1, rawequal(v(1), v(1)))
print(v(1) < v(2), v(1) <= v(1), v(1) > v(2), v(3) >= v(2))
print(#v(1), v(21):twice(), v(5)(6, 7))
print(pcall(v(5), 6))

local log = {}
local proxy = setmetatable({}, {
  __index = function(_, k) return k .. "?" end,
  __newindex = function(t, k, value) log[#log + 1] = k; rawset(t, k, value) end,
})
proxy.a, proxy.b = 1, 2
proxy.a = 3
print(proxy.a, proxy.c, proxy[1.5], rawget(proxy, "c"), table.concat(log, " "))

local chain = setmetatable({}, { __index = setmetatable({}, { __index = { deep = true } }), __newindex = log })
chain.k = "v"
print(chain.deep, rawget(chain, "k"), log.k)

local locked = setmetatable({}, { __metatable = "mine" })
print(getmetatable(locked), pcall(setmetatable, locked, {}))
print(getmetatable("").__index == string, ("x"):rep(3), getmetatable(1), getmetatable(print))
for i, item in ipairs(setmetatable({ 1 }, { __index = function() return 0 end })) do print(i, item) end

local list = { v(3), v(1), v(2) }
table.sort(list)
print(unpack(list))
