package entities

import (
	"cmp"
	"fmt"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
)

// inGame is the number of entities that a system changes in each tick.
const inGame = 12_000

// The components of these rows are of the sizes that games have: 12 and 8 bytes.
type (
	pose  struct{ X, Y, Angle float32 }
	speed struct{ X, Y float32 }

	actor struct {
		Pose  pose
		Speed speed
	}
)

// SystemRows measures structural changes as a game makes them: from an ordinary
// system under the default plugins. Each times two whole ticks, sync points included.
func SystemRows() []harness.Row {
	return []harness.Row{
		systemRow("spawn, and despawn on the next tick", spawnThenDespawn),
		systemRow("add a component, and remove it on the next tick", addThenRemove(ecs.Chunked)),
		systemRow("the same in a pool", addThenRemove(ecs.Sparse)),
	}
}

func spawnThenDespawn(a *app.App) error {
	alternate(a, func(s *app.Setup) (do, undo func()) {
		actors := ecs.BundleOf[actor](s)
		ids := make([]ecs.Entity, inGame)
		do = func() {
			for i := range ids {
				ids[i] = actors.Spawn(actor{pose{X: float32(i)}, speed{1, 1}})
			}
		}
		undo = func() {
			for _, e := range ids {
				s.Despawn(e)
			}
		}
		return do, undo
	})
	return nil
}

func addThenRemove(storage ecs.Storage) app.Plugin {
	return func(a *app.App) error {
		ecs.Register[speed](a.World(), storage)
		ids := populate(a.World(), inGame, struct{ Pose pose }{})
		alternate(a, func(s *app.Setup) (do, undo func()) {
			speeds := ecs.StoreOf[speed](s)
			do = func() {
				for _, e := range ids {
					speeds.Set(e, speed{1, 1})
				}
			}
			undo = func() {
				for _, e := range ids {
					speeds.Remove(e)
				}
			}
			return do, undo
		})
		return nil
	}
}

// alternate adds a system that makes a change on one tick, and undoes it on the next.
func alternate(a *app.App, setup func(*app.Setup) (do, undo func())) {
	a.Add(app.Tick, "change", func(s *app.Setup) func() {
		now, next := setup(s)
		return func() {
			now()
			now, next = next, now
		}
	})
}

func systemRow(name string, game app.Plugin) harness.Row {
	measure := func() (harness.Result, error) {
		a, err := shoal.New(shoal.Game{Setup: game}, app.Config{Workers: 1})
		if err != nil {
			return harness.Result{}, err
		}
		defer a.Close()
		work := harness.Timed(inGame, func() { err = cmp.Or(err, a.Step(2)) })
		result := harness.Paired(work, appendFloor(inGame))
		return result, cmp.Or(err, checkSpeeds(a, inGame), checkSpeeds(a, 0))
	}
	return harness.Row{Name: name, Unit: "append", Measure: measure}
}

// checkSpeeds runs a tick, and checks how many entities then have a speed.
func checkSpeeds(a *app.App, want int) error {
	if err := a.Step(1); err != nil {
		return err
	}
	got := 0
	for range ecs.NodesOf[struct{ Speed *speed }](a.World()).All() {
		got++
	}
	if got != want {
		return fmt.Errorf("%d entities have a speed, not %d", got, want)
	}
	return nil
}
