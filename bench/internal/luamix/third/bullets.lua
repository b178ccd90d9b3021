-- Bullet patterns that spiral and home, taken from a pool and given back to it.
local pool, live, hits, player = {}, {}, 0, { x = 160, y = 200 }
local function fire(x, y, angle, homing)
  local b = table.remove(pool) or {}
  b.x, b.y, b.vx, b.vy, b.age = x, y, math.cos(angle) * 2, math.sin(angle) * 2, 0
  b.target = homing and player or nil
  live[#live + 1] = b
end
for tick = 1, 500 do
  player.x = 160 + math.sin(tick / 30) * 90
  for arm = 1, 6 do fire(160, 60, tick * 0.13 + arm * math.pi / 3, arm == 1) end
  local i = 1
  while i <= #live do
    local b = live[i]
    if b.target and b.age < 40 then
      local dx, dy = b.target.x - b.x, b.target.y - b.y
      local far = math.sqrt(dx * dx + dy * dy)
      b.vx, b.vy = b.vx * 0.95 + dx / far * 0.1, b.vy * 0.95 + dy / far * 0.1
    end
    b.x, b.y, b.age = b.x + b.vx, b.y + b.vy, b.age + 1
    local hit = math.abs(b.x - player.x) < 4 and math.abs(b.y - player.y) < 4
    if hit then hits = hits + 1 end
    if hit or b.age > 150 or b.x < 0 or b.x > 320 or b.y < 0 or b.y > 240 then
      live[i] = live[#live]
      live[#live] = nil
      pool[#pool + 1] = b
    else
      i = i + 1
    end
  end
end
print(hits, #live)
