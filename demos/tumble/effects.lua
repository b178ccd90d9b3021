-- Particles, sounds and shakes. No rule depends on them.

local effects = {}

function effects.sound(name, pitch, volume)
  shoal.sound.play("sounds/" .. name .. ".wav", { pitch = pitch, volume = volume })
end

function effects.stars(at, color, count)
  shoal.emit("Burst", { at = at, count = count, particle = {
    image = "art/star.png", size = 20, growth = -0.8, color = color, layer = 10, filter = "smooth",
    speed = 300, spread = 2 * math.pi, drag = 4, spin = 6, life = 0.6, variety = 0.5,
  } })
end

function effects.puff(at, color)
  shoal.emit("Burst", { at = at, count = 7, particle = {
    image = "art/puff.png", size = 16, growth = -0.9, color = color, layer = 10, filter = "smooth",
    speed = 130, spread = 2 * math.pi, drag = 5, life = 0.4, variety = 0.5,
  } })
end

function effects.splash(x, count)
  shoal.emit("Burst", { at = { x, 690 }, count = count, particle = {
    image = "art/puff.png", size = 13, growth = -0.6, color = "#e0f8ff", layer = 10, filter = "smooth",
    speed = 460, angle = -math.pi / 2, spread = 0.9, gravity = { 0, 1200 }, life = 0.8, variety = 0.6,
  } })
end

function effects.confetti(x, color)
  shoal.emit("Burst", { at = { x, -10 }, count = 5, particle = {
    image = "art/block.png", size = 16, color = color, layer = 10, filter = "smooth",
    speed = 220, angle = math.pi / 2, spread = 2.4, gravity = { 0, 140 }, drag = 0.8, spin = 7, life = 4, variety = 0.5,
  } })
end

function effects.shake(pixels)
  shoal.find("camera").Camera.shake = pixels
end

shoal.on("Began", function(contact)
  if contact.impulse > 250 then
    effects.sound("knock", 0.7 + contact.point.x % 60 / 100, math.min(contact.impulse / 1500, 0.6))
  end
end)

return effects
