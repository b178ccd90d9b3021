-- Each read and write below comes from one instruction, whose cache must notice each change.
local function get(o) return o.x end
local function set(o, v) o.x = v end
local function show(...) for _, o in ipairs { ... } do print(get(o), get(o), rawget(o, "x")) end end

local base, middle = {}, {}
setmetatable(middle, { __index = base })
local meta = { __index = middle }
local a, b = setmetatable({}, meta), setmetatable({ y = 1 }, meta)
for i = 1, 40 do b["k" .. i] = i end
show(a, b)
set(base, 1) show(a, b)
set(base, 2) show(a, b)
set(middle, 3) show(a, b)
set(middle, nil) show(a, b)
set(middle, 4) show(a, b)
for i = 1, 40 do middle[i + 0.5] = i end
set(middle, 5) show(a, b)
set(b, 6) show(a, b)
set(b, nil) show(a, b)
meta.__index = { x = 7 } show(a, b)
meta["__in" .. "dex"] = function() return 8 end show(a, b)
meta.__index = nil show(a, b)
set(setmetatable({}, meta), 0)
meta.__newindex = function(_, key, v) print("caught", key, v) end
set(a, 9) set(b, 10) show(a, b)

-- Weak tables, and keys that come and go.
local keys, values, kept = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" }), {}
local function fill() keys[{}], keys[kept], values[1], values[2], values.s = 1, 2, kept, {}, "text" end
fill()
collectgarbage()
print(next(keys) == kept, next(keys, kept), #values, values.s)

local queue, sum = {}, 0
for i = 1, 5000 do
  queue[i] = i
  if i > 10 then sum, queue[i - 10] = sum + queue[i - 10], nil end
end
for key, v in pairs(queue) do sum, queue[key] = sum + v, nil end
print(sum, next(queue))
