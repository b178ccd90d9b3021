function love.conf(t)
  t.window, t.modules.audio, t.modules.sound, t.modules.joystick = nil, false, false, false
end
