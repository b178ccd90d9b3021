-- A* over a grid with walls, on a binary heap.
local size, walls = 90, {}
for y = 1, size do
  for x = 1, size do walls[y * 1000 + x] = x % 6 == 0 and (y + x * 3) % 17 > 1 or nil end
end

local function push(heap, node)
  local i = #heap + 1
  heap[i] = node
  while i > 1 do
    local parent = math.floor(i / 2)
    if heap[parent].score <= node.score then break end
    heap[i], heap[parent] = heap[parent], node
    i = parent
  end
end

local function pop(heap)
  local top, last = heap[1], table.remove(heap)
  local i, n = 1, #heap
  while i * 2 <= n do
    local child = i * 2
    if child < n and heap[child + 1].score < heap[child].score then child = child + 1 end
    if heap[child].score >= last.score then break end
    heap[i] = heap[child]
    i = child
  end
  if n > 0 then heap[i] = last end
  return top
end

local steps = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local function path(goal_x, goal_y)
  local open, costs = { { x = 1, y = 1, cost = 0, score = 0 } }, {}
  while #open > 0 do
    local node = pop(open)
    if node.x == goal_x and node.y == goal_y then return node.cost end
    for _, step in ipairs(steps) do
      local x, y, cost = node.x + step[1], node.y + step[2], node.cost + 1
      local key = y * 1000 + x
      if x >= 1 and x <= size and y >= 1 and y <= size and not walls[key] and cost < (costs[key] or math.huge) then
        costs[key] = cost
        push(open, { x = x, y = y, cost = cost, score = cost + math.abs(goal_x - x) + math.abs(goal_y - y) })
      end
    end
  end
end

local sum = 0
for y = 10, 80, 10 do sum = sum + path(89, y) end
print(sum)
