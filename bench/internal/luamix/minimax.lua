-- A full search of noughts and crosses.
local lines = { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }
local board, visited = { "x", "", "", "", "", "", "", "", "" }, 0

local function has_won(mark)
  for i = 1, #lines do
    local line = lines[i]
    if board[line[1]] == mark and board[line[2]] == mark and board[line[3]] == mark then return true end
  end
  return false
end

local function best(mark, other)
  visited = visited + 1
  if has_won(other) then return -1 end
  local score, move
  for i = 1, 9 do
    if board[i] == "" then
      board[i] = mark
      local result = -best(other, mark)
      board[i] = ""
      if not score or result > score then score, move = result, i end
    end
  end
  return score or 0, move
end

print(select(2, best("o", "x")), visited)
