-- The player's helicopter. Components do the flying and firing; the script picks a target.

local effects = require "effects"

local LOCK_RANGE = 300

shoal.prefab("bullet", {
  Sprite = { image = "art/tracer.png", layer = 7, face_velocity = true, filter = "smooth" },
  Collider = { radius = 5, layer = "shot", mask = "enemy" },
})

shoal.prefab("rocket", {
  prefab = "bullet",
  script = "rocket",
  Sprite = { image = "art/rocket.png" },
  Emitter = { rate = 110, particle = { image = "art/smoke.png", size = 16, growth = 2, life = 0.7, spin = 2, color = "#ffffffb0", layer = 6, filter = "smooth" } },
})

shoal.script("rocket", {
  tick = function(self)
    local at = self.Position
    local nearest = shoal.space.nearest(at.x, at.y, 220, { mask = "enemy" })
    if not nearest then return end
    local bearing = math.atan2(nearest.entity.Position.y - at.y, nearest.entity.Position.x - at.x)
    self.Velocity = { 0.85 * self.Velocity.x + 100 * math.cos(bearing), 0.85 * self.Velocity.y + 100 * math.sin(bearing) }
  end,
})

-- What the title screen shows, too.
shoal.prefab("helicopter", {
  Position = {},
  Velocity = {},
  Sprite = { layer = 6, filter = "smooth" },
  Animation = { sheet = "chopper", clip = "up" },
  Facing = { direction = { 0, -1 }, turn_rate = 12, up = "up", down = "down", left = "left", right = "right" },
  Flying = {},
  children = { {
    name = "downwash",
    Position = {},
    Local = { offset = { 30, 46 } },
    Emitter = { rate = 5, particle = { image = "art/ring.png", size = 50, growth = 2.4, life = 0.8, color = "#ffffff38", filter = "smooth" } },
  } },
})

shoal.prefab("player", {
  prefab = "helicopter",
  tag = "player",
  script = "player",
  TopDown = { speed = 270, start_time = 0.35, stop_time = 0.5 },
  Bounded = { keep = true, margin = -60 },
  Collider = { radius = 22, layer = "player", mask = "shot crate" },
  Team = "player",
  Findable = "player",
  Health = { max = 100, grace = 0.1 },
  HealthBar = { size = { 60, 8 }, offset = { 0, -72 }, hide_full = true },
  Weapon = { prefab = "bullet", action = "fire", interval = 0.11, speed = 900, muzzle = 42, jitter = 0.05, damage = 2, life = 0.5 },
  Emitter = effects.smoke(0, "#30303890"),
  SoundLoop = { sound = "sound/rotor.wav", volume = 0.3, fade = 0.3 },
  children = { {
    tag = "launcher",
    Position = {},
    Local = {},
    Weapon = { prefab = "rocket", action = "rocket", interval = 2.5, speed = 680, muzzle = 30, damage = 20, life = 0.8 },
  } },
})

shoal.script("player", {
  tick = function(self)
    -- Both weapons aim at the nearest enemy, or else straight ahead.
    local nearest = shoal.space.nearest(self.Position.x, self.Position.y, LOCK_RANGE, { mask = "enemy" })
    local target = nearest and nearest.entity
    self.Weapon.target = target
    shoal.find("launcher"):set { Weapon = { target = target or shoal.nobody, direction = self.Facing.direction } }

    local speed = math.sqrt(self.Velocity.x ^ 2 + self.Velocity.y ^ 2)
    self.SoundLoop.volume, self.SoundLoop.pitch = 0.3, 1 + speed / 1200
    self.Emitter.rate = self.Health.current < 35 and 25 or 0
  end,

  Damaged = function(self)
    effects.sound("hit", self.Position, 0.7)
    effects.shake(7)
  end,

  Died = function(_, death)
    effects.explode(death.at)
    shoal.after(1.5, function()
      shoal.sound.play("sound/lost.wav")
      shoal.scene.push("lost")
    end)
  end,
})

shoal.prefab("crate", {
  script = "crate",
  Position = {},
  Scale = 1,
  Sprite = { image = "art/crate.png", layer = 6, filter = "smooth" },
  Tween = { "Scale", 1.2, 0.5, ease = "smooth", return_ = true, loop = true },
  Collider = { radius = 34, layer = "crate", mask = "player", sensor = true },
})

shoal.script("crate", {
  Began = function(self, contact)
    contact.other:emit("Heal", { amount = 30 })
    effects.say("Repaired", self.Position, "#7dffb8")
    effects.sound("repair", self.Position, 0.7)
    self:despawn()
  end,
})
