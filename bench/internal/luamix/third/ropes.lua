-- Ropes of points and links, moved by Verlet's method and kept off the floor.
local Point, Link = {}, {}
Point.__index, Link.__index = Point, Link
function Point:step(gravity)
  if self.pinned then return end
  self.x, self.px = self.x + (self.x - self.px) * 0.99, self.x
  self.y, self.py = math.min(self.y + (self.y - self.py) * 0.99 + gravity, 90), self.y
end
function Point:push(dx, dy)
  if not self.pinned then self.x, self.y = self.x + dx, self.y + dy end
end
function Link:solve()
  local dx, dy = self.b.x - self.a.x, self.b.y - self.a.y
  local length = math.sqrt(dx * dx + dy * dy)
  local share = (length - self.rest) / length / 2
  self.a:push(dx * share, dy * share)
  self.b:push(-dx * share, -dy * share)
end
local points, links = {}, {}
for rope = 1, 10 do
  for i = 0, 19 do
    points[#points + 1] = setmetatable({ x = i * 6, y = rope, px = i * 6, py = rope, pinned = i == 0 or nil }, Point)
    if i > 0 then links[#links + 1] = setmetatable({ a = points[#points - 1], b = points[#points], rest = 6 }, Link) end
  end
end
for _ = 1, 80 do
  for _, point in ipairs(points) do point:step(0.25) end
  for _ = 1, 4 do
    for _, link in ipairs(links) do link:solve() end
  end
end
print(math.floor(points[20].x), math.floor(points[200].y))
