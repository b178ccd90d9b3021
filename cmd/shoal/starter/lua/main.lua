-- Collect the coins. Run this with `shoal run .`, then change something and save.

shoal.set_id("coins") -- names the players' saves, so never change it
shoal.window { width = 640, height = 360, background = "#16243a" }

shoal.component("Player", { speed = 220 })

shoal.prefab("coin", {
  Position = {},
  Sprite = { src = { 0, 0, 12, 12 }, tint = "#ffd24a" }, -- or { image = "coin.png" }
  Rotation = 0,
  Collider = { radius = 8, sensor = true },
  script = "coin",
})

local function drop_coin()
  shoal.spawn("coin", { Position = { math.random(30, 610), math.random(50, 330) } })
end

-- The top level of a file declares the game, and runs again whenever you save.
-- This runs once.
shoal.on("start", function()
  shoal.state.score = 0
  shoal.spawn {
    Position = { 320, 180 },
    Velocity = {},
    Sprite = { src = { 0, 0, 24, 24 }, tint = "#5ce0c6" },
    Collider = { size = 24 },
    Player = {},
  }
  for _ = 1, 8 do drop_coin() end
end)

shoal.system("steer", function()
  local x, y = shoal.input.axis("move")
  for _, player, velocity in shoal.each("Player", "Velocity") do
    velocity.x, velocity.y = x * player.speed, y * player.speed
  end
end)

shoal.script("coin", {
  tick = function(self, dt)
    self.Rotation.angle = self.Rotation.angle + 3 * dt
  end,
  Began = function(self, contact)
    if not contact.other.Player then return end
    shoal.state.score = shoal.state.score + 1
    shoal.emit("Burst", {
      at = self.Position,
      count = 24,
      particle = { speed = 120, spread = 2 * math.pi, life = 0.5, variety = 0.6, color = "#ffd24a" },
    })
    self:despawn()
    drop_coin()
  end,
})

shoal.system("score", { phase = "hud" }, function()
  shoal.draw.text("Coins: " .. shoal.state.score, 12, 8, { size = 20, font = "bold" })
  shoal.draw.text("Arrows or WASD to move, F1 to inspect", 628, 12, { size = 12, anchor = { 1, 0 }, color = "#8fa3c4" })
end)
