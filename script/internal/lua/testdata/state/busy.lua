-- A game whose coroutines wait in every kind of place, among every kind of object.
local yield = coroutine.yield
local function pause(...) yield() return ... end

local Slow = {}
function Slow.__index(_, key) return pause(key) end
function Slow.__newindex(t, key, v) rawset(t, key, pause(v)) end
function Slow.__add(_, b) return pause(b) end
function Slow.__concat(a, b) return pause(type(a) .. type(b)) end
function Slow.__lt() return pause(false) end
function Slow.__eq() return pause(true) end
function Slow.__call(_, ...) return pause(...) end
local function slow() return setmetatable({}, Slow) end

local Boss = {}
Boss.__index = Boss
function Boss:hit(n) self.hp = self.hp - n return self.hp end
local boss = setmetatable({ hp = 1000 }, Boss)

local stories = {
  function() return slow().name, slow() + 2, "a" .. slow() .. "b" .. 1, slow() <= slow(), slow() == slow() end,
  function(...) return select("#", pause(...)), pause(nil, ...) end,
  function()
    local made = { x = pause(1), y = { pause(2), pause(3, 4) }, pause(5) }
    slow().field = 1
    return made.x, #made.y, made[1], slow()(7)
  end,
  function()
    local t, seen = { 1, 2, a = 1, b = 2, [boss] = 3, [2.5] = 4, c = 5 }, 0
    for key, v in pairs(t) do
      t[key] = nil
      seen = seen * 10 + pause(v)
    end
    return seen
  end,
  function()
    return xpcall(function() return pcall(function() error(pause("inner"), 0) end) end, tostring)
  end,
  function()
    local words, list = "", { 3, 1, 2 }
    for word in ("one two three"):gmatch("%a+") do words = words .. pause(word) end
    for i in function(_, i) return pause(i < 2 and i + 1 or nil) end, nil, 0 do words = words .. i end
    table.sort(list, function(a, b) return pause(a > b) end)
    return words, table.concat(list)
  end,
  function()
    local count = loadstring("local n = ... return function() n = n + 1 return n end")(5)
    for _ = 1, 3 do pause(count()) end
    return count(), boss:hit(3)
  end,
}

local function player(story)
  return coroutine.wrap(function()
    while true do print(story(1, nil, "x")) end
  end)
end

local players, time = { player(stories[2]) }, 0
local names, queue = setmetatable({}, { __mode = "k" }), {}

function tick()
  time = time + 1
  if stories[time] then players[#players + 1] = player(stories[time]) end
  for _, play in ipairs(players) do play() end

  local key = {}
  names[key], queue[time], queue[time - 3] = time, key, nil
  if time % 5 == 0 then
    collectgarbage()
    local sum = 0
    for _, born in pairs(names) do sum = sum + born end
    print(sum, boss:hit(1))
  end
end

local held = {}
function frame()
  held[#held % 20 + 1] = next(names)
  boss.hp, boss.seen = 0, true
  setmetatable(boss, { __index = Boss })
  names[{}] = 1000
  for _, play in ipairs(players) do pcall(play) end
  collectgarbage()
end
