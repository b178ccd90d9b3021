-- A seat at the party. A bot plays an open one until its player presses a button.

local bot = require "bot"
local Doll = require "doll"
local effects = require "effects"
local stage = require "stage"

local Player = {}
Player.__index = Player

Player.CAST = { { "Miso", "#ff6b5e" }, { "Bobbin", "#55b8ff" }, { "Butter", "#ffcf4a" }, { "Sprout", "#7ddf72" } }
local SWIM = 70 -- ticks from a splash to the next doll

-- Its kind is "Player", "Bot", or "Open" for a bot that gives way.
function Player.new(seat, kind)
  local name, color = unpack(Player.CAST[seat])
  return setmetatable({
    seat = seat, name = name, color = color, points = 0, stars = 0, swim = 0, human = kind == "Player", open = kind == "Open",
  }, Player)
end

-- Gives it a new doll, at its place in a round.
function Player:enter(round)
  local x, y = unpack(round.places[self.seat])
  self.doll = Doll.new(self, x, y)
  effects.puff({ x, y }, self.color)
end

function Player:score(points)
  self.points = self.points + points
  effects.sound("point", 0.8 + self.seat / 8, 0.5)
end

-- Returns its doll if that is on the stage and awake.
function Player:awake()
  return self.doll and self.doll.dazed == 0 and self.doll or nil
end

function Player:intent()
  local input = shoal.input
  local x, y = input.axis("move", self.seat)
  return { x = x, y = y, jump = input.down("jump", self.seat), throw = input.down("throw", self.seat) }
end

function Player:tick(round, playing)
  local intent = self:intent()
  self.human = self.human or self.open and (intent.jump or intent.throw or intent.x ~= 0)

  if not self.doll then
    self.swim = self.swim - 1
    if self.swim <= 0 then self:enter(round) end
  elseif self.doll.torso.Position.y > stage.SEA then
    effects.splash(self.doll.torso.Position.x, 26)
    effects.sound("splash")
    self.doll:despawn()
    self.doll = nil
    self.swim = SWIM
  elseif playing then
    self.doll:tick(self.human and intent or bot.intent(self, round))
  else
    self.doll:tick { x = 0, y = 0, jump = self.human and intent.jump or self.doll.cheering }
  end
end

return Player
