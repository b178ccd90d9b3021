-- What is only seen and heard: shadows, sparks, explosions and floating words.

local effects = {}

shoal.component("Flying")

shoal.system("shadows", { phase = "draw", layer = 4 }, function()
  for e, sprite in shoal.each("Sprite", "Flying") do
    local x, y = e:drawn_at()
    shoal.draw.image(sprite.image, x + 30, y + 46, { src = sprite.src, scale = 0.8, tint = "#00102850", filter = "smooth" })
  end
end)

-- Sends particles out in all directions.
local function burst(at, count, particle)
  particle.spread, particle.layer, particle.filter = 2 * math.pi, 7, "smooth"
  shoal.emit("Burst", { at = at, count = count, particle = particle })
end

-- Plays a sound as the camera hears it.
function effects.sound(name, at, volume)
  local ear = shoal.find("camera").Camera.center
  local dx, dy = at.x - ear.x, at.y - ear.y
  shoal.sound.play("sound/" .. name .. ".wav", {
    volume = volume * (1 - math.sqrt(dx * dx + dy * dy) / 1400),
    pan = dx / 1400,
    pitch = 0.9 + 0.2 * math.random(),
  })
end

function effects.shake(pixels)
  local camera = shoal.find("camera").Camera
  camera.shake = math.max(camera.shake, pixels)
end

function effects.explode(at)
  burst(at, 1, { image = "art/glow.png", size = 280, life = 0.4, color = "#ffa040c0", blend = "add" })
  burst(at, 1, { image = "art/ring.png", size = 50, growth = 7, life = 0.4, color = "#fff4d890" })
  burst(at, 18, { image = "art/smoke.png", size = 80, growth = 0.9, speed = 330, drag = 4, life = 1.8, variety = 0.5, spin = 1, color = "#3a3340e0" })
  burst(at, 20, { image = "art/smoke.png", size = 80, growth = 0.2, speed = 320, drag = 5.5, life = 1, variety = 0.6, spin = 3, color = "#ff8a1c", end_color = "#d0180800" })
  burst(at, 9, { image = "art/smoke.png", size = 62, speed = 170, drag = 5, life = 0.7, variety = 0.6, spin = 3, color = "#fff4a0", end_color = "#ffa01000" })
  burst(at, 36, { image = "art/glow.png", size = 16, speed = 640, drag = 3, life = 0.9, variety = 0.7, color = "#ffe9a0", blend = "add" })
  effects.sound("boom", at, 0.9)
  effects.shake(12)
end

-- Fills in a Text with the game's lettering.
function effects.text(words, size, color, text)
  text.value = words
  text.style = { font = "bold", size = size, color = color, outline = size / 16 + 2, outline_color = "#10203a", anchor = 0.5 }
  return text
end

function effects.say(words, at, color)
  shoal.spawn { Position = { at.x, at.y - 70 }, Velocity = { 0, -45 }, Text = effects.text(words, 24, color, { layer = 7 }), Lifetime = 1.2 }
end

-- Drops a banner in and lifts it away, and returns that tween.
function effects.announce(words)
  local banner = shoal.spawn { Position = { 640, -60 }, Text = effects.text(words, 54, "#ffffff", { screen = true }) }
  return banner:tween({ "Position.y", 150, 0.7, ease = "out_back" }, { "Position.y", -60, 0.4, ease = "in_back", delay = 1.7, despawn = true })
end

-- Returns an Emitter of smoke that drifts on the wind.
function effects.smoke(rate, color)
  return { rate = rate, particle = {
    image = "art/smoke.png", size = 30, growth = 2.2, life = 1.8, variety = 0.5, spin = 1,
    speed = 40, angle = -0.7, spread = 0.8, color = color, layer = 5, filter = "smooth",
  } }
end

shoal.prefab("flames", {
  Position = {},
  Local = {},
  Emitter = { rate = 30, particle = {
    image = "art/glow.png", size = 34, growth = -0.6, life = 0.6, variety = 0.6, area = 24, gravity = { 40, -90 },
    color = "#ffa030c0", end_color = "#ff200000", blend = "add", layer = 6, filter = "smooth",
  } },
})

local REPORTS = { bullet = "gun", pellet = "gun", shell = "cannon", rocket = "rocket" }

shoal.on("Fired", function(shot)
  if not shot.entity:alive() then return end
  local name = REPORTS[shot.entity.Weapon.prefab]
  effects.sound(name, shot.at, name == "gun" and 0.25 or 0.6)
  burst(shot.at, 1, { image = "art/glow.png", size = 54, life = 0.1, color = "#ffd880", blend = "add" })
end)

shoal.on("Impact", function(hit)
  burst(hit.at, 7, { image = "art/glow.png", size = 15, speed = 280, drag = 4, life = 0.35, variety = 0.6, color = "#fff0b0", blend = "add" })
end)

return effects
