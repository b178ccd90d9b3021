-- An event bus with varargs, protected handlers, and copies of nested tables.
local handlers, stock, sum = {}, {}, 0
local function on(name, handler)
  handlers[name] = handlers[name] or {}
  table.insert(handlers[name], handler)
end
local function emit(name, ...)
  for _, handler in ipairs(handlers[name]) do assert(pcall(handler, ...)) end
end
local function copy(value)
  if type(value) ~= "table" then return value end
  local out = {}
  for k, v in pairs(value) do out[k] = copy(v) end
  return out
end

local items = {
  { name = "sword", price = 30, stats = { attack = 5, speed = 2 } },
  { name = "herb", price = 2, effects = { "heal", "cure" } },
}
on("loot", function(item, count) stock[item.name] = (stock[item.name] or 0) + count end)
on("loot", function(item, ...) emit("gold", item.price, select("#", ...)) end)
on("gold", function(price, count) sum = sum + price * count end)
for i = 1, 20000 do emit("loot", copy(items[i % 2 + 1]), i % 3) end
print(sum, stock.sword, stock.herb)
