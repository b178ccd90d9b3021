-- The components of a networked game, played alone. The archive's files were made from it, so it never changes.
shoal.window { title = "Match" }
shoal.net.enable { game = "match 1" }

shoal.on("joined", function(who)
  print("joined", who.player)
  local runner = shoal.spawn { name = "runner", groups = { "team" }, Position = {}, Velocity = {}, TopDown = {} }
  runner:replicate { player = who.player, avatar = true }
  shoal.spawn { parent = runner, Position = {}, Local = { offset = { 0, -9 } } }:replicate()
end)

shoal.system("keep", { side = "server" }, function()
  if shoal.tick() == 30 then shoal.save("middle") end
end)
