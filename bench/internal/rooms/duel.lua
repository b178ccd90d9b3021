-- Two paddles and a ball. duel.mjs is the same game for Colyseus.
shoal.net.enable { game = "duel", players = 2 }

local width, height = 960, 540

shoal.on("start", function()
  shoal.net.state.left, shoal.net.state.right = 0, 0
  shoal.spawn { tag = "ball", Position = { width / 2, height / 2 }, Velocity = { 300, 170 } }:replicate()
end)

shoal.on("joined", function(who)
  if who.back then return end
  local x = who.player == 1 and 40 or width - 40
  shoal.spawn { Position = { x, height / 2 }, Velocity = {} }:replicate { player = who.player, avatar = true }
end)

shoal.system("steer", { side = "predicted" }, function()
  for paddle, at, velocity in shoal.each("Position", "Velocity", "Avatar") do
    local _, y = shoal.input.axis("move", paddle:player())
    if y < 0 and at.y < 0 or y > 0 and at.y > height then y = 0 end
    velocity.y = 300 * y
  end
end)

shoal.system("ball", { side = "server" }, function()
  local ball = shoal.find("ball")
  local at, velocity = ball.Position, ball.Velocity
  if at.y < 0 and velocity.y < 0 or at.y > height and velocity.y > 0 then velocity.y = -velocity.y end
  for _, paddle in shoal.each("Position", "Avatar") do
    if math.abs(at.x - paddle.x) < 12 and math.abs(at.y - paddle.y) < 50 then
      velocity.x = paddle.x < width / 2 and 300 or -300
    end
  end
  if at.x < 0 or at.x > width then
    local side = at.x < 0 and "right" or "left"
    shoal.net.state[side] = shoal.net.state[side] + 1
    at.x, at.y = width / 2, math.random(100, height - 100)
  end
end)
