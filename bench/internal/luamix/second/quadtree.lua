-- A quadtree that is built afresh on each frame, beside a large heap that stays.
local function node(x, y, size) return { x = x, y = y, size = size, items = {} } end
local function insert(at, item)
  if at.children then
    local half = at.size / 2
    return insert(at.children[(item.x >= at.x + half and 2 or 1) + (item.y >= at.y + half and 2 or 0)], item)
  end
  table.insert(at.items, item)
  if #at.items > 4 and at.size > 1 then
    local x, y, half = at.x, at.y, at.size / 2
    at.children = { node(x, y, half), node(x + half, y, half), node(x, y + half, half), node(x + half, y + half, half) }
    for _, old in ipairs(at.items) do insert(at, old) end
    at.items = nil
  end
end
local function depth(at)
  if not at.children then return 1 end
  local most = 0
  for i = 1, 4 do most = math.max(most, depth(at.children[i])) end
  return most + 1
end

local items, history, sum = {}, {}, 0
for i = 1, 1000 do items[i] = { x = i * 37 % 1021, y = i * i % 1019 } end
for frame = 1, 15 do
  local root = node(0, 0, 1024)
  for _, item in ipairs(items) do
    item.x = (item.x + frame) % 1024
    insert(root, item)
  end
  history[frame] = root
  sum = sum + depth(root)
end
print(sum, #history)
