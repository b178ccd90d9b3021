-- What is drawn and has no body: ropes, the sea, the scores and the banners.

local match = require "match"
local menus = require "menus"

local draw = shoal.draw
local INK, CREAM = "#2b2140", "#fff3dc"

local function write(text, x, y, size, color, anchor)
  draw.text(text, x, y, {
    font = "bold", size = size, color = color or CREAM, anchor = { anchor or 0.5, 0.5 },
    outline = math.ceil(size / 14), outline_color = INK,
  })
end

local function handrail(bridge)
  local rail, rope = 38, "#6a4638"
  local x, y = bridge.left - 6, bridge.top - rail - 6
  for _, plank in ipairs(bridge.planks) do
    local at = plank.Position
    draw.line(x, y, at.x, at.y - rail, rope, 3)
    draw.line(at.x, at.y - rail, at.x, at.y, rope, 2)
    x, y = at.x, at.y - rail
  end
  draw.line(x, y, bridge.right + 6, bridge.top - rail - 6, rope, 3)
  for _, post in ipairs { bridge.left - 6, bridge.right + 6 } do
    draw.image("art/post.png", post, bridge.top - 24, { tint = "#b07c48", scale = { 0.8, 1.15 }, filter = "smooth" })
  end
end

shoal.system("ropes", { phase = "draw", layer = 0 }, function()
  draw.smooth(true)
  for _, e in ipairs(shoal.group("bridge")) do handrail(e.state) end
end)

shoal.system("sea", { phase = "draw", layer = 9 }, function()
  draw.smooth(true)
  for row, color in ipairs { "#8fe0f0a0", "#3c8fd8d0", "#2a5cb0" } do
    local corners = { { 1300, 740 }, { -20, 740 } }
    for x = -20, 1300, 15 do
      table.insert(corners, { x, 664 + 14 * row + 5 * math.sin(x / 38 + shoal.time() * (row - 2.4) * 2 + 2 * row) })
    end
    draw.polygon(corners, color)
  end
end)

local function card(player, x)
  draw.rect(x + 26, 16, 196, 54, INK .. "d8")
  draw.rect(x + 26, 66, 196, 4, player.color)
  draw.image("art/head" .. player.seat .. ".png", x + 26, 46)
  write(player.name .. (player.human and "" or " (bot)"), x + 56, 30, 16, player.color, 0)
  draw.image("art/star.png", x + 65, 52, { scale = 0.5, filter = "smooth" })
  write(player.stars, x + 80, 52, 17, CREAM, 0)
  if match.phase ~= "winner" then write(player.points, x + 212, 42, 34, CREAM, 1) end
  if match.phase == "result" then
    for i = 1, player.won do draw.image("art/star.png", x + 102 + 44 * i - 22 * player.won, 100) end
  end
  if player.human and player.doll then
    local at = player.doll.head.Position
    write("P" .. player.seat, at.x, at.y - 56, 18, player.color)
  end
end

local function banner(title, line, color)
  if line then draw.rect(0, 114, 1280, 134, INK .. "90") end
  write(title, 640, 160, 68, color or "#ffd23e")
  if line then write(line, 640, 220, 26) end
end

local function controls(seat)
  local function key(action, context) return shoal.input.prompt(action, { context = context, player = seat }) end
  local own = seat > 1 and "party" or nil
  return key("move", "party") .. ", " .. key("jump", own) .. " jumps, " .. key("throw", own) .. " throws"
end

-- These show only on a touch screen, and never under a menu.
shoal.system("controls", { phase = "frame" }, function()
  shoal.ui.touch_control("move")
  shoal.ui.touch_control("jump", { label = "Jump" })
  shoal.ui.touch_control("throw", { label = "Throw" })
  shoal.ui.touch_control("pause", { label = "II", corner = "top_right", offset = { 0, 36 } })
end)

shoal.system("hud", { phase = "hud" }, function()
  if not match.round or menus.page and not shoal.pace.paused then return end
  for seat, x in ipairs { 30, 290, 756, 1016 } do card(match.players[seat], x) end

  if match.phase == "winner" then
    return banner(match.winner.name .. " wins!", nil, match.winner.color)
  end
  local seconds = math.ceil(match.ticks_left / 60)
  draw.circle(640, 44, 32, INK .. "b0")
  write(seconds, 640, 44, 34, seconds <= 5 and "#ff6b5e" or CREAM)
  if match.phase == "ready" then
    banner(match.round.name, "Round " .. match.number .. ": " .. match.round.hint)
    if shoal.input.last_used() ~= "touch" then
      write("Move to join.    P1: " .. controls(1) .. ".    P2: " .. controls(2) .. ".    Or a gamepad each.", 640, 704, 18)
    end
  elseif match.phase == "result" then
    banner("Time!")
  else
    write(match.round.hint, 640, 704, 18)
  end
end)
