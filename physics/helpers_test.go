package physics

import (
	"math"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
)

const (
	gravity = 320
	tick    = 1.0 / 60
)

var xy = geom.XY

// lab is a game with the default settings, or with changes to them.
type lab struct {
	*testing.T
	app *app.App
	w   *ecs.World
}

func newLab(t *testing.T, changes ...func(*Settings)) lab {
	t.Helper()
	settings := Defaults()
	for _, change := range changes {
		change(&settings)
	}
	a := simtest.New(t, app.Config{Workers: 1}, With(settings))
	return lab{t, a, a.World()}
}

func weightless(s *Settings) { s.Gravity = geom.Vec2{} }
func sleepless(s *Settings)  { s.Sleep = false }

func set[T any](l lab, e ecs.Entity, value T) ecs.Entity {
	ecs.StoreOf[T](l.w).Set(e, value)
	return e
}

func get[T any](l lab, e ecs.Entity) *T { return ecs.StoreOf[T](l.w).Get(e) }

func spawn[T any](l lab, value T) ecs.Entity {
	return set(l, ecs.BundleOf[struct{}](l.w).Spawn(struct{}{}), value)
}

func (l lab) static(at geom.Vec2, c collision.Collider) ecs.Entity {
	return set(l, spawn(l, motion.Position(at)), c)
}

// floor has its top at y = 0.
func (l lab) floor() ecs.Entity { return l.static(xy(0, 16), collision.Box(8000, 32)) }

func (l lab) body(at geom.Vec2, c collision.Collider, b RigidBody) ecs.Entity {
	return set(l, l.static(at, c), b)
}

func (l lab) crate(x, y float32) ecs.Entity {
	return l.body(xy(x, y), collision.Box(32, 32), RigidBody{})
}

func (l lab) throw(e ecs.Entity, x, y float32) ecs.Entity {
	return set(l, e, motion.Velocity{X: x, Y: y})
}

func (l lab) terrain(pieces ...collision.Piece) ecs.Entity { return spawn(l, terrainOf(pieces)) }

func terrainOf(pieces []collision.Piece) collision.Terrain {
	mesh := collision.NewMesh(pieces)
	return collision.Terrain{Mesh: mesh, Key: mesh.Key()}
}

// tiles returns two rows of tiles from x = 0 on, with their top at y = 0.
func tiles(count int) (pieces []collision.Piece) {
	for i := range 2 * count {
		pieces = append(pieces, collision.Piece{Box: geom.RectAt(xy(float32(i/2*16), float32(i%2*16)), xy(16, 16))})
	}
	return pieces
}

func (l lab) at(e ecs.Entity) geom.Vec2 { return geom.Vec2(*ecs.ReaderOf[motion.Position](l.w).Get(e)) }
func (l lab) velocity(e ecs.Entity) geom.Vec2 {
	return geom.Vec2(*ecs.ReaderOf[motion.Velocity](l.w).Get(e))
}
func (l lab) angle(e ecs.Entity) float32   { return ecs.ReaderOf[motion.Rotation](l.w).Get(e).Angle }
func (l lab) rigid(e ecs.Entity) RigidBody { return *ecs.ReaderOf[RigidBody](l.w).Get(e) }

func (l lab) run(ticks int, each ...func()) {
	l.Helper()
	for range ticks {
		simtest.Must(l.T, l.app.Step(1))
		for _, f := range each {
			f()
		}
	}
}

func (l lab) near(what string, got, want, tolerance float32) {
	l.Helper()
	if !(geom.Abs(got-want) <= tolerance) {
		l.Fatalf("%s is %g, want %g within %g", what, got, want, tolerance)
	}
}

func (l lab) require(ok bool, format string, args ...any) {
	l.Helper()
	if !ok {
		l.Fatalf(format, args...)
	}
}

// period returns the mean time between the upward zero crossings of a measure.
func (l lab) period(ticks int, measure func() float32) float32 {
	var crossings []float32
	last := measure()
	for i := range ticks {
		l.run(1)
		now := measure()
		if last < 0 && now >= 0 {
			crossings = append(crossings, (float32(i)+last/(last-now))*tick)
		}
		last = now
	}
	l.require(len(crossings) > 1, "it swung %d times", len(crossings))
	return (crossings[len(crossings)-1] - crossings[0]) / float32(len(crossings)-1)
}

// heard collects the events of a type from now on.
func heard[T any](l lab) func() []T {
	receiver := ecs.ReceiverOf[T](l.w)
	var all []T
	return func() []T {
		all = append(all, receiver.Read()...)
		return all
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
