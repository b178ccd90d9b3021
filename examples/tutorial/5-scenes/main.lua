shoal.window { title = "Bee", width = 960, height = 540, background = "#2f6b3f" }

shoal.assets {
  bee = { image = "assets/bee.png", width = 48, height = 48, fps = 30 },
  garden = {
    image = "assets/tiles.png", width = 48, height = 48,
    legend = {
      ["."] = { tile = 1 },
      ["#"] = { tile = 2, solid = true },
      B = { tile = 1, class = "bee" },
      f = { tile = 1, class = "flower" },
    },
    rows = {
      "########################",
      "#B....f.........f......#",
      "#......................#",
      "#...####........####...#",
      "#...#..............#...#",
      "#f..#....######....#..f#",
      "#......................#",
      "#......................#",
      "#f..#....######....#..f#",
      "#...#..............#...#",
      "#...####........####...#",
      "#......................#",
      "#.....f.........f......#",
      "########################",
    },
  },
}

shoal.prefab("bee", {
  tag = "bee",
  Sprite = { layer = 2 },
  Animation = { sheet = "bee" },
  Facing = { rotate = true, turn_rate = 12 },
  Body = {},
  Collider = { radius = 14 },
  TopDown = { speed = 240 },
  Health = { max = 3, grace = 1, blinks = true },
  HealthBar = {},
})

shoal.prefab("flower", {
  Sprite = { image = "assets/flower.png" },
  Collider = { radius = 16, sensor = true },
  script = "flower",
})

shoal.script("flower", {
  Began = function(self, contact)
    if contact.other.tag ~= "bee" then return end
    shoal.state.picked = shoal.state.picked + 1
    shoal.emit("Burst", {
      at = self.Position,
      count = 20,
      particle = { speed = 120, spread = 2 * math.pi, life = 0.5, variety = 0.6, color = "#ffa8cc" },
    })
    self:despawn()
    shoal.sound.play("assets/pick.wav")
  end,
})

shoal.component("Chaser", { speed = 70 })

shoal.prefab("spider", {
  Sprite = { image = "assets/spider.png", layer = 1, face_velocity = true },
  Collider = { radius = 12, sensor = true },
  Velocity = {},
  Chaser = {},
  Hazard = { damage = 1 },
  Lifetime = { seconds = 15 },
})

shoal.system("chase", function()
  local bee = shoal.find("bee")
  if not bee then return end
  for _, chaser, at, velocity in shoal.each("Chaser", "Position", "Velocity") do
    local angle = math.atan2(bee.Position.y - at.y, bee.Position.x - at.x)
    velocity.x, velocity.y = chaser.speed * math.cos(angle), chaser.speed * math.sin(angle)
  end
end)

shoal.on("hatch", function()
  shoal.spawn("spider", { Position = { math.random(0, 960), -20 } })
end)

shoal.system("score", { phase = "hud", scene = "garden" }, function()
  shoal.draw.text("Flowers: " .. shoal.state.picked, 16, 10, { size = 24, font = "bold", outline = 2 })
end)

local function plant_garden()
  shoal.state.picked = 0
  local map = shoal.map.spawn("garden")
  shoal.spawn { Camera = { follow = shoal.find("bee"), lag = 0.2, bounds = { shoal.map.bounds(map) } } }
  shoal.every(2, "hatch")
end

shoal.scene.define("garden", { enter = plant_garden })

local function menu(scene, title)
  shoal.scene.define(scene, {})
  shoal.system("menu." .. scene, { phase = "frame", scene = scene }, function()
    shoal.ui.menu(title, function()
      if shoal.ui.button("Play") then shoal.scene.switch("garden") end
      if shoal.ui.button("Quit") then shoal.quit() end
    end)
  end)
end

menu("title", "Bee")
menu("won", "You picked them all!")
menu("lost", "The spiders got you")

shoal.on("start", function() shoal.scene.switch("title") end)

shoal.system("rules", { scene = "garden" }, function()
  if #shoal.group("flower") == 0 then
    shoal.scene.switch("won")
  elseif not shoal.find("bee") then
    shoal.scene.switch("lost")
  end
end)

shoal.on("SceneEntered", function(event) print("now in " .. event.scene) end)
