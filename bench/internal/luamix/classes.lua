-- Three levels of classes, with calls to the parent and several kinds in one list.
local function class(parent)
  local c = setmetatable({}, { __index = parent })
  c.__index = c
  function c.new(...)
    local self = setmetatable({}, c)
    self:init(...)
    return self
  end
  return c
end

local Actor = class()
function Actor:init(x, y) self.x, self.y, self.health = x, y, 10 end
function Actor:move(dx, dy) self.x, self.y = self.x + dx, self.y + dy end
function Actor:alive() return self.health > 0 end
function Actor:update(dt) self:move(dt, 0) end

local Enemy = class(Actor)
function Enemy:init(x, y) Actor.init(self, x, y) self.rage = 0 end
function Enemy:update(dt)
  Actor.update(self, dt)
  self.rage = self.rage + dt
  if self.rage > 1 and not self.calm then self.rage, self.health = 0, self.health - 1 end
end

local Boss = class(Enemy)
function Boss:update(dt) Enemy.update(self, dt * 2) self:move(0, dt) end

local kinds, actors, sum = { Actor, Enemy, Boss }, {}, 0
for i = 1, 300 do actors[i] = kinds[i % 3 + 1].new(i, 0) end
for _ = 1, 700 do
  for i, actor in ipairs(actors) do
    actor:update(1 / 16)
    if not actor:alive() then actors[i] = kinds[i % 3 + 1].new(actor.x, actor.y) end
  end
end
for _, actor in ipairs(actors) do sum = sum + actor.x + actor.y end
print(sum)
