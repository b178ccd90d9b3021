-- Decks that are shuffled, dealt, sorted and named.
local seed, tally, best = 7, {}, 0
local function random(n)
  seed = seed * 48271 % 2147483647
  return seed % n + 1
end
for _ = 1, 300 do
  local deck = {}
  for suit in ("clubs hearts spades diamonds"):gmatch("%a+") do
    for rank = 1, 13 do table.insert(deck, random(#deck + 1), { suit = suit, rank = rank }) end
  end
  while #deck >= 5 do
    local hand, names = {}, {}
    for i = 1, 5 do hand[i] = table.remove(deck) end
    table.sort(hand, function(a, b) return a.suit < b.suit or a.suit == b.suit and a.rank < b.rank end)
    for i, card in ipairs(hand) do names[i] = ("%02d%s"):format(card.rank, card.suit:sub(1, 1):upper()) end
    local name = table.concat(names, " ", 1, 2)
    tally[name] = (tally[name] or 0) + 1
    best = math.max(best, tally[name])
  end
end
print(best)
