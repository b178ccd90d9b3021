-- The first release made old.save from this game, and stored each zero as it is here.
-- There they stood for defaults, so the loaded game prints what that release printed.
shoal.window { title = "Zeros" }

shoal.on("start", function()
  shoal.spawn { tag = "guard", Position = {}, Patrol = { path = { { 0, 0 }, { 500, 0 } }, speed = 0 } }
  shoal.spawn { tag = "hero", Position = { 0, 300 }, Findable = "hero", Collider = { size = 8, mask = 0 }, Health = 9, Sprite = {} }
  shoal.spawn { tag = "gun", Position = { -50, 300 }, Weapon = { auto = true, interval = 0, speed = 0, damage = 0 }, Sight = { for_ = "hero", radius = 0 } }
  shoal.spawn { tag = "child", parent = shoal.find("guard"), Position = {}, Scale = 3, Local = { scale = 0 } }
  shoal.spawn { tag = "rock", Position = { 900, 0 }, Velocity = {}, Collider = 4, Body = { gravity = 60, max_fall = 0 } }
  shoal.spawn { tag = "rest", Camera = { zoom = 0 }, SoundLoop = { volume = 0 }, Text = { style = { size = 0 } }, TopDown = { speed = 0 } }
  shoal.state.beats = 0
  shoal.every(0.25, "beat")
  shoal.save("old")
end)

shoal.on("beat", function() shoal.state.beats = shoal.state.beats + 1 end)

shoal.system("report", function()
  if shoal.tick() ~= 59 then return end
  local find = shoal.find
  print(("%.0f %.0f"):format(find("guard").Position.x, find("rock").Velocity.y))
  print(find("hero").Health.current, find("gun").Sight.seen == find("hero"), find("child").Scale.x, shoal.state.beats)
end)
