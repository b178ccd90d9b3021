-- Lights and the camera's effects. No rule depends on them.

local look = {}

-- The five layers of a map's backdrop are far away, and sparks and captions shine by themselves.
local GLOW = { -12, -11, -10, -9, -8, 10 }

local MOODS = {
  evening = { ambient = "#e0c8dc", flame = 0.35 },
  night = { ambient = "#7880b8", flame = 0.65 },
}

-- Lights the scene whose map and camera have just been spawned.
function look.mood(name, camera)
  local mood = MOODS[name]
  camera.Ambient = { color = mood.ambient, glow = GLOW, detail = 0.5 }
  shoal.find("hero").Light = look.flame(460, mood.flame)
end

function look.flame(radius, intensity, offset)
  return {
    color = "#ffa040", radius = radius, intensity = intensity, offset = offset,
    flicker = 0.15, softness = 24, depth = 110, haze = 0.25,
  }
end

function look.gleam(color, radius)
  return { color = color, radius = radius, intensity = 0.45, haze = 0.45, no_shadows = true }
end

-- A ring runs out from a point, with a flash of light.
function look.blast(at, color, radius)
  local blast = shoal.spawn { Position = at, ShockWave = { width = 36, strength = 9 }, Light = look.gleam(color, 1.5 * radius) }
  blast:tween(
    { "ShockWave.radius", radius, 0.45, ease = "out_cubic" },
    { "Light.intensity", 0, 0.45, together = true },
    { "ShockWave.strength", 0, 0.45, together = true, despawn = true })
end

-- Leaves a picture of an entity behind, which flashes and burns away.
function look.burn(e)
  local ashes = shoal.spawn { Position = e.Position, Sprite = e.Sprite, SpriteEffects = { flash = 1 } }
  ashes:tween(
    { "SpriteEffects.flash", 0, 0.15 },
    { "SpriteEffects.dissolve", 1, 0.45, despawn = true })
end

return look
