local function show(t) return #t .. ": " .. table.concat(t, " ") end
local t = {}
table.insert(t, "a"); table.insert(t, 1, "b"); table.insert(t, 2, "c"); table.insert(t, 4, "d")
print(show(t), table.remove(t), table.remove(t, 1), show(t))
print(table.remove({}), select("#", table.remove({})), select("#", table.remove(t, 7)), show(t))
t[#t] = nil
table.insert(t, "e")
print(show(t), table.getn(t), table.maxn({ 1, [7.5] = 1, [-9] = 1 }))
print(table.concat({ 1, 2.5, "x" }, ", ", 2), table.concat({}, "x"), table.concat({ 1, 2, 3 }, "", 2, 2), table.concat({ 1 }, "", 3, 2))
print(unpack({ 1, 2, 3 }, 2), unpack({ 1, nil, 3 }, 1, 3))
print(unpack({ [0] = "z", [-1] = "m", "a" }, -1, 1))
print(select("#", unpack({}, 1, 2000)), next({}), next({ 7 }), next({ 7 }, 1))

local numbers, seed = {}, 1
for i = 1, 200 do seed = seed * 16807 % 2147483647; numbers[i] = seed % 1000 end
table.sort(numbers)
print(show(numbers))
table.sort(numbers, function(a, b) return a > b end)
print(numbers[1], numbers[200])
local words = { "pear", "Apple", "fig", "apple" }
table.sort(words)
print(show(words))
table.foreachi({ "p", "q" }, print)
print(table.foreach({ k = "v" }, function(k, v) return k .. v end))

-- Every key is visited once, while entries are removed or the length is asked for.
local function keys(tab, during)
  local seen = {}
  for k in pairs(tab) do
    seen[#seen + 1] = tostring(k)
    during(tab, k)
  end
  table.sort(seen)
  return table.concat(seen, " ")
end
local function mixed() return { 1, 2, 3, a = 1, b = 2, [0] = 0, [-1] = 1, [2.5] = 1, [true] = 1, [1e10] = 1 } end
print(keys(mixed(), function() end))
print(keys(mixed(), function(tab, k) tab[k] = nil end))
print(keys(mixed(), function(tab, k) tab[k] = nil; return #tab end))
print(keys(mixed(), function(tab, k) if k == 3 then table.remove(tab) end end))

local sparse = { [60000000] = "far", [2 ^ 40] = "further" }
sparse[50000000] = "near"
print(#sparse, sparse[60000000], sparse[2 ^ 40], keys(sparse, function() end))

local gap = { 1, 2, 3 }
gap[1000] = 1
print(#gap, #{ nil, nil, 3 }, #{ [100] = 1 })

local long = {}
for i = 1, 300000 do long[#long + 1] = i end
local sum = 0
for _, n in ipairs(long) do sum = sum + n end
print(#long, sum, table.remove(long), #long)
while #long > 0 do long[#long] = nil end
print(next(long))
