-- Particles, sounds and shakes. No rule depends on them.

local effects = {}

function effects.sound(name, pitch)
  shoal.sound.play("sounds/" .. name .. ".wav", { pitch = pitch })
end

function effects.dust(e, count)
  shoal.emit("Burst", {
    at = { e.Position.x, e.Position.y + e.Collider.size.y / 2 },
    count = count,
    particle = {
      image = "art/puff.png", size = 18, growth = 0.8, color = "#fff4e0b0", layer = 3,
      speed = 150, angle = -math.pi / 2, spread = math.pi, drag = 6, life = 0.45, variety = 0.6,
    },
  })
end

function effects.sparks(at, color, count, speed)
  shoal.emit("Burst", {
    at = at,
    count = count,
    particle = {
      image = "art/spark.png", size = 26, growth = -0.7, color = color, layer = 10, filter = "smooth",
      speed = speed or 260, spread = 2 * math.pi, drag = 3, gravity = { 0, 120 }, spin = 4, life = 0.9, variety = 0.5,
    },
  })
end

function effects.shake(pixels)
  shoal.find("camera").Camera.shake = pixels
end

return effects
