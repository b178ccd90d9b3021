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

local Basket = {}
Basket.__index = Basket

function Basket.new(size) return setmetatable({ picked = 0, size = size }, Basket) end
function Basket:pick() self.picked = self.picked + 1 end
function Basket:is_full() return self.picked >= self.size end

local basket

shoal.script("flower", {
  Began = function(self, contact)
    if contact.other.tag ~= "bee" then return end
    basket:pick()
    self:set { Collider = false, Scale = 1.5 }
    self:tween { "Scale", 0, 0.3, ease = "in_back", despawn = true }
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

shoal.system("score", { phase = "hud", scene = "garden" }, function()
  shoal.draw.text("Flowers: " .. basket.picked, 16, 10, { size = 24, font = "bold", outline = 2 })
end)

local function plant_garden()
  local map = shoal.map.spawn("garden")
  basket = Basket.new(#shoal.group("flower"))
  shoal.every(2, function() shoal.spawn("spider", { Position = { math.random(0, 960), -20 } }) end)
  return shoal.spawn { Camera = { follow = shoal.find("bee"), lag = 0.2, bounds = { shoal.map.bounds(map) } } }
end

local function play()
  local camera, bee = plant_garden(), shoal.find("bee")
  bee.TopDown.disabled = true
  camera:tween({ "Camera.zoom", 3, 0.7, ease = "smooth", return_ = true }):wait()
  bee.TopDown.disabled = false
  shoal.wait_until(function() return basket:is_full() or not bee:alive() end)
  shoal.scene.switch(basket:is_full() and "won" or "lost")
end

shoal.scene.define("garden", { enter = function() shoal.run(play) end })

for scene, title in pairs { title = "Bee", won = "You picked them all!", lost = "The spiders got you" } do
  shoal.scene.define(scene, {})
  shoal.system("menu." .. scene, { phase = "frame", scene = scene }, function()
    shoal.ui.menu(title, function()
      if shoal.ui.button("Play") then shoal.scene.switch("garden") end
      if shoal.ui.button("Quit") then shoal.quit() end
    end)
  end)
end

shoal.on("start", function() shoal.scene.switch("title") end)
shoal.on("SceneEntered", function(event) print("now in " .. event.scene) end)
