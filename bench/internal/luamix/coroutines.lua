-- Guards whose patrols are coroutines.
local function wait(ticks)
  for _ = 1, ticks do coroutine.yield() end
end
local function walk(guard, goal)
  while guard.x ~= goal do
    guard.x = guard.x + (goal > guard.x and 1 or -1)
    coroutine.yield(guard.x)
  end
end
local function patrol(guard)
  walk(guard, guard.post)
  wait(5)
  walk(guard, 0)
end

local guards, sum = {}, 0
for i = 1, 200 do guards[i] = { x = 0, post = i % 20 + 1 } end
for _ = 1, 1000 do
  for _, guard in ipairs(guards) do
    if not guard.task or coroutine.status(guard.task) == "dead" then guard.task = coroutine.create(patrol) end
    local _, x = coroutine.resume(guard.task, guard)
    sum = sum + (x or 0)
  end
end
print(sum)
