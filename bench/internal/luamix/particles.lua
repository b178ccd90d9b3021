-- Particles that fall, bounce and expire, with the game's state in globals.
gravity, ground, particles, bounces = 300, 200, {}, 0

function emit(n)
  table.insert(particles, { x = 0, y = 0, vx = n % 41 - 20, vy = -(n % 90), life = 1 + n % 3 })
end

function update(dt)
  for i = #particles, 1, -1 do
    local p = particles[i]
    p.vy = p.vy + gravity * dt
    p.x, p.y = p.x + p.vx * dt, p.y + p.vy * dt
    if p.y > ground then
      p.y, p.vy = ground, -p.vy * 0.5
      bounces = bounces + 1
    end
    p.life = math.max(p.life - dt, 0)
    if p.life == 0 then table.remove(particles, i) end
  end
end

for tick = 1, 400 do
  for i = 1, 8 do emit(tick * 8 + i) end
  update(1 / 64)
end
print(#particles, bounces)
