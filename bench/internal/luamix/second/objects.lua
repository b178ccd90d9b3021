-- A class library's ways: called classes, varargs, properties, and checks of type.
local Object = {}
Object.__index = Object
function Object:extend()
  local class = { super = self }
  class.__index = class
  return setmetatable(class, { __index = self, __call = function(cls, ...)
    local object = setmetatable({}, cls)
    object:init(...)
    return object
  end })
end
function Object:is(class)
  local own = getmetatable(self)
  while own and not rawequal(own, class) do own = rawget(own, "super") end
  return own ~= nil
end

local Item = Object:extend()
function Item:init(name, weight)
  assert(type(name) == "string", "an item needs a name")
  self.name, self.weight = name, weight
end
local Sword = Item:extend()
function Sword:init(edge, ...)
  Sword.super.init(self, ...)
  self.edge = edge
end

local function total(...)
  local sum = 0
  for i = 1, select("#", ...) do sum = sum + select(i, ...) end
  return sum
end
local stats, sum = {}, 0
local watched = setmetatable({}, {
  __index = function(_, key) return stats[key] or 0 end,
  __newindex = function(_, key, value) stats[key] = value end,
})
for i = 1, 15000 do
  local item = i % 3 == 0 and Sword(2, "sword", 5) or Item("herb", 1)
  if item:is(Sword) then watched.attack = watched.attack + item.edge end
  sum = sum + total(item.weight, i % 5, watched.attack % 7)
end
print(sum)
