package collision_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func TestFastBulletFindsTheFirstThinWall(t *testing.T) {
	s := newStage(t)
	s.wall(rect(700, -50, 0.1, 100))
	first := s.terrain(polygon(xy(300, -50), xy(300, 50)))
	s.mover(xy(500, 0), xy(0, 0), collision.Circle(10))
	for _, c := range []collision.Collider{collision.Circle(1), collision.Box(2, 2), {}} {
		bullet := set(s, s.mover(xy(0, 0), xy(60_000, 0), c), collision.Swept{})
		s.step(1)
		hit, _ := s.contacts.Find(bullet, first)
		if want := 300 - c.Radius - c.Size.X/2; len(s.began) != 1 || hit.Normal != xy(-1, 0) || !near(s.at(bullet).X, want, 1e-4) {
			t.Errorf("%+v stopped at %v, want %v, with %v", c, s.at(bullet), want, s.began)
		}
	}
}

func TestBulletOverlappingTwoEnemiesHarmsOne(t *testing.T) {
	for _, from := range []float32{0, 100} {
		s := newStage(t)
		s.mover(xy(100, -3), xy(0, 0), collision.Circle(8).On(2, 1))
		s.mover(xy(100, 3), xy(0, 0), collision.Circle(8).On(2, 1))
		set(s, s.mover(xy(from, 0), xy(6000, 0), collision.Circle(2)), collision.Swept{})
		hits := 0
		for range 10 { // the game is slow to despawn it
			s.step(1)
			hits += len(s.began) + len(s.stayed)
		}
		if hits != 1 {
			t.Errorf("from %v: %d hits", from, hits)
		}
	}
}

func TestOutlineAgreesWithTestsUnderOffsetAndScale(t *testing.T) {
	for _, tc := range []struct {
		collider collision.Collider
		want     geom.Rect
	}{
		{collision.Collider{Size: xy(10, 4), Offset: xy(5, 1)}, rect(80, 97, 20, 12)},
		{collision.Collider{Radius: 2, Offset: xy(5, 1)}, rect(84, 97, 12, 12)},
	} {
		s := newStage(t)
		e := set(s, s.static(xy(100, 100), tc.collider), motion.Scale{X: -2, Y: 3})
		inside := s.mover(xy(tc.want.Min.X-0.9, 103), xy(0, 0), collision.Circle(1))
		s.mover(xy(tc.want.Max.X+1.1, 103), xy(0, 0), collision.Circle(1))
		s.step(1)
		outlines := s.space.AppendOutlines(nil, rect(89, 102, 2, 2))
		if len(outlines) != 1 || outlines[0].Box != tc.want || outlines[0].Radius != 3*tc.collider.Radius {
			t.Errorf("outlines %+v, want %v", outlines, tc.want)
		}
		if c, _ := s.contacts.Find(inside, e); len(s.began) != 1 || !near(c.Depth, 0.1, 1e-4) {
			t.Errorf("contacts %v", s.began)
		}
	}
}

func TestTileSizedBodySlidesAlongTiles(t *testing.T) {
	for _, size := range []float32{16, 1, 0.3} {
		for _, origin := range []float32{0, 1000.1} {
			for _, along := range []geom.Vec2{xy(1, 0), xy(-1, 0), xy(0, 1), xy(0, -1)} {
				for _, c := range []collision.Collider{collision.Box(size, size), collision.Circle(size / 2)} {
					slideAlongTiles(newStage(t), c, size, xy(origin*size, origin*size), along)
				}
			}
		}
	}
}

// slideAlongTiles presses a body along one side of a corridor of its own width.
func slideAlongTiles(s *stage, c collision.Collider, size float32, origin, along geom.Vec2) {
	across := xy(-along.Y, along.X)
	for i := range 40 {
		for _, side := range []float32{-size, size} {
			s.static(origin.Add(along.Scale(float32(i)*size)).Add(across.Scale(side)), collision.Box(size, size))
		}
	}
	e := set(s, s.mover(origin, xy(0, 0), c), collision.Body{})
	for i := range 120 {
		before := s.at(e)
		*s.velocity(e) = motion.Velocity(along.Scale(15 * size).Add(across.Scale(float32(i%7*i) * size)))
		s.step(1)
		if went := s.at(e).Sub(before); !near(went.Dot(along), size/4, size/1000) || !near(went.Dot(across), 0, size/1000) {
			s.Fatalf("%+v from %v along %v: tick %d went %v", c, origin, along, i, went)
		}
	}
}

func TestTouchedCornerIsNoHit(t *testing.T) {
	s := newStage(t)
	s.wall(rect(0, 0, 16, 16))
	e := set(s, s.mover(xy(-18, 2), xy(1200, -1200), collision.Box(16, 16)), collision.Body{})
	s.mover(xy(24, 24), xy(0, 0), collision.Box(16, 16))
	s.step(1)
	if got := s.at(e); !near(got.X, 2, 1e-4) || !near(got.Y, -18, 1e-4) || len(s.began) != 0 {
		t.Errorf("at %v, with %v", got, s.began)
	}
}

func TestBodyStartingInsideLeavesByTheShortestWayAndRests(t *testing.T) {
	for _, tc := range []struct{ from, want geom.Vec2 }{
		{xy(80, 3), xy(80, -8)}, {xy(83, 20), xy(83, -8)}, {xy(2, 30), xy(-8, 30)}, {xy(75, 50), xy(75, 72)}, {xy(150, 30), xy(168, 30)},
	} {
		eachShape(t, func(s *stage, c collision.Collider) {
			for i := range 40 {
				s.wall(rect(float32(i%10*16), float32(i/10*16), 16, 16))
			}
			e := set(s, s.mover(tc.from, xy(0, 0), c), collision.Body{})
			for i := range 10 {
				if s.step(1); s.at(e).Sub(tc.want).Len() > 1e-4 || s.body(e).Crushed {
					s.Fatalf("from %v: at %v after tick %d, want %v", tc.from, s.at(e), i, tc.want)
				}
			}
		})
	}
}

func TestCirclesWithOneCentreHaveAFixedNormal(t *testing.T) {
	s := newStage(t)
	a, b := s.mover(xy(5, 5), xy(0, 0), collision.Circle(2)), s.mover(xy(5, 5), xy(0, 0), collision.Circle(3))
	for range 3 {
		s.step(1)
		if c, _ := s.contacts.Find(a, b); c.Normal != xy(0, -1) || c.Depth != 5 {
			t.Fatalf("%+v", c)
		}
	}
}

func TestDespawnOnEnteringASensorGivesOneEndForTheBegin(t *testing.T) {
	s := newStage(t)
	s.static(xy(0, 0), collision.Collider{Radius: 5, Sensor: true})
	e := s.mover(xy(-10, 0), xy(600, 0), collision.Circle(1))
	s.step(1)
	began := slices.Clone(s.began)
	s.w.Despawn(e)
	heir := s.mover(xy(0, 0), xy(0, 0), collision.Circle(1))
	if s.step(1); len(began) != 1 || !slices.Equal(s.ended, began) {
		t.Fatalf("began %v, ended %v", began, s.ended)
	}
	if heir.Index() != e.Index() || len(s.began) != 1 || s.began[0].B != heir || len(s.stayed) != 0 {
		t.Errorf("%v took the place of %v: began %v, stayed %v", heir, e, s.began, s.stayed)
	}
	if s.step(1); len(s.ended) != 0 {
		t.Errorf("ended again: %v", s.ended)
	}
}

func TestBodyOnALiftIsCarriedAndStaysGrounded(t *testing.T) {
	for _, oneWay := range []bool{false, true} {
		for _, byHand := range []bool{false, true} {
			t.Run(fmt.Sprintf("oneWay=%v,byHand=%v", oneWay, byHand), func(t *testing.T) {
				eachShape(t, func(s *stage, c collision.Collider) {
					lift := set(s, s.mover(xy(0, 10), xy(0, 0), collision.Collider{Size: xy(48, 4), OneWay: oneWay}), collision.Solid{})
					e := s.walker(xy(3, 0), c)
					s.step(1)
					for i := range 400 {
						if v := geom.Heading(float32(i) / 20).Scale(float32(i) * 3); byHand {
							set(s, lift, motion.Position(s.at(lift).Add(v.Scale(tick))))
						} else {
							set(s, lift, motion.Velocity(v))
						}
						s.step(1)
						if b, on := s.body(e), s.at(e).Sub(s.at(lift)); !b.Grounded || b.Floor != lift || b.Crushed || on.Sub(xy(3, -10)).Len() > 0.01 || len(s.stayed) != 1 {
							s.Fatalf("tick %d: %v from the lift, %+v", i, on, *b)
						}
					}
				})
			})
		}
	}
}

func TestNaNAndEndlessFallsMeetNothing(t *testing.T) {
	s := newStage(t)
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	floor := s.wall(rect(-100, 8, 200, 10))
	hero := s.walker(xy(0, 0), collision.Box(16, 16))
	for i := range 40 {
		set(s, s.mover(xy(1000+float32(i)*20, 0), xy(0, 0), collision.Box(16, 16)), collision.Crowd{})
	}
	faller := set(s, set(s, s.mover(xy(500, 0), xy(0, 0), collision.Box(16, 16)), collision.Body{Gravity: 1e37}), collision.Crowd{})
	for _, bad := range []float32{nan, inf, -inf} {
		for _, e := range []func() ecs.Entity{
			func() ecs.Entity { return s.mover(xy(bad, 0), xy(0, 0), collision.Circle(9)) },
			func() ecs.Entity { return s.mover(xy(0, 0), xy(0, 0), collision.Box(bad, 9)) },
			func() ecs.Entity { return s.mover(xy(0, -500), xy(0, bad), collision.Box(9, 9).On(2, 4)) },
		} {
			e()
			set(s, e(), collision.Body{Gravity: 10})
			set(s, e(), collision.Crowd{Mass: bad})
			set(s, e(), collision.Swept{})
			set(s, e(), collision.Solid{})
		}
		s.static(xy(0, bad), collision.Circle(9))
		set(s, s.static(xy(0, 0), collision.Collider{}), collision.NewPolygon(xy(0, 0), xy(bad, 1), xy(5, 5)))
		s.terrain(collision.Piece{Box: rect(0, 0, bad, 9)}, polygon(xy(0, 0), xy(bad, 1)))
		if _, ok := s.space.Raycast(geom.Ray{Dir: xy(0, bad)}, inf, collision.Filter{}); ok {
			t.Errorf("a ray along %v hit", bad)
		}
	}
	for range 3000 {
		s.step(1)
		if all := s.contacts.All; len(all) != 1 || all[0].A != floor || all[0].B != hero {
			t.Fatalf("contacts %v", all)
		}
	}
	if got := s.space.AppendInRect(nil, rect(-50, -50, 100, 100), collision.Filter{}); len(got) != 2 || s.at(faller).Y < 1e38 {
		t.Errorf("found %v; the faller is at %v", got, s.at(faller))
	}
	if _, ok := s.space.Nearest(xy(nan, 0), inf, collision.Filter{}); ok {
		t.Error("something is near NaN")
	}
}
