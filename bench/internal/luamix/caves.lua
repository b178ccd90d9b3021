-- A cellular automaton that grows caves on a grid of rows.
local size, seed, grid = 100, 7, {}
for y = 1, size do
  grid[y] = {}
  for x = 1, size do
    seed = seed * 16807 % 2147483647
    grid[y][x] = seed % 100 < 48 and 1 or 0
  end
end

local function neighbours(x, y)
  local count = 0
  for dy = -1, 1 do
    local row = grid[y + dy]
    for dx = -1, 1 do count = count + (row and row[x + dx] or 1) end
  end
  return count
end

local rock = 0
for _ = 1, 12 do
  local next_grid = {}
  for y = 1, size do
    local row = {}
    for x = 1, size do
      row[x] = neighbours(x, y) >= 5 and 1 or 0
      rock = rock + row[x]
    end
    next_grid[y] = row
  end
  grid = next_grid
end
print(rock)
