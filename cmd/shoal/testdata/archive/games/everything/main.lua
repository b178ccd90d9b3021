-- Every component of the engine, at work. The archive's files were made from this game, so it never changes.
-- What it prints follows from its input alone, and so is the same under every simulation.
shoal.window { title = "Everything", width = 320, height = 180 }
shoal.layers("hero", "foe", "pickup")
shoal.input.button("fire", "MouseLeft")
shoal.input.button("shop", "B", { per_frame = true })
shoal.input.context("dizzy", "fire X")

shoal.assets {
  walker = { image = "tiles.png", width = 16, height = 16, clips = { idle = 1, run = { 1, 2, fps = 9 }, jump = 2, fall = 2 } },
  room = {
    image = "tiles.png", width = 16, height = 16,
    legend = {
      ["#"] = { tile = 1, solid = true }, h = { class = "hero" }, j = { class = "jumper" }, p = { class = "pacer" },
      g = { class = "guard" }, o = { class = "coin" }, x = { class = "spikes" },
    },
    rows = [[
####################
#.......#..........#
#.h.o...#....g.....#
#...x...#..###.....#
#..o.......#.....g.#
#....####..........#
#.j.......p....o...#
####################]],
  },
}

shoal.component("Purse", { coins = 0, label = "", open = true, last = shoal.nobody, log = {} })
shoal.component("Marked", {}, { sparse = true })

shoal.prefab("shot", { Position = {}, Velocity = {}, Sprite = {}, Collider = { radius = 1 }, Projectile = { pierce = 1 } })
shoal.prefab("hero", {
  tag = "hero", script = "hero", Purse = { label = "지갑" }, Team = "hero", Findable = "hero",
  Velocity = {}, Body = {}, Collider = { radius = 6, layer = "hero" }, TopDown = { speed = 70 },
  Rotation = {}, Facing = { pointer = true, rotate = true, turn_rate = 9 }, Sprite = { image = "tiles.png", y_sort = true },
  Health = { max = 9, grace = 0.2, blinks = true }, HealthBar = {}, Respawn = { delay = 0.3, grace = 0.5, lives = 99 },
  Weapon = { prefab = "shot", action = "fire", interval = 0.2, speed = 90, count = 3, spread = 0.4, jitter = 0.1, muzzle = 8 },
  children = { { name = "label", Position = {}, Local = { offset = { 0, -12 }, angle = 0.5 }, Text = { value = "you" } } },
})
shoal.prefab("jumper", {
  Platformer = { animate = true, air_jumps = 1 }, Collider = { size = 12 }, Sprite = {}, Animation = { sheet = "walker", clip = "idle" },
})
shoal.prefab("pacer", { Velocity = {}, Pacer = { velocity = { 40, 0 }, careful = true }, Body = { gravity = 500 }, Collider = { size = 10 } })
shoal.prefab("guard", {
  groups = { "guards" }, Team = "foe", Health = { max = 40, linger = 0.5 }, Velocity = {}, Collider = { radius = 5, layer = "foe" },
  Agent = "guard", Walker = { speed = 45, acceleration = 300, radius = 5 }, Sight = { for_ = "hero", radius = 190 },
  Weapon = { prefab = "shot", auto = true, seeks = "hero", range = 300, interval = 0.25, speed = 60 },
})
shoal.prefab("coin", {
  Scale = { 1, 1 }, Collider = { radius = 4, sensor = true, layer = "pickup", mask = "hero" },
  Tween = { field = "Scale.x", to = 0.5, seconds = 0.4, ease = "elastic", return_ = true, loop = true },
})
shoal.prefab("spikes", { Hazard = { damage = 1, interval = 0.3 }, Collider = { size = 30, sensor = true } })

shoal.behavior.condition("hurt", function(self) return self.Health.current < 39 end)
shoal.behavior.tree("guard", { "selector",
  { "if", "hurt", { "cooldown", 1, { "optional", { "timeout", 0.5, "flee" } } } },
  { "if", "sees", { "chase", 20 } },
  { "sequence", { "wander", 40 }, { "chance", 0.5 }, { "wait", 0.2 }, "home" },
})

shoal.script("hero", {
  start = function(self) self.state.pulses = {}; self:every(0.5, "pulse", { size = 3 }) end,
  pulse = function(self, event)
    table.insert(self.state.pulses, event.size * math.random())
    self:emit("Heal", { amount = 1 })
  end,
  Began = function(self, contact)
    self.Purse.coins, self.Purse.last = self.Purse.coins + 1, contact.other
    table.insert(self.Purse.log, { contact.depth, [contact.other] = true })
  end,
})

shoal.scene.define("pause", { enter = function() print("paused") end, exit = function() print("resumed") end })
shoal.scene.define("level", {
  assets = { "room", "walker" },
  enter = function()
    local map, hero = shoal.map.spawn("room"), shoal.find("hero")
    map.Navigable, hero.Marked = true, true
    shoal.map.set_tile(map, "tiles", 9, 4, 2)
    shoal.spawn { Camera = { follow = hero, lag = 0.2, dead_zone = { 8, 8 }, shake = 3, bounds = { shoal.map.bounds(map) } } }
    shoal.spawn { Position = { 90, 20 }, TileSprite = { map = "room", gid = 2 }, Persistent = true, Manual = true, Velocity = { 1, 0 } }
    shoal.spawn { Position = { 40, 70 }, Emitter = { rate = 9 }, SoundLoop = { volume = 0.5 }, Timer = { name = "bell", every = 0.7 } }
    shoal.spawn { Position = { 20, 84 }, Collider = { size = { 24, 4 }, one_way = true }, Solid = {},
      Patrol = { path = { { 20, 84 }, { 60, 70 } }, speed = 25, rest = 0.1 } }
    shoal.spawn { Position = { 250, 100 }, Rotation = 0.3, Collider = {}, Polygon = { { -9, 6 }, { 9, 6 }, { 0, -8 } } }
    shoal.spawn { Position = { 200, 30 }, Velocity = { 3, 7 }, Collider = { radius = 2 }, Swept = {}, Lifetime = 30, Bounded = { keep = true } }
    for _ = 1, 6 do
      shoal.spawn { Position = { 270 + math.random(9), 30 + math.random(9) }, Velocity = { -2, 1 }, Collider = { radius = 4 }, Crowd = {} }
    end
  end,
})

shoal.on("start", function()
  shoal.state.sum, shoal.state.mixed = 0, { 1, "two", false, { three = 3 } }
  shoal.input.push("dizzy")
  shoal.scene.switch("level", 0)
end)

shoal.system("arithmetic", function()
  local t = shoal.tick()
  local hit = shoal.space.raycast(150, 70, 150 + 99 * math.cos(t), 70 + 99 * math.sin(t))
  shoal.state.sum = shoal.state.sum % 7 + math.atan2(t, 3) + math.exp(-t / 99) + math.log(t + 1) + t ^ 0.37 + (hit and hit.dist or 0)
end)

shoal.system("input", function()
  if shoal.input.pressed("fire") then print("fire", shoal.tick(), shoal.input.pointer()) end
  if shoal.input.pressed("move") then print("move", shoal.tick(), shoal.input.axis("move")) end
end)

-- The rest comes from outside a tick, and so reaches a recording as commands and a world.
shoal.command("buy", function(order) print("bought", order.what, order.counts[2]) end)
shoal.on("saved", function(e) print("saved", e.slot) end)
shoal.on("loaded", function(e) print("loaded", e.slot, "at", shoal.tick()) end)

local presses = 0
local chores = {
  function() shoal.send("buy", { what = "rope", counts = { 1, 2.5 } }) end,
  function() shoal.scene.push("pause", 0.1) end,
  function() shoal.save("middle") end,
  function() shoal.scene.pop(0) end,
  function() shoal.load("middle") end,
  function() shoal.scene.pop(0) end,
}
shoal.system("chores", { phase = "frame" }, function()
  if shoal.input.pressed("shop") then
    presses = presses + 1
    local chore = chores[presses]
    if chore then chore() end
  end
end)
