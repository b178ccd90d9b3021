-- Tweens of named fields with eases, and things that orbit and aim.
local eases = {
  function(t) return t * t * (3 - 2 * t) end,
  function(t) return 1 - math.cos(t * math.pi / 2) end,
  function(t) return 1 - (1 - t) ^ 3 end,
  function(t) return 2 ^ (-10 * t) * math.sin(t * 20) + 1 end,
}
local tweens, things, sum = {}, {}, 0
for i = 1, 200 do things[i] = { x = 0, y = 0, angle = 0 } end
for tick = 1, 300 do
  for i, thing in ipairs(things) do
    if (tick + i) % 40 == 0 then
      tweens[#tweens + 1] = { on = thing, from = { x = thing.x, y = thing.y }, to = { x = i, y = tick }, t = 0, ease = eases[i % 4 + 1] }
    end
    thing.angle = math.atan2(thing.y - 100, thing.x - 100)
    sum = sum + math.ceil(math.cos(thing.angle) * 3.3 + 0.01) + math.fmod(i, 3)
  end
  for i = #tweens, 1, -1 do
    local tween = tweens[i]
    tween.t = math.min(tween.t + 1 / 32, 1)
    local eased = tween.ease(tween.t)
    for key, goal in pairs(tween.to) do tween.on[key] = tween.from[key] + (goal - tween.from[key]) * eased end
    if tween.t == 1 then table.remove(tweens, i) end
  end
end
print(sum)
