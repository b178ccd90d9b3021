package scripts

import (
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/draw"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/gameplay"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/motion"
	"github.com/shoal/shoal/noise"
	"github.com/shoal/shoal/physics"
	"github.com/shoal/shoal/render"
	"github.com/shoal/shoal/tilemap"
)

// scene is calls.lua as Go sees it.
type scene struct {
	*ecs.World
	a, b, crate ecs.Entity
	level       tilemap.Level

	labels     *ecs.Labels
	positions  *ecs.Store[motion.Position]
	velocities *ecs.Store[motion.Velocity]
	space      *collision.Space

	// Results go here, so that the compiler keeps the work.
	holds  bool
	number float32
	point  geom.Vec2
	entity ecs.Entity
	list   []ecs.Entity
	hit    collision.Hit
}

func sceneOf(w *ecs.World) *scene {
	labels := ecs.LabelsOf(w)
	level, _ := tilemap.LevelsOf(w).Get(labels.Tagged("map"))
	return &scene{
		World: w, a: labels.Tagged("a"), b: labels.Tagged("b"), crate: labels.Tagged("crate"), level: level,
		labels: labels, positions: ecs.StoreOf[motion.Position](w), velocities: ecs.StoreOf[motion.Velocity](w), space: collision.SpaceOf(w),
	}
}

// plain is a call whose Go form needs only the scene's handles.
func plain(lua string, work func(s *scene)) call {
	return call{lua: lua, inGo: func(s *scene) func() { return func() { work(s) } }}
}

// using is a call whose Go form needs one more handle.
func using[H any](lua string, handle func(ecs.Scope) H, work func(s *scene, h H)) call {
	return call{lua: lua, inGo: func(s *scene) func() {
		h := handle(s.World)
		return func() { work(s, h) }
	}}
}

func prefabCall() call {
	return using(`shoal.spawn("shot"):despawn()`, ecs.PrefabsOf, func(s *scene, prefabs *ecs.Prefabs) {
		e, _ := prefabs.Spawn("shot") // Lua's form fails if there is none
		s.Despawn(e)
	})
}

// singleCalls are those of one call, or one use of a field.
func singleCalls() []call {
	action := func(name string) func(ecs.Scope) input.Action {
		return func(s ecs.Scope) input.Action { return input.ActionOf(s, name) }
	}
	movers := func(s ecs.Scope) *ecs.Nodes[struct{ Entity ecs.Entity }] {
		return ecs.NodesOf[struct{ Entity ecs.Entity }](s, ecs.With[motion.Velocity](), ecs.Without[ecs.Frozen]())
	}
	east := geom.Ray{Origin: geom.XY(20, 0), Dir: geom.XY(1, 0)}
	const enemies = collision.Layers(4)
	return []call{
		plain(`a:alive()`, func(s *scene) { s.holds = s.Alive(s.a) }),
		plain(`a:is("heroes")`, func(s *scene) { s.holds = s.labels.InGroup(s.a, "heroes") }),
		plain(`a:towards(b)`, func(s *scene) {
			way := geom.Vec2(*s.positions.Get(s.b)).Sub(geom.Vec2(*s.positions.Get(s.a)))
			s.point = way.Unit()
			s.number = way.Len()
		}),
		plain(`shoal.find("a")`, func(s *scene) { s.entity = s.labels.Tagged("a") }),
		plain(`shoal.group("heroes")`, func(s *scene) { s.list = s.labels.AppendMembers(s.list[:0], "heroes") }),
		using(`b:children()`, ecs.TreeOf, func(s *scene, tree *ecs.Tree) {
			for child := range tree.Children(s.b) {
				s.entity = child
			}
		}),
		using(`local _ = b.parent`, ecs.TreeOf, func(s *scene, tree *ecs.Tree) { s.entity = tree.Parent(s.b) }),
		using(`shoal.count("Velocity")`, movers, func(s *scene, n *ecs.Nodes[struct{ Entity ecs.Entity }]) { s.holds = n.Count() > 0 }),
		using(`shoal.tick()`, ecs.ReadResource[app.Clock], func(s *scene, clock *app.Clock) { s.holds = clock.Tick > 0 }),
		using(`math.random()`, ecs.RandOf, func(s *scene, rand *geom.Rand) { s.number = rand.Float32() }),
		plain(`shoal.noise(1.5, 2.5)`, func(s *scene) { s.number = float32(noise.Field{}.At(1.5, 2.5)) }),
		using(`shoal.resource("FriendlyFire")`, ecs.ReadResource[gameplay.FriendlyFire], func(s *scene, r *gameplay.FriendlyFire) { s.holds = r != nil }),

		plain(`local _ = b.Position.x`, func(s *scene) { s.number = s.positions.Get(s.b).X }),
		plain(`a.state.n = 1`, func(s *scene) { s.positions.Get(s.a).X = 0 }),
		plain(`b.Velocity = { 0, 0 }`, func(s *scene) { s.velocities.Set(s.b, motion.Velocity{}) }),
		using(`b.Sprite.flip_x = true`, ecs.StoreOf[render.Sprite], func(s *scene, sprites *ecs.Store[render.Sprite]) { sprites.Get(s.b).FlipX = true }),
		using(`b.Sprite.tint = "#ff8000"`, ecs.StoreOf[render.Sprite], func(s *scene, sprites *ecs.Store[render.Sprite]) {
			sprites.Get(s.b).Tint = draw.Color(0xff8000ff)
		}),
		using(`local _ = a.Collider.layer`, ecs.StoreOf[collision.Collider], func(s *scene, colliders *ecs.Store[collision.Collider]) {
			s.holds = colliders.Get(s.a).Layer != 0
		}),
		using(`b:teleport(30, 40)`, ecs.SenderOf[motion.Teleported], func(s *scene, jumps *ecs.Sender[motion.Teleported]) {
			s.positions.Set(s.b, motion.Position{X: 30, Y: 40})
			jumps.Send(motion.Teleported{Entity: s.b})
		}),

		using(`shoal.input.down("fire")`, action("fire"), func(s *scene, fire input.Action) { s.holds = fire.Down() }),
		using(`shoal.input.axis("move")`, action("move"), func(s *scene, move input.Action) { s.point = move.Axis() }),
		using(`shoal.input.pointer()`, ecs.ReadResource[input.State], func(s *scene, state *input.State) { s.point = state.Pointer(0) }),

		plain(`shoal.space.in_circle(0, 0, 9)`, func(s *scene) { s.list = s.space.AppendInCircle(s.list[:0], geom.Vec2{}, 9, collision.Filter{}) }),
		plain(`shoal.space.nearest(90, 0, 50, "enemy")`, func(s *scene) {
			s.hit, s.holds = s.space.Nearest(geom.XY(90, 0), 50, collision.Filter{Mask: enemies})
		}),
		plain(`shoal.space.raycast(20, 0, 200, 0)`, func(s *scene) { s.hit, s.holds = s.space.Raycast(east, 180, collision.Filter{}) }),
		using(`a:touches(b)`, ecs.ReadResource[collision.Contacts], func(s *scene, contacts *collision.Contacts) { _, s.holds = contacts.Find(s.a, s.b) }),
		using(`crate:impulse(0, 0)`, physics.BodiesOf, func(s *scene, bodies *physics.Bodies) { bodies.Impulse(s.crate, geom.Vec2{}) }),
		plain(`shoal.map.solid_at(map, 4, 904)`, func(s *scene) { s.holds = s.level.SolidAt(geom.XY(4, 904)) }),
		plain(`shoal.map.tile(map, "tiles", 1, 1)`, func(s *scene) { s.holds = s.level.Tile("tiles", 1, 1) > 0 }),
		using(`a:emit("Heal", { amount = 0 })`, ecs.SenderOf[gameplay.Heal], func(s *scene, heals *ecs.Sender[gameplay.Heal]) {
			heals.Send(gameplay.Heal{Target: s.a})
		}),
	}
}

func drawingCalls() []call {
	white := draw.Stroke(draw.White, 0)
	orange := draw.Stroke(0xff8000ff, 1)
	return []call{
		{lua: `shoal.draw.rect(10, 10, 8, 8)`, paint: func(l *draw.List) { l.Rect(geom.RectAt(geom.XY(10, 10), geom.XY(8, 8)), white) }},
		{lua: `shoal.draw.circle(10, 10, 4)`, paint: func(l *draw.List) { l.Circle(geom.XY(10, 10), 4, white) }},
		{lua: `shoal.draw.line(0, 0, 9, 9, "#ff8000", 1)`, paint: func(l *draw.List) { l.Line(geom.Vec2{}, geom.XY(9, 9), orange) }},
	}
}

type ping struct{ Amount float32 }

// pairedCalls do something and undo it, or send an event and handle it.
func pairedCalls() []call {
	type shot struct {
		Position motion.Position
		Velocity motion.Velocity
		Lifetime gameplay.Lifetime
	}
	type timer struct{ Timer gameplay.Timer }
	sendPing := func(s *scene, pings *ecs.Sender[ping]) { pings.Send(ping{1}) }
	return []call{
		plain(`a.Velocity = true a.Velocity = nil`, func(s *scene) {
			s.velocities.Set(s.a, motion.Velocity{})
			s.velocities.Remove(s.a)
		}),
		plain(`b:join("heroes") b:leave("heroes")`, func(s *scene) {
			s.labels.Join(s.b, "heroes")
			s.labels.Leave(s.b, "heroes")
		}),
		using(`shoal.spawn { Position = { i, 0 }, Velocity = { 1, 0 }, Lifetime = 2 }:despawn()`, ecs.BundleOf[shot], func(s *scene, shots *ecs.Bundle[shot]) {
			s.Despawn(shots.Spawn(shot{Velocity: motion.Velocity{X: 1}, Lifetime: gameplay.Lifetime{Seconds: 2}}))
		}),
		using(`shoal.spawn("shot", { Position = { i, 0 } }):despawn()`, ecs.PrefabsOf, func(s *scene, prefabs *ecs.Prefabs) {
			e, _ := prefabs.Spawn("shot")
			s.positions.Set(e, motion.Position{X: 1})
			s.Despawn(e)
		}),
		using(`shoal.after(1, nothing):despawn()`, ecs.BundleOf[timer], func(s *scene, timers *ecs.Bundle[timer]) {
			s.Despawn(timers.Spawn(timer{gameplay.Timer{After: 1}}))
		}),
		using(`shoal.emit("ping")`, ecs.SenderOf[ping], sendPing),
		using(`a:emit("ping", { amount = 1 })`, ecs.SenderOf[ping], sendPing),
		using(`a:emit("Jumped")`, ecs.SenderOf[gameplay.Jumped], func(s *scene, jumps *ecs.Sender[gameplay.Jumped]) { jumps.Send(gameplay.Jumped{}) }),
	}
}
