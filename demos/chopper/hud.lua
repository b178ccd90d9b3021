-- What lies over a level: the gauges, the radar and the ring round the target.

local Mission = require "mission"

local draw = shoal.draw
local RADAR = { x = 1166, y = 114 }
local CHART_SCALE, CHART_MIDDLE = 1 / 20, 1664

shoal.scene.define("hud", { enter = function()
  shoal.spawn { Position = RADAR, Sprite = { image = "art/radar.png", screen = true, filter = "smooth" } }
  local sweep = shoal.spawn { Position = RADAR, Rotation = 0, Sprite = { image = "art/sweep.png", screen = true, filter = "smooth" } }
  sweep:tween { "Rotation.angle", 2 * math.pi, 2.5, loop = true }
end })

local function blip(e, radius, color)
  draw.circle(RADAR.x + (e.Position.x - CHART_MIDDLE) * CHART_SCALE, RADAR.y + (e.Position.y - CHART_MIDDLE) * CHART_SCALE, radius, color)
end

shoal.system("radar", { phase = "hud", scene = "level", layer = 1 }, function()
  draw.image(Mission.current.level.chart, RADAR.x, RADAR.y, { filter = "smooth" })
  for e in shoal.each("Vehicle") do blip(e, 3.5, "#ff5a48") end
  for e in shoal.each("Enemy", "Flying") do blip(e, 2.5, "#ffb040") end
  local player = shoal.find("player")
  if player then blip(player, 4, "#ffffff") end
end)

local function gauge(label, y, share, color)
  draw.text(label, 32, y + 6, { font = "bold", size = 13, color = "#b8d4ec", anchor = { 0, 0.5 } })
  draw.rect(104, y, 164, 12, "#00000060")
  draw.rect(104, y, 164 * share, 12, color)
end

shoal.system("gauges", { phase = "hud", scene = "level" }, function()
  draw.image("art/panel.png", 150, 76, { filter = "smooth" })
  draw.text(Mission.current.score, 32, 26, { font = "bold", size = 30, color = "#ffe066" })
  draw.text(shoal.count("Vehicle") .. " to go", 268, 35, { font = "bold", size = 20, anchor = { 1, 0 } })

  local player, launcher = shoal.find("player"), shoal.find("launcher")
  local armour = player and player.Health.current / player.Health.max or 0
  local reload = launcher and 1 - launcher.Weapon.wait / launcher.Weapon.interval or 0
  gauge("ARMOUR", 76, armour, armour < 0.35 and "#ff5a48" or "#5de88a")
  gauge("ROCKET", 102, reload, reload < 1 and "#5a86b0" or "#6cd4ff")

  draw.rect(0, 688, 1280, 32, "#08182c90")
  draw.text(Mission.current.level.title, 18, 704, { font = "bold", anchor = { 0, 0.5 } })
  draw.text("Arrows or WASD  fly      Space  gun      X  rocket      Esc  pause      F2  spawn      F1  inspect",
    1262, 704, { size = 15, color = "#dcecff", anchor = { 1, 0.5 } })
end)

shoal.system("lock", { phase = "draw", scene = "level", layer = 7 }, function()
  local player = shoal.find("player")
  local target = player and player.Weapon.target
  if not target or not target:alive() then return end
  local x, y = target:drawn_at()
  draw.image("art/lock.png", x, y, { angle = 1.5 * shoal.time(), filter = "smooth" })
end)
