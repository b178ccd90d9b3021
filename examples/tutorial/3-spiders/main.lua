shoal.window { title = "Bee", width = 960, height = 540, background = "#2f6b3f" }

shoal.prefab("bee", {
  tag = "bee",
  Sprite = { src = { 0, 0, 28, 28 }, tint = "#ffd24a", layer = 2 },
  Collider = { radius = 14 },
  TopDown = { speed = 240 },
  Health = { max = 3, grace = 1, blinks = true },
  HealthBar = {},
})

shoal.prefab("flower", {
  Sprite = { src = { 0, 0, 16, 16 }, tint = "#ffa8cc" },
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
  end,
})

shoal.component("Chaser", { speed = 70 })

shoal.prefab("spider", {
  Sprite = { src = { 0, 0, 24, 24 }, tint = "#33263d", layer = 1 },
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

shoal.system("score", { phase = "hud" }, function()
  shoal.draw.text("Flowers: " .. basket.picked, 16, 10, { size = 24, font = "bold", outline = 2 })
end)

shoal.on("start", function()
  basket = Basket.new(8)
  shoal.spawn("bee", { Position = { 480, 270 } })
  for i = 1, 8 do
    shoal.spawn("flower", { Position = { 30 + 100 * i, 270 + 150 * math.sin(i) } })
  end
  shoal.every(2, function() shoal.spawn("spider", { Position = { math.random(0, 960), -20 } }) end)
end)
