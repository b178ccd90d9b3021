-- Race for the coin, alone or with --serve and --join. Space cheers.
shoal.network{ game = "tag 1" }
shoal.component("Score", { coins = 0 })
shoal.replicate("Score")
shoal.replicate("Sprite")
shoal.input.button("cheer", "Space", { per_frame = true })

shoal.on("start", function()
  shoal.state.coin = shoal.spawn{ Position = { 300, 200 }, Sprite = { src = { 0, 0, 12, 12 }, tint = "#fd5" } }
  shoal.state.coin:share()
end)

shoal.on("joined", function(who)
  if who.back then return end
  local runner = shoal.spawn{ Position = { 200, 200 }, Velocity = {}, Score = {}, Sprite = { src = { 0, 0, 24, 24 } } }
  runner:share{ player = who.player, avatar = true }
end)

shoal.system("run", { side = "predicted" }, function()
  for runner, velocity in shoal.each("Velocity", "Avatar") do
    local x, y = shoal.input.axis("move", runner:player())
    velocity.x, velocity.y = 200 * x, 200 * y
  end
end)

shoal.system("collect", { side = "server" }, function()
  local coin = shoal.state.coin.Position
  for _, at, score in shoal.each("Position", "Score") do
    if math.abs(at.x - coin.x) < 18 and math.abs(at.y - coin.y) < 18 then
      score.coins = score.coins + 1
      coin.x, coin.y = math.random(40, 920), math.random(40, 500)
    end
  end
end)

shoal.on_change("Score", function(runner)
  if runner:alive() then print(shoal.player_name(runner:player()), runner.Score.coins) end
end)

shoal.system("cheering", { phase = "frame" }, function()
  if shoal.input.pressed("cheer") then shoal.send("cheer", { words = "hurrah" }) end
end)
shoal.command("cheer", function(data, player)
  shoal.tell("cheered", { by = player, words = data.words:sub(1, 20) })
end)
shoal.on("cheered", function(cheer) print(shoal.player_name(cheer.by), cheer.words) end)
