-- The levels, and how one leads to the next.

local levels = {
  ["level.bay"] = { title = "Palm Bay", map = "maps/bay.tmx", chart = "art/bay-chart.png", next = "level.strait" },
  ["level.strait"] = { title = "Moon Strait", map = "maps/strait.tmx", chart = "art/strait-chart.png", night = true },
}

-- Spawns a level's map, with a camera that follows a prefab from the map's base.
function levels.open(level, prefab)
  local hero
  local map = shoal.map.spawn(level.map, { layer = "scenery", classes = {
    base = function(base) hero = shoal.spawn(prefab, { Position = base.Position }) end,
  } })
  local bounds = { shoal.map.bounds(map) }
  shoal.spawn { tag = "camera", Camera = { follow = hero, lag = 0.2, bounds = bounds } }
  shoal.spawn { name = "music", SoundLoop = { sound = "sound/music.wav", bus = "music", volume = 0.5, fade = 1 } }
  if level.night then
    shoal.spawn { Position = { bounds[3] / 2, bounds[4] / 2 }, Sprite = { src = bounds, tint = "#7486cc", blend = "multiply", layer = 5 } }
  end
  return hero
end

local function announce(words)
  shoal.spawn {
    Position = { 640, -60 },
    Text = { value = words, screen = true, style = { font = "bold", size = 54, outline = 5, outline_color = "#10203a", anchor = 0.5 } },
    Tween = { field = "Position", to_point = { 640, 150 }, seconds = 0.7, ease = "back" },
    Lifetime = 2.8,
  }
end

shoal.prefab("base", {
  Text = { value = "HOME BASE", offset = { 0, 94 }, layer = 3, style = { font = "bold", size = 18, outline = 3, outline_color = "#10203a", anchor = 0.5 } },
})

for _, tag in ipairs { "level.bay", "level.strait" } do
  local level = levels[tag]
  shoal.scene.define(tag, {
    assets = { level.map, level.chart },
    with = "hud",
    enter = function()
      if tag == "level.bay" then shoal.state.score = 0 end
      shoal.state.level, shoal.state.cleared = tag, false
      levels.open(level, "player")
      announce(level.title)
    end,
  })
end

shoal.system("headlights", { phase = "draw", scene = "level", layer = 6 }, function()
  if not levels[shoal.state.level].night then return end
  for e, facing in shoal.each("Facing") do
    local x, y = e:drawn_at()
    local way = facing.direction
    shoal.draw.image("art/beam.png", x + 140 * way.x, y + 140 * way.y,
      { angle = math.atan2(way.y, way.x), scale = 3, tint = "#ffe8a090", blend = "add", filter = "smooth" })
  end
end)

shoal.system("rules", { scene = "level" }, function()
  local player = shoal.find("player")
  if shoal.input.pressed("pause") then shoal.scene.push("pause") end
  if player and not player.Health.dead and not shoal.state.cleared and shoal.count("Vehicle") == 0 then
    shoal.state.cleared = true
    player.Health.invulnerable = 60
    announce("Islands clear!")
    shoal.sound.play("sound/won.wav")
    shoal.after(3, "cleared")
  end
end)

shoal.on("cleared", function()
  local level = levels[shoal.state.level]
  if level.next then shoal.scene.switch(level.next, 0.8) else shoal.scene.push("won") end
end)

shoal.on("shot_down", function()
  shoal.sound.play("sound/lost.wav")
  shoal.scene.push("lost")
end)

return levels
