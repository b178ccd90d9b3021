package collision_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

const tick = float32(1.0 / 60)

func xy(x, y float32) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func rect(x, y, width, height float32) geom.Rect { return geom.RectAt(xy(x, y), xy(width, height)) }

func near(a, b, tolerance float32) bool { return geom.Abs(a-b) <= tolerance }

// stage is an app with the plugin, and the events of its last tick.
type stage struct {
	*testing.T
	app                  *app.App
	w                    *ecs.World
	space                *collision.Space
	contacts             *collision.Contacts
	began, stayed, ended []collision.Contact
}

func newStage(t *testing.T) *stage { return stageWith(t, app.Config{Workers: 1}) }

func stageWith(t *testing.T, config app.Config) *stage {
	a := app.New(config)
	t.Cleanup(a.Close)
	if err := a.Use(collision.Plugin); err != nil {
		t.Fatal(err)
	}
	s := &stage{T: t, app: a, w: a.World(), space: collision.SpaceOf(a.World()), contacts: ecs.ReadResource[collision.Contacts](a.World())}
	a.Add(app.PostTick, "test.listen", s.listen, app.After(collision.Detect))
	return s
}

func (s *stage) listen(setup *app.Setup) func() {
	began, stayed, ended := ecs.ReceiverOf[collision.Began](setup), ecs.ReceiverOf[collision.Stayed](setup), ecs.ReceiverOf[collision.Ended](setup)
	return func() {
		s.began, s.stayed, s.ended = s.began[:0], s.stayed[:0], s.ended[:0]
		for _, e := range began.Read() {
			s.began = append(s.began, e.Contact)
		}
		for _, e := range stayed.Read() {
			s.stayed = append(s.stayed, e.Contact)
		}
		for _, e := range ended.Read() {
			s.ended = append(s.ended, e.Contact)
		}
	}
}

func (s *stage) step(n int) {
	s.Helper()
	if err := s.app.Step(n); err != nil {
		s.Fatal(err)
	}
}

func set[T any](s *stage, e ecs.Entity, value T) ecs.Entity {
	ecs.StoreOf[T](s.w).Set(e, value)
	return e
}

func get[T any](s *stage, e ecs.Entity) *T { return ecs.StoreOf[T](s.w).Get(e) }

func (s *stage) at(e ecs.Entity) geom.Vec2 {
	return geom.Vec2(*ecs.ReaderOf[motion.Position](s.w).Get(e))
}

func (s *stage) velocity(e ecs.Entity) *motion.Velocity { return get[motion.Velocity](s, e) }
func (s *stage) body(e ecs.Entity) *collision.Body      { return get[collision.Body](s, e) }

func (s *stage) static(at geom.Vec2, c collision.Collider) ecs.Entity {
	type static struct {
		Position motion.Position
		Collider collision.Collider
	}
	return ecs.BundleOf[static](s.w).Spawn(static{motion.Position(at), c})
}

func (s *stage) wall(r geom.Rect) ecs.Entity {
	return s.static(r.Center(), collision.Collider{Size: r.Size()})
}

func (s *stage) mover(at, velocity geom.Vec2, c collision.Collider) ecs.Entity {
	return set(s, s.static(at, c), motion.Velocity(velocity))
}

func (s *stage) walker(at geom.Vec2, c collision.Collider) ecs.Entity {
	return set(s, s.mover(at, geom.Vec2{}, c), collision.Body{Gravity: 900})
}

func (s *stage) terrain(pieces ...collision.Piece) ecs.Entity {
	type ground struct{ Terrain collision.Terrain }
	mesh := collision.NewMesh(pieces)
	return ecs.BundleOf[ground](s.w).Spawn(ground{collision.Terrain{Mesh: mesh, Key: mesh.Key()}})
}

func polygon(corners ...geom.Vec2) collision.Piece { return collision.Piece{Corners: corners} }

// eachShape runs a test for a box and for a circle, both 16 across.
func eachShape(t *testing.T, test func(s *stage, c collision.Collider)) {
	t.Run("box", func(t *testing.T) { test(newStage(t), collision.Box(16, 16)) })
	t.Run("circle", func(t *testing.T) { test(newStage(t), collision.Circle(8)) })
}
