-- Iterators of the game's own, as closures and as coroutines, and moves that are refused.
local function neighbours(x, y)
  local i = -1
  return function()
    i = i + (i == 3 and 2 or 1)
    if i < 9 then return x + i % 3 - 1, y + math.floor(i / 3) - 1 end
  end
end
local function ring(radius)
  return coroutine.wrap(function()
    for x = -radius, radius do
      for y = -radius, radius do
        if math.max(math.abs(x), math.abs(y)) == radius then coroutine.yield(x, y) end
      end
    end
  end)
end
local function step(x, y)
  if (x + y) % 9 == 0 then error("blocked") end
  return x * y
end

local sum = 0
for i = 1, 500 do
  for x, y in ring(i % 4 + 1) do
    for nx, ny in neighbours(x, y) do sum = sum + nx * ny + 1 end
    local ok, cost = pcall(step, x, y)
    sum = sum + (ok and cost or 1)
  end
end
print(sum)
