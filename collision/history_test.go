package collision_test

import (
	"slices"
	"testing"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/collision"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/testtool/simtest"
	"github.com/shoal/shoal/motion"
)

// The model is a second world that runs some ticks behind the first.
func TestAPlayersViewIsTheWorldAsItWas(t *testing.T) {
	type placed struct {
		Position motion.Position
		Collider collision.Collider
	}
	build := func() (a *app.App, play func()) {
		a = app.New(app.Config{Workers: 1})
		t.Cleanup(a.Close)
		simtest.Must(t, a.Use(collision.Plugin))
		dice := geom.NewRand(1)
		var byHand []ecs.Entity
		for i := range 200 {
			shape := []collision.Collider{collision.Circle(dice.Range(2, 20)), collision.Box(dice.Range(2, 40), 10)}[i%2]
			e := ecs.BundleOf[placed](a.World()).Spawn(placed{motion.Position{X: dice.Range(0, 900), Y: dice.Range(0, 900)}, shape})
			switch i % 5 {
			case 0: // a wall
			case 1:
				byHand = append(byHand, e)
			default: // by whole units, so that nothing is rounded
				ecs.StoreOf[motion.Velocity](a.World()).Set(e, motion.Velocity{X: float32(60 * (dice.IntN(13) - 6)), Y: float32(60 * dice.IntN(4))})
			}
		}
		return a, func() {
			simtest.Must(t, a.Step(1))
			for _, e := range byHand {
				ecs.StoreOf[motion.Position](a.World()).Get(e).X += 4
			}
			collision.SpaceOf(a.World()).Refresh()
		}
	}

	for _, lag := range []int{1, 7, 30} {
		present, playPresent := build()
		past, playPast := build()
		now, then := collision.SpaceOf(present.World()), collision.SpaceOf(past.World())
		history := now.KeepHistory(ecs.With[collision.Collider]())
		history.SetLag(2, float32(lag))
		seen := collision.Filter{Viewer: collision.SeenBy(2)}
		dice := geom.NewRand(2)
		found, differ := 0, 0
		for tick := range 70 {
			now.Refresh()
			history.Record(30, nil)
			playPresent()
			if tick < lag {
				continue
			}
			playPast()
			for range 20 {
				at := geom.XY(dice.Range(-200, 1100), dice.Range(-200, 1100))
				ray := geom.Ray{Origin: at, Dir: geom.Heading(dice.Range(0, 7))}
				sameHit := func(got collision.Hit, ok bool) func(collision.Hit, bool) bool {
					return func(want collision.Hit, exists bool) bool { return ok == exists && geom.Abs(got.Dist-want.Dist) < 0.1 }
				}
				near := then.AppendInCircle(nil, at, 40, collision.Filter{})
				found += len(near)
				if !slices.Equal(now.AppendInCircle(nil, at, 40, seen), near) ||
					!sameHit(now.Raycast(ray, 900, seen))(then.Raycast(ray, 900, collision.Filter{})) ||
					!sameHit(now.Nearest(at, 9000, seen))(then.Nearest(at, 9000, collision.Filter{})) {
					t.Fatalf("with a lag of %d, the view from %v differs in tick %d", lag, at, tick)
				}
				if !slices.Equal(now.AppendInCircle(nil, at, 40, collision.Filter{Viewer: collision.SeenBy(1)}), near) {
					differ++
				}
			}
		}
		if found < 100 || differ < 10 {
			t.Errorf("with a lag of %d, %d were found, and the present differed %d times", lag, found, differ)
		}
	}
}
