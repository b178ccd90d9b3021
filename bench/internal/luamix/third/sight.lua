-- A dungeon read from rows of text, lines of sight across it, and the map drawn as text again.
local rows = {}
for y = 1, 40 do
  local row = {}
  for x = 1, 60 do row[x] = (x * x + y * 7) % 23 == 0 and "#" or "." end
  rows[y] = table.concat(row)
end
local solid = {}
for y, row in ipairs(rows) do
  solid[y] = {}
  for x = 1, #row do solid[y][x] = row:sub(x, x) == "#" end
end
local function sees(x, y, tx, ty)
  local dx, dy = math.abs(tx - x), -math.abs(ty - y)
  local sx, sy, slip = x < tx and 1 or -1, y < ty and 1 or -1, dx + dy
  while x ~= tx or y ~= ty do
    if solid[y][x] then return false end
    local twice = 2 * slip
    if twice >= dy then slip, x = slip + dy, x + sx end
    if twice <= dx then slip, y = slip + dx, y + sy end
  end
  return true
end
local lit = 0
for turn = 1, 12 do
  for y = 1, 40 do
    local line = {}
    for x = 1, 60 do line[x] = sees(turn * 4, turn * 3, x, y) and (solid[y][x] and "#" or ".") or " " end
    lit = lit + select(2, table.concat(line):gsub("%S", ""))
  end
end
print(lit)
