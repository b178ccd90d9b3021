-- Steering with a vector class whose operators make new vectors.
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, k) return vector(a.x * k, a.y * k) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end
function Vector:unit() return self * (1 / self:length()) end

local birds, goal, sum = {}, vector(400.5, 300.5), 0
for i = 1, 200 do birds[i] = { at = vector(i, i * 2), speed = vector(0, 0) } end
for _ = 1, 150 do
  for _, bird in ipairs(birds) do
    bird.speed = bird.speed * 0.95 + (goal - bird.at):unit() * 3
    bird.at = bird.at + bird.speed * 0.1
  end
end
for _, bird in ipairs(birds) do sum = sum + bird.at:length() end
print(math.floor(sum))
