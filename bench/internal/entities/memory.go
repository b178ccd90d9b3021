package entities

import (
	"fmt"
	"runtime"

	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
)

// heapOf returns the bytes that a world holds once fill has run.
func heapOf(fill func(*ecs.World)) float64 {
	before := harness.Heap()
	w := ecs.NewWorld()
	fill(w)
	defer runtime.KeepAlive(w)
	return harness.Heap() - before
}

func heapOfMovers() (harness.Result, error) {
	return harness.Result{Value: heapOf(func(w *ecs.World) {
		bundle := ecs.BundleOf[mover](w)
		for range large {
			bundle.Spawn(mover{})
		}
	}) / large, Note: "of which 32 are components"}, nil
}

func heapOfArchetypes() (harness.Result, error) {
	return harness.Result{Value: heapOf(func(w *ecs.World) { scatter(w, populate(w, 1000, mover{}), 1000) }) / 1e6}, nil
}

// snapshotRow measures a call on a world of 100,000 movers, beside a copy of as
// many bytes as their components, ids and records take.
func snapshotRow(name string, call func(*ecs.World, *ecs.Snapshot)) harness.Row {
	return harness.Row{Name: name + " of 100,000 entities", Unit: "copy", Target: harness.AtMost(1.5), Measure: func() (harness.Result, error) {
		const n, bytesEach = 100_000, 48
		w := ecs.NewWorld()
		populate(w, n, mover{position{1, 2}, velocity{3, 4}})
		var snapshot ecs.Snapshot
		w.Snapshot(&snapshot)
		from, to := filled(n*bytesEach, byte(1)), filled(n*bytesEach, byte(2))
		result := harness.Paired(harness.Timed(1, func() { call(w, &snapshot) }), harness.Timed(1, func() { copy(to, from) }))
		result.Note += fmt.Sprintf(" for %.1f MB", n*bytesEach/1e6)
		return result, nil
	}}
}
