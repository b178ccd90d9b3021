package collision_test

import (
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func TestBulletStrikesInOrderAtAnySpeed(t *testing.T) {
	for _, speed := range []float32{120, 700, 60_000} {
		for pierce, want := range [][]float32{{14, 34}, {14, 34, 54}, {14, 34, 54, 74}, {14, 34, 54, 74}} {
			s := newStage(t)
			s.mover(xy(100, 0), xy(0, 0), collision.Circle(5))
			s.static(xy(80, 0), collision.Box(10, 10))
			s.mover(xy(60, 0), xy(0, 0), collision.Circle(5))
			s.mover(xy(40, 0), xy(0, 0), collision.Box(10, 10))
			s.static(xy(20, 0), collision.Collider{Radius: 5, Sensor: true})
			owner := s.mover(xy(0, 0), xy(0, 0), collision.Circle(5))
			bullet := set(s, s.mover(xy(0, 0), xy(speed, 0), collision.Circle(1)), collision.Swept{Owner: owner, Pierce: pierce})
			strikes := ecs.ReceiverOf[collision.Struck](s.w)
			s.step(60)
			if !slices.EqualFunc(strikes.Read(), want, func(k collision.Struck, x float32) bool {
				return k.A == bullet && k.Normal == xy(-1, 0) && near(k.At.X, x, 1e-3) && near(s.at(k.B).X, x+6, 1e-3)
			}) || !near(s.at(bullet).X, want[len(want)-1], 1e-3) {
				t.Errorf("speed %v, pierce %d: it ends at %v", speed, pierce, s.at(bullet))
			}
		}
	}
}

func TestBulletRicochetsOnceItsTargetIsCleared(t *testing.T) {
	s := newStage(t)
	wall := s.wall(rect(10, -50, 5, 100))
	bullet := set(s, s.mover(xy(0, 0), xy(1200, 0), collision.Circle(1)), collision.Swept{})
	if s.step(3); get[collision.Swept](s, bullet).Target != wall {
		t.Fatal("it missed")
	}
	set(s, set(s, bullet, collision.Swept{}), motion.Velocity{X: -1200})
	if s.step(1); !near(s.at(bullet).X, -11, 1e-4) || len(s.began) != 0 {
		t.Errorf("at %v, with %v", s.at(bullet), s.began)
	}
}

func TestRaysAtEdgesSeamsAndOneWayColliders(t *testing.T) {
	s, inf := newStage(t), float32(math.Inf(1))
	s.wall(rect(0, 0, 16, 16))
	s.wall(rect(16, 0, 16, 16))
	s.static(xy(100, 0), collision.Collider{Size: xy(10, 2), OneWay: true})
	s.terrain(polygon(xy(200, 0.1), xy(210.3, 7.7)), polygon(xy(210.3, 7.7), xy(220, 0.3)))
	s.space.Refresh()
	for name, tc := range map[string]struct {
		from, dir geom.Vec2
		want      float32
	}{
		"down a seam":          {xy(16, -4), xy(0, 1), 4},
		"along a face":         {xy(-3, 0), xy(1, 0), 3},
		"off a face":           {xy(8, 0), xy(0, -1), -1},
		"from inside":          {xy(8, 8), xy(0, -1), 0},
		"with no direction":    {xy(8, -8), xy(0, 0), -1},
		"onto a one-way":       {xy(100, -5), xy(0, 2), 2},
		"up through a one-way": {xy(100, 5), xy(0, -1), -1},
		"across a one-way":     {xy(90, 0), xy(1, 0), -1},
		"between segments":     {xy(210.3, -2.3), xy(0, 1), 10},
	} {
		hit, ok := s.space.Raycast(geom.Ray{Origin: tc.from, Dir: tc.dir}, inf, collision.Filter{})
		if ok != (tc.want >= 0) || ok && !near(hit.Dist, tc.want, 1e-5) {
			t.Errorf("%s: %+v, %v", name, hit, ok)
		}
	}
	if got := s.space.AppendAt(nil, xy(16, 8), collision.Filter{}); len(got) != 2 {
		t.Errorf("on the seam: %v", got)
	}
	if got := s.space.AppendInRect(nil, geom.Rect{}.Grow(inf), collision.Filter{}); len(got) != 4 {
		t.Errorf("everywhere: %v", got)
	}
	if got := s.space.AppendNearest(nil, xy(1e6, 0), 9, inf, collision.Filter{}); len(got) != 4 || got[0].Point != xy(220, 0.3) {
		t.Errorf("from afar: %v", got)
	}
}
