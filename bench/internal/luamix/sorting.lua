-- Sprites sorted by depth on each frame, and lists of scores.
local seed, sprites, sum = 1, {}, 0
local function random()
  seed = seed * 16807 % 2147483647
  return seed
end
for i = 1, 1000 do sprites[i] = { id = i, layer = i % 4, y = 0 } end
for _ = 1, 25 do
  local scores = {}
  for _, sprite in ipairs(sprites) do
    sprite.y = random()
    scores[#scores + 1] = sprite.y % 1000 - 500
  end
  table.sort(sprites, function(a, b)
    if a.layer ~= b.layer then return a.layer < b.layer end
    return a.y < b.y
  end)
  table.sort(scores)
  sum = sum + sprites[500].id + scores[100]
end
print(sum)
