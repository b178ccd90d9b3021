-- Chopper: clear the islands of tanks and trucks.
-- Play it with `shoal run .`, then change a number in any file and save.

shoal.window { title = "Chopper", width = 1280, height = 720, background = "#125a98" }

shoal.input.button("fire", "Space MouseLeft PadSouth RightTrigger")
shoal.input.button("rocket", "ShiftLeft X MouseRight PadEast LeftTrigger")
shoal.input.button("pause", "Escape P PadStart")

-- Collision layers. Layers of drawing are numbers: 0 wrecks, 1 vehicles, 2 their guns,
-- 3 trees, 4 shadows and clouds, 5 night, 6 whatever flies, 7 fire and smoke.
shoal.layers("scenery", "player", "enemy", "shot", "crate")

local headings = {
  right = { from = 1, to = 4 }, down = { from = 5, to = 8 },
  left = { from = 9, to = 12 }, up = { from = 13, to = 16 },
}
shoal.assets {
  chopper = { image = "art/chopper.png", width = 160, height = 160, fps = 30, clips = headings },
  hunter = { image = "art/hunter.png", width = 128, height = 128, fps = 30, clips = headings },
}

require "player"
require "enemies"
require "hud"
require "menus"
require "spawner"

shoal.on("start", function() shoal.scene.switch("title") end)
