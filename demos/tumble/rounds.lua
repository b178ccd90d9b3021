-- The rounds. Each is a class with a name, a hint, the places where dolls enter, and:
--   build()       sets the stage
--   tick(ticks)   gives points, while it is played
--   stop()        if it has one, ends the play
--   goal(player)  returns where a bot should go, and perhaps the x of what it should lob at

local effects = require "effects"
local look = require "look"
local stage = require "stage"

local function class(round)
  round.__index = round
  return round
end

local function near(a, b, reach) return (a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 < reach ^ 2 end

local function prize(image, x, y, body)
  return stage.spawn {
    groups = { "loose", "prize" }, Position = { x, y }, RigidBody = body,
    Collider = { size = { 32, 26 }, layer = "toy", mask = "ground toy" }, Sprite = stage.sprite(image, 7),
    Light = look.gleam("#ffd860", 190), Trail = look.streak("#ffe890", 16),
  }
end

local Towers = class {
  name = "Timber!", hint = "Hold up and throw to topple the towers",
  places = { { 90, 470 }, { 1190, 470 }, { 220, 470 }, { 1060, 470 } },
}

function Towers:build()
  stage.sky("morning")
  stage.island(150, 560, 300)
  stage.island(1130, 560, 300)
  stage.bridge(300, 980, 560, 36)
  self.towers = { { x = 290, base = 320, storeys = 2 }, { x = 640, base = 335, storeys = 3 }, { x = 990, base = 320, storeys = 2 } }
  for _, tower in ipairs(self.towers) do
    stage.island(tower.x, tower.base, 150)
    self:raise(tower)
  end
end

function Towers:raise(tower)
  tower.claimant = nil
  tower.ruined = 0
  tower.pieces = stage.tower(tower.x, tower.base, tower.storeys)
  for _, piece in ipairs(tower.pieces) do piece.state = { tower = tower, height = piece.Position.y } end
end

-- A piece that has dropped is a point for whoever last hit its tower. A ruin is soon rebuilt.
function Towers:tick()
  for _, tower in ipairs(self.towers) do
    local standing = 0
    for _, piece in ipairs(tower.pieces) do
      if piece:alive() and not piece.state.fallen then
        standing = standing + 1
        if tower.claimant and piece.Position.y > piece.state.height + 24 then
          piece.state.fallen = true
          piece.Sprite.tint = tower.claimant.color
          tower.claimant:score(1)
        end
      end
    end
    if standing <= 4 then tower.ruined = tower.ruined + 1 end
    if tower.ruined == 130 then
      for _, piece in ipairs(tower.pieces) do
        if piece:alive() then
          effects.puff(piece.Position, "#ffffff")
          piece:despawn()
        end
      end
      self:raise(tower)
    end
  end
end

function Towers:goal(player)
  local here, best, target = player.doll.torso.Position.x, math.huge, nil
  for _, tower in ipairs(self.towers) do
    for side = -1, 1, 2 do
      local spot = tower.x + side * (180 + 18 * player.seat)
      if tower.ruined == 0 and math.abs(spot - here) < math.abs(best - here) then best, target = spot, tower.x end
    end
  end
  return target and best or here, math.huge, target
end

local Crown = class {
  name = "Heavy Is the Head", hint = "Wear the crown, or knock it off whoever does",
  places = { { 70, 390 }, { 1210, 390 }, { 170, 390 }, { 1110, 390 } },
}

function Crown:build()
  stage.sky("sunset")
  stage.island(90, 480, 300)
  stage.island(640, 480, 150)
  stage.island(1190, 480, 300)
  stage.bridge(240, 565, 480, 30)
  stage.bridge(715, 1040, 480, 30)
  stage.tower(640, 480, 2)
  self:drop(640, 280)
end

function Crown:drop(x, y)
  self.crown = prize("crown", x, y, { mass = 0.4, restitution = 0.4 })
  self.wearer = nil
  self.cooling = 30 -- ticks until it can be taken
end

function Crown:tick(ticks)
  self.cooling = self.cooling - 1
  if not self.crown:alive() then
    self:drop(640, 100)
  elseif not self.wearer then
    for _, player in ipairs(self.players) do
      if self.cooling <= 0 and player:awake() and near(player.doll.torso.Position, self.crown.Position, 62) then
        return self:wear(player.doll)
      end
    end
  elseif self.wearer ~= self.wearer.player:awake() then
    if self.weld:alive() then self.weld:despawn() end
    self.crown:impulse(math.random(-60, 60), -190)
    self.wearer = nil
    self.cooling = 30
  elseif ticks % 20 == 0 then
    self.wearer.player:score(1)
    effects.stars(self.crown.Position, "#ffffff", 2)
  end
end

function Crown:wear(doll)
  local head, angle = doll.head.Position, doll.head.Rotation.angle
  self.crown:set {
    Position = { head.x + 28 * math.sin(angle), head.y - 28 * math.cos(angle) },
    Rotation = angle, Velocity = doll.head.Velocity,
  }
  self.weld = shoal.spawn { Weld = { a = self.crown, b = doll.head } }
  self.wearer = doll
end

function Crown:goal(player)
  if self.wearer == player.doll then return 640 + 480 * math.sin(shoal.tick() / 110), 0 end
  if not self.crown:alive() then return 640, math.huge end
  return self.crown.Position.x, self.crown.Position.y
end

local Cart = class {
  name = "All Aboard", hint = "Ride the runaway cart",
  places = { { 380, 420 }, { 900, 420 }, { 460, 420 }, { 820, 420 } },
}

function Cart:build()
  stage.sky("noon")
  stage.island(150, 520, 300)
  stage.island(1130, 520, 300)
  stage.bridge(300, 980, 520, 34)
  stage.tower(130, 520, 4)
  stage.tower(1150, 520, 4)
  self.cart, self.axles = stage.cart(640, 552)
  self.heading = math.random(2) * 2 - 3
end

function Cart:tick(ticks)
  local at = self.cart.Position
  if (at.x - 640) * self.heading > 390 then self.heading = -self.heading end
  for _, axle in ipairs(self.axles) do
    axle.Wheel.speed = axle.Wheel.speed + 0.06 * (8 * self.heading - axle.Wheel.speed)
  end
  for _, player in ipairs(self.players) do
    if ticks % 20 == 0 and player:awake() and player.doll.ground == self.cart then
      player:score(1)
      effects.stars(player.doll.head.Position, player.color, 2)
    end
  end
end

function Cart:stop()
  for _, axle in ipairs(self.axles) do axle.Wheel.speed = 0 end
end

function Cart:goal(player)
  return self.cart.Position.x + 36 * player.seat - 90, self.cart.Position.y - 60
end

local Stars = class {
  name = "Starfall", hint = "Catch the stars, and mind the wrecking ball",
  places = { { 130, 430 }, { 1150, 430 }, { 240, 430 }, { 1040, 430 } },
}

function Stars:build()
  stage.sky("night")
  for _, x in ipairs { 0, 1280 } do stage.island(x, 470, 150) end
  for _, x in ipairs { 220, 1060 } do stage.island(x, 520, 300) end
  stage.island(640, 610, 150)
  stage.tower(640, 511, 1)
  local seesaw = stage.spawn {
    Position = { 640, 520 }, Collider = { size = { 520, 18 }, layer = "ground" },
    RigidBody = { mass = 14, friction = 0.9 }, Sprite = stage.sprite("seesaw", 1),
  }
  shoal.spawn { Hinge = { a = seesaw, at = { 640, 520 }, lower = -0.28, upper = 0.28, spring = 0.5, damping = 0.4 } }
  stage.spawn { Position = { 640, 566 }, Scale = 2, Sprite = stage.sprite("post", 0, "#a87848") }
  local wrecker = stage.spawn {
    script = "wrecker", Position = { 240, 210 },
    Collider = { radius = 36, layer = "toy" }, RigidBody = { mass = 60 }, Sprite = stage.sprite("wrecker", 6),
    Rope = { end_ = { 640, -60 }, width = 4, tint = "#b8b0d8", filter = "smooth" }, Occluder = { radius = 36 },
  }
  shoal.spawn { Distance = { a = wrecker, to = { 640, -60 } } }
  self.wrecker = wrecker
end

shoal.script("wrecker", {
  Began = function(self, contact)
    local doll = contact.other:alive() and contact.other.state.doll
    if doll then doll:daze(self.Velocity.x) end
  end,
})

function Stars:tick(ticks)
  -- A push at the bottom of each swing makes up for what the ball has hit.
  local speed = self.wrecker.Velocity.x
  if math.abs(self.wrecker.Position.x - 640) < 100 and math.abs(speed) < 640 then self.wrecker:impulse(2 * speed, 0) end

  if ticks % 30 == 1 then
    prize("star", math.random(130, 1150), -20, { mass = 0.3, gravity_scale = 0.35, restitution = 0.5, spin = 3 })
  end
  for _, star in ipairs(shoal.group("prize")) do
    for _, player in ipairs(self.players) do
      if player:awake() and near(player.doll.torso.Position, star.Position, 56) then
        player:score(1)
        effects.stars(star.Position, player.color, 8)
        star:despawn()
        break
      end
    end
  end
end

function Stars:goal(player)
  local at = player.doll.torso.Position
  local best = { x = self.places[player.seat][1], y = at.y, cost = math.huge }
  for _, star in ipairs(shoal.group("prize")) do
    local there = star.Position
    local cost = math.abs(there.x - at.x) + math.abs(there.y - at.y) / 2
    if there.y < 580 and cost < best.cost then best = { x = there.x, y = there.y, cost = cost } end
  end
  return best.x, best.y
end

local Podium = class { places = { { 430, 470 }, { 850, 470 }, { 250, 470 }, { 1030, 470 } } }

function Podium:build()
  stage.sky("night")
  stage.spawn(look.spotlight(240, 640, 340, "#ffd890"))
  stage.spawn(look.spotlight(1040, 640, 340, "#ff90d0"))
  stage.island(150, 560, 300)
  stage.island(1130, 560, 300)
  stage.bridge(300, 980, 560, 30)
  stage.island(640, 400, 150)
  stage.tower(100, 560, 3)
  stage.tower(1180, 560, 3)
end

return { Towers, Crown, Cart, Stars, podium = Podium }
