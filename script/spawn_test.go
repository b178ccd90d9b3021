package script_test

import "testing"

func TestAScaleStartsFromOne(t *testing.T) {
	start(t, onStart(`
		for _, scale in ipairs { {}, true, { x = 2 }, 3, { 0, 0 } } do print(shoal.spawn { Scale = scale }.Scale) end
		local e = shoal.spawn { Scale = 5 }
		e.Scale = {}
		print(e.Scale)`)).play(1).
		printed("{x = 1, y = 1}", "{x = 1, y = 1}", "{x = 2, y = 1}", "{x = 3, y = 3}", "{x = 0, y = 0}", "{x = 1, y = 1}")
}

func TestAKeptHandleOrViewStaysDeadHoweverOftenItsIndexIsUsed(t *testing.T) {
	start(t, onStart(`
		local first = shoal.spawn { Position = {} }
		local view = first.Position
		first:despawn()
		local revived = 0
		for _ = 1, 2 ^ 17 + 5 do
			local e = shoal.spawn { Position = {} }
			if first:alive() or e.Position == view then revived = revived + 1 end
			e:despawn()
		end
		print(revived)`)).play(1).printed("0")
}

func TestAPrefabIsTheSameWhateverIsSetOnItsCopy(t *testing.T) {
	start(t, `
		shoal.script("loud", { start = function(self) print(self.name, self.tag, table.concat(self.groups, ","), self.Position.x, self.state.hp) end })
		shoal.prefab("orc", { Position = 1, name = "Ug", tag = "boss", groups = "foes", script = "loud", state = { hp = 3 } })`+
		onStart(`
		shoal.spawn("orc").state.hp = 0
		shoal.spawn("orc", { Position = 2 })
		shoal.spawn("orc", { Position = 3, name = "Og" })
		print(pcall(shoal.spawn, "orc", { Position = "far" }) or #shoal.group("orc"))`)).play(1).
		printed("Ug boss foes,orc 1 3", "Ug boss foes,orc 2 3", "Og boss foes,orc 3 3", "3")
}

func TestAFaultInATableSpawnsNothing(t *testing.T) {
	start(t, onStart(`
		for _, spec in ipairs { { Position = 1, Velocity = "fast" }, { Position = 1, Velocty = 1 }, { 1, Position = 1 } } do
			print(pcall(shoal.spawn, spec) or shoal.count("Position"))
		end`)).play(1).printed("0", "0", "0")
}
