-- A debug panel, on F2, that spawns an enemy at typed coordinates.

local ui = shoal.ui
local KINDS = { "tank", "truck", "hunter" }

shoal.input.button("spawner", "F2", { per_frame = true })

-- What is typed is no part of the world until the button sends it as a command.
local open, kind, x, y = false, 1, 0, 0

shoal.command("spawn", function(order)
  shoal.spawn(KINDS[order.kind], { Position = { order.x, order.y } })
end)

shoal.system("spawner", { phase = "frame", scene = "level" }, function()
  local player = shoal.find("player")
  if not player then return end
  local here_x, here_y = math.floor(player.Position.x), math.floor(player.Position.y)
  if shoal.input.pressed("spawner") then open, x, y = not open, here_x, here_y - 150 end
  if not open then return end

  ui.window("Spawn an enemy", { offset = { 12, 112 }, width = 230 }, function()
    ui.value("You are at", here_x .. ", " .. here_y)
    kind = ui.tabs("##kind", kind, KINDS)
    x = ui.integer("X", x)
    y = ui.integer("Y", y)
    if ui.button("Spawn") then shoal.send("spawn", { kind = kind, x = x, y = y }) end
  end)
end)
