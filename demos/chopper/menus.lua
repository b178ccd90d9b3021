-- The title screen, the pause menu and the two endings. A menu runs once a frame, and
-- changes the world only by asking for a scene.

local levels = require "levels"

local ui = shoal.ui
ui.style.scale = 1.33
ui.style.theme = { accent = "#ffc21f", on_accent = "#10203a", window = "#0c2038f0", widget = "#1c3a5c" }

local function title(words, y, size, color)
  shoal.spawn {
    Position = { 330, y },
    Text = { value = words, screen = true, style = { font = "bold", size = size, color = color, outline = size / 16 + 2, outline_color = "#10203a", anchor = 0.5 } },
  }
end

shoal.scene.define("title", {
  assets = { "maps/bay.tmx" },
  enter = function()
    local tour = { { 1500, 1900 }, { 700, 1850 }, { 700, 1350 }, { 1400, 700 }, { 2500, 1100 }, { 2500, 2150 } }
    levels.open(levels["level.bay"], "helicopter"):set { Position = tour[6], Patrol = { path = tour, speed = 130, loop = true } }
    shoal.find("camera").Camera.offset = { -260, 0 }
    title("CHOPPER", 210, 110, "#ffc21f")
    title("Clear the islands of tanks and trucks", 296, 24, "#ffffff")
  end,
})

shoal.system("title menu", { phase = "frame", scene = "title" }, function()
  ui.style.theme.shade = "#00000000"
  ui.window("Chopper", { menu = true, bare = true, anchor = { 0.19, 0.6 }, width = 210 }, function()
    if ui.button("Start") then shoal.scene.switch("level.bay", 0.5) end
    if ui.button("Quit") then shoal.quit() end
  end)
end)

-- Defines a scene that lies over a frozen level, with a menu that body begins.
local function overlay(tag, heading, body)
  shoal.scene.define(tag, {
    enter = function()
      local player = shoal.find("player")
      if player then player.SoundLoop.volume = 0.01 end
    end,
  })
  shoal.system(tag .. " menu", { phase = "frame", scene = tag }, function()
    ui.style.theme.shade = "#06122470"
    ui.menu(heading, function()
      ui.value("Score", shoal.state.score)
      body()
      if ui.button("Title screen") then shoal.scene.switch("title") end
      if ui.button("Quit") then shoal.quit() end
    end)
  end)
end

overlay("pause", "Paused", function()
  if ui.button("Resume") or ui.back() then shoal.scene.pop() end
  local volume, changed = ui.slider("Music", shoal.sound.volume("music"), 0, 1)
  if changed then shoal.sound.set_volume(volume, "music") end
end)

overlay("won", "The islands are free!", function()
  if ui.button("Fly again") then shoal.scene.switch("level.bay") end
end)

overlay("lost", "Shot down", function()
  if ui.button("Try again") then shoal.scene.switch(shoal.state.level) end
end)
