-- A scheduler of tasks that sleep, wait for signals, and type their lines a letter at a time.
local now, tasks, signals, typed = 0, {}, {}, 0
local function start(f, ...) tasks[#tasks + 1] = { co = coroutine.create(f), wake = 0, args = { ... } } end
local function say(name, line)
  for i = 1, #line do
    typed = typed + #(name .. ": " .. line:sub(1, i))
    coroutine.yield(line:byte(i) == 46 and 6 or 1)
  end
end
local function scene(id)
  say("Guard", "Halt. Who goes there.")
  signals[id] = true
  while not signals[id + 1 - id % 2 * 2] do coroutine.yield(2) end
  say("Ada", "A friend.")
end
for tick = 1, 600 do
  now = tick
  if tick <= 500 then start(scene, 2 * tick) start(scene, 2 * tick + 1) end
  for i = #tasks, 1, -1 do
    local task = tasks[i]
    if task.wake <= now then
      local _, ticks = assert(coroutine.resume(task.co, unpack(task.args)))
      if ticks then task.wake = now + ticks else table.remove(tasks, i) end
    end
  end
end
print(typed, #tasks)
