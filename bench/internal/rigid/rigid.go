// Package rigid measures whole ticks of games with rigid bodies.
package rigid

import (
	_ "embed"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/peer"
	"github.com/shoal/shoal/ecs"
)

//go:embed box2d/scene.cpp
var box2DScene string

// Rows returns the section's rows.
func Rows() (rows []harness.Row) {
	// What Box2D 3.2 takes for a step of each scene, in sorts.
	rows = append(meanTicks(1, []float64{0.45, 2.0, 1.33, 0.50, 1.4}), meanTicks(2, []float64{0.28, 1.0, 0.90, 0.32, 0.81})...)
	for _, s := range Scenes() {
		rows = append(rows, againstBox2D(s))
	}
	return append(append(rows, snapshot(), asleep()), yardRows()...)
}

// ticker returns a sample that runs so many ticks, and keeps the first error.
func ticker(a *app.App, ticks int, err *error) harness.Sample {
	return harness.Timed(ticks, func() { *err = errors.Join(*err, a.Step(ticks)) })
}

// turn is how many ticks a side runs before the other has its turn.
const turn = 25

// inTurns plays a scene through, and returns the mean times of a tick and of what ran between.
func inTurns(s Scene, workers int, between harness.Sample) (tick, other float64, err error) {
	a, err := s.Start(workers)
	if err != nil {
		return 0, 0, err
	}
	defer a.Close()
	ticks := ticker(a, turn, &err)
	turns := s.Steps / turn
	for range turns {
		tick += ticks() / float64(turns)
		other += between() / float64(turns)
	}
	return tick, other, err
}

// meanTicks returns a row for each scene, and one for the gain over the limits in all.
func meanTicks(workers int, limits []float64) (rows []harness.Row) {
	for i, s := range Scenes() {
		measure := sync.OnceValues(func() (harness.Result, error) {
			tick, sort, err := inTurns(s, workers, harness.Sort())
			return harness.Result{Value: tick / sort, Note: harness.Duration(tick)}, err
		})
		name := fmt.Sprintf("%s, mean tick, workers: %d", s.Name, workers)
		rows = append(rows, harness.Row{Name: name, Unit: "sort", Target: harness.AtMost(limits[i]), Measure: measure})
	}
	gain := func() (harness.Result, error) {
		product := 1.0
		for i, limit := range limits {
			result, err := rows[i].Measure()
			if err != nil {
				return result, err
			}
			product *= limit / result.Value
		}
		return harness.Result{Value: math.Pow(product, 1/float64(len(limits)))}, nil
	}
	name := fmt.Sprintf("the geometric mean against Box2D 3.2's sorts, workers: %d", workers)
	return append(rows, harness.Row{Name: name, Unit: "x as fast", Target: harness.AtLeast(2), Measure: gain})
}

func againstBox2D(s Scene) harness.Row {
	measure := func() (harness.Result, error) {
		box2D, err := peer.Box2D(box2DScene)
		if err != nil {
			return harness.Result{}, err
		}
		box2D.Send(s.gravity, s.sleep, int32(turn), int32(len(s.bodies)), int32(len(s.hinges)), s.bodies, s.hinges)
		var bodies int
		ours, theirs, err := inTurns(s, 1, func() (ns float64) {
			ns, bodies = box2D.Turn()
			return ns / turn
		})
		err = errors.Join(err, box2D.Close())
		if err == nil && bodies != len(s.bodies) {
			err = fmt.Errorf("the peer has %d bodies, and Shoal %d", bodies, len(s.bodies))
		}
		return harness.Result{Value: theirs / ours, Note: harness.Duration(ours) + " against " + harness.Duration(theirs)}, err
	}
	return harness.Row{Name: s.Name + ", against Box2D 2.4.1", Unit: "x as fast", Measure: measure}
}

func snapshot() harness.Row {
	measure := func() (result harness.Result, err error) {
		s := pyramid()
		a, err := s.Start(1)
		if err != nil {
			return result, err
		}
		defer a.Close()
		var taken ecs.Snapshot
		result = harness.Paired(harness.Timed(1, func() { a.World().Snapshot(&taken) }), ticker(a, 1, &err))
		return result, err
	}
	return harness.Row{Name: "pyramid, snapshot", Unit: "tick", Target: harness.AtMost(0.2), Measure: measure}
}

func asleep() harness.Row {
	measure := func() (result harness.Result, err error) {
		full, empty := pyramids(), Scene{}
		full.sleep = true
		var samples [2]harness.Sample
		for i, s := range []Scene{full, empty} {
			a, failure := s.Start(1)
			if failure != nil {
				return result, failure
			}
			defer a.Close()
			err = errors.Join(err, a.Step(200))
			samples[i] = ticker(a, 100, &err)
		}
		result = harness.Paired(samples[0], samples[1])
		return result, err
	}
	return harness.Row{Name: "22,000 bodies asleep", Unit: "empty tick", Measure: measure}
}
