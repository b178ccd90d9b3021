-- Every component of package physics, at work. The archive's files were made from this game, so it never changes.
-- What it prints follows from its input alone, and so is the same under every simulation.
shoal.window { title = "Bodies", width = 320, height = 180 }

local function crate(x, y)
  return shoal.spawn { Position = { x, y }, Collider = { size = 32 }, RigidBody = {} }
end

shoal.on("start", function()
  shoal.physics.set { gravity = { 0, 300 } }
  shoal.spawn { Position = { 0, 16 }, Collider = { size = { 4000, 32 } }, Surface = { friction = 0.8 } }
  shoal.spawn { Position = { -900, -20 }, Collider = { size = { 20, 40 } }, Body = { gravity = 900 }, Pusher = { mass = 2 } }
  crate(-600, -16)
  crate(-600, -48)
  shoal.spawn { Position = { -500, -90 }, RigidBody = { restitution = 0.9 }, Shape = { size = { 16, 48 }, radius = 8 } }
  shoal.spawn { Hinge = { a = crate(-300, -200), at = { -400, -200 }, lower = -1, upper = 2 } }
  shoal.spawn { Slider = { a = crate(-200, -200), spring = 1, rest = 30 } }
  shoal.spawn { Distance = { a = crate(-100, -200), to = { -50, -300 }, rope = true } }
  shoal.spawn { Weld = { a = crate(100, -200), b = crate(132, -200) } }
  shoal.spawn { Drag = { a = crate(250, -16), to = { 250, -100 } } }
  local wheel = shoal.spawn { Position = { 400, -12 }, Collider = { radius = 12 }, RigidBody = {} }
  shoal.spawn { Wheel = { a = wheel, b = crate(400, -40), speed = 2, torque = 2000 } }
  print("built")
end)

local frames = 0
shoal.system("keep", { phase = "frame" }, function()
  frames = frames + 1
  if frames == 200 then shoal.save("middle") end
end)
