package script_test

import "testing"

func TestACloneKeepsItsOwnFamilyInItsTables(t *testing.T) {
	start(t, onStart(`
		local ship = shoal.spawn{}
		local gun = shoal.spawn{parent = ship}
		ship.state.parts = {gun, named = {gun = gun}}
		ship.state.ammo = {[gun] = 7}
		local foes = {shoal.spawn{}, shoal.spawn{}, shoal.spawn{}}
		for i, foe in ipairs(foes) do ship.state.ammo[foe] = i end
		local copy = ship:clone().state
		local own = copy.parts[1]
		print(own ~= gun, copy.parts.named.gun == own, copy.ammo[own], copy.ammo[gun])
		print(copy.ammo[foes[1]], copy.ammo[foes[2]], copy.ammo[foes[3]])`)).
		play(1).printed("true true 7 nil", "1 2 3")
}

func TestANewChildOfAMirroredParentFiresFromItsPlaceAndMirrored(t *testing.T) {
	start(t, `
		shoal.on("start", function()
			for _, side in ipairs{1, -1} do
				shoal.spawn{Position = {500, 300}, Scale = {side, 1}, children = {
					{Position = {}, Rotation = 0, Local = {offset = {10, 0}, angle = 0.5}, Weapon = {auto = true}}}}
			end
		end)
		shoal.on("Fired", function(e) print(e.at.x, e.at.y, ("%.2f %.2f"):format(e.direction.x, e.direction.y)) end)`).
		play(2).printed("510 300 0.88 0.48", "490 300 -0.88 0.48")
}

func TestTheDeadNeitherChaseNorAreSeen(t *testing.T) {
	start(t, `
		local guard, hero
		shoal.on("start", function()
			hero = shoal.spawn{Position = {900, 0}, Findable = {as = "hero"}, Health = {linger = 9}}
			guard = shoal.spawn{Position = {}, Sight = "hero", Health = {linger = 9}, Agent = {tree = "idle"}}
		end)
		local thoughts = 0
		shoal.behavior.action("think", function() thoughts = thoughts + 1 return true end)
		shoal.behavior.tree("idle", {"sequence", "think"})
		shoal.system("check", function()
			if shoal.tick() == 3 then
				print(guard.Sight.seen == hero, thoughts > 0)
				hero.Health.current, guard.Health.current = 0, 0
			elseif shoal.tick() == 5 then
				thoughts = 0
			elseif shoal.tick() == 8 then
				print(guard.Sight.seen, thoughts)
			end
		end)`).play(9).printed("true true", "nil 0")
}

func TestTheColliderOfAChildWithNoScaleIsMirroredAndKeepsItsSize(t *testing.T) {
	start(t, `local knight, sword
		shoal.on("start", function()
			knight = shoal.spawn{Position = {}, Scale = {2, 2}}
			sword = shoal.spawn{parent = knight, Position = {}, Local = {}, Collider = {size = 4, offset = {10, 0}}}
			shoal.spawn{name = "left", Position = {-10, 0}, Collider = {size = 2}}
			shoal.spawn{name = "right", Position = {10, 0}, Collider = {size = 2}}
		end)
		shoal.system("turn", function()
			if shoal.tick() == 3 then knight.Scale.x = -2 end
		end)
		shoal.on("Began", function(c) print(shoal.tick(), (c.a == sword and c.b or c.a).name) end)`).play(6).printed("0 right", "3 left")
}
