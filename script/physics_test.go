package script_test

import (
	"strings"
	"testing"
)

func TestRigidBodiesFromLua(t *testing.T) {
	start(t, `
shoal.physics.set { gravity = { 0, 320 }, meter = 32, sleep = false }
local seen = {}
shoal.on("start", function()
  shoal.spawn { Position = { 0, 116 }, Collider = { size = { 2000, 32 } } }
  local crate = shoal.spawn { name = "crate", Position = { 0, 0 }, Collider = { size = 32 }, RigidBody = { restitution = 0.5 } }
  assert(crate.Velocity.x == 0 and crate.Rotation.angle == 0 and math.abs(crate:mass() - 1) < 1e-6)
  local bob = shoal.spawn { name = "bob", Position = { 400, -100 }, Velocity = { 0, 5 }, Collider = { radius = 8 }, RigidBody = {} }
  assert(bob.Velocity.y == 5)
  shoal.spawn { Hinge = { a = bob, at = { 300, -100 } } }
  local late = shoal.spawn { RigidBody = { gravity_scale = 0 }, Velocity = { 3, 0 }, Position = { -300, 0 }, Shape = { size = { 16, 48 }, radius = 8 } }
  late:impulse(late:mass() * 7, 0)
  assert(math.abs(late.Velocity.x - 10) < 1e-4)
  local ell = shoal.spawn { Position = { -500, 0 }, RigidBody = {}, Shape = { { corners = { {0,0}, {64,0}, {64,32}, {32,32}, {32,64}, {0,64} } } } }
  assert(math.abs(ell:mass() - 3) < 1e-5)
  shoal.spawn { Weld = { a = ell, strength = 10 } }
end)
shoal.on("Began", function(c) if c.impulse > 100 then seen.hit = c.point.y end end)
shoal.on("Stayed", function(c) seen.stayed = true end)
shoal.on("Broke", function(b) seen.broke = b.force end)
local ticks = 0
shoal.system("check", function()
  ticks = ticks + 1
  if ticks < 300 then return end
  local crate, bob = shoal.find("crate"), shoal.find("bob")
  assert(math.abs(crate.Position.y - 84) < 0.1 and #crate:contacts() == 1, crate.Position.y)
  assert(math.abs(math.sqrt((bob.Position.x - 300) ^ 2 + (bob.Position.y + 100) ^ 2) - 100) < 0.2)
  assert(math.abs(seen.hit - 100) < 1 and seen.stayed and seen.broke > 10)
  assert(shoal.space.raycast(0, 0, 0, 200).entity == crate)
  shoal.physics.set { gravity = { 0, 0 } }
end)
`).play(302)
}

func TestASleepingBodyFallsWhenAScriptDigsItsTile(t *testing.T) {
	start(t, `shoal.physics.set { gravity = { 0, 320 } }`+onStart(`
		map = shoal.map.make { image = "tiles.png", width = 16, height = 16, solid = { 1 }, tiles = { { 1, 1, 1 } } }
		crate = shoal.spawn { Position = { 24, -5 }, Collider = { size = 10 }, RigidBody = {} }`)+
		after("90", `print(crate.RigidBody.asleep) shoal.map.set_tile(map, "tiles", 1, 0, 0)`)+
		after("120", `print(crate.Position.y > 16)`)).play(121).printed("true", "true")
}

func TestABadBodyFromLuaNamesItsEntity(t *testing.T) {
	g := start(t, `shoal.on("start", function() shoal.spawn { Position = { 0, 0 }, Collider = { size = { 32, 0 } }, RigidBody = {} } end)`)
	if err := g.Step(2); err == nil || !strings.Contains(err.Error(), "the RigidBody of entity") || !strings.Contains(err.Error(), "no area") {
		t.Fatal(err)
	}
}

const fallingCrate = `shoal.on("start", function()
  shoal.spawn { Position = { 0, 116 }, Collider = { size = { 2000, 32 } } }
  shoal.spawn { name = "crate", Position = { 0, 0 }, Collider = { size = 32 }, RigidBody = {} }
end)
`

func TestACoroutineMayWaitForABodyThatStays(t *testing.T) {
	start(t, fallingCrate+onStart(`shoal.run(function() print(math.abs(shoal.wait_for("Stayed").point.y - 100) < 2) end)`)).play(90).printed("true")
}

func TestAReloadForgetsPhysicsSettingsWhoseLineIsGone(t *testing.T) {
	const show = `shoal.system("show", function() if shoal.tick() % 100 == 99 then print(shoal.find("crate").Position.y > 80) end end)`
	e := startEditing(t, "shoal.physics.set { gravity = { 0, 0 }, sleep = false }\n"+fallingCrate+show)
	e.play(100)
	e.save("main.lua", fallingCrate+show).play(100).printed("false", "true")
}

func TestClientsSeeRigidBodiesTopple(t *testing.T) {
	server, ann, _, run := match(t, `
		shoal.net.enable()
		shoal.on("start", function()
			shoal.spawn { Position = { 0, 116 }, Collider = { size = { 2000, 32 } } }
			shoal.spawn { tag = "post", Position = { 0, 40 }, Rotation = 0.4, Collider = { size = { 10, 100 } }, RigidBody = {} }
		end)
		shoal.system("show", function()
			if shoal.tick() ~= 300 then return end
			for e in shoal.each("RigidBody") do print(("%.0f %.1f"):format(e.Position.y, e.Rotation.angle)) end
		end)`)
	run(340)
	server.printed("95 1.6")
	ann.printed("95 1.6")
}

func TestALoneNumberForGravityPullsStraightDown(t *testing.T) {
	start(t, "shoal.physics.set { gravity = 600 }\n"+fallingCrate+onStart(`shoal.after(0.25, function()
		local v = shoal.find("crate").Velocity
		print(v.x, v.y > 130 and v.y < 170)
	end)`)).play(20).printed("0 true")
}
