package physics

import (
	"math/rand/v2"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func TestNothingCatchesOnTheJoinsOfTheGround(t *testing.T) {
	const count = 150
	grounds := map[string]func(lab){
		"tiles": func(l lab) { l.terrain(tiles(count)...) },
		"colliders": func(l lab) {
			for _, p := range tiles(count) {
				l.static(p.Box.Center(), collision.Box(16, 16))
			}
		},
		"segments": func(l lab) {
			for i := range count {
				l.terrain(collision.Piece{Corners: []geom.Vec2{xy(float32(i*16), 0), xy(float32(i*16+16), 0)}})
			}
		},
		"wedges": func(l lab) {
			for i := range count {
				x := float32(i * 16)
				l.terrain(collision.Piece{Corners: []geom.Vec2{xy(x, 0), xy(x+16, 0), xy(x+8, 16)}}, collision.Piece{Corners: []geom.Vec2{xy(x+16, 0), xy(x+8, 16), xy(x+24, 16)}})
			}
		},
	}
	shapes := map[string]Shape{
		"box": {[]Part{{Size: xy(40, 20)}}}, "small box": {[]Part{{Size: xy(6, 6), Offset: xy(0, 7)}}}, "ball": {[]Part{{Radius: 10}}},
		"capsule": Capsule(50, 20), "trapezium": Outline(xy(-20, 10), xy(-9, -10), xy(9, -10), xy(20, 10)),
	}
	for groundName, ground := range grounds {
		for shapeName, shape := range shapes {
			for _, speed := range []float32{23, -170, 900} {
				t.Run(groundName+"/"+shapeName, func(t *testing.T) {
					l := newLab(t)
					ground(l)
					e := set(l, l.body(xy(500, -10), collision.Collider{}, RigidBody{}), shape)
					get[RigidBody](l, e).Friction = 0
					l.run(10)
					l.throw(e, speed, 0)
					l.run(100, func() {
						l.near("the speed", l.velocity(e).X, speed, 0.05)
						l.near("the height", l.at(e).Y, -10, 0.05)
					})
					l.near("the way", l.at(e).X, 500+speed*100*tick, 0.1)
				})
			}
		}
	}
}

func TestABallRollsOverASlopeOfPiecesAsOverOne(t *testing.T) {
	var ends [2]geom.Vec2
	for i, width := range []float32{16, 1600} {
		l := newLab(t)
		var pieces []collision.Piece
		for x := float32(0); x < 1600; x += width {
			pieces = append(pieces, collision.Piece{Corners: []geom.Vec2{xy(x, x/4), xy(x+width, (x+width)/4), xy(x+width, 500), xy(x, 500)}})
		}
		l.terrain(pieces...)
		ball := l.body(xy(40, -5), collision.Circle(12), RigidBody{})
		l.run(300)
		ends[i] = l.at(ball)
		l.near("the difference", ends[i].Dist(ends[0]), 0, 0.5)
	}
}

func TestBodiesStayInTheCornersOfATiledPit(t *testing.T) {
	l := newLab(t)
	pieces := tiles(30)
	for i := range 60 {
		pieces = append(pieces, collision.Piece{Box: geom.RectAt(xy(float32(i%2*464), float32(-16-i/2*16)), xy(16, 16))})
	}
	l.terrain(pieces...)
	all := l.scatter(5, 7, 0)
	for _, e := range all {
		get[motion.Position](l, e).X += 240
	}
	for _, sideways := range []float32{-300, 300} {
		SettingsOf(l.w).Gravity.X = sideways
		l.run(300)
		for _, e := range all {
			at := l.at(e)
			l.require(at.X > 16 && at.X < 464 && at.Y < 0, "one is at %v", at)
		}
		for _, c := range ecs.ReadResource[collision.Contacts](l.w).AppendRigid(nil, func(a, b ecs.Entity) bool { return true }) {
			l.near("an overlap", c.Depth, 0, 1.5) // a small body under a pile is squeezed by a pixel
		}
	}
}

func TestAFastOrSpinningBodyDoesNotPassAThinWall(t *testing.T) {
	walls := map[string]func(lab){
		"box":       func(l lab) { l.static(xy(300, 0), collision.Box(1, 40000)) },
		"segment":   func(l lab) { l.terrain(collision.Piece{Corners: []geom.Vec2{xy(300, -20000), xy(300, 20000)}}) },
		"kinematic": func(l lab) { l.body(xy(300, 0), collision.Box(1, 40000), RigidBody{Kinematic: true}) },
		"dynamic":   func(l lab) { l.body(xy(300, 0), collision.Box(1, 40000), RigidBody{Mass: 1e8}) },
		"tiles": func(l lab) {
			var pieces []collision.Piece
			for y := float32(-8000); y < 8000; y += 16 {
				pieces = append(pieces, collision.Piece{Box: geom.RectAt(xy(300, y), xy(2, 16))})
			}
			l.terrain(pieces...)
		},
	}
	shapes := []Shape{{[]Part{{Radius: 2}}}, {[]Part{{Size: xy(4, 4)}}}, {[]Part{{Size: xy(120, 3)}}}, Capsule(4, 60), Outline(xy(-9, -9), xy(20, 0), xy(-9, 9))}
	for name, wall := range walls {
		t.Run(name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(3, 4))
			l := newLab(t, weightless)
			wall(l)
			var all []ecs.Entity
			for i := range 1000 {
				body := RigidBody{Spin: 90*r.Float32() - 45, Bullet: name == "dynamic"}
				e := l.body(xy(200*r.Float32(), float32(i%200)), collision.Collider{}.On(2, 1), body)
				all = append(all, l.throw(set(l, e, shapes[i%len(shapes)]), 200+9000*r.Float32(), 2000*r.Float32()-1000))
			}
			l.run(60)
			for i, e := range all {
				l.require(l.at(e).X < 300, "shape %d got to %v", i%len(shapes), l.at(e))
			}
		})
	}
}

func TestAOneWayPlatformStopsOnlyWhatComesDown(t *testing.T) {
	l := newLab(t)
	l.static(xy(0, 4), collision.Collider{Size: xy(900, 8), OneWay: true})
	up := l.throw(l.crate(0, 100), 0, -400)
	weak := l.throw(l.crate(100, 100), 0, -260)
	down := l.throw(l.crate(200, -200), 0, 2000)
	l.run(240)
	l.near("the one that jumped through", l.at(up).Y, -16, 0.1)
	l.near("the one that fell", l.at(down).Y, -16, 0.1)
	l.require(l.at(weak).Y > 200, "the one that fell short is at %v", l.at(weak))
}

func TestSurfaces(t *testing.T) {
	l := newLab(t)
	set(l, l.static(xy(0, 16), collision.Box(900, 32)), Surface{Belt: 40})
	carried := l.crate(0, -16)
	level := spawn(l, Surface{Restitution: 1})
	ecs.TreeOf(l.w).Attach(l.static(xy(2000, 16), collision.Box(900, 32)), level)
	bounced := l.body(xy(2000, -116), collision.Circle(16), RigidBody{})
	l.run(70)
	l.near("the speed on the belt", l.velocity(carried).X, 40, 0.01)
	l.require(l.velocity(bounced).Y < -100, "it has %v", l.velocity(bounced))
}

func TestASleeperWakesWhenItsWorldChanges(t *testing.T) {
	type scene struct{ ground, bottom, top ecs.Entity }
	for name, change := range map[string]func(lab, scene){
		"its ground is despawned":  func(l lab, s scene) { l.w.Despawn(s.ground) },
		"its tile is dug":          func(l lab, s scene) { set(l, s.ground, terrainOf(tiles(20)[:8])) },
		"its support is despawned": func(l lab, s scene) { l.w.Despawn(s.bottom) },
		"its support is moved":     func(l lab, s scene) { get[motion.Position](l, s.bottom).X += 100 },
		"its support shrinks":      func(l lab, s scene) { get[collision.Collider](l, s.bottom).Size.Y = 8 },
		"its support is a sensor":  func(l lab, s scene) { get[collision.Collider](l, s.bottom).Sensor = true },
		"its support is pushed":    func(l lab, s scene) { l.throw(s.bottom, 900, 0) },
		"it is given a velocity":   func(l lab, s scene) { l.throw(s.top, 300, 0) },
		"it is hit":                func(l lab, s scene) { l.throw(l.crate(100, -50), 900, 0) },
		"a wall is put in it":      func(l lab, s scene) { l.static(xy(140, -50), collision.Box(32, 20)) },
		"it is dragged":            func(l lab, s scene) { spawn(l, Drag{A: s.top, To: xy(0, -200)}) },
		"gravity changes":          func(l lab, s scene) { SettingsOf(l.w).Gravity.Y = -gravity },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			s := scene{l.terrain(tiles(20)...), l.crate(160, -16), l.crate(160, -48)}
			l.static(xy(-900, 16), collision.Box(100, 32))
			far := l.crate(-900, -16)
			l.run(60)
			l.require(l.rigid(s.top).Asleep && l.rigid(far).Asleep, "they are not asleep")
			before := l.at(s.top)
			change(l, s)
			l.run(20)
			l.require(l.at(s.top).Dist(before) > 5, "it is still at %v", l.at(s.top))
			l.require(l.rigid(far).Asleep || name == "gravity changes", "a far one woke")
		})
	}
}

func TestABodyWaitsInTheAirOnlyIfAskedTo(t *testing.T) {
	l := newLab(t)
	l.floor()
	sleeper := l.crate(0, -16)
	waiting := l.body(xy(200, -100), collision.Box(32, 32), RigidBody{Asleep: true})
	l.run(60)
	clone := set(l, ecs.PrefabsOf(l.w).Clone(sleeper), motion.Position{X: 100, Y: -100})
	l.run(60)
	l.near("the clone of a sleeper", l.at(clone).Y, -16, 0.1)
	l.near("the one that waits", l.at(waiting).Y, -100, 0)
	get[RigidBody](l, waiting).Asleep = false
	l.run(60)
	l.near("the one that was woken", l.at(waiting).Y, -16, 0.1)
}

func TestABodySpawnedInsideAnotherLeavesGently(t *testing.T) {
	l := newLab(t, weightless)
	l.floor()
	all := []ecs.Entity{l.crate(0, -200), l.crate(3, -199), l.crate(200, 8), l.body(xy(400, -200), collision.Circle(16), RigidBody{}), l.body(xy(400, -200), collision.Circle(16), RigidBody{})}
	l.run(90, func() {
		for _, e := range all {
			l.near("a speed", l.velocity(e).Len(), 0, 32)
		}
	})
	l.require(l.at(all[0]).Dist(l.at(all[1])) > 31.5 && l.at(all[3]).Dist(l.at(all[4])) > 31.5, "they still overlap")
	l.require(l.at(all[2]).Y < -15.5, "it is still in the floor, at %v", l.at(all[2]))
}

func TestAMassOf100RestsOnOneOf1(t *testing.T) {
	l := newLab(t)
	l.floor()
	light := l.crate(0, -16)
	heavy := l.body(xy(0, -48), collision.Box(32, 32), RigidBody{Mass: 100})
	l.run(600)
	l.near("the heavy one", l.at(heavy).Dist(xy(0, -48)), 0, 3)
	l.near("the light one", l.at(light).Dist(xy(0, -16)), 0, 1)
	l.require(l.rigid(heavy).Asleep, "it has not come to rest: %v", l.velocity(heavy))
}

func TestAStaircaseOfCratesTopplesAndATowerStands(t *testing.T) {
	l := newLab(t)
	l.floor()
	var stair, tower ecs.Entity
	for i := range 10 {
		stair = l.crate(float32(i*10), float32(-16-32*i))
		tower = l.crate(-500, float32(-16-32*i))
	}
	l.run(600)
	l.require(l.at(stair).Y > -100, "the staircase stands, with its top at %v", l.at(stair))
	l.near("the top of the tower", l.at(tower).Dist(xy(-500, -304)), 0, 1.5)
}
