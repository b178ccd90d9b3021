-- Tumble: four ragdolls, four short rounds, and one winner.
-- Play it with `shoal run demos/tumble`, and change any file as you do.

shoal.window { title = "Tumble", width = 1280, height = 720 }
shoal.physics.set { gravity = { 0, 1200 }, meter = 48, sub_steps = 8 }
shoal.net.enable { game = "tumble", mode = "rollback" } -- all that online play takes

-- Two can share the keyboard, and each gamepad has a seat.
shoal.input.set_players(4)
shoal.input.stick("move", "WASD LeftStick DPad Drag") -- without the arrows, which are the second player's
shoal.input.button("jump", "Space PadSouth")
shoal.input.button("throw", "F PadWest PadEast")
shoal.input.context("party", [[
  move      WASD LeftStick DPad
  p2 move   Arrows LeftStick DPad
  p2 jump   Enter PadSouth
  p2 throw  ShiftRight PadWest PadEast
]])

-- Dolls stand on the ground and shove toys. A doll and its balls have a layer to themselves.
shoal.layers("ground", "toy", "p1", "p2", "p3", "p4")

local match = require "match"
require "menus"
require "online"
require "hud"

shoal.on("start", function()
  shoal.input.push("party")
  shoal.spawn { tag = "camera", Camera = { center = { 640, 360 } } }
  shoal.spawn { SoundLoop = { sound = "sounds/polka.wav", volume = 0.5, bus = "music" } }
  match.begin()
end)

shoal.command("begin", function(order) match.begin(order.seats) end)
