-- Ember: a fox carries a flame over the hills, to light the lighthouse.
-- Play it with `shoal run demos/platformer`, and change any file as you do.

shoal.window { title = "Ember", width = 1280, height = 720 }

shoal.input.button("jump", "Space Z PadSouth SecondTouch")
shoal.input.button("enter", "Up W PadUp LeftStickUp")
shoal.input.button("pause", "Escape P PadStart")

shoal.layers("hero")

require "hero"    -- the fox
require "things"  -- what it meets: one prefab for each class of object in the maps
require "levels"  -- the scenes that are played
require "hud"
require "screens" -- the title, the pause, the win and the loss

shoal.on("start", function() shoal.scene.switch("title") end)
