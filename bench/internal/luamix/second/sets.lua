-- Sets of objects and of scattered ids that members keep joining and leaving.
local alive, by_id, next_id, sum = {}, {}, 0, 0
for tick = 1, 400 do
  for _ = 1, 25 do
    next_id = next_id + 17
    local unit = { id = next_id, dies = tick + next_id % 23 }
    alive[unit] = true
    by_id[unit.id] = unit
  end
  for unit in pairs(alive) do
    local elder = by_id[unit.id - 17]
    if unit.dies <= tick then
      alive[unit] = nil
      by_id[unit.id] = nil
    elseif elder and elder.dies > tick then
      sum = sum + 1
    end
  end
  if next(alive) then sum = sum + 1 end
end
print(sum)
