package collision_test

import (
	"math"
	"testing"

	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

func (s *stage) member(at geom.Vec2, radius float32, c collision.Crowd) ecs.Entity {
	return set(s, s.mover(at, xy(0, 0), collision.Circle(radius)), c)
}

// chase runs ticks in which some entities walk at a spot.
func (s *stage) chase(members []ecs.Entity, spot geom.Vec2, ticks int) {
	velocities, positions := ecs.StoreOf[motion.Velocity](s.w), ecs.ReaderOf[motion.Position](s.w)
	for range ticks {
		for _, e := range members {
			*velocities.Get(e) = motion.Velocity(spot.Sub(geom.Vec2(*positions.Get(e))).Unit().Scale(60))
		}
		s.step(1)
	}
}

func (s *stage) places(members []ecs.Entity) (places []geom.Vec2) {
	for _, e := range members {
		places = append(places, s.at(e))
	}
	return places
}

func closest(places []geom.Vec2) float32 {
	minDist := float32(math.Inf(1))
	for i, p := range places {
		for _, q := range places[:i] {
			minDist = min(minDist, p.Sub(q).Len())
		}
	}
	return minDist
}

func TestCrowdOnOnePointSpreadsOut(t *testing.T) {
	s := newStage(t)
	var members []ecs.Entity
	for range 200 {
		members = append(members, s.member(xy(7, 7), 5, collision.Crowd{}))
	}
	if s.step(300); !(closest(s.places(members)) > 9) || len(s.contacts.All) != 0 {
		t.Errorf("two are %v apart; %d contacts", closest(s.places(members)), len(s.contacts.All))
	}
}

func TestPressingCrowdKeepsItsRoomAndSettles(t *testing.T) {
	s, r := newStage(t), geom.NewRand(1)
	var members []ecs.Entity
	for range 1500 {
		members = append(members, s.member(r.In(geom.Rect{}.Grow(250)), 5, collision.Crowd{}))
	}
	s.chase(members, xy(0, 0), 500)
	before := s.places(members)
	s.chase(members, xy(0, 0), 1)
	var moved, farthest float32
	for i, p := range s.places(members) {
		moved, farthest = moved+p.Sub(before[i]).Len(), max(farthest, p.Len())
	}
	// Free, each would go 1 a tick; just touching, they would reach out to about 205.
	if moved /= 1500; !(closest(before) > 6) || moved > 0.1 || farthest > 220 {
		t.Errorf("two are %v apart; they move %v a tick, and reach to %v", closest(before), moved, farthest)
	}
}

func TestCrowdGivesWayByMassWithinAGroup(t *testing.T) {
	s := newStage(t)
	heavy, light := s.member(xy(0, 0), 30, collision.Crowd{Mass: 3}), s.member(xy(27, 0), 5, collision.Crowd{})
	ghost := s.member(xy(1, 1), 5, collision.Crowd{Group: 1})
	if s.step(60); !near(s.at(heavy).X, -2, 1e-3) || !near(s.at(light).X, 33, 1e-3) || s.at(ghost) != xy(1, 1) {
		t.Errorf("at %v", s.places([]ecs.Entity{heavy, light, ghost}))
	}
}

func TestCrowdOfBodiesIsNeverPushedThroughAWall(t *testing.T) {
	s, r := newStage(t), geom.NewRand(1)
	s.terrain(polygon(xy(0, -1000), xy(0, 1000)))
	var members []ecs.Entity
	for range 500 {
		members = append(members, set(s, s.member(r.In(rect(-30, -10, 20, 20)), 5, collision.Crowd{}), collision.Body{}))
	}
	s.chase(members, xy(50, 0), 100)
	for _, p := range s.places(members) {
		if !(p.X <= -4.99) {
			t.Fatalf("one is at %v", p)
		}
	}
}

// Pair by pair, this would be 200 million contacts.
func TestTwentyThousandOnOneSpotMakeAContactEach(t *testing.T) {
	s := newStage(t)
	s.mover(xy(0, 0), xy(0, 0), collision.Circle(100))
	for range 20_000 {
		s.member(xy(0, 0), 5, collision.Crowd{})
	}
	if s.step(2); len(s.stayed) != 20_000 {
		t.Errorf("%d contacts", len(s.stayed))
	}
}
