-- The title screen, the pause menu and the two endings. A menu runs once a frame, and
-- changes the world only by asking for a scene.

local effects = require "effects"
local Mission = require "mission"

local ui = shoal.ui
ui.style.scale = 1.33
ui.style.theme = { accent = "#ffc21f", on_accent = "#10203a", window = "#0c2038f0", widget = "#1c3a5c" }

shoal.scene.define("title", { assets = { "maps/bay.tmx" }, enter = function()
  local tour = { { 1500, 1900 }, { 700, 1850 }, { 700, 1350 }, { 1400, 700 }, { 2500, 1100 }, { 2500, 2150 } }
  local show = Mission.new(1, "helicopter")
  show.hero:set { Position = tour[6], Patrol = { path = tour, speed = 130, loop = true } }
  show.camera.Camera.offset = { -260, 0 }
  shoal.spawn { Position = { 330, 210 }, Text = effects.text("CHOPPER", 110, "#ffc21f", { screen = true }) }
  shoal.spawn { Position = { 330, 296 }, Text = effects.text("Clear the islands of tanks and trucks", 24, "#ffffff", { screen = true }) }
end })

shoal.system("title menu", { phase = "frame", scene = "title" }, function()
  ui.style.theme.shade = "#00000000"
  ui.window("Chopper", { menu = true, bare = true, anchor = { 0.19, 0.6 }, width = 210 }, function()
    if ui.button("Start") then shoal.scene.switch("level.bay", 0.5) end
    if ui.button("Quit") then shoal.quit() end
  end)
end)

-- Defines a scene that lies over a frozen level, with a menu that body begins.
local function overlay(tag, heading, body)
  shoal.scene.define(tag, { enter = function()
    local player = shoal.find("player")
    if player then player.SoundLoop.volume = 0 end
  end })
  shoal.system(tag .. " menu", { phase = "frame", scene = tag }, function()
    ui.style.theme.shade = "#06122470"
    ui.menu(heading, function()
      ui.value("Score", Mission.current.score)
      body()
      if ui.button("Title screen") then shoal.scene.switch("title") end
      if ui.button("Quit") then shoal.quit() end
    end)
  end)
end

shoal.system("pause", { scene = "level" }, function()
  if shoal.input.pressed("pause") then shoal.scene.push("pause") end
end)

overlay("pause", "Paused", function()
  if ui.button("Resume") or ui.back() then shoal.scene.pop() end
  local volume, changed = ui.slider("Music", shoal.sound.volume("music"), 0, 1)
  if changed then shoal.sound.set_volume(volume, "music") end
end)

overlay("won", "The islands are free!", function()
  if ui.button("Fly again") then shoal.scene.switch("level.bay") end
end)

overlay("lost", "Shot down", function()
  if ui.button("Try again") then shoal.scene.switch(Mission.current.level.scene) end
end)
