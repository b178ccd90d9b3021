shoal.window { title = "Bee", width = 960, height = 540, background = "#2f6b3f" }

shoal.prefab("bee", {
  tag = "bee",
  Sprite = { src = { 0, 0, 28, 28 }, tint = "#ffd24a", layer = 2 },
  Collider = { radius = 14 },
  TopDown = { speed = 240 },
})

shoal.on("start", function()
  shoal.spawn("bee", { Position = { 480, 270 } })
end)
