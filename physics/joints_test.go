package physics

import (
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func (l lab) worstJoint() (gap float32) {
	for _, line := range JointLinesOf(l.w)(nil) {
		gap = max(gap, line[1].Dist(line[2]))
	}
	return gap
}

func TestAChainOf50HoldsAWeight(t *testing.T) {
	for _, direction := range []geom.Vec2{xy(0, 1), xy(1, 0)} {
		l := newLab(t)
		var last ecs.Entity
		for i := range 50 {
			link := l.body(direction.Scale(float32(i*16+8)), collision.Box(16, 4), RigidBody{Mass: 1})
			set(l, link, motion.Rotation{Angle: direction.Angle()})
			spawn(l, Hinge{A: link, B: last, At: direction.Scale(float32(i * 16))})
			last = link
		}
		weight := l.body(direction.Scale(816), collision.Circle(16), RigidBody{Mass: 20})
		spawn(l, Hinge{A: weight, B: last, At: direction.Scale(800)})
		var worst, fastest float32
		l.run(900, func() {
			worst = max(worst, l.worstJoint())
			fastest = max(fastest, l.velocity(weight).Len())
		})
		t.Logf("the worst gap is %g, the last %g, and the highest speed %g", worst, l.worstJoint(), fastest)
		l.near("the worst gap", worst, 0, 8)
		l.near("the highest speed", fastest, 0, 1.3*sqrt(2*gravity*816))
	}
}

func TestLimitsAndMotors(t *testing.T) {
	l := newLab(t)
	plank := func(y float32) ecs.Entity { return l.body(xy(32, y), collision.Box(64, 16), RigidBody{}) }
	limited, driven, strong, weak := plank(0), plank(200), plank(400), plank(600)
	spawn(l, Hinge{A: limited, Lower: -0.5, Upper: 0.25})
	spawn(l, Hinge{A: driven, At: xy(0, 200), Speed: -1, Torque: 1e6})
	const moment = gravity * 32 // of a plank's weight
	spawn(l, Hinge{A: strong, At: xy(0, 400), Torque: moment * 1.05})
	spawn(l, Hinge{A: weak, At: xy(0, 600), Torque: moment * 0.9})
	lift := l.crate(500, 0)
	spawn(l, Slider{A: lift, Axis: xy(1, -1), Upper: 100, Speed: 80, Force: 1e4})
	winched := l.crate(900, 200)
	spawn(l, Distance{A: winched, To: xy(900, 0), Speed: -50, Force: 1e4, Lower: 120})
	l.run(60)
	l.near("the lift's way", l.at(lift).Dist(xy(500, 0)), 80, 1)
	l.near("the winch's length", l.at(winched).Y, 150, 1)
	l.run(60)
	l.near("the limit", l.angle(limited), 0.25, 0.005)
	l.near("the motor", l.angle(driven), -2, 0.02)
	l.near("the strong brake", l.angle(strong), 0, 0.02)
	l.require(l.angle(weak) > 0.3, "the weak brake holds, at %g", l.angle(weak))
	l.near("the lift's end", l.at(lift).Dist(xy(570.7, -70.7)), 0, 0.2)
	l.near("the lift's angle", l.angle(lift), 0, 0.001)
	l.near("the winch's end", l.at(winched).Y, 120, 0.1)
}

func TestARopeIsSlackUntilItsLength(t *testing.T) {
	l := newLab(t)
	post := l.static(xy(50, 0), collision.Box(8, 8))
	e := l.crate(50, 40)
	spawn(l, Distance{A: e, B: post, Rope: true, Length: 200})
	l.run(30)
	l.near("the free fall", l.velocity(e).Y, gravity/2, 0.01)
	l.run(120)
	l.near("the end", l.at(e).Dist(xy(50, 200)), 0, 0.05)
}

func TestACartDrives(t *testing.T) {
	l := newLab(t)
	l.floor()
	cart := l.body(xy(0, -30), collision.Box(80, 16), RigidBody{})
	for _, x := range []float32{-30, 30} {
		spawn(l, Wheel{A: l.body(xy(x, -12), collision.Circle(12), RigidBody{}), B: cart, Speed: 10, Torque: 2000})
	}
	l.run(240)
	l.near("the speed", l.velocity(cart).X, 120, 0.5)
	l.near("the angle", l.angle(cart), 0, 0.01)
	l.require(l.at(cart).Y > -29.9 && l.at(cart).Y < -27, "the springs hold it at %g", l.at(cart).Y)
}

func TestAWeldHoldsAndADragPulls(t *testing.T) {
	l := newLab(t)
	a, b := l.crate(0, 0), l.crate(32, 0)
	set(l, b, motion.Rotation{Angle: 1})
	spawn(l, Weld{A: a, B: b})
	hand := spawn(l, Drag{A: a, From: xy(-16, 0)})
	weak := l.crate(0, 900)
	spawn(l, Drag{A: weak, Force: gravity / 2})
	l.run(60)
	l.near("the fall against a weak hand", l.velocity(weak).Y, gravity/2, 0.5)
	get[Drag](l, hand).To = xy(300, -100)
	l.run(120)
	l.near("the grip", l.at(a).Add(xy(-16, 0).Rotate(l.angle(a))).Dist(xy(300, -100)), 0, 3)
	l.near("the distance", l.at(a).Dist(l.at(b)), 32, 0.1)
	l.near("the angle between them", wrap(l.angle(b)-l.angle(a)), 1, 0.01)
}

func TestAJointBreaksAtItsStrength(t *testing.T) {
	l := newLab(t)
	broke := heard[Broke](l)
	held, dropped := l.crate(0, 0), l.crate(100, 0)
	holds := spawn(l, Hinge{A: held, Strength: 1.2 * gravity})
	breaks := spawn(l, Distance{A: dropped, To: xy(100, -50), Strength: 0.9 * gravity})
	l.run(60)
	l.require(len(broke()) == 1 && broke()[0].Joint == breaks && broke()[0].A == dropped, "the events are %v", broke())
	l.near("the force", broke()[0].Force, gravity, 0.1*gravity)
	l.require(l.w.Alive(holds) && !l.w.Alive(breaks) && l.at(dropped).Y > 100, "the wrong one broke")
}

func TestAJointFollowsItsBodies(t *testing.T) {
	l := newLab(t)
	post := l.static(xy(0, 0), collision.Box(8, 8))
	upper, lower := l.crate(0, 40), l.crate(0, 80)
	first := spawn(l, Hinge{A: upper, B: post})
	second := spawn(l, Hinge{A: lower, B: upper, At: xy(0, 60)})
	l.run(60)

	// A clone of one body hangs from the same one as its original.
	twin := ecs.PrefabsOf(l.w).Clone(lower)
	l.run(120)
	l.near("the clone's distance", l.at(twin).Dist(l.at(upper)), 35, 6)

	// A clone of a whole family is joined within itself, wherever it is put.
	root := spawn(l, motion.Position{})
	a, b := l.crate(500, 0), l.crate(540, 0)
	for _, e := range []ecs.Entity{a, b, spawn(l, Weld{A: a, B: b})} {
		ecs.TreeOf(l.w).Attach(e, root)
	}
	l.run(1)
	family := ecs.TreeOf(l.w).AppendFamily(nil, ecs.PrefabsOf(l.w).Clone(root))
	var copies []ecs.Entity
	for _, e := range family {
		if get[RigidBody](l, e) != nil {
			get[motion.Position](l, e).X += 1000
			copies = append(copies, e)
		}
	}
	l.throw(copies[0], 100, 0)
	l.run(30)
	l.near("the copies' distance", l.at(copies[0]).Dist(l.at(copies[1])), 40, 0.1)
	l.near("the originals' place", l.at(a).X, 500, 0.01)

	l.w.Despawn(post)
	l.run(30)
	l.require(!l.w.Alive(first) && l.w.Alive(second) && l.at(upper).Y > 60, "the post's joint is still there")
	l.w.Despawn(upper)
	l.run(1)
	l.require(!l.w.Alive(second) && len(JointLinesOf(l.w)(nil)) == 2, "the body's joints are still there")
}

func TestAHingeStaysPutWhenItsBaseLosesItsBody(t *testing.T) {
	l := newLab(t)
	base, arm := l.crate(0, 0), l.crate(0, 50)
	spawn(l, Hinge{A: arm, B: base, At: xy(0, 25)})
	l.run(60)
	before := l.at(arm)
	l.throw(arm, 0, 0)
	l.throw(base, 0, 0)
	ecs.StoreOf[RigidBody](l.w).Remove(base)
	l.run(60)
	l.near("the arm's way", l.at(arm).Dist(before), 0, 0.1)
}

func TestJointedBodiesCollideOnlyIfAsked(t *testing.T) {
	l := newLab(t, weightless)
	a, b := l.crate(0, 0), l.crate(20, 0)
	joint := spawn(l, Slider{A: b, B: a})
	l.run(30)
	l.near("the distance", l.at(b).Dist(l.at(a)), 20, 0.01)
	get[Slider](l, joint).Collide = true
	l.run(60)
	l.require(l.at(b).Dist(l.at(a)) > 31.5, "they still overlap")
}
