-- Hearts, lives, coins and the time, drawn over the level, and the controls for a phone.

local draw = shoal.draw

local function write(text, x, y, anchor)
  draw.text(text, x, y, { font = "bold", size = 28, anchor = { anchor, 0.5 }, outline = 3, outline_color = "#2a1b3d" })
end

-- These show only on a touch screen.
shoal.system("controls", { phase = "frame", scene = "level" }, function()
  shoal.ui.touch_control("move")
  shoal.ui.touch_control("jump", { label = "Jump" })
  shoal.ui.touch_control("enter", { label = "Enter", size = 60 })
  shoal.ui.touch_control("pause", { label = "II", corner = "top_right", offset = { 0, 36 } })
end)

shoal.system("hud", { phase = "hud", scene = "level" }, function()
  local state, health = shoal.state, shoal.find("hero").Health
  for i = 1, health.max do
    draw.image("art/heart.png", 46 * i - 2, 44, { tint = i <= health.current and "#ffffff" or "#20183080" })
  end
  draw.image("art/life.png", 222, 42)
  write(state.lives, 254, 44, 0)
  draw.image("art/coin.png", 330, 44)
  write(state.coins, 358, 44, 0)
  write(state.place, 1140, 44, 1)
  write(string.format("%d:%02d", state.seconds / 60, state.seconds % 60), 1252, 44, 1)
end)
