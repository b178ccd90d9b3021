package collision_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// waysToMoveASolid has functions that each put a deck at (200, 0), about to move.
func waysToMoveASolid(deck collision.Collider) map[string]func(s *stage, velocity geom.Vec2) ecs.Entity {
	return map[string]func(s *stage, velocity geom.Vec2) ecs.Entity{
		"velocity": func(s *stage, velocity geom.Vec2) ecs.Entity { return s.mover(xy(200, 0), velocity, deck) },
		"parent": func(s *stage, velocity geom.Vec2) ecs.Entity {
			return s.child(s.carrier(xy(150, 0), velocity), xy(50, 0), deck)
		},
		"position": func(s *stage, velocity geom.Vec2) ecs.Entity {
			e := s.static(xy(200, 0), deck)
			s.app.Add(app.Tick, "test.shift", func(setup *app.Setup) func() {
				positions := ecs.StoreOf[motion.Position](setup)
				return func() { positions.Set(e, motion.Position(geom.Vec2(*positions.Get(e)).Add(velocity.Scale(tick)))) }
			})
			return e
		},
		"teleport": func(s *stage, velocity geom.Vec2) ecs.Entity {
			e := set(s, s.mover(xy(900, 900), velocity, deck), collision.Solid{})
			s.step(2)
			ecs.SenderOf[motion.Teleported](s.w).Send(motion.Teleported{Entity: e})
			return set(s, e, motion.Position{X: 200})
		},
		"clone": func(s *stage, velocity geom.Vec2) ecs.Entity {
			e := set(s, s.mover(xy(200, 900), velocity, deck), collision.Solid{})
			s.step(2)
			return set(s, ecs.PrefabsOf(s.w).Clone(e), motion.Position{X: 200})
		},
	}
}

func TestASolidCarriesRidersAndStacksFromItsFirstTick(t *testing.T) {
	for name, spawn := range waysToMoveASolid(collision.Box(120, 8)) {
		for _, velocity := range []geom.Vec2{xy(0, -60), xy(0, 120), xy(90, 0), xy(-90, -300)} {
			s := newStage(t)
			lift := spawn(s, velocity)
			if get[collision.Solid](s, lift) == nil {
				set(s, lift, collision.Solid{})
			}
			// A rider, two crates side by side, a third on top, and a rider on that.
			offsets := []geom.Vec2{xy(-40, -12), xy(0, -12), xy(16, -12), xy(0, -28), xy(0, -44)}
			var riders []ecs.Entity
			for i, offset := range offsets {
				riders = append(riders, s.walker(offset.Add(xy(200, 0)), collision.Box(16, 16)))
				if i > 0 && i < 4 {
					set(s, riders[i], collision.Solid{})
				}
			}
			for tick := range 3 {
				s.step(1)
				for i, e := range riders {
					if got := s.at(e).Sub(s.at(lift)); got.Dist(offsets[i]) > 0.01 || s.body(e).Crushed {
						t.Fatalf("by %s at %v, tick %d: rider %d is at %v, want %v", name, velocity, tick, i, got, offsets[i])
					}
				}
			}
		}
	}
}

func TestASolidPushesFromItsFirstTick(t *testing.T) {
	for name, spawn := range waysToMoveASolid(collision.Box(120, 8)) {
		for _, side := range []float32{-1, 1} {
			s := newStage(t)
			ram := spawn(s, xy(300*side, 0))
			if get[collision.Solid](s, ram) == nil {
				set(s, ram, collision.Solid{})
			}
			e := set(s, s.mover(xy(200+68*side, 0), xy(0, 0), collision.Box(16, 16)), collision.Body{})
			for tick := range 3 {
				s.step(1)
				if got := s.at(e).Sub(s.at(ram)); got.Dist(xy(68*side, 0)) > 0.02 {
					t.Fatalf("by %s, tick %d: the body is at %v from the solid", name, tick, got)
				}
			}
		}
	}
}

func TestANewChildNeverCollidesAtTheOrigin(t *testing.T) {
	s := newStage(t)
	bystander := set(s, s.mover(xy(1, 1), xy(0, 0), collision.Box(8, 8)), collision.Body{})
	bullet := set(s, s.mover(xy(-30, -7), xy(3600, 0), collision.Circle(1)), collision.Swept{})
	set(s, s.child(s.carrier(xy(500, 300), xy(0, 0)), xy(10, 0), collision.Box(20, 20)), collision.Solid{})
	s.step(1)
	if s.at(bystander) != xy(1, 1) || len(s.began) > 0 || get[collision.Swept](s, bullet).Target != (ecs.Entity{}) {
		t.Errorf("the bystander is at %v, with contacts %v", s.at(bystander), s.began)
	}
}

func TestASolidChildOfABodyCarriesInTheSameTick(t *testing.T) {
	for _, crates := range []bool{false, true} {
		s := newStage(t)
		cart := set(s, s.mover(xy(0, 100), xy(0, 0), collision.Box(10, 10)), collision.Body{})
		set(s, s.child(cart, xy(0, -20), collision.Box(60, 4)), collision.Solid{})
		rider := set(s, s.mover(xy(0, 74), xy(0, 0), collision.Box(8, 8)), collision.Body{Gravity: 900})
		if crates {
			set(s, cart, collision.Solid{})
			set(s, rider, collision.Solid{})
		}
		s.step(5)
		for tick, speed := range []float32{120, 120, 0, -300, 0, 0} {
			get[motion.Velocity](s, cart).X = speed
			s.step(1)
			if gap := s.at(rider).X - s.at(cart).X; geom.Abs(gap) > 1e-3 {
				t.Fatalf("crates %v, tick %d: the rider is %v from the cart, at %v", crates, tick, gap, s.at(cart))
			}
		}
	}
}

func TestTerrainWhoseMaskIsTakenToZeroMeetsNothing(t *testing.T) {
	s := newStage(t)
	ground := s.terrain(collision.Piece{Box: rect(-50, 4, 100, 10)})
	body := set(s, s.mover(xy(0, 0), xy(0, 0), collision.Box(8, 8)), collision.Body{Gravity: 900})
	s.step(10)
	stood := s.at(body).Y
	get[collision.Terrain](s, ground).Mask = 0
	s.step(30)
	if stood > 1 || s.at(body).Y < 30 {
		t.Errorf("it stood at %v, and then fell to %v", stood, s.at(body).Y)
	}
}
