-- The scene in which calls are timed.
shoal.layers("hero", "enemy")
shoal.input.button("fire", "Space")
shoal.component("Shot", { damage = 1 })
shoal.prefab("shot", { Position = {}, Velocity = { 1, 0 }, Lifetime = 2, Shot = {} })
shoal.on("ping", function() end)
shoal.on("Jumped", function() end)

local function nothing() end
local a, b, crate, map

shoal.on("start", function()
  a = shoal.spawn { Position = {}, Collider = 4, Health = 100, tag = "a", groups = "heroes", state = { n = 0 } }
  b = shoal.spawn { Position = { 30, 40 }, Velocity = {}, Sprite = "tiles.png", tag = "b" }
  crate = shoal.spawn { Position = { 500, 0 }, Collider = { size = 8, layer = "enemy" }, RigidBody = {}, tag = "crate" }
  shoal.spawn { Position = { 100, 0 }, Collider = { size = 8, layer = "enemy" }, groups = "heroes", parent = b }
  map = shoal.map.make({ image = "tiles.png", width = 16, height = 16, tiles = { { 1, 0 }, { 0, 1 } }, solid = { 1 } }, { at = { 0, 900 } })
  map.tag = "map"
end)
