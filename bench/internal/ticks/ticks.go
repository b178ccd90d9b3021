// Package ticks measures the motion kernel and the scheduler.
package ticks

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/motion"
)

// Rows returns the rows of this package.
func Rows() []harness.Row {
	const speedUp = "times as fast"
	return []harness.Row{
		{Name: "motion of 16,384 on one worker, against a plain Go loop", Unit: speedUp, Target: harness.AtLeast(4), Measure: motionRow(16_384)},
		{Name: "motion of 1,048,576 on one worker, against a plain Go loop", Unit: speedUp, Target: harness.AtLeast(2), Measure: motionRow(1_048_576)},
		{Name: "one heavy system on 2 workers", Unit: speedUp, Target: harness.AtLeast(1.7), Measure: workersRow(1, 2, oneHeavy)},
		{Name: "two independent systems on 2 workers", Unit: speedUp, Target: harness.AtLeast(1.7), Measure: workersRow(1, 2, twoHeavy)},
		{Name: "200 near-empty systems on 2 workers", Unit: "of the time on one", Target: harness.AtMost(1.1), Measure: workersRow(2, 1, manyLight)},
	}
}

// game is an app, and the first error that stepping it gave.
type game struct {
	*app.App
	err error
}

func newGame(workers int, plugin app.Plugin) *game {
	g := &game{App: app.New(app.Config{Workers: workers})}
	g.err = g.Use(plugin)
	return g
}

// sample times some ticks, and gives the time for one item in one of them.
func (g *game) sample(ticks, items int) harness.Sample {
	return harness.Timed(ticks*items, func() {
		if g.err == nil {
			g.err = g.Step(ticks)
		}
	})
}

type mover struct {
	Pos motion.Position
	Vel motion.Velocity
}

// motionRow times whole ticks of the motion plugin, scheduler and all.
func motionRow(n int) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		g := newGame(1, motion.Plugin)
		defer g.Close()
		ecs.BundleOf[mover](g.World()).SpawnN(n, mover{Vel: motion.Velocity{X: 1, Y: 1}})
		pos := make([]motion.Position, n)
		vel := make([]motion.Velocity, n)
		for i := range vel {
			vel[i] = motion.Velocity{X: 1, Y: 1}
		}
		ticks := max(1, 1<<19/n)
		plain := harness.Timed(ticks*n, func() {
			for range ticks {
				plainMotion(pos, vel, 1.0/60)
			}
		})
		spare := slices.Clone(vel)
		copying := harness.Timed(ticks*n, func() {
			for range ticks {
				copy(spare, vel)
			}
		})
		result := harness.Paired(plain, g.sample(ticks, n))
		result.Note += fmt.Sprintf("; only copying the velocities is %.2f times as fast", harness.Paired(plain, copying).Value)
		return result, g.err
	}
}

//go:noinline
func plainMotion(pos []motion.Position, vel []motion.Velocity, step float32) {
	vel = vel[:len(pos)]
	for i := range pos {
		pos[i].X += float32(vel[i].X * step)
		pos[i].Y += float32(vel[i].Y * step)
	}
}

// workersRow gives the time of a tick on a workers over that on b.
func workersRow(a, b int, plugin app.Plugin) func() (harness.Result, error) {
	return func() (harness.Result, error) {
		first := newGame(a, plugin)
		second := newGame(b, plugin)
		defer first.Close()
		defer second.Close()
		result := harness.Paired(first.sample(4, 1), second.sample(4, 1))
		return result, errors.Join(first.err, second.err)
	}
}

type (
	left  geom.Vec2
	right geom.Vec2
)

// turn is heavy work: trigonometry for each entity.
func turn[T ~struct{ X, Y float32 }](values []T) {
	for i, v := range values {
		values[i] = T(geom.Heading(geom.Vec2(v).Angle() + 0.1))
	}
}

const crowd = 65_536

func oneHeavy(a *app.App) error {
	ecs.BundleOf[struct{ V left }](a.World()).SpawnN(crowd, struct{ V left }{})
	a.Add(app.Tick, "turn", func(s *app.Setup) func() {
		q := ecs.QueryOf[struct{ V []left }](s)
		return func() { q.Parallel(func(c struct{ V []left }, _ *ecs.Task) { turn(c.V) }) }
	})
	return nil
}

func twoHeavy(a *app.App) error {
	type both struct {
		L left
		R right
	}
	ecs.BundleOf[both](a.World()).SpawnN(crowd/2, both{})
	a.Add(app.Tick, "left", turnInTurn[left])
	a.Add(app.Tick, "right", turnInTurn[right])
	return nil
}

func turnInTurn[T ~struct{ X, Y float32 }](s *app.Setup) func() {
	q := ecs.QueryOf[struct{ V []T }](s)
	return func() {
		for c := range q.Chunks() {
			turn(c.V)
		}
	}
}

// manyLight adds systems that could all run at once, and should not.
func manyLight(a *app.App) error {
	for i := range 200 {
		a.Add(app.Tick, fmt.Sprint("light", i), func(s *app.Setup) func() {
			r := ecs.RandOf(s)
			return func() { r.Uint64() }
		})
	}
	return nil
}
