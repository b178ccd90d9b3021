-- Timers that hold callbacks, and map, filter and reduce.
local function map(list, f)
  local out = {}
  for i, v in ipairs(list) do out[i] = f(v) end
  return out
end
local function filter(list, keep)
  local out = {}
  for _, v in ipairs(list) do
    if keep(v) then table.insert(out, v) end
  end
  return out
end

local timers, fired = {}, 0
local function after(ticks, action)
  timers[#timers + 1] = function()
    ticks = ticks - 1
    if ticks == 0 then action() end
    return ticks > 0
  end
end

for tick = 1, 1500 do
  for i = 1, 20 do after(i % 9 + 1, function() fired = fired + i end) end
  timers = filter(timers, function(timer) return timer() end)
  fired = fired + #map(timers, function() return tick end)
end
print(fired)
