-- Recipes that need other recipes, stock kept by name, and a log of what was made.
local recipes = {
  plank = { log = 1 }, stick = { plank = 2 }, ingot = { ore = 2, coal = 1 }, nail = { ingot = 1 },
  axe = { stick = 2, ingot = 3 }, chest = { plank = 8, nail = 4 }, cart = { chest = 1, ingot = 5, axe = 1 },
}
local function craft(stock, item, count, log)
  local have = math.min(stock[item] or 0, count)
  stock[item] = (stock[item] or 0) - have
  if have == count then return 0 end
  if not recipes[item] then return count - have end
  local bought = 0
  for part, each in pairs(recipes[item]) do bought = bought + craft(stock, part, each * (count - have), log) end
  log[#log + 1] = ("%d x %s"):format(count - have, item)
  return bought
end
local sum, wishes = 0, { "axe", "chest", "cart" }
for i = 1, 2500 do
  local log = {}
  sum = sum + craft({ log = i % 9, ore = i % 13, coal = 3 }, wishes[i % 3 + 1], i % 4 + 1, log) + #table.concat(log, ", ")
end
print(sum)
