-- The fox is a sum of the engine's components. Its script adds sound and dust,
-- and counts its lives.

local effects = require "effects"
local look = require "look"

shoal.prefab("hero", {
  tag = "hero",
  script = "hero",
  Sprite = { layer = 2, filter = "smooth" },
  Animation = { sheet = "art/fox.json", clip = "idle", origin = { 0, 16 } }, -- its tags are the poses
  Facing = { sideways = true, flip = true },
  Collider = { size = { 30, 56 }, layer = "hero" },
  Velocity = {},
  Body = { step = 8 },
  Platformer = { speed = 340, jump_height = 160, jump_time = 0.38, animate = true },
  Health = { max = 3, grace = 1.2, blinks = true },
  Respawn = { delay = 1, grace = 1.5 },
  Bounded = { open_top = true, margin = 40 }, -- a fall out of the map kills
  Trail = { color = "#ffb040a0", end_color = "#ff402000", width = 22, seconds = 0.25, blend = "add", filter = "smooth", layer = 2 },
  Emitter = { -- embers
    rate = 9,
    particle = {
      image = "art/spark.png", size = 12, growth = -1, color = "#ffc857", layer = 1, filter = "smooth",
      area = { 30, 24 }, speed = 30, angle = -math.pi / 2, spread = 1.5, life = 0.9, variety = 0.5,
    },
  },
})

shoal.script("hero", {
  Jumped = function(self)
    effects.sound("jump", 0.95 + math.random() / 10)
    effects.dust(self, 5)
  end,

  Landed = function(self, landing)
    if landing.speed < 400 then return end
    effects.sound("land")
    effects.dust(self, 9)
  end,

  Damaged = function(self)
    effects.sound("hurt")
    effects.shake(10)
    look.blast(self.Position, "#ff4040", 200)
    self.Velocity = { -420 * self.Facing.direction.x, -480 }
  end,

  Died = function(self)
    effects.sparks(self.Position, "#ff9440", 40, 420)
    self.Animation.clip = "hurt"
    shoal.state.lives = shoal.state.lives - 1
  end,

  Respawned = function(self)
    effects.sparks(self.Position, "#ffe9a8", 24)
    self.SpriteEffects = { dissolve = 1 }
    self:tween { "SpriteEffects.dissolve", 0, 0.5 }
  end,
})
