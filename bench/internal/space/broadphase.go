// Package space measures the searches for every overlapping pair.
package space

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/bench/internal/peer"
	"github.com/shoal/shoal/bench/internal/scenes"
	"github.com/shoal/shoal/jobs"
	"github.com/shoal/shoal/spatial"
)

type namedScene struct {
	name  string
	build func(n int) *scenes.Scene
	limit float64 // in sorts
}

// Rows returns the section's rows.
func Rows() []harness.Row {
	usual := []namedScene{{"uniform", scenes.Uniform, 0.65}, {"clustered", scenes.Clustered, 0.9}, {"mixed", scenes.Mixed, 0.65}}
	awkward := []namedScene{{"one far outlier", scenes.Outlier, 2}, {"all in one row", scenes.Row, 2}, {"all in one column", scenes.Column, 2}}
	var rows []harness.Row
	for _, s := range usual {
		rows = append(rows, oneThread(s), twoWorkers(s), againstBox2D(s))
	}
	for _, s := range awkward {
		rows = append(rows, oneThread(s))
	}
	return append(rows, quadtree())
}

// pairFinder moves a scene off the clock, and finds its pairs on it.
type pairFinder struct {
	scene *scenes.Scene
	broad spatial.Broadphase
	pairs []spatial.Pair
}

func (f *pairFinder) sample() harness.Sample {
	return harness.Prepared(1, f.scene.Step, func() { f.pairs = f.broad.AppendPairs(f.pairs[:0], f.scene.Boxes) })
}

func oneThread(s namedScene) harness.Row {
	measure := func() (harness.Result, error) {
		f := pairFinder{scene: s.build(scenes.Size)}
		result := harness.Paired(f.sample(), harness.Sort())
		result.Note += fmt.Sprintf("; %d pairs", len(f.pairs))
		return result, nil
	}
	return harness.Row{Name: "broad phase, " + s.name + ", one thread", Unit: "sort", Target: harness.AtMost(s.limit), Measure: measure}
}

func twoWorkers(s namedScene) harness.Row {
	measure := func() (harness.Result, error) {
		one := pairFinder{scene: s.build(scenes.Size)}
		two := pairFinder{scene: s.build(scenes.Size)}
		two.broad.Jobs = jobs.NewPool(2)
		defer two.broad.Jobs.Close()
		alone := one.sample()
		ceiling := newCeiling(two.broad.Jobs)
		result := harness.Paired(func() float64 {
			ceiling.take()
			return alone()
		}, two.sample())
		result.Note += fmt.Sprintf("; work that shares nothing gained %.2fx", harness.Median(ceiling.gains))
		if !slices.Equal(one.pairs, two.pairs) {
			return result, errors.New("two workers gave other pairs than one")
		}
		return result, nil
	}
	return harness.Row{Name: "broad phase, " + s.name + ", 2 workers", Unit: "x one thread", Target: harness.AtLeast(1.4), Measure: measure}
}

// ceiling measures what a second worker can gain at best. On a virtual machine
// that swings from minute to minute, and can be nothing.
type ceiling struct {
	alone, shared harness.Sample
	gains         []float64
}

func newCeiling(pool *jobs.Pool) *ceiling {
	const steps = 16
	var finders [steps]pairFinder
	scene := scenes.Uniform(scenes.Size / steps)
	step := func(i int) { finders[i].pairs = finders[i].broad.AppendPairs(finders[i].pairs[:0], scene.Boxes) }
	on := func(p *jobs.Pool) harness.Sample { return harness.Timed(1, func() { p.Run(steps, step) }) }
	return &ceiling{alone: on(nil), shared: on(pool)}
}

func (c *ceiling) take() { c.gains = append(c.gains, c.alone()/c.shared()) }

//go:embed box2d/pairs.cpp
var box2DPairs string

func againstBox2D(s namedScene) harness.Row {
	measure := func() (harness.Result, error) {
		box2D, err := peer.Box2D(box2DPairs)
		if err != nil {
			return harness.Result{}, err
		}
		f := pairFinder{scene: s.build(scenes.Size)}
		box2D.Send(uint32(scenes.Size), uint32(scenes.Swing), f.scene.Boxes, f.scene.Velocities)
		var theirs int
		result := harness.Paired(func() (ns float64) {
			ns, theirs = box2D.Turn()
			return ns
		}, f.sample())
		if err := box2D.Close(); err != nil {
			return result, err
		}
		if theirs != len(f.pairs) {
			return result, fmt.Errorf("the peer found %d pairs, and Shoal %d", theirs, len(f.pairs))
		}
		return result, nil
	}
	return harness.Row{Name: "broad phase, " + s.name + ", against Box2D 2.4.1's tuned tree", Unit: "x as fast", Measure: measure}
}
