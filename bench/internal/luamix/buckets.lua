-- A spatial hash, with sets of objects as its cells.
local floor, cells, bodies, hits = math.floor, {}, {}, 0
local function cell_of(body)
  local key = floor(body.x / 32) * 4096 + floor(body.y / 32)
  cells[key] = cells[key] or {}
  return cells[key]
end

for i = 1, 600 do bodies[i] = { x = i * 37 % 500, y = i * 91 % 400, vx = i % 7 - 3, vy = i % 5 - 2 } end
for _ = 1, 100 do
  for _, body in ipairs(bodies) do
    body.x, body.y = (body.x + body.vx) % 500, (body.y + body.vy) % 400
    local cell = cell_of(body)
    if cell ~= body.cell then
      if body.cell then body.cell[body] = nil end
      cell[body], body.cell = true, cell
    end
    for other in pairs(cell) do
      if other ~= body and (other.x - body.x) ^ 2 + (other.y - body.y) ^ 2 < 100 then hits = hits + 1 end
    end
  end
end
print(hits)
