-- Tanks, trucks and hunters. A map places them by these prefabs' names.

local effects = require "effects"
local Mission = require "mission"

shoal.component("Enemy", { points = 100 })
shoal.component("Vehicle", { speed = 50 }) -- a level is won when none is left

shoal.prefab("shell", {
  Sprite = { image = "art/shell.png", layer = 7, filter = "smooth" },
  Collider = { radius = 8, layer = "shot", mask = "player" },
})
shoal.prefab("pellet", { prefab = "shell", Scale = 0.65 })

shoal.prefab("enemy", {
  Position = {},
  Velocity = {},
  Team = "enemy",
  HealthBar = { size = { 52, 8 }, offset = { 0, -48 } },
  Collider = { radius = 28, layer = "enemy", mask = "shot scenery" },
})

local function destroyed(self, death)
  Mission.current.score = Mission.current.score + self.Enemy.points
  effects.explode(death.at)
  effects.say("+" .. self.Enemy.points, death.at, "#ffe066")
end

-- A vehicle drives until its Body meets a tree, and then its Pacer turns it back.

shoal.prefab("vehicle", {
  prefab = "enemy",
  script = "vehicle",
  Body = {},
  Bounded = { keep = true },
  Rotation = 0,
  Facing = { rotate = true, turn_rate = 7 },
  Sprite = { layer = 1, filter = "smooth" },
})

local function turret(image, weapon)
  weapon.auto, weapon.seeks, weapon.life = true, "player", 2
  return {
    name = "turret", script = "turret", Position = {}, Rotation = 0, Local = {},
    Sprite = { image = image, layer = 2, filter = "smooth" }, Weapon = weapon,
  }
end

shoal.prefab("tank", {
  prefab = "vehicle",
  Enemy = { points = 300 },
  Vehicle = { speed = 55 },
  Health = 70,
  Sprite = { image = "art/tank.png" },
  children = { turret("art/cannon.png", { prefab = "shell", range = 470, interval = 1.3, speed = 330, muzzle = 44, damage = 12 }) },
})

shoal.prefab("truck", {
  prefab = "vehicle",
  Enemy = { points = 150 },
  Vehicle = { speed = 95 },
  Health = 40,
  Sprite = { image = "art/truck.png" },
  children = { turret("art/gun.png", { prefab = "pellet", range = 420, interval = 1.1, speed = 270, muzzle = 24, damage = 5, count = 3, spread = 0.3 }) },
})

shoal.script("vehicle", {
  start = function(self)
    local speed = self.Vehicle.speed -- "south" is a property of its object in the map
    self.Pacer = { velocity = self.state.south and { 0, speed } or { speed, 0 } }
  end,

  Died = function(self, death)
    destroyed(self, death)
    shoal.spawn { Position = death.at, Sprite = { image = "art/scorch.png", layer = -1, filter = "smooth" } }
    shoal.spawn {
      Position = death.at,
      Rotation = self.Rotation,
      Sprite = { image = self.Sprite.image, tint = "#587078", filter = "smooth" },
      Emitter = effects.smoke(9, "#302c38b0"),
      children = { "flames" },
    }
    if self:is("truck") then shoal.spawn("crate", { Position = death.at }) end
  end,
})

shoal.script("turret", {
  tick = function(self)
    local player = shoal.find("player")
    if not player then return end
    local bearing = math.atan2(player.Position.y - self.Position.y, player.Position.x - self.Position.x)
    self.Local.angle = bearing - self.parent.Rotation.angle
  end,
})

-- A hunter does the first of these that it can: limps off to mend, attacks, or roams.

shoal.behavior.tree("hunter", { "selector",
  { "if", { "health_below", 12 }, { "sequence", { "flee", 520 }, { "wait", 3 }, "mend" } },
  { "if", { "sees", 520 }, { "sequence",
    { "call_pack", 800 },
    { "chase", 260 },
    { "repeat", 3, { "sequence", "shoot", { "wait", 0.15 } } },
    { "timeout", 1.1, "circle" },
  } },
  { "wander", 380 },
})

shoal.behavior.condition("health_below", function(self, level) return self.Health.current < level end)
shoal.behavior.action("mend", function(self) self:emit("Heal", { amount = self.Health.max }) end)
shoal.behavior.action("shoot", function(self) self.Weapon.trigger = true end)

-- Has every hunter within a radius roam where the player was seen.
shoal.behavior.action("call_pack", function(self, radius)
  for _, other in ipairs(shoal.space.in_circle(self.Position.x, self.Position.y, radius, { mask = "enemy" })) do
    if other:is("hunter") then other.Walker.home = self.Sight.at end
  end
end)

shoal.behavior.action("circle", function(self)
  local at, prey = self.Position, self.Sight.at
  self:set { Walker = { going = true, goal = { at.x + prey.y - at.y, at.y + at.x - prey.x } } }
  return "running"
end)

shoal.prefab("hunter", {
  prefab = "enemy",
  script = "hunter",
  Enemy = { points = 500 },
  Health = 36,
  HealthBar = { offset = { 0, -58 } },
  Collider = { mask = "shot" },
  Sprite = { layer = 6, filter = "smooth" },
  Animation = { sheet = "hunter", clip = "down" },
  Facing = { up = "up", down = "down", left = "left", right = "right" },
  Flying = {},
  Agent = "hunter",
  Sight = { for_ = "player", radius = 600 },
  Walker = { speed = 190, acceleration = 420, flies = true },
  Weapon = { prefab = "pellet", seeks = "player", interval = 0.1, speed = 380, muzzle = 30, damage = 4, life = 1.5 },
})

shoal.script("hunter", { Died = destroyed })
