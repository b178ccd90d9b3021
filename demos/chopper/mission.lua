-- A mission is one try at a level: its map, its score, and the way from take-off to landing.

local effects = require "effects"

local Mission = { levels = shoal.read("levels.csv") }
Mission.__index = Mission

-- Spawns a level's map, with a camera that follows a prefab from the map's base.
function Mission.new(number, prefab, score)
  local self = setmetatable({ level = Mission.levels[number], next = Mission.levels[number + 1], score = score }, Mission)
  local map = shoal.map.spawn(self.level.map, { layer = "scenery" })
  local bounds = { shoal.map.bounds(map) }
  self.hero = shoal.spawn(prefab, { Position = shoal.find("base").Position })
  self.camera = shoal.spawn { tag = "camera", Camera = { follow = self.hero, lag = 0.2, bounds = bounds } }
  shoal.spawn { name = "music", SoundLoop = { sound = "sound/music.wav", bus = "music", volume = 0.5, fade = 1 } }
  if self.level.night then
    shoal.spawn { Position = { bounds[3] / 2, bounds[4] / 2 }, Sprite = { src = bounds, tint = "#7486cc", blend = "multiply", layer = 5 } }
  end
  return self
end

function Mission:is_won()
  return shoal.count("Vehicle") == 0 and self.hero:alive() and not self.hero.Health.dead
end

function Mission:play()
  effects.announce(self.level.title)
  shoal.wait_until(function() return self:is_won() end)

  -- A cutscene: the helicopter flies itself home, and the camera closes in.
  self.hero:set { TopDown = { disabled = true }, Health = { invulnerable = 60 } }
  shoal.sound.play("sound/won.wav")
  effects.announce("Islands clear!"):wait()
  self.hero:tween({ "Position", shoal.find("base").Position, 3, ease = "in_out_sine" }):wait()
  self.camera:tween({ "Camera.zoom", 1.6, 1, ease = "out_cubic" }):wait()
  if self.next then shoal.scene.switch(self.next.scene, 0.8) else shoal.scene.push("won") end
end

for number, level in ipairs(Mission.levels) do
  shoal.scene.define(level.scene, { assets = { level.map, level.chart }, with = "hud", enter = function()
    Mission.current = Mission.new(number, "player", number > 1 and Mission.current.score or 0)
    Mission.current.camera:run(function() Mission.current:play() end) -- so it pauses and ends with the scene
  end })
end

shoal.prefab("base", { tag = "base", Text = effects.text("HOME BASE", 18, "#ffffff", { offset = { 0, 94 }, layer = 3 }) })

shoal.system("headlights", { phase = "draw", scene = "level", layer = 6 }, function()
  if not Mission.current.level.night then return end
  for e, facing in shoal.each("Facing") do
    local x, y = e:drawn_at()
    local way = facing.direction
    shoal.draw.image("art/beam.png", x + 140 * way.x, y + 140 * way.y,
      { angle = math.atan2(way.y, way.x), scale = 3, tint = "#ffe8a090", blend = "add", filter = "smooth" })
  end
end)

return Mission
