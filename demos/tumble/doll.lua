-- A ragdoll of ten bodies. Awake, it rides on a spring above the ground, and springs in
-- its hinges pose it. Dazed, it has only the limits of its hinges.

local effects = require "effects"
local look = require "look"
local stage = require "stage"

local Doll = {}
Doll.__index = Doll

local MASS = 6.2   -- of all its parts
local HEIGHT = 53  -- from the ground to the middle of the torso
local SPEED, JUMP = 270, 640
local MUSCLE = 9   -- swings a second of a hinge's spring
local RELOAD, DAZE, GRACE = 50, 65, 60 -- ticks

local function clamp(value, limit) return math.max(-limit, math.min(value, limit)) end

-- Returns the layers that a seat's doll and balls meet: all but their own.
local function mask_of(seat) return (("ground toy p1 p2 p3 p4"):gsub(" p" .. seat, "")) end

function Doll.new(player, x, y)
  local self = setmetatable({
    player = player, parts = {}, hinges = {}, arms = {}, legs = {},
    facing = x < 640 and 1 or -1, stride = 0, dazed = 0, grace = GRACE, reload = 0, takeoff = 0,
  }, Doll)
  self.torso = self:part("torso", x, y, { size = { 28, 36 }, radius = 12 }, 3.5, 4)
  self.torso.tag = "doll" .. player.seat
  self.head = self:part("head" .. player.seat, x, y - 32, { radius = 18 }, 0.7, 5)
  self.head.Sprite.tint = "#ffffff"
  self.head.Occluder = { radius = 18 }
  self.torso.Occluder = { size = { 24, 34 } }
  self.torso.Light = look.aura()
  self:hinge(self.head, self.torso, x, y - 17, 0.6)
  for side = -1, 1, 2 do
    self.arms[side] = self:limb("arm", x + 13 * side, y - 11, 10, 15, 3)
    self.legs[side] = self:limb("leg", x + 7 * side, y + 13, 12, 18, 1.5)
  end
  return self
end

function Doll:part(image, x, y, shape, mass, layer)
  local seat = self.player.seat
  local part = stage.spawn {
    Position = { x, y }, Shape = shape, Collider = { layer = "p" .. seat, mask = mask_of(seat) },
    RigidBody = { mass = mass, friction = 0.15, spin_damping = 1 },
    Sprite = stage.sprite(image, layer, self.player.color), state = { doll = self },
  }
  table.insert(self.parts, part)
  return part
end

function Doll:hinge(a, b, x, y, limit)
  local joint = shoal.spawn { Hinge = { a = a, b = b, at = { x, y }, lower = -limit, upper = limit, spring = MUSCLE, damping = 1 } }
  table.insert(self.hinges, joint)
  return joint
end

-- Hangs two bones from a point of the torso, and returns their hinges.
function Doll:limb(image, x, y, width, length, limit)
  local shape = { size = { width, length + 6 }, radius = width / 2 }
  local upper = self:part(image, x, y + length / 2, shape, 0.25, 3)
  local lower = self:part(image, x, y + length * 1.5, shape, 0.25, 3)
  return { root = self:hinge(upper, self.torso, x, y, limit), bend = self:hinge(lower, upper, x, y + length, 1.8) }
end

function Doll:despawn()
  for _, part in ipairs(self.parts) do part:despawn() end
end

-- Changes the velocity of every part alike.
function Doll:kick(x, y)
  for _, part in ipairs(self.parts) do
    local velocity = part.Velocity
    velocity.x, velocity.y = velocity.x + x, velocity.y + y
  end
end

function Doll:set_awake(awake)
  for _, joint in ipairs(self.hinges) do joint.Hinge.spring = awake and MUSCLE or 0 end
  self.head.Sprite.image = (awake and "art/head%d.png" or "art/dazed%d.png"):format(self.player.seat)
end

-- Knocks it off its feet, to the left if the direction is negative.
function Doll:daze(direction)
  if self.grace > 0 then return end
  local side = direction < 0 and -1 or 1
  self.dazed = DAZE
  self.grace = DAZE + GRACE
  self.ground = nil
  self:set_awake(false)
  self:kick(170 * side, -330)
  self.torso.RigidBody.spin = 22 * side
  effects.stars(self.head.Position, "#ffffff", 8)
  effects.sound("bonk", 0.8 + self.player.seat / 10)
  effects.shake(5)
  look.hit(self)
end

-- Holds the torso above what is underfoot, and presses on that in return.
function Doll:stand()
  local at = self.torso.Position
  local hit = self.takeoff == 0 and shoal.space.raycast(at.x, at.y, at.x, at.y + HEIGHT + 12, { mask = "ground toy" })
  self.ground = hit and hit.entity or nil
  if not hit then return end

  local moving = self.ground.Velocity
  local falling = self.torso.Velocity.y - (moving and moving.y or 0)
  local lift = math.max(0, math.min(20 + 4 * (HEIGHT - hit.dist) + 0.25 * falling, 110))
  self:kick(0, -lift)
  if moving then self.ground:impulse_at(0, MASS * math.min(lift, 45), hit.point.x, hit.point.y) end
end

function Doll:walk(x)
  local moving = self.ground and self.ground.Velocity
  local wanted = x * SPEED + (moving and moving.x or 0)
  self:kick(clamp(wanted - self.torso.Velocity.x, self.ground and 32 or 14), 0)
  if math.abs(x) > 0.2 then self.facing = x < 0 and -1 or 1 end
  self.stride = self.stride + 0.28 * x

  local upright = 22 * (0.16 * x - self.torso.Rotation.angle)
  self.torso.RigidBody.spin = clamp(upright, 16)
end

function Doll:jump()
  self:kick(0, -JUMP - self.torso.Velocity.y)
  self.takeoff = 12
  effects.sound("jump", 0.8 + self.player.seat / 10)
end

function Doll:throw(high)
  local at, seat = self.torso.Position, self.player.seat
  stage.spawn {
    script = "ball", groups = { "loose" }, state = { player = self.player },
    Position = { at.x + 10 * self.facing, at.y - 20 },
    Velocity = high and { 340 * self.facing, -860 } or { 680 * self.facing, -230 },
    Collider = { radius = 13, layer = "p" .. seat, mask = mask_of(seat) },
    RigidBody = { mass = 2.5, restitution = 0.4, bullet = true, spin = 12 * self.facing },
    Sprite = stage.sprite("ball", 5, self.player.color),
    Light = look.gleam(self.player.color, 120), Trail = look.streak(self.player.color, 22),
  }
  self.reload = RELOAD
  effects.sound("throw")
end

function Doll:pose(x)
  self.head.Sprite.flip_x = self.facing < 0
  for side = -1, 1, 2 do
    local swing = side * math.sin(self.stride) * math.abs(x)
    local arm, leg = -0.5 * side - swing, -0.12 * side + 0.9 * swing
    if not self.ground then arm, leg = -2.3 * side, -0.6 * side end
    if self.cheering then arm = side * (0.4 * math.sin(shoal.tick() / 4) - 2.3) end
    if self.reload > RELOAD - 14 and side == self.facing then arm = -2 * side end
    self.arms[side].root.Hinge.rest = arm
    self.legs[side].root.Hinge.rest = leg
    self.legs[side].bend.Hinge.rest = self.facing * math.max(0, swing * self.facing + 0.2)
  end
end

-- Plays one tick. The intent has x and y from -1 to 1, and the booleans jump and throw.
function Doll:tick(intent)
  self.grace = math.max(self.grace - 1, 0)
  self.reload = math.max(self.reload - 1, 0)
  self.takeoff = math.max(self.takeoff - 1, 0)
  if self.dazed > 0 then
    self.dazed = self.dazed - 1
    if self.dazed == 0 then self:set_awake(true) end
    return
  end
  self:stand()
  self:walk(intent.x)
  if intent.jump and self.ground then self:jump() end
  if intent.throw and self.reload == 0 then self:throw(intent.y < -0.5) end
  self:pose(intent.x)
end

-- A ball dazes the doll that it meets first, and claims the tower that it hits.
shoal.script("ball", {
  start = function(self) self:after(1.8, "pop") end,
  pop = function(self)
    effects.puff(self.Position, self.state.player.color)
    self:despawn()
  end,
  Began = function(self, contact)
    if not contact.other:alive() then return end
    local struck = contact.other.state
    if struck.doll and not self.state.spent then struck.doll:daze(contact.other.Position.x - self.Position.x) end
    if struck.tower then struck.tower.claimant = self.state.player end
    self.state.spent = true
  end,
})

return Doll
