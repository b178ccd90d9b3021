-- Race for the coin, alone or with --serve and --join. Space cheers.
shoal.set_id("tag")
shoal.net.enable{ game = "tag 1" }
shoal.component("Score", { coins = 0 })
shoal.net.replicate("Score")
shoal.net.replicate("Sprite")
shoal.input.button("cheer", "Space", { per_frame = true })

shoal.on("start", function()
  shoal.spawn{ tag = "coin", Position = { 300, 200 }, Sprite = { src = { 0, 0, 12, 12 }, tint = "#fd5" } }:replicate()
end)

shoal.on("joined", function(who)
  if who.back then return end
  local runner = shoal.spawn{ Position = { 200, 200 }, Velocity = {}, Score = {}, Sprite = { src = { 0, 0, 24, 24 } } }
  runner:replicate{ player = who.player, avatar = true }
end)

shoal.system("run", { side = "predicted" }, function()
  for runner, velocity in shoal.each("Velocity", "Avatar") do
    local x, y = shoal.input.axis("move", runner:player())
    velocity.x, velocity.y = 200 * x, 200 * y
  end
end)

shoal.system("collect", { side = "server" }, function()
  local coin = shoal.find("coin")
  for runner, at, score in shoal.each("Position", "Score") do
    if math.abs(at.x - coin.Position.x) < 18 and math.abs(at.y - coin.Position.y) < 18 then
      score.coins = score.coins + 1
      shoal.net.state.last = shoal.net.player_name(runner:player())
      coin:teleport(math.random(40, 920), math.random(40, 500))
    end
  end
end)

shoal.system("names", { phase = "draw" }, function()
  for runner, at, score in shoal.each("Position", "Score") do
    shoal.draw.text(shoal.net.player_name(runner:player()) .. " " .. score.coins, at.x - 12, at.y + 14)
  end
end)

shoal.net.on_change("state", function()
  if shoal.net.state.last then print(shoal.net.state.last, "has the coin") end
end)

shoal.system("cheering", { phase = "frame" }, function()
  if shoal.input.pressed("cheer") then shoal.send("cheer", { words = "hurrah" }) end
end)
shoal.command("cheer", function(data, player)
  shoal.net.tell("cheered", { by = player, words = data.words:sub(1, 20) })
end)
shoal.on("cheered", function(cheer) print(shoal.net.player_name(cheer.by), cheer.words) end)
