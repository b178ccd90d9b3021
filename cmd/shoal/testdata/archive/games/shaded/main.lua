-- Materials and effects. The archive's files were made from it, so it never changes.
shoal.window { title = "Shaded" }

shoal.system("make", function()
  if shoal.tick() == 5 then
    local wave = { shader = "wave.kage", uniforms = { Height = 2, Glint = "#ff8000" }, values = { 1, 2 }, images = { "tiles.png" }, margin = 2 }
    local flag = shoal.spawn { Position = {}, Sprite = "tiles.png", Material = wave }
    flag:tween { "Material.uniforms.Height", 6, 2 }
    shoal.spawn { Position = {}, Sprite = "tiles.png", SpriteEffects = { flash = 0.5, outline = 1 } }
    shoal.spawn { Position = {}, Emitter = { rate = 5, particle = { material = wave } }, ShadedLayer = "water" }
    shoal.spawn { Camera = {}, Bloom = { strength = 2 }, Blur = 3, ColorGrade = true, Vignette = true, CRT = true }
    shoal.spawn { Position = {}, ShockWave = 20, PostEffect = { material = wave, order = 1 } }
    print("made")
  end
  if shoal.tick() == 30 then shoal.save("middle") end
end)
