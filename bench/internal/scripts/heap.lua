-- What a game keeps: objects of a class with their vectors and bags, a grid, names and closures.
local Unit = {}
Unit.__index = Unit

local function new_unit(i)
  local unit = setmetatable({ name = "unit " .. i % 500, hp = 100, speed = i / 7, team = i % 4, alive = true }, Unit)
  unit.at = { x = i * 3, y = i % 97 }
  unit.bag = { "sword", i, i + 1 }
  if i % 10 == 0 then unit.on_hit = function(damage) unit.hp = unit.hp - damage end end
  return unit
end

shoal.on("start", function()
  units, grid = {}, {}
  for i = 1, 10000 do units[i] = new_unit(i) end
  for y = 1, 256 do
    grid[y] = {}
    for x = 1, 256 do grid[y][x] = (x * y) % 5 end
  end
  collectgarbage()
end)

shoal.system("weigh", { phase = "frame" }, function() print(collectgarbage("count") / 1000) end)
