-- Creatures with a table of states, whose choices are scored by a list of considerations.
local states, creatures, changes = {}, {}, 0
local wants = {
  { state = "eat", score = function(c) return c.hunger ^ 2 end },
  { state = "sleep", score = function(c) return (1 - c.energy) * 0.8 end },
  { state = "roam", score = function() return 0.3 end },
}
local function clamp(x) return math.max(0, math.min(1, x)) end
states.eat = { update = function(c, dt) c.hunger = clamp(c.hunger - dt * 3) end }
states.sleep = { enter = function(c) c.naps = c.naps + 1 end, update = function(c, dt) c.energy = clamp(c.energy + dt * 2) end }
states.roam = { update = function(c, dt) c.x, c.energy = c.x + c.speed * dt, clamp(c.energy - dt) end }
local function think(c)
  local best, most = nil, -1
  for _, want in ipairs(wants) do
    local score = want.score(c) + (want.state == c.state and 0.1 or 0)
    if score > most then best, most = want.state, score end
  end
  if best ~= c.state then
    c.state, changes = best, changes + 1
    if states[best].enter then states[best].enter(c) end
  end
end
for i = 1, 200 do creatures[i] = { x = 0, speed = i % 7, hunger = i % 10 / 10, energy = i % 8 / 8, naps = 0, state = "roam" } end
for _ = 1, 200 do
  for _, c in ipairs(creatures) do
    c.hunger = clamp(c.hunger + 1 / 128)
    think(c)
    states[c.state].update(c, 1 / 64)
  end
end
print(changes, creatures[3].x, creatures[5].naps)
