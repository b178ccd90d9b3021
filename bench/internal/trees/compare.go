package trees

import (
	"fmt"
	"runtime"
	"time"

	"github.com/shoal/shoal/bench/internal/harness"
)

// subject is an index on a scene.
type subject struct {
	// build makes the index from nothing.
	build func()
	// step moves the scene by a tick, off the clock, and update makes the index
	// take that in.
	step, update func()
	queries      []query
}

// query is asked once for each i below queryCount, at places all over the scene.
type query struct {
	name string
	ask  func(i int)
}

const (
	queryCount = 2000
	// radius is the radius of a region query, which holds about 15 items.
	radius = 8
)

// CompareRows returns a row for each index at each of three sizes. Its value is
// the time that the index takes to update a tick in which every item moves.
func CompareRows() []harness.Row {
	var rows []harness.Row
	for _, index := range []struct {
		name string
		make func(n int) subject
	}{
		{"Broadphase", broadphase}, {"Grid", grid}, {"Quadtree", quadtree}, {"BVH", bvh},
		{"Octree", octree}, {"BVH3", bvh3}, {"Mesh", mesh}, {"Instances", instances},
	} {
		for _, size := range []struct {
			name string
			n    int
		}{{"1k", 1000}, {"100k", 100_000}, {"1M", 1_000_000}} {
			rows = append(rows, harness.Row{
				Name: index.name + ", " + size.name, Unit: "ns a moved item",
				Measure: func() (harness.Result, error) { return index.make(size.n).measure(size.n), nil },
			})
		}
	}
	return rows
}

func (s subject) measure(n int) harness.Result {
	runtime.GC() // pooled memory takes two collections to go
	before := harness.Heap()
	note := "build " + harness.Duration(median(1, harness.Timed(n, s.build))) + " an item"
	note += fmt.Sprintf("; %.0f B an item", (harness.Heap()-before)/float64(n))
	for _, q := range s.queries {
		note += "; " + q.name + " " + harness.Duration(median(5, harness.Timed(queryCount, func() {
			for i := range queryCount {
				q.ask(i)
			}
		})))
	}
	// A mean over a fixed run of ticks counts the rare rebuilds and splits too.
	const ticks = 24
	tick := harness.Prepared(n, s.step, s.update)
	sum := 0.0
	for range ticks {
		sum += tick()
	}
	runtime.KeepAlive(s)
	return harness.Result{Value: sum / ticks, Note: note}
}

// median takes at minSamples the given number of samples, and goes on for 40 ms.
func median(minSamples int, sample harness.Sample) float64 {
	var samples []float64
	for start := time.Now(); len(samples) < minSamples || time.Since(start) < 40*time.Millisecond; {
		samples = append(samples, sample())
	}
	return harness.Median(samples)
}
