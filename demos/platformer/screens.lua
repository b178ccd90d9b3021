-- The scenes that are menus.

local effects = require "effects"
local look = require "look"
local ui = shoal.ui

ui.style.scale = 1.5
ui.style.theme = {
  window = "#2a1b3de8", border = "#ffffff30", widget = "#4a3366", shade = "#00000000",
  text = "#fff4e0", dim = "#cdb8d9", accent = "#ffb04a", on_accent = "#2a1b3d", radius = 10, width = 220,
}

-- Shows a menu while a scene is on top.
local function menu(scene, title, body)
  shoal.system("menu." .. scene, { phase = "frame", scene = scene }, function()
    ui.window(title, { menu = true, anchor = { 0.5, 0.62 } }, body)
  end)
end

local function backdrop(file, pose, mood)
  shoal.map.spawn(file)
  look.mood(mood, shoal.spawn { Camera = { center = { 640, 600 } } })
  shoal.find("hero"):set { Platformer = { disabled = true }, Animation = { clip = pose } }
end

local function headline(text, y, size, color)
  shoal.spawn {
    Position = { 640, y },
    Text = { value = text, screen = true,
      style = { font = "bold", size = size, color = color, anchor = { 0.5, 0.5 }, outline = 2 + size / 20, outline_color = "#2a1b3d" } },
  }
end

shoal.scene.define("title", {
  enter = function()
    backdrop("maps/title.tmx", "idle", "evening")
    headline("Ember", 150, 140, "#ffb04a")
    headline("Carry the flame to the lighthouse", 250, 28, "#fff4e0")
    headline("Arrows or A and D run      Space jumps      Escape pauses", 690, 20, "#fff4e0")
    shoal.spawn { SoundLoop = { sound = "sounds/hills.wav", bus = "music", volume = 0.3, fade = 0.4 } }
  end,
})
menu("title", "##title", function()
  if ui.button("Start") then shoal.send("new_game") end
  if ui.button("Quit") then shoal.quit() end
end)

-- These two are pushed over a level, which freezes.
local function dim()
  shoal.spawn { Position = { 640, 360 }, Sprite = { src = { 0, 0, 1280, 720 }, tint = "#160e24a0", screen = true } }
end

shoal.scene.define("paused", {
  enter = function()
    dim()
    headline("Paused", 220, 80, "#fff4e0")
  end,
})
menu("paused", "##paused", function()
  if ui.button("Resume") or ui.back() then shoal.scene.pop() end
  if ui.button("Main menu") then shoal.scene.switch("title") end
  if ui.button("Quit") then shoal.quit() end
end)

shoal.scene.define("lost", {
  enter = function()
    dim()
    headline("The flame has gone out", 220, 64, "#ff8a80")
    effects.sound("lose")
  end,
})
menu("lost", "##lost", function()
  if ui.button("Try again") then shoal.send("new_game") end
  if ui.button("Main menu") then shoal.scene.switch("title") end
end)

shoal.scene.define("won", {
  enter = function()
    local state = shoal.state
    backdrop("maps/finale.tmx", "cheer", "night")
    shoal.spawn { Vignette = { strength = 0.4, color = "#180c30" } }
    shoal.spawn { Position = shoal.group("beacon")[1].Position, Light = look.flame(320, 0.9) }
    headline("The light is lit!", 70, 80, "#ffd36a")
    headline(string.format("%d of %d coins, in %d seconds", state.coins, state.coins_in_all, state.seconds), 270, 28, "#fff4e0")
    effects.sound("win")
    shoal.every(0.4, "firework")
  end,
})
menu("won", "##won", function()
  if ui.button("Play again") then shoal.send("new_game") end
  if ui.button("Main menu") then shoal.scene.switch("title") end
end)

shoal.prefab("beacon", {
  Light = { color = "#ffd880", intensity = 0.7, cone = 0.3, angle = 2.55, radius = 1500, haze = 0.8, softness = 12, depth = 90 },
  Tween = { field = "Light.angle", to = 3.3, seconds = 3, ease = "smooth", return_ = true, loop = true },
})

local colors = { "#ffd36a", "#ff7a90", "#7af0e0" }
shoal.on("firework", function()
  local at, color = { math.random(100, 1180), math.random(300, 560) }, colors[math.random(#colors)]
  effects.sparks(at, color, 60, 420)
  look.blast(at, color, 300)
end)
