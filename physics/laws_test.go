package physics

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// These tests compare with closed forms.

func TestFreeFall(t *testing.T) {
	l := newLab(t)
	e := l.throw(l.crate(0, 0), 30, 0)
	half := l.body(xy(-100, 0), collision.Circle(4), RigidBody{GravityScale: 0.5})
	l.run(120)
	l.near("the speed", l.velocity(e).Y, 2*gravity, 0.01)
	l.near("the drop", l.at(e).Y, 2*gravity, 1.4) // Euler is ahead by half a sub-step
	l.near("the way across", l.at(e).X, 60, 0.01)
	l.near("the speed at half gravity", l.velocity(half).Y, gravity, 0.01)
}

func TestForcesImpulsesAndDamping(t *testing.T) {
	l := newLab(t, weightless)
	bodies := BodiesOf(l.w)
	pushed := l.body(xy(0, 0), collision.Box(64, 32), RigidBody{Density: 2})
	mass, inertia, _ := bodies.Mass(pushed)
	l.near("the mass", mass, 4, 1e-5)
	l.near("the inertia", inertia, 4*(64*64+32*32)/12.0, 0.01)
	bodies.ImpulseAt(pushed, xy(0, 40), xy(10, 0))
	bodies.ForceAt(pushed, xy(240, 0), xy(0, 0))
	damped := l.throw(l.body(xy(0, 500), collision.Circle(8), RigidBody{Damping: 1, SpinDamping: 2, Spin: 10}), 100, 0)
	locked := l.body(xy(0, -500), collision.Circle(8), RigidBody{LockRotation: true, Mass: 5})
	bodies.ImpulseAt(locked, xy(50, 0), xy(0, 0))
	l.run(60)
	l.near("the speed from the impulse", l.velocity(pushed).Y, 10, 1e-4)
	l.near("the speed from one tick of force", l.velocity(pushed).X, 1, 1e-4)
	l.near("the spin", l.rigid(pushed).Spin, 400/inertia, 1e-5)
	l.near("the damped speed", l.velocity(damped).X, 100/math.E, 0.1)
	l.near("the damped spin", l.rigid(damped).Spin, 10/math.E/math.E, 0.02)
	l.near("the locked angle", l.angle(locked), 0, 0)
	l.near("the locked speed", l.velocity(locked).X, 10, 1e-4)
}

func TestAPendulumKeepsItsPeriodAndItsSwing(t *testing.T) {
	const length, radius, swing = 100, 8, 0.1
	for name, hang := range map[string]func(lab, ecs.Entity) float32{
		"hinge": func(l lab, e ecs.Entity) float32 { spawn(l, Hinge{A: e}); return radius * radius / 2 },
		"rod":   func(l lab, e ecs.Entity) float32 { spawn(l, Distance{A: e}); return 0 },
		"rope":  func(l lab, e ecs.Entity) float32 { spawn(l, Distance{A: e, Rope: true}); return 0 },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, sleepless)
			bob := l.body(xy(0, length).Rotate(swing), collision.Circle(radius), RigidBody{})
			own := hang(l, bob)
			want := 2 * math.Pi * sqrt((length*length+own)/(gravity*length)) * (1 + swing*swing/16)
			l.near("the period", l.period(1200, func() float32 { return l.at(bob).X }), want, want/500)
			var widest float32
			l.run(240, func() { widest = max(widest, l.at(bob).X) })
			l.near("the swing after 20 seconds", widest, length*swing, 0.3)
		})
	}
}

func TestASpringHasItsPeriodWhateverTheMass(t *testing.T) {
	for _, mass := range []float32{0.1, 50} {
		l := newLab(t, weightless, sleepless)
		a := l.body(xy(120, 0), collision.Circle(8), RigidBody{Mass: mass})
		spawn(l, Distance{A: a, Length: 100, Spring: 1})
		b := l.body(xy(0, 500), collision.Circle(8), RigidBody{Mass: mass})
		spawn(l, Slider{A: b, Spring: 2, Rest: 30})
		c := l.body(xy(0, -500), collision.Box(30, 8), RigidBody{Mass: mass})
		spawn(l, Hinge{A: c, At: l.at(c), Spring: 0.5, Rest: 1})
		l.near("the slider's period", l.period(120, func() float32 { return l.at(b).X - 30 }), 0.5, 0.002)
		l.near("the period", l.period(240, func() float32 { return l.at(a).X - 100 }), 1, 0.002)
		l.near("the hinge's period", l.period(400, func() float32 { return l.angle(c) - 1 }), 2, 0.004)
	}
}

func TestABlockSlidesPastTheAngleOfFriction(t *testing.T) {
	limit := float32(math.Atan(0.6))
	for _, slope := range []float32{limit - 0.01, limit + 0.01, limit + 0.2} {
		l := newLab(t, sleepless)
		along := geom.Heading(slope)
		set(l, l.static(xy(0, 0), collision.Collider{}), collision.NewPolygon(along.Scale(-900), along.Scale(900), xy(-900, 900)))
		block := l.body(xy(0, -8).Rotate(slope), collision.Box(48, 16), RigidBody{})
		set(l, block, motion.Rotation{Angle: slope})
		l.run(120)
		want := max(2*gravity*(along.Y-0.6*along.X), 0)
		l.near("the speed", l.velocity(block).Dot(along), want, 0.5)
	}
}

func TestABallRollsDownAtTwoThirds(t *testing.T) {
	l := newLab(t, func(s *Settings) { s.Gravity = xy(100, gravity) })
	l.floor()
	ball := l.body(xy(0, -16), collision.Circle(16), RigidBody{})
	l.run(180)
	l.near("the speed", l.velocity(ball).X, 200, 0.5)
	l.near("the spin", l.rigid(ball).Spin, 200.0/16, 0.05)
}

func TestBounceHeights(t *testing.T) {
	for _, restitution := range []float32{0.5, 0.8, 1} {
		for _, shape := range []collision.Collider{collision.Circle(16), collision.Box(32, 32)} {
			l := newLab(t)
			l.floor()
			e := l.body(xy(0, -316), shape, RigidBody{Restitution: restitution})
			height := float32(300)
			for range 3 {
				for l.run(1); l.velocity(e).Y >= 0; {
					l.run(1)
				}
				for l.velocity(e).Y < 0 {
					l.run(1)
				}
				want := height * restitution * restitution
				height = -16 - l.at(e).Y
				l.near("the height", height, want, 0.02*want+0.5)
				l.require(height <= want+0.5, "it rose to %g, above %g", height, want)
			}
			l.near("the angle", l.angle(e), 0, 0.02)
		}
	}
}

// scatter spawns bodies of every kind of shape in a grid, and throws them about.
func (l lab) scatter(seed uint64, side int, restitution float32) (all []ecs.Entity) {
	r := rand.New(rand.NewPCG(seed, 1))
	between := func(low, high float32) float32 { return low + float32((high-low)*r.Float32()) }
	for i := range side * side {
		at := xy(float32(i%side-side/2)*50, -30-float32(i/side)*50)
		e := l.body(at, collision.Box(between(12, 32), between(12, 32)), RigidBody{Restitution: restitution, Density: between(0.5, 3), Spin: between(-3, 3)})
		switch r.IntN(6) {
		case 0:
			set(l, e, collision.Circle(between(6, 16)))
		case 1:
			set(l, e, Capsule(between(8, 16), between(20, 40)))
		case 2:
			set(l, e, collision.NewPolygon(xy(-14, 10), xy(16, 12), xy(between(-9, 9), -16)))
		case 3:
			set(l, e, Outline(xy(-14, -14), xy(14, -14), xy(14, 0), xy(0, 0), xy(0, 14), xy(-14, 14)))
		}
		all = append(all, l.throw(e, between(-80, 80)-at.X/2, between(-80, 80)-(at.Y+100)/2))
	}
	return all
}

// totals returns the momentum, the angular momentum and the energy of some bodies.
func (l lab) totals(all []ecs.Entity) (momentum geom.Vec2, angular, energy float32) {
	bodies := BodiesOf(l.w)
	for _, e := range all {
		mass, inertia, center := bodies.Mass(e)
		v, spin := l.velocity(e), l.rigid(e).Spin
		momentum = momentum.Add(v.Scale(mass))
		angular += mass*center.Cross(v) + inertia*spin
		energy += mass*v.Dot(v)/2 + inertia*spin*spin/2 - mass*center.Dot(Declared(l.w).Gravity)
	}
	return momentum, angular, energy
}

func TestCollisionsConserveMomentum(t *testing.T) {
	for seed := range uint64(4) {
		l := newLab(t, weightless, sleepless)
		all := l.scatter(seed, 5, 0.4)
		began := heard[collision.Began](l)
		momentum, angular, energy := l.totals(all)
		l.run(200)
		after, angularAfter, energyAfter := l.totals(all)
		l.require(len(began()) > 15 && energyAfter < energy, "%d collisions took the energy from %g to %g", len(began()), energy, energyAfter)
		l.near("the change of momentum", after.Dist(momentum), 0, 0.05)
		l.near("the angular momentum", angularAfter, angular, 500) // of some 100,000 either way
	}
}

func TestEqualBallsSwapTheirSpeeds(t *testing.T) {
	l := newLab(t, weightless)
	a := l.throw(l.body(xy(0, 0), collision.Circle(10), RigidBody{Restitution: 1}), 100, 0)
	b := l.body(xy(50, 0), collision.Circle(10), RigidBody{Asleep: true})
	l.run(60)
	l.near("the first", l.velocity(a).X, 0, 0.01)
	l.near("the second", l.velocity(b).X, 100, 0.01)
}

func TestEnergyNeverGrowsInAPassiveScene(t *testing.T) {
	for seed := range uint64(4) {
		l := newLab(t, sleepless)
		l.floor()
		all := l.scatter(seed, 6, float32(seed%2)*0.4)
		for i := 1; i < 6; i++ {
			spawn(l, Hinge{A: all[i], B: all[i-1], At: l.at(all[i]).Add(xy(-25, 0))})
		}
		_, _, start := l.totals(all)
		least := start
		l.run(500, func() {
			// Undoing an overlap lifts a body, and a joint gives back what stretched it.
			_, _, energy := l.totals(all)
			l.require(energy <= start && energy < least+start/200, "seed %d: from %g, the energy fell to %g, and rose to %g", seed, start, least, energy)
			least = min(least, energy)
		})
	}
}
