-- Lights, geometry and an image that a tick makes. The archive's files were made from it, so it never changes.
shoal.window { title = "Lit" }
shoal.image.make("dot", 1, 1, { "#fff" })

shoal.system("make", function()
  if shoal.tick() == 5 then
    shoal.image.make("leans", 1, 1, { "#a080f0" })
    shoal.spawn { Ambient = { color = "#334", glow = { -1, 3 } }, NormalMap = { image = "dot", normals = "leans" } }
    local lamp = shoal.spawn {
      Position = { 40, 20 }, Velocity = { 90, 30 }, Light = { cone = 1, softness = 4, haze = 0.2 }, Trail = { seconds = 1 },
    }
    shoal.spawn {
      Position = { 100, 40 }, Occluder = { corners = { { 0, 0 }, { 9, 0 }, { 0, 9 } } }, Rope = { through = { lamp } },
      Mesh = { vertices = { { 0, 0 }, { 9, 0, color = "#f00" }, { 0, 9 } }, indices = { 1, 2, 3 } },
    }
    shoal.spawn { Position = { 60, 60 }, NineSlice = { image = "dot", size = 30, tile = true, layer = 1 }, Mask = { radius = 9, layer = 1 } }
    print("made")
  end
  if shoal.tick() == 30 then shoal.save("middle") end
end)
