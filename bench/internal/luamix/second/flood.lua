-- Flood fills over a sparse map whose keys are strings, with a queue that shifts.
local walls, reached = {}, 0
for i = 1, 250 do walls[i * i % 37 .. "," .. i * 13 % 41] = true end
local steps = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
for start = 1, 5 do
  local seen, queue = {}, { { start, 2 * start, 0 } }
  while #queue > 0 do
    local x, y, far = unpack(table.remove(queue, 1))
    reached = reached + far
    for _, step in ipairs(steps) do
      local nx, ny = x + step[1], y + step[2]
      local key = nx .. "," .. ny
      if nx >= 0 and ny >= 0 and nx < 40 and ny < 40 and not walls[key] and not seen[key] then
        seen[key] = true
        table.insert(queue, { nx, ny, far + 1 })
      end
    end
  end
end
print(reached)
