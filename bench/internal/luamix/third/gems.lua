-- A match-three board: runs are found and cleared, and gems fall into the gaps.
local size, seed, board, score = 9, 3, {}, 0
local colours = { "red", "green", "blue", "gold", "pink" }
local function gem()
  seed = (seed * 1103 + 12345) % 65536
  return { colour = colours[math.floor(seed / 64) % #colours + 1] }
end
local function mark(x, y, dx, dy)
  local n, colour = 1, board[x][y].colour
  while board[x + dx * n] and board[x + dx * n][y + dy * n] and board[x + dx * n][y + dy * n].colour == colour do n = n + 1 end
  for i = 0, n >= 3 and n - 1 or -1 do board[x + dx * i][y + dy * i].matched = true end
  return n >= 3
end
local function settle()
  local found = false
  for x = 1, size do
    for y = 1, size do found = mark(x, y, 1, 0) or found; found = mark(x, y, 0, 1) or found end
  end
  for _, column in ipairs(board) do
    for y = size, 1, -1 do
      if column[y].matched then table.remove(column, y) score = score + 1 end
    end
    while #column < size do table.insert(column, gem()) end
  end
  return found
end
for x = 1, size do
  board[x] = {}
  for y = 1, size do board[x][y] = gem() end
end
for move = 1, 600 do
  local x, y = move % (size - 1) + 1, move * 5 % size + 1
  board[x][y], board[x + 1][y] = board[x + 1][y], board[x][y]
  repeat until not settle()
end
print(score)
