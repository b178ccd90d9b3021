-- Tweens, timers and coroutines, saved as they wait. The archive's files were made from it, so it never changes.
shoal.window { title = "Waits" }

local beats, hills = 0, shoal.new_noise { seed = 3, size = 4 }

shoal.on("start", function()
  local frog = shoal.spawn { Position = {}, Scale = 1, Health = 2 }
  local hop = frog:tween({ "Position", { 64, 8 }, 1, ease = "in_out_cubic" }, { "Scale", 2, 0.75, together = true }, { "Position.y", 0, 0.5 })
  shoal.every(0.25, function() beats = beats + 1 end)
  local walk = shoal.run(function()
    hop:wait()
    print("landed at", frog.Position.x, frog.Position.y)
  end)
  shoal.run(function()
    walk:wait()
    frog:emit("Damage", { amount = 1 })
  end)
  frog:run(function(self) print("hurt by", self:wait_for("Damaged", 5).amount) end)
  shoal.run(function()
    shoal.wait_until(function() return beats == 4 end)
    shoal.sleep(0.5)
    print(("height %.4f"):format(hills(beats)))
  end)
end)

shoal.system("keep", function()
  if shoal.tick() == 30 then shoal.save("middle") end
end)
