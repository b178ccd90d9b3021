package script_test

import "testing"

func TestAScriptMakesGridsAndItsWalkersChooseAmongThem(t *testing.T) {
	start(t, `
local boats = {}
shoal.on("start", function()
  local land, sea = shoal.spawn {}, shoal.spawn {}
  shoal.nav.grid(land, 0, 0, 320, 160, 16)
  shoal.nav.grid(sea, 0, 0, 320, 160, 16)
  for y = 8, 152, 16 do shoal.nav.set_cost(sea, 152, y, 0) end
  assert(shoal.nav.cost(sea, 152, 8) == 0 and shoal.nav.cost(land, 152, 8) == 1)
  assert(not select(2, shoal.map.route(sea, 8, 8, 300, 8)))
  assert(select(2, pcall(shoal.nav.set_cost, sea, 8, 8, 256)):find("from 0 to 255"))
  assert(select(2, pcall(shoal.nav.grid, sea, 0, 0, 10, 10, 0)):find("no grid"))
  assert(select(2, pcall(shoal.nav.cost, shoal.spawn {}, 8, 8)):find("no grid"))
  for i, grid in ipairs { land, sea } do
    boats[i] = shoal.spawn { Position = { 8, 8 }, Velocity = {}, Walker = { grid = grid, goal = { 300, 8 }, going = true } }
  end
end)
shoal.system("check", function()
  if shoal.tick() < 200 then return end
  assert(boats[1].Position.x > 299 and not boats[1].Walker.blocked)
  assert(boats[2].Position.x < 144 and boats[2].Walker.blocked)
end)`).play(210)
}
