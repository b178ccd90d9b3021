package collision_test

import (
	"math"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/spare"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
)

func sensor(width, height float32) collision.Collider {
	return collision.Collider{Size: xy(width, height), Sensor: true}
}

func (s *stage) child(parent ecs.Entity, offset geom.Vec2, c collision.Collider) ecs.Entity {
	e := set(s, s.static(xy(0, 0), c), motion.Local{Offset: offset})
	ecs.TreeOf(s.w).Attach(e, parent)
	return e
}

// carrier is a parent with no collider.
func (s *stage) carrier(at, velocity geom.Vec2) ecs.Entity {
	e := s.mover(at, velocity, collision.Collider{})
	ecs.StoreOf[collision.Collider](s.w).Remove(e)
	return e
}

// isFast reports whether any of the entities may go further than its size in a tick.
func (s *stage) isFast(entities ...ecs.Entity) bool {
	for _, e := range entities {
		velocity, c := s.velocity(e), get[collision.Collider](s, e)
		if velocity == nil || c == nil {
			continue
		}
		size := min(c.Size.X, c.Size.Y)
		if scale := get[motion.Scale](s, e); scale != nil {
			size *= min(geom.Abs(scale.X), geom.Abs(scale.Y))
		}
		if get[collision.Crowd](s, e) != nil || geom.Vec2(*velocity).Len()*tick > size {
			return true
		}
	}
	return false
}

func TestAnyFastMoverBeginsAndEndsAContactWithAThinSensor(t *testing.T) {
	from, velocity, box := xy(0, 50), xy(900, 0), collision.Box(6, 6)
	movers := map[string]func(s *stage){
		"plain":  func(s *stage) { s.mover(from, velocity, box) },
		"circle": func(s *stage) { s.mover(from, velocity, collision.Circle(3)) },
		"body":   func(s *stage) { set(s, s.mover(from, velocity, box), collision.Body{}) },
		"faller": func(s *stage) { set(s, s.mover(from, velocity, box), collision.Body{Gravity: 90}) },
		"crowd":  func(s *stage) { set(s, s.mover(from, velocity, box), collision.Crowd{}) },
		"solid":  func(s *stage) { set(s, s.mover(from, velocity, box), collision.Solid{}) },
		"child":  func(s *stage) { s.child(s.carrier(from, velocity), xy(0, 0), box) },
	}
	for name, spawn := range movers {
		for _, sensorMoves := range []bool{false, true} {
			s := newStage(t)
			line := s.static(xy(98, 50), sensor(2, 100))
			if sensorMoves {
				set(s, line, motion.Velocity{Y: 1})
			}
			spawn(s)
			began, ended := 0, 0
			for range 12 {
				s.step(1)
				began += len(s.began)
				ended += len(s.ended)
			}
			if began != 1 || ended != 1 {
				t.Errorf("%s, moving sensor %v: %d began and %d ended", name, sensorMoves, began, ended)
			}
		}
	}
}

func TestAFastBodyMeetsWhatIsOnItsRealWay(t *testing.T) {
	s := newStage(t)
	s.wall(rect(100, -500, 10, 1000))
	ball := set(s, s.mover(xy(0, 0), xy(196, 196).Scale(60), collision.Box(4, 4)), collision.Body{Bounce: 1})
	onTheWay := s.static(xy(90, 90), sensor(2, 2))
	onTheChord := s.static(xy(0, 98), sensor(2, 2))
	s.step(1)
	_, met := s.contacts.Find(ball, onTheWay)
	_, cut := s.contacts.Find(ball, onTheChord)
	if !met || cut {
		t.Errorf("at %v: met the sensor on its way %v, and the one off it %v", s.at(ball), met, cut)
	}
}

func TestCrossingsMatchSmallSteps(t *testing.T) {
	const steps = 200
	r, crossings := geom.NewRand(3), 0
	for range 400 {
		s := newStage(t)
		var es [2]ecs.Entity
		var blobs [2]blob
		var ways [2]geom.Vec2
		for i := range es {
			c := []collision.Collider{collision.Box(4, 6), collision.Circle(3)}[r.IntN(2)]
			at := r.In(geom.Rect{}.Grow(20))
			ways[i] = geom.Heading(at.Angle() + r.Range(2.7, 3.6)).Scale(r.Range(12, 50))
			es[i] = s.mover(at, ways[i].Scale(60), c)
			blobs[i] = blobOf(c, at, xy(1, 1))
		}
		if gap(blobs[0], blobs[1]) < 0.1 {
			continue
		}
		closest := math.Inf(1)
		for i := range steps + 1 {
			closest = min(closest, gap(blobs[0].moved(pt(ways[0].Sub(ways[1]).Scale(float32(i)/steps))), blobs[1]))
		}
		s.step(1)
		_, met := s.contacts.Find(es[0], es[1])
		if met && closest > 0.3 || !met && closest < -0.05 {
			t.Fatalf("%v going %v: contact %v, but they come within %v", blobs, ways, met, closest)
		}
		if met {
			crossings++
		}
	}
	if crossings < 50 {
		t.Errorf("only %d crossings were checked", crossings)
	}
}

func TestAHeapOfCollidersIsRefusedBeforeItFillsTheMemory(t *testing.T) {
	testtool.Long(t)
	heaps := map[string]func(s *stage){
		"movers": func(s *stage) { s.mover(xy(0, 0), xy(0, 0), collision.Box(8, 8)) },
		"movers on statics": func(s *stage) {
			s.mover(xy(0, 0), xy(0, 0), collision.Box(8, 8).On(2, 1))
			s.static(xy(0, 0), collision.Box(8, 8))
		},
	}
	for name, spawn := range heaps {
		s := newStage(t)
		for range 30_000 {
			spawn(s)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := s.app.Step(1)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), "pairs of colliders overlap") {
			t.Errorf("%s: %v", name, err)
		}
		// All of their pairs would take 18 GB or more.
		if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 1<<30 {
			t.Errorf("%s: %d MB were allocated", name, allocated>>20)
		}
	}
}

func TestAHeapOfCollidersTakesMemoryInProportionAndGivesItBack(t *testing.T) {
	testtool.SkipUnderRace(t)
	const colliders = 600
	const list = colliders * (colliders - 1) / 2 * uint64(unsafe.Sizeof(collision.Contact{}))
	memory := func() (m runtime.MemStats) {
		runtime.GC()
		runtime.ReadMemStats(&m)
		return m
	}
	a := app.New(app.Config{})
	defer a.Close()
	if err := a.Use(collision.Plugin); err != nil {
		t.Fatal(err)
	}
	for range colliders {
		ecs.Spawn(a.World(), motion.Position{}, motion.Velocity{}, collision.Collider{Radius: 8, Sensor: true})
	}
	start := memory()
	if err := a.Step(3); err != nil {
		t.Fatal(err)
	}
	// The contacts as found, as sorted, as Began and as Stayed, and their pairs and keys.
	if allocated := memory().TotalAlloc - start.TotalAlloc; allocated < list || allocated > 7*list {
		t.Errorf("%d bytes were allocated for contacts of %d", allocated, list)
	}
	ecs.QueryOf[struct{}](a.World(), ecs.With[collision.Collider]()).DespawnAll()
	if err := a.Step(spare.Patience + 5); err != nil {
		t.Fatal(err)
	}
	if held := memory().HeapAlloc; held > start.HeapAlloc+list/4 {
		t.Errorf("%d bytes are held long after, against %d before", held, start.HeapAlloc)
	}
}
