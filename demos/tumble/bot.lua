-- A bot has the controls that a person has. The round tells it where to go.

local bot = {}

local function has_ground(x, y)
  return shoal.space.raycast(x, y, x, y + 400, { mask = "ground" }) ~= nil
end

local function has_rival_ahead(doll, players)
  local at = doll.torso.Position
  for _, rival in ipairs(players) do
    if rival ~= doll.player and rival:awake() then
      local there = rival.doll.torso.Position
      local ahead = (there.x - at.x) * doll.facing
      if ahead > 20 and ahead < 380 and math.abs(there.y - at.y) < 70 then return true end
    end
  end
  return false
end

function bot.intent(player, round)
  local doll = player.doll
  local at = doll.torso.Position
  local x, y, target = round:goal(player)
  local intent = { x = math.max(-1, math.min((x - at.x) / 40, 1)), y = 0 }

  -- Jump at what is above or in the way, and stop at a brink.
  local blocked = math.abs(intent.x) == 1 and math.abs(doll.torso.Velocity.x) < 60
  local below = y < at.y - 30 and math.abs(x - at.x) < 190
  intent.jump = (blocked or below) and math.random() < 0.08
  if not has_ground(at.x + 60 * intent.x, at.y) and has_ground(at.x, at.y) then intent.x = 0 end

  -- Lob at the round's target once in place, or else throw at whoever is ahead.
  if target and math.abs(x - at.x) < 35 then
    intent.x = target < at.x and -0.25 or 0.25
    intent.y = -1
    intent.throw = math.random() < 0.1
  else
    intent.throw = math.random() < 0.018 and has_rival_ahead(doll, round.players)
  end
  return intent
end

return bot
