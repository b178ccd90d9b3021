package collision_test

import (
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/motion"
)

type chosen struct{}

// oneOfEach spawns a floor, and an entity for each way of moving or staying put.
func oneOfEach(s *stage) []ecs.Entity {
	s.wall(rect(-1000, 20, 3000, 16))
	var x float32
	next := func() ecs.Entity {
		x += 100.1
		return set(s, s.mover(xy(x, 0), xy(33.3, 41.7), collision.Box(8, 8)), chosen{})
	}
	shapeless := set(s, next(), collision.Body{Gravity: 900})
	ecs.StoreOf[collision.Collider](s.w).Remove(shapeless)
	return []ecs.Entity{
		shapeless,
		next(),
		set(s, next(), motion.Manual{}),
		set(s, next(), ecs.Frozen{}),
		set(s, next(), collision.Crowd{}),
		set(s, next(), collision.Body{}),
		set(s, next(), collision.Body{Gravity: 900, Bounce: 0.5}),
		set(s, set(s, next(), collision.Body{Gravity: 900}), collision.Solid{}),
		set(s, set(s, next(), collision.Body{Gravity: 900}), ecs.Frozen{}),
		set(s, set(s, next(), collision.Body{Gravity: 900}), motion.Scale{X: -2, Y: 3}),
		set(s, set(s, next(), collision.Body{Gravity: 900}), motion.Scale{}),
	}
}

func TestMoveOnlyGivesTheBitsOfATickAndLeavesTheRest(t *testing.T) {
	whole, partial := newStage(t), newStage(t)
	entities := oneOfEach(whole)
	oneOfEach(partial)
	free := partial.mover(xy(-50, 0), xy(9, 9), collision.Box(8, 8))
	body := partial.walker(xy(-90, 0), collision.Box(8, 8))
	for _, name := range []string{collision.Move, "collision.adopt", motion.Move} {
		if err := partial.app.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
	partial.app.Add(app.Physics, "test.move", collision.MoveOnly(ecs.With[chosen]()))

	for tick := range 60 {
		whole.step(1)
		partial.step(1)
		for i, e := range entities {
			if partial.at(e) != whole.at(e) || *partial.velocity(e) != *whole.velocity(e) {
				t.Fatalf("tick %d: entity %d is at %v, and after a whole tick at %v", tick, i, partial.at(e), whole.at(e))
			}
			if want := whole.body(e); want != nil && *partial.body(e) != *want {
				t.Fatalf("tick %d: entity %d has %+v, want %+v", tick, i, *partial.body(e), *want)
			}
		}
	}
	if partial.at(free) != xy(-50, 0) || partial.at(body) != xy(-90, 0) {
		t.Errorf("those that were not chosen are at %v and %v", partial.at(free), partial.at(body))
	}
}
