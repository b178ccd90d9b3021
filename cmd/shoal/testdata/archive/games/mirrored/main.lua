-- A child's collider under a mirrored parent. The archive's files were made from it, so it never changes.
shoal.window { title = "Mirrored" }

shoal.system("make", function()
  if shoal.tick() == 5 then
    local knight = shoal.spawn { Position = {}, Scale = { -2, 2 } }
    shoal.spawn { parent = knight, Position = {}, Local = {}, Collider = { size = 4, offset = { 10, 0 } } }
    print("made")
  end
  if shoal.tick() == 30 then shoal.save("middle") end
end)
