-- A level is a Tiled map, with a camera and a tune.

local look = require "look"

-- A lift or a wasp is drawn in the editor as the line that it follows.
local function follow_line(e, object)
  e.Position = object.points[1]
  e.Patrol.path = object.points
end

-- A beetle keeps near the place where it was put.
local function guard(e)
  e.Bounded = { keep = true, area = { e.Position.x - 120, 0, 240, 2000 } }
end

local function level(tag, file, music, mood)
  shoal.scene.define(tag, {
    assets = { file, music, "art/fox.json" },
    enter = function()
      local map = shoal.map.spawn(file, { classes = { lift = follow_line, wasp = follow_line, beetle = guard } })
      local properties = shoal.map.properties(map)
      shoal.state.place = properties.title
      shoal.state.coins_in_all = shoal.state.coins_in_all + #shoal.group("coin")
      local camera = shoal.spawn {
        tag = "camera",
        Position = {},
        Camera = {
          follow = shoal.find("hero"), offset = { 140, -70 }, lag = 0.18, dead_zone = { 40, 120 },
          bounds = { shoal.map.bounds(map) },
        },
        SoundLoop = { sound = music, bus = "music", volume = 0.5, fade = 0.6 },
        Emitter = { -- pollen or fireflies
          rate = 14,
          particle = {
            image = "art/glow.png", size = 22, color = properties.motes, blend = "add", filter = "smooth", layer = 10,
            area = { 2400, 900 }, speed = 24, spread = 2 * math.pi, life = 5, variety = 0.6,
          },
        },
      }
      look.mood(mood, camera)
    end,
  })
end

level("level.hills", "maps/hills.tmx", "sounds/hills.wav", "evening")
level("level.cliffs", "maps/cliffs.tmx", "sounds/cliffs.wav", "night")

shoal.system("level", { scene = "level" }, function(dt)
  shoal.state.seconds = shoal.state.seconds + dt
  local camera = shoal.find("camera")
  camera.Position = camera.Camera.center -- takes its emitter along
  if shoal.state.lives <= 0 then
    shoal.scene.push("lost", 0.5)
  elseif shoal.input.pressed("pause") then
    shoal.scene.push("paused")
  end
end)

-- A menu does not change the world itself: it sends a command.
shoal.command("new_game", function()
  shoal.state.lives, shoal.state.seconds = 3, 0
  shoal.state.coins, shoal.state.coins_in_all = 0, 0
  shoal.scene.switch("level.hills", 0.4)
end)
