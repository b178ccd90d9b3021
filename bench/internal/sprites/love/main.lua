-- Draws the sprite scene with LÖVE's SpriteBatch, and takes turns as package turn
-- describes. The draw call itself is not timed: an emulated GPU works inside it.
local count, images, side, width, height = 100000, 50, 4, 1280, 720

function love.run()
  love.window.setMode(width, height)
  local pixels = love.image.newImageData(images * side, side)
  pixels:mapPixel(function(x, y) return x / (images * side), y / side, 0.8, 1 end)
  local sheet = love.graphics.newImage(pixels)
  local quads, x, y, vx, vy, look = {}, {}, {}, {}, {}, {}
  for i = 1, images do
    quads[i] = love.graphics.newQuad((i - 1) * side, 0, side, side, sheet:getDimensions())
  end
  for i = 1, count do
    x[i], y[i] = 60 + math.random() * (width - 120), 60 + math.random() * (height - 120)
    vx[i], vy[i], look[i] = math.random() * 12 - 6, math.random() * 12 - 6, quads[math.random(images)]
  end
  local batch, took = love.graphics.newSpriteBatch(sheet, count, "stream"), 0

  return function()
    io.write(string.format("%d %d 1\n", took * 1e9, batch:getCount()))
    io.flush()
    if not io.read(1) then return 0 end
    love.event.pump()
    local start = love.timer.getTime()
    batch:clear()
    for i = 1, count do
      x[i], y[i] = x[i] + vx[i] / 60, y[i] + vy[i] / 60
      batch:add(look[i], x[i], y[i])
    end
    took = love.timer.getTime() - start
    love.graphics.clear()
    love.graphics.draw(batch)
    love.graphics.present()
  end
end
