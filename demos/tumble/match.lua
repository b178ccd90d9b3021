-- A match: each round in turn, stars for the best in each, and a winner.

local effects = require "effects"
local Player = require "player"
local rounds = require "rounds"
local stage = require "stage"

-- Its phase is "ready", "play", "result" or "winner".
local match = { players = {} }

local ROUND_TICKS = 20 * 60

local function open(Round, places)
  stage.clear()
  match.round = setmetatable({ players = match.players, places = places }, Round)
  match.round:build()
  for _, player in ipairs(match.players) do
    player.points = 0
    player:enter(match.round)
  end
end

-- Each player wins a star for each rival with fewer points.
local function award()
  for _, player in ipairs(match.players) do
    player.won = 0
    for _, rival in ipairs(match.players) do
      if rival.points < player.points then player.won = player.won + 1 end
    end
    player.stars = player.stars + player.won
    player.total = player.total + player.points
  end
end

local function play(number)
  open(rounds[number])
  match.number = number
  match.ticks_left = ROUND_TICKS
  match.phase = "ready"
  shoal.sleep(2.5)

  match.phase = "play"
  effects.sound("go")
  for ticks = 1, ROUND_TICKS do
    match.round:tick(ticks)
    match.ticks_left = ROUND_TICKS - ticks
    shoal.wait(1)
  end

  match.phase = "result"
  if match.round.stop then match.round:stop() end
  award()
  effects.sound("cheer")
  shoal.sleep(2.5)
end

-- The most stars win. The points of all the rounds settle a tie.
local function celebrate()
  local winner = match.players[1]
  for _, player in ipairs(match.players) do
    if player.stars > winner.stars or player.stars == winner.stars and player.total > winner.total then winner = player end
  end
  local places = { unpack(rounds.podium.places) }
  places[winner.seat] = { 640, 330 }
  open(rounds.podium, places)
  winner.doll.cheering = true
  winner.doll.head.tag = "winner"
  match.winner = winner
  match.phase = "winner"
  effects.sound("cheer", 1.25)
  for i = 1, 120 do
    effects.confetti(math.random(1280), match.players[i % 4 + 1].color)
    shoal.wait(3)
  end
end

local function run()
  while true do
    for _, player in ipairs(match.players) do
      player.stars = 0
      player.total = 0
    end
    for number = 1, #rounds do play(number) end
    celebrate()
  end
end

-- Starts afresh, with each seat's kind of player. With none given, all are open.
function match.begin(seats)
  if match.task then match.task:cancel() end
  match.chosen = seats ~= nil
  for seat = 1, 4 do match.players[seat] = Player.new(seat, seats and seats[seat] or "Open") end
  match.task = shoal.run(run)
end

shoal.system("players", function()
  for _, player in ipairs(match.players) do player:tick(match.round, match.phase == "play") end
end)

return match
