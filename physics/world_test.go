package physics

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func TestContactEventsHaveAPointAndAnImpulse(t *testing.T) {
	l := newLab(t)
	began, stayed, ended := heard[collision.Began](l), heard[collision.Stayed](l), heard[collision.Ended](l)
	ground := l.terrain(tiles(40)...)
	ball := l.throw(l.body(xy(100, -12), collision.Circle(10), RigidBody{Mass: 2}), 100, 400)
	l.run(120)
	l.require(len(began()) == 1 && len(ended()) == 0 && len(stayed()) > 110, "from tile to tile: %d began, %d stayed, %d ended", len(began()), len(stayed()), len(ended()))
	c, _ := began()[0].Of(ball)
	l.require(c.B == ground && c.Normal == xy(0, -1), "the contact is %+v", c)
	l.near("the point", c.Point.Dist(xy(100.5, 0)), 0, 1)
	l.near("the impulse", c.Impulse, 800, 20)
	contacts := ecs.ReadResource[collision.Contacts](l.w)
	c, ok := contacts.Find(ground, ball)
	l.require(ok && c.A == ground && len(contacts.AppendOf(nil, ball)) == 1, "the contact is not found")
	l.near("the impulse of its weight", c.Impulse, 2*gravity*tick, 0.1)
	l.w.Despawn(ball)
	l.run(1)
	l.require(len(ended()) == 1 && ended()[0].LayerA == collision.Default, "after a despawn: %v", ended())
}

func TestLayersAndSensors(t *testing.T) {
	l := newLab(t)
	began := heard[collision.Began](l)
	l.static(xy(0, 100), collision.Box(900, 8).On(2, 2))
	zone := l.static(xy(0, 200), collision.Collider{Size: xy(900, 1), Sensor: true})
	l.static(xy(0, 416), collision.Box(900, 32))
	slow, fast := l.crate(0, 0), l.throw(l.body(xy(100, 0), collision.Box(4, 4), RigidBody{}), 0, 5000)
	feeler := l.body(xy(0, 300), collision.Collider{Size: xy(20, 20), Sensor: true}, RigidBody{Kinematic: true, Spin: 1})
	l.run(120)
	l.near("the place", l.at(slow).Y, 384, 0.1)
	for _, pair := range [][2]ecs.Entity{{slow, zone}, {fast, zone}, {slow, feeler}} {
		l.require(slices.ContainsFunc(began(), func(b collision.Began) bool {
			c, ok := b.Of(pair[0])
			return ok && c.B == pair[1]
		}), "%v did not meet", pair)
	}
}

func TestQueriesSeeTurnedBodies(t *testing.T) {
	l := newLab(t, weightless)
	diamond := set(l, l.crate(100, 0), motion.Rotation{Angle: math.Pi / 4})
	capsule := set(l, set(l, l.crate(0, 200), Capsule(20, 100)), motion.Rotation{Angle: math.Pi / 2})
	space := collision.SpaceOf(l.w)
	space.Refresh()
	hit, _ := space.Raycast(geom.Ray{Dir: xy(1, 0)}, 1000, collision.Filter{})
	l.require(hit.Entity == diamond, "the ray hit %v", hit)
	l.near("the distance", hit.Dist, 100-16*math.Sqrt2, 0.01)
	l.require(len(space.AppendAt(nil, xy(115, 15), collision.Filter{})) == 0, "a corner of the unturned box is found")
	for point, want := range map[geom.Vec2]float32{xy(80, 200): 30, xy(10, 230): 20} {
		hit, _ = space.Nearest(point, 50, collision.Filter{})
		l.require(hit.Entity == capsule, "the nearest is %v", hit)
		l.near("the distance", hit.Dist, want, 0.01)
	}
	BodiesOf(l.w).Explode(xy(0, 0), 155, 100, collision.Filter{})
	l.run(60)
	l.near("the speed from the blast", l.velocity(diamond).X, 50, 0.1)
	l.require(l.velocity(capsule) == geom.Vec2{} && len(space.AppendAt(nil, xy(150, 0), collision.Filter{})) == 1, "the query does not follow")
}

func (l lab) walker(x, y float32) ecs.Entity {
	return set(l, set(l, l.static(xy(x, y), collision.Box(20, 40)), motion.Velocity{}), collision.Body{Gravity: 900})
}

func TestAWalkerStandsOnRidesAndPushesBodies(t *testing.T) {
	l := newLab(t)
	l.floor()
	crate, heavy := l.crate(50, -16), l.body(xy(1050, -16), collision.Box(32, 32), RigidBody{Mass: 200})
	pusher, stopped := l.walker(0, -20), l.walker(1000, -20)
	raft := l.throw(l.body(xy(-2000, -200), collision.Box(200, 16), RigidBody{Kinematic: true}), 40, -10)
	rider := l.walker(-2000, -240)
	seesaw := l.body(xy(2000, -30), collision.Box(300, 8), RigidBody{})
	spawn(l, Hinge{A: seesaw, At: l.at(seesaw)})
	sitter := l.walker(2100, -54)
	hat, wearer := l.crate(3000, -100), l.walker(3000, -20)
	l.run(30)
	offset := l.at(rider).Sub(l.at(raft))
	l.run(120, func() {
		get[motion.Velocity](l, pusher).X = 100
		get[motion.Velocity](l, stopped).X = 100
		l.require(get[collision.Body](l, rider).Floor == raft, "the rider lost its floor")
		l.require(!get[collision.Body](l, wearer).Crushed, "it is crushed")
	})
	l.require(l.at(crate).X > 180 && l.at(pusher).X < l.at(crate).X-25, "the crate is at %v, and the walker at %v", l.at(crate), l.at(pusher))
	l.near("the heavy crate", l.at(heavy).X, 1050, 1)
	l.near("the rider", l.at(rider).Sub(l.at(raft)).Dist(offset), 0, 0.05)
	l.require(l.angle(seesaw) > 0.15 && get[collision.Body](l, sitter).Floor == seesaw, "the seesaw is at %g", l.angle(seesaw))
	l.near("the crate on its head", l.at(hat).Y, -56, 0.5)
}

func TestASolidLiftCarriesBodies(t *testing.T) {
	l := newLab(t)
	driven := l.throw(set(l, l.static(xy(0, 8), collision.Box(200, 16)), collision.Solid{}), 20, -30)
	placed := set(l, l.static(xy(900, 8), collision.Box(200, 16)), collision.Solid{})
	a, b := l.crate(0, -16), l.crate(900, -16)
	l.run(60)
	l.require(l.rigid(b).Asleep, "it is awake")
	l.run(120, func() { get[motion.Position](l, placed).X += 0.5 })
	l.near("the first", l.at(a).Sub(l.at(driven)).Dist(xy(0, -24)), 0, 2)
	l.near("the second", l.at(b).Sub(l.at(placed)).Dist(xy(0, -24)), 0, 3)
}

func TestABulletKnocksABody(t *testing.T) {
	l := newLab(t, weightless)
	crate := l.crate(300, 0)
	struck := heard[collision.Struck](l)
	bullet := set(l, l.throw(l.static(xy(0, 0), collision.Circle(2)), 6000, 0), collision.Swept{})
	set(l, bullet, Pusher{Mass: 0.01})
	l.run(5)
	l.require(len(struck()) == 1 && struck()[0].B == crate, "it struck %v", struck())
	l.near("the speed", l.velocity(crate).X, 6000*0.01/1.01, 0.01)
}

func TestRemovingTheRigidBodyLeavesAPlainCollider(t *testing.T) {
	l := newLab(t)
	e := l.crate(0, 0)
	l.run(30)
	ecs.StoreOf[RigidBody](l.w).Remove(e)
	l.run(2)
	speed, from := l.velocity(e), l.at(e)
	l.run(60)
	l.near("the way", l.at(e).Dist(from.Add(speed)), 0, 0.01)
	l.require(len(collision.SpaceOf(l.w).AppendAt(nil, l.at(e), collision.Filter{})) == 1, "it is not found")
}

func TestBadInputIsAnErrorThatNamesTheEntity(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(l lab, e ecs.Entity) ecs.Entity{
		"it has no area":      func(l lab, e ecs.Entity) ecs.Entity { return set(l, e, collision.Box(32, 0)) },
		"give it a Collider":  func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, RigidBody{}) },
		"part 1 of its Shape": func(l lab, e ecs.Entity) ecs.Entity { return set(l, e, Outline(xy(0, 0), xy(1, 1), xy(2, 2))) },
		"crosses itself": func(l lab, e ecs.Entity) ecs.Entity {
			return set(l, e, Outline(xy(0, 0), xy(9, 9), xy(9, 0), xy(0, 9)))
		},
		"its velocity is NaN": func(l lab, e ecs.Entity) ecs.Entity { return l.throw(e, nan, 0) },
		"its angle is +Inf":   func(l lab, e ecs.Entity) ecs.Entity { return set(l, e, motion.Rotation{Angle: inf}) },
		"its mass is -1":      func(l lab, e ecs.Entity) ecs.Entity { return set(l, e, RigidBody{Mass: -1}) },
		"its mass is 0":       func(l lab, e ecs.Entity) ecs.Entity { get[RigidBody](l, e).Density = 0; return e },
		"its friction is NaN": func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Surface{Friction: nan}) },
		"a joint cannot move a Body": func(l lab, e ecs.Entity) ecs.Entity {
			walker := spawn(l, motion.Position{X: 500})
			set(l, walker, motion.Velocity{})
			set(l, walker, collision.Box(8, 8))
			set(l, walker, collision.Body{})
			return spawn(l, Hinge{A: walker})
		},
		"a Body, which a Platformer brings, would move it": func(l lab, e ecs.Entity) ecs.Entity { return set(l, e, collision.Body{}) },
		"its A must be":        func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Hinge{B: e}) },
		"A and B are the same": func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Weld{A: e, B: e}) },
		"is above its upper":   func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Slider{A: e, Lower: 2, Upper: 1}) },
		"its point is NaN":     func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Hinge{A: e, At: xy(nan, 0)}) },
		"its length is -5":     func(l lab, e ecs.Entity) ecs.Entity { return spawn(l, Distance{A: e, Length: -5}) },
	} {
		t.Run(want, func(t *testing.T) {
			l := newLab(t)
			l.floor()
			other, e := l.crate(0, -16), l.crate(0, -48)
			l.run(5)
			bad := spoil(l, e)
			for range 2 {
				err := l.app.Step(1)
				l.require(err != nil && strings.Contains(err.Error(), want) && strings.Contains(err.Error(), "entity "+bad.String()), "the error is %v", err)
			}
			l.w.Despawn(bad)
			l.run(30)
			l.near("the other", l.at(other).Y, -16, 0.1)
		})
	}
}

func TestAHeapOnOneSpotIsRefused(t *testing.T) {
	l := newLab(t)
	for range 2000 {
		l.crate(0, 0)
	}
	err := l.app.Step(1)
	l.require(err != nil && strings.Contains(err.Error(), "on one spot"), "the error is %v", err)
}

func TestEachBodysContactsAreThoseOfTheWholeList(t *testing.T) {
	l := newLab(t)
	bodies := []ecs.Entity{l.terrain(tiles(40)...)}
	for i := range 60 {
		bodies = append(bodies, l.crate(float32(100+i%6*30+i/6*3), float32(-20-i/6*34)))
	}
	contacts := ecs.ReadResource[collision.Contacts](l.w)
	var taken ecs.Snapshot
	for round := range 12 {
		l.run(15)
		switch round {
		case 4:
			l.w.Snapshot(&taken)
		case 8:
			contacts.AppendOf(nil, bodies[0]) // so that an index is built, and goes stale
			l.w.Restore(&taken)
		}
		all := contacts.AppendRigid(nil, func(_, _ ecs.Entity) bool { return true })
		l.require(round < 2 || len(all) > 20, "only %d contacts", len(all))
		for _, e := range bodies {
			var want []collision.Contact
			for _, c := range all {
				if c, ok := c.Of(e); ok {
					found, _ := contacts.Find(e, c.B)
					l.require(found == c, "found %+v, not %+v", found, c)
					want = append(want, c)
				}
			}
			l.require(slices.Equal(contacts.AppendOf(nil, e), want), "round %d: the contacts of %v", round, e)
		}
	}
}

func TestAppendAllListsSensorsAndRigidPairsInOneOrder(t *testing.T) {
	l := newLab(t)
	lower := l.crate(0, -16)
	zone := l.static(xy(0, -48), collision.Collider{Size: xy(8, 8), Sensor: true})
	upper := l.crate(0, -48)
	floor := l.floor()
	l.run(90) // by now the crates sleep
	var got [][2]ecs.Entity
	for _, c := range ecs.ReadResource[collision.Contacts](l.w).AppendAll(nil) {
		got = append(got, [2]ecs.Entity{c.A, c.B})
	}
	want := [][2]ecs.Entity{{lower, upper}, {lower, floor}, {zone, upper}}
	l.require(slices.Equal(got, want), "the pairs are %v, not %v", got, want)
}
