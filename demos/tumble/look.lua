-- Lights, shadows and the camera's effects. No rule depends on them.

local look = {}

local GLOW = { -9, 10 } -- the sky, and the particles

-- Each sky has a sun or a moon, whose rays show in the air.
local MOODS = {
  morning = { ambient = "#e8ecfc", at = { 250, 210 }, color = "#ffe8b0", intensity = 0.25, haze = 1.2 },
  noon = { ambient = "#ecf0f4", at = { 1010, 170 }, color = "#fff4d0", intensity = 0.25, haze = 1.2 },
  sunset = { ambient = "#d0b8d8", at = { 640, 390 }, color = "#ffb860", intensity = 0.5, haze = 0.6 },
  night = { ambient = "#8088c0", at = { 1040, 200 }, color = "#a8b8ff", intensity = 0.45, haze = 0.5, vignette = 0.4, aura = 0.4 },
}

-- Lights the stage under a sky, and returns the components of its sun.
function look.sun(sky)
  local mood = MOODS[sky]
  look.aura_strength = mood.aura or 0
  local camera = shoal.find("camera")
  camera.Ambient = { color = mood.ambient, glow = GLOW, detail = 0.5 }
  camera.Vignette = mood.vignette and { strength = mood.vignette, color = "#201040" }
  return {
    Position = mood.at,
    Light = { color = mood.color, intensity = mood.intensity, haze = mood.haze, radius = 1100, softness = 16, depth = 0 },
  }
end

function look.island(width)
  local half, keel = width / 2, width * 0.36 - 30
  return { corners = { { -half, -80 }, { half, -80 }, { half, -36 }, { width * 0.03, keel }, { -half, -36 } } }
end

function look.gleam(color, radius)
  return { color = color, radius = radius, intensity = 0.45, haze = 0.5, no_shadows = true }
end

-- Keeps a doll easy to see at night.
function look.aura()
  return { radius = 130, intensity = look.aura_strength, no_shadows = true }
end

function look.streak(color, width)
  return { color = color .. "c0", width = width, seconds = 0.25, layer = 4, filter = "smooth" }
end

-- Returns the components of a spotlight, from the top of the screen to a point.
function look.spotlight(from, x, y, color)
  return {
    Position = { from, -30 },
    Light = { color = color, cone = 0.32, angle = math.atan2(y + 30, x - from), radius = 1200, intensity = 0.55, haze = 0.65, softness = 10 },
  }
end

-- A doll flashes, and a ring runs out from its head.
function look.hit(doll)
  for _, part in ipairs(doll.parts) do
    part.SpriteEffects = { flash = 1 }
    part:tween { "SpriteEffects.flash", 0, 0.25 }
  end
  local ring = shoal.spawn { Position = doll.head.Position, ShockWave = { width = 28, strength = 8 } }
  ring:tween(
    { "ShockWave.radius", 150, 0.4, ease = "out_cubic" },
    { "ShockWave.strength", 0, 0.4, together = true, despawn = true })
end

return look
