-- Fields are set, removed and set again in every way, and pairs must meet each once.

local seed = 7
local function roll(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

local function show(t)
  local items = {}
  for k, v in pairs(t) do items[#items + 1] = tostring(k) .. "=" .. tostring(v) end
  table.sort(items)
  return table.concat(items, " ")
end

local makers = {
  function() return {} end,
  function() return { a = 1 } end,
  function() return { a = 1, b = nil, a = 2, [true] = 3 } end,
  function() return { 1, 2, c = false } end,
  function() return { [0.5] = 1 } end,
}
local keys = { "a", "b", "c", true, 0.5, -1 }
local changes = {
  function(t, v) t.a = v end,
  function(t, v) t.b = v end,
  function(t, v) t.c = v end,
  function(t, v) t[keys[roll(#keys)]] = v end,
  function(t, v) rawset(t, keys[roll(#keys)], v) end,
  function(t, v) for k in pairs(t) do if k == "a" then t.a = v end end end,
}

for _ = 1, 300 do
  local t = makers[roll(#makers)]()
  for i = 1, roll(12) do changes[roll(#changes)](t, roll(5) > 2 and i or nil) end
  print(show(t))
end

-- A function's name is not taken from the upvalues of a closure among its arguments.
local up, object = 1, {}
print(pcall(function() object.missing(function() return up end) end))
print(pcall(function() return 1 + object.missing(up, function() return object, up end) end))
print(pcall(function() string.rep(function() return up, object end) end))
