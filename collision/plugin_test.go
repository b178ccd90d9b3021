package collision_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool"
	"github.com/shoal/shoal/motion"
)

// busyStage has some of everything, on a grid that makes many ties, and a system
// that steers by queries and adds and removes static colliders.
func busyStage(t *testing.T, config app.Config) *stage {
	s, r, area := stageWith(t, config), geom.NewRand(5), geom.Rect{}.Grow(400)
	pieces, _ := hills(false, false)
	s.terrain(append(pieces, collision.Piece{Box: rect(-900, 400, 1800, 16)})...)
	for i := range 3000 {
		at, velocity, c := r.In(area), r.In(area).Scale(0.2), collision.Box(8, 8).On(1<<(i%3), 0)
		at = xy(geom.Floor(at.X/8), geom.Floor(at.Y/8)).Scale(8)
		if i%7 < 3 {
			c.Radius = 4
		}
		switch kind := i % 50; {
		case kind < 8:
			s.static(at, c)
		case kind < 20:
			set(s, s.mover(at, velocity, c), collision.Body{Gravity: float32(kind % 2 * 500), Bounce: float32(kind%3) / 3})
		case kind < 40:
			set(s, s.mover(at, velocity, c), collision.Crowd{})
		case kind < 42:
			set(s, s.mover(at, velocity.Scale(9), c), collision.Swept{Pierce: 5})
		case kind == 42:
			set(s, s.mover(at, velocity, c), collision.Solid{})
		case kind == 43:
			set(s, s.walker(at, c), collision.Solid{})
		default:
			s.mover(at, velocity, c)
		}
	}
	s.app.Add(app.Tick, "test.meddle", meddler)
	return s
}

func meddler(s *app.Setup) func() {
	type static struct {
		Position motion.Position
		Collider collision.Collider
	}
	space, r, statics, velocities := collision.SpaceOf(s), ecs.RandOf(s), ecs.BundleOf[static](s), ecs.StoreOf[motion.Velocity](s)
	return func() {
		for range 8 {
			at := r.In(geom.Rect{}.Grow(50))
			at = xy(geom.Floor(at.X), geom.Floor(at.Y)).Scale(8)
			if hit, ok := space.Raycast(geom.Ray{Origin: at, Dir: xy(1, 0)}, 100, collision.Filter{}); ok && hit.Entity.Index() > 0 {
				s.Despawn(hit.Entity)
			}
			if hit, ok := space.Nearest(at, 100, collision.Filter{Mask: 2}); ok && velocities.Has(hit.Entity) {
				velocities.Set(hit.Entity, motion.Velocity(hit.Normal.Scale(90)))
			}
			statics.Spawn(static{motion.Position(at), collision.Box(8, 8)})
		}
	}
}

func (s *stage) hashes(ticks int) (hashes []uint64) {
	for range ticks {
		s.step(1)
		hashes = append(hashes, s.w.Hash())
	}
	return hashes
}

func TestSameHashesOnAnyNumberOfWorkers(t *testing.T) {
	want := busyStage(t, app.Config{Workers: 1}).hashes(40)
	for _, config := range []app.Config{{Workers: 2}, {Workers: 8}, {Workers: 2, Audit: true}} {
		if got := busyStage(t, config).hashes(40); !slices.Equal(got, want) {
			t.Errorf("%+v: %x, want %x", config, got, want)
		}
	}
}

// The restored worlds have indexes with other histories: one from the future, and
// one that is baked in one go.
func TestSameHashesAfterARestore(t *testing.T) {
	s, fresh := busyStage(t, app.Config{Workers: 2}), busyStage(t, app.Config{Workers: 1})
	var snapshot ecs.Snapshot
	s.step(15)
	s.w.Snapshot(&snapshot)
	want := s.hashes(30)
	for i, s := range []*stage{s, fresh} {
		if err := s.app.Start(); err != nil {
			t.Fatal(err)
		}
		s.w.Restore(&snapshot)
		if got := s.hashes(30); !slices.Equal(got, want) {
			t.Errorf("world %d: %x, want %x", i, got, want)
		}
	}
}

func TestSteadyTickAllocatesNothing(t *testing.T) {
	testtool.SkipUnderRace(t)
	s := busyStage(t, app.Config{Workers: 2})
	set(s, s.static(xy(0, 0), collision.Collider{}), collision.NewPolygon(xy(0, 0), xy(9, 9)))
	s.step(150)
	everything := ecs.QueryOf[struct{ Position []motion.Position }](s.w)
	entities, hits := make([]ecs.Entity, 0, 1000), make([]collision.Hit, 0, 9)
	if n := testing.AllocsPerRun(50, func() {
		for range everything.Chunks() { // so that the static colliders seem to have changed
		}
		s.step(1)
		s.space.AppendInCircle(entities, xy(0, 0), 50, collision.Filter{})
		s.space.AppendNearest(hits, xy(0, 0), 9, 500, collision.Filter{})
		s.space.Cast(collision.Circle(3), geom.Ray{Dir: xy(1, 1)}, 500, collision.Filter{})
		s.space.Advance(&collision.Mover{Collider: collision.Box(9, 9), Velocity: xy(90, 90)}, tick)
	}); n != 0 || len(s.contacts.All) < 100 {
		t.Errorf("%v allocations a tick, with %d contacts", n, len(s.contacts.All))
	}
}

func TestFrozenEntitiesKeepTheirContactsAndMeetNothingNew(t *testing.T) {
	s := newStage(t)
	floor, hero := s.wall(rect(-50, 8, 100, 9)), s.walker(xy(0, 0), collision.Box(16, 16))
	s.step(2)
	s.velocity(hero).X = 60
	for _, e := range []ecs.Entity{floor, hero} {
		set(s, e, ecs.Frozen{})
	}
	visitor := s.mover(xy(0, 4), xy(0, 0), collision.Circle(9))
	for range 3 {
		if s.step(1); len(s.began)+len(s.stayed)+len(s.ended) != 0 || len(s.contacts.AppendOf(nil, hero)) != 1 || s.at(hero) != xy(0, 0) {
			t.Fatalf("began %v, stayed %v, ended %v; at %v", s.began, s.stayed, s.ended, s.at(hero))
		}
	}
	s.w.Despawn(visitor)
	for _, e := range []ecs.Entity{floor, hero} {
		ecs.StoreOf[ecs.Frozen](s.w).Remove(e)
	}
	if s.step(1); len(s.began) != 0 || len(s.stayed) != 1 || !s.body(hero).Grounded {
		t.Errorf("thawed: began %v, stayed %v", s.began, s.stayed)
	}
}

func TestChildColliderIsTestedWhereItsParentNowIs(t *testing.T) {
	s := newStage(t)
	target := s.static(xy(30, 0), collision.Circle(1))
	sword := set(s, s.static(xy(0, 0), collision.Circle(1).On(4, 0)), motion.Local{Offset: xy(20, 0)})
	ecs.TreeOf(s.w).Attach(sword, set(s, s.mover(xy(0, 0), xy(600, 0), collision.Circle(1)), collision.Body{}))
	if s.step(1); len(s.began) != 1 {
		t.Fatalf("began %v", s.began)
	}
	if c, ok := s.began[0].Between(4, collision.Default); !ok || c.A != sword || c.B != target {
		t.Errorf("%+v, %v", c, ok)
	}
	if _, ok := s.began[0].Between(4, 4); ok {
		t.Error("both are on the sword's layer")
	}
}

func TestNodesCoverTheStaticColliders(t *testing.T) {
	s := newStage(t)
	pieces, _ := hills(false, false)
	s.terrain(pieces...)
	s.space.Refresh()
	view := rect(100, -50, 30, 100)
	nodes, outlines := s.space.AppendNodes(nil, view), s.space.AppendOutlines(nil, view)
	for _, o := range outlines {
		if !o.Static || !slices.ContainsFunc(nodes, func(n geom.Rect) bool { return n.Union(o.Box) == n && n.Size().X < 200 }) {
			t.Errorf("%+v is in none of %v", o, nodes)
		}
	}
	if len(outlines) != 6 {
		t.Errorf("%d outlines", len(outlines))
	}
}

// There are enough here for several jobs, and for several passes of the sort.
func TestEachOfManyMoversFindsItsOwnStaticCollider(t *testing.T) {
	s, want := newStage(t), []collision.Contact(nil)
	for i := range 9000 {
		at := xy(float32(i*7919%9000/90), float32(i*7919%90)).Scale(10)
		if static := s.static(at, collision.Box(4, 4)); i%3 == 0 {
			mover := s.mover(at.Add(xy(3, 0)), xy(0, 0), collision.Box(4, 4))
			want = append(want, collision.Contact{A: static, B: mover, LayerA: 1, LayerB: 1, Normal: xy(-1, 0), Depth: 1})
		}
	}
	if s.step(1); !slices.Equal(s.began, want) {
		t.Errorf("%d contacts, want %d", len(s.began), len(want))
	}
}

func TestMistakesPanicWithTheirMend(t *testing.T) {
	for want, mistake := range map[string]func(){
		"App.Use(collision.Plugin)": func() { collision.SpaceOf(ecs.NewWorld()) },
		"use NewMesh":               func() { collision.NewPolygon(make([]geom.Vec2, 9)...) },
	} {
		func() {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, want) {
					t.Errorf("panicked with %q, want %q in it", message, want)
				}
			}()
			mistake()
		}()
	}
}

func TestContactsOfAnEntityAreThoseThatAScanFindsAlsoAfterARestore(t *testing.T) {
	s := busyStage(t, app.Config{})
	check := func(contacts *collision.Contacts) {
		t.Helper()
		if len(contacts.All) < 50 {
			t.Fatalf("only %d contacts", len(contacts.All))
		}
		for _, pair := range contacts.All {
			for _, e := range []ecs.Entity{pair.A, pair.B} {
				var want []collision.Contact
				for _, c := range contacts.All {
					if c, ok := c.Of(e); ok {
						want = append(want, c)
					}
				}
				if got := contacts.AppendOf(nil, e); !slices.Equal(got, want) {
					t.Fatalf("%v has the contacts %v, want %v", e, got, want)
				}
			}
		}
	}
	s.step(5)
	check(s.contacts)
	var early ecs.Snapshot
	s.w.Snapshot(&early)
	kept := *s.contacts
	kept.All = slices.Clone(kept.All)
	s.step(10)
	check(s.contacts)
	check(&kept)
	s.w.Restore(&early)
	check(s.contacts)
}
