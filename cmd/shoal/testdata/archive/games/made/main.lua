-- What a game makes in play. The archive's files were made from it, so it never changes.
shoal.window { title = "Made" }
shoal.net.enable { game = "made 1" }

shoal.system("make", function()
  if shoal.tick() == 5 then
    shoal.map.make { image = "tiles.png", width = 4, height = 4, tiles = { { 1, 0, 2 }, { 1, 1, 1 } }, solid = { 1 } }
    shoal.spawn { Position = { 2, -8 }, Health = { max = 3 }, Private = {} }
    print("made")
  end
  if shoal.tick() == 30 then shoal.save("middle") end
end)
