-- An object in a map starts as the prefab that is named as its class, and finds its
-- custom properties in self.state.

local effects = require "effects"
local look = require "look"

shoal.assets {
  beetle = { image = "art/beetle.png", width = 72, height = 56, fps = 12 },
  wasp = { image = "art/wasp.png", width = 72, height = 64, fps = 24 },
  lantern = { image = "art/lantern.png", width = 64, height = 128, fps = 8,
    clips = { dark = { from = 1 }, lit = { from = 2, to = 4 } } },
  mushroom = { image = "art/mushroom.png", width = 96, height = 72, fps = 20,
    clips = { rest = { from = 1 }, spring = { from = 2, to = 6 } } },
}

-- Only the hero sets these off, so their scripts need not ask who it was.
local function trigger(width, height)
  return { size = { width, height }, sensor = true, mask = "hero" }
end

-- Things to take

shoal.prefab("coin", { Collider = trigger(36, 40), Light = look.gleam("#ffd050", 80), script = "coin" })
shoal.script("coin", {
  Began = function(self)
    shoal.state.coins = shoal.state.coins + 1
    effects.sound("coin", 1 + shoal.state.coins % 4 / 16)
    effects.sparks(self.Position, "#ffe27a", 8)
    if shoal.state.coins % 50 == 0 then
      shoal.state.lives = shoal.state.lives + 1
      effects.sound("chime", 1.5)
    end
    self:despawn()
  end,
})

shoal.prefab("heart", {
  Collider = trigger(40, 40),
  Light = look.gleam("#ff6080", 150),
  Tween = { field = "Position", to_point = { 0, -10 }, relative = true, seconds = 0.8, ease = "smooth", return_ = true, loop = true },
  script = "heart",
})
shoal.script("heart", {
  Began = function(self, contact)
    contact.other:emit("Heal", { amount = 3 })
    effects.sound("chime", 1.25)
    effects.sparks(self.Position, "#ff7a90", 16)
    self:despawn()
  end,
})

-- Things that hurt

shoal.prefab("thorns", { Collider = trigger(36, 20), Hazard = {} })

shoal.prefab("beetle", {
  Sprite = { layer = 1, filter = "smooth" },
  Animation = { sheet = "beetle", origin = { 0, 8 } },
  Facing = { sideways = true, flip = true },
  Collider = { size = { 48, 36 } },
  Body = { gravity = 2000 },
  Occluder = { radius = 20 },
  Pacer = { velocity = { -70, 0 }, careful = true },
  script = "enemy",
})

shoal.prefab("wasp", {
  Sprite = { layer = 1, filter = "smooth" },
  Animation = { sheet = "wasp" },
  Facing = { sideways = true, flip = true },
  Collider = trigger(42, 32),
  Occluder = { radius = 16 },
  Patrol = { speed = 110, rest = 0.3 },
  script = "enemy",
})

-- Coming down on an enemy beats it. Any other touch hurts.
shoal.script("enemy", {
  Began = function(self, contact)
    local hero = contact.other
    if hero.tag ~= "hero" or hero.Health.dead then return end
    if hero.Velocity.y > 0 and hero.Position.y + 12 < self.Position.y then
      hero.Velocity.y = shoal.input.down("jump") and -860 or -560
      effects.sound("stomp")
      effects.sparks(self.Position, "#ffffff", 14)
      effects.dust(self, 12)
      effects.shake(4)
      look.blast(self.Position, "#ffffff", 130)
      look.burn(self)
      self:despawn()
    else
      hero:emit("Damage", { amount = 1, source = self })
    end
  end,
})

-- Things that help

shoal.prefab("lift", {
  Sprite = { image = "art/lift.png", origin = { 0, -16 }, filter = "smooth" },
  Collider = { size = { 144, 16 }, one_way = true },
  Solid = {},
  Occluder = { size = { 144, 16 } },
  Patrol = { speed = 130, rest = 0.6 },
})

shoal.prefab("mushroom", {
  Sprite = { filter = "smooth" },
  Animation = { sheet = "mushroom", clip = "rest", once = true, origin = { 0, 12 } },
  Collider = trigger(64, 44),
  Light = look.gleam("#ff70c0", 170),
  script = "mushroom",
})
local function bounce(self, contact)
  if contact.other.Velocity.y <= 0 then return end
  contact.other.Velocity.y = -1300
  self.Animation.clip = "spring"
  self:restart_animation()
  effects.sound("spring")
end
shoal.script("mushroom", { Began = bounce, Stayed = bounce })

-- A lantern is a checkpoint.
shoal.prefab("lantern", {
  Sprite = { filter = "smooth" },
  Animation = { sheet = "lantern", clip = "dark" },
  Collider = trigger(64, 400),
  script = "lantern",
})
shoal.script("lantern", {
  Began = function(self, contact)
    if self.Animation.clip == "lit" then return end
    self.Animation.clip = "lit"
    self.Light = look.flame(0, 0.7, { 12, -22 })
    self:tween { "Light.radius", 380, 0.6, ease = "out_cubic" }
    contact.other.Respawn.at = self.Position
    effects.sound("chime")
    effects.sparks(self.Position, "#ffc857", 20)
  end,
})

-- A sign shows its property "text" to whoever is near.
local function caption(text, height)
  return { value = text, hidden = true, offset = { 0, -height }, layer = 10,
    style = { font = "bold", size = 22, anchor = { 0.5, 1 }, align = "center", outline = 3, outline_color = "#2a1b3d" } }
end
local function show(self) self.Text.hidden = false end
local function hide(self) self.Text.hidden = true end

shoal.prefab("sign", { Collider = trigger(300, 300), script = "sign" })
shoal.script("sign", {
  start = function(self) self.Text = caption(self.state.text, 90) end,
  Began = show,
  Ended = hide,
})

-- A door leads to the door of its property "twin", or to the scene of "scene".
shoal.prefab("door", {
  Collider = trigger(72, 100),
  Text = caption("Up to enter", 76),
  Light = look.gleam("#ffd890", 190),
  script = "door",
})
shoal.script("door", {
  Began = show,
  Ended = hide,
  Stayed = function(self, contact)
    if not shoal.input.pressed("enter") or contact.other.Health.dead then return end
    effects.sound("door")
    local twin = self.state.twin
    if twin then
      contact.other:teleport(twin.Position.x, twin.Position.y + 30)
      effects.sparks(twin.Position, "#ffe9a8", 24)
    else
      shoal.scene.switch(self.state.scene, 0.6)
    end
  end,
})
