// Package fish measures the fish demo, as a whole game.
package fish

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/shoal/shoal"
	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/demos"
	"github.com/shoal/shoal/demos/fish"
	"github.com/shoal/shoal/ecs"
)

const (
	usual = 100_000
	// settled is the tick by which the schools have their lasting density.
	settled = 600
)

// Rows returns the section's rows.
func Rows() []harness.Row {
	return []harness.Row{
		{Name: "a tick of 100,000 fish on 2 workers", Unit: "sort", Target: harness.AtMost(1.7), Measure: tick},
		{Name: "a steady tick and frame", Unit: "allocations", Target: harness.AtMost(0), Measure: allocations},
		{Name: "a million fish at the same density: time", Unit: "x 100,000", Target: harness.AtMost(13), Measure: tenfoldTime},
		{Name: "a million fish at the same density: memory", Unit: "x 100,000", Target: harness.AtMost(11), Measure: tenfoldMemory},
	}
}

// sea is a running demo. It keeps its first error.
type sea struct {
	*app.App
	err error
}

// with measures a demo that has run for some ticks.
func with(count, ticks int, measure func(*sea) (harness.Result, error)) (harness.Result, error) {
	a, err := shoal.New(fish.Game(demos.Options{Count: count}), app.Config{Seed: 1, Workers: 2})
	if err != nil {
		return harness.Result{}, err
	}
	defer a.Close()
	if err := a.Step(ticks); err != nil {
		return harness.Result{}, err
	}
	s := &sea{App: a}
	result, err := measure(s)
	return result, errors.Join(err, s.err)
}

// tick times three ticks at once, since the fish take turns to beat their tails.
func (s *sea) tick() harness.Sample {
	return harness.Timed(3, func() { s.err = cmp.Or(s.err, s.Step(3)) })
}

func (s *sea) neighbors() float32 { return ecs.ReadResource[fish.Census](s.World()).Neighbors }

func tick() (harness.Result, error) {
	return with(usual, settled, func(s *sea) (harness.Result, error) {
		result := harness.Paired(s.tick(), harness.Sort())
		result.Note += fmt.Sprintf("; %.1f neighbours a fish", s.neighbors())
		if s.neighbors() < 8 {
			return result, fmt.Errorf("a fish has only %.1f neighbours, which is too light a load", s.neighbors())
		}
		return result, nil
	})
}

func allocations() (harness.Result, error) {
	return with(usual, 1, func(s *sea) (harness.Result, error) {
		const frames = 120
		var counts []float64
		var before, after runtime.MemStats
		for range frames {
			runtime.ReadMemStats(&before)
			s.err = cmp.Or(s.err, s.Frame(time.Second/60))
			runtime.ReadMemStats(&after)
			counts = append(counts, float64(after.Mallocs-before.Mallocs))
		}
		return harness.Result{Value: harness.Median(counts), Note: fmt.Sprintf("the median of %d frames", frames)}, nil
	})
}

// tenfoldTime compares two seas of one age. The demo shrinks its fish as their
// number grows, which keeps the density.
func tenfoldTime() (harness.Result, error) {
	const age = 60
	return with(usual, age, func(few *sea) (harness.Result, error) {
		return with(10*usual, age, func(many *sea) (harness.Result, error) {
			result := harness.Paired(many.tick(), few.tick())
			result.Note += fmt.Sprintf("; %.1f and %.1f neighbours a fish", many.neighbors(), few.neighbors())
			return result, nil
		})
	})
}

// tenfoldMemory leaves out what an empty sea takes, which would flatter the ratio.
func tenfoldMemory() (harness.Result, error) {
	var heaps [3]float64
	for i, count := range []int{0, usual, 10 * usual} {
		heap, err := with(count, 5, func(*sea) (harness.Result, error) { return harness.Result{Value: harness.Heap()}, nil })
		if err != nil {
			return heap, err
		}
		heaps[i] = heap.Value
	}
	few, many := heaps[1]-heaps[0], heaps[2]-heaps[0]
	return harness.Result{Value: many / few, Note: fmt.Sprintf("%.0f MB against %.1f MB, beyond an empty sea", many/1e6, few/1e6)}, nil
}
