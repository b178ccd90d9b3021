package entities

import (
	"github.com/shoal/shoal/bench/internal/harness"
	"github.com/shoal/shoal/ecs"
)

// work is one job, measured at any number of entities.
type work struct {
	name   string
	sample func(n int) harness.Sample
	floor  floor
	limit  float64 // in floors, at the small size; 0 is none
	peer   int     // the number of the same job in the EnTT program, or 0
}

type floor struct {
	name   string
	sample func(n int) harness.Sample
}

func works() []work {
	loop := floor{"loop", loopFloor}
	lookup := floor{"lookup", lookupFloor}
	appends := floor{"append", appendFloor}
	return []work{
		{"chunk query", chunkLoop(1, 0), loop, 1.1, 1},
		{"chunk query over 32 archetypes", chunkLoop(32, 0), loop, 1.1, 0},
		{"chunk query among 256 that do not match", chunkLoop(1, 256), loop, 1.1, 0},
		{"node query, two fields", nodeLoop2(ecs.Chunked), loop, 2, 2},
		{"node query, four fields", nodeLoop4, loop, 2, 0},
		{"node query, eight fields", nodeLoop8, loop, 3.5, 0},
		{"node query, two fields, one in a shuffled pool", nodeLoop2(ecs.Sparse), loop, 5, 0},
		{"Store.Get, shuffled", storeGet(ecs.Chunked), lookup, 4.5, 3},
		{"Reader.Get, shuffled", readerGet(ecs.Chunked), lookup, 4.5, 0},
		{"Store.Get, shuffled, in a pool", storeGet(ecs.Sparse), lookup, 2, 3},
		{"Reader.Get, shuffled, in a pool", readerGet(ecs.Sparse), lookup, 2, 0},
		{"spawn, two components", spawn, appends, 3, 4},
		{"despawn", despawn, appends, 2.8, 5},
		{"spawn and despawn from a system", churnInSystem, appends, 0, 0},
		{"add then remove", addRemove(ecs.Chunked, 0), appends, 11, 6},
		{"add then remove, on 11 components", addRemove(ecs.Chunked, 10), appends, 45, 0},
		{"add then remove, in a pool", addRemove(ecs.Sparse, 0), appends, 3.5, 6},
		{"batch spawn, one value", spawnN, appends, 0.5, 7},
		{"batch spawn, a value each", spawnEach, appends, 0.5, 0},
		{"batch despawn", despawnAll, appends, 0.6, 8},
		{"batch add then remove", addRemoveAll, appends, 1.1, 9},
	}
}

func (w work) row(n int) harness.Row {
	row := harness.Row{Name: w.name, Unit: w.floor.name, Measure: func() (harness.Result, error) {
		return harness.Paired(w.sample(n), w.floor.sample(n)), nil
	}}
	if n == small && w.limit > 0 {
		row.Target = harness.AtMost(w.limit)
	}
	return row
}

// Rows measures 16,384 entities against the targets.
func Rows() (rows []harness.Row) {
	for _, w := range works() {
		rows = append(rows, w.row(small))
	}
	return rows
}

// LargeRows measures the same work on 1,048,576 entities.
func LargeRows() (rows []harness.Row) {
	for _, w := range works() {
		rows = append(rows, w.row(large))
	}
	return rows
}

// LayoutRows compares an array of structs with a struct of arrays.
func LayoutRows() []harness.Row {
	row := func(name string, n int) harness.Row {
		return harness.Row{Name: "array of structs, " + name, Unit: "chunk query", Measure: func() (harness.Result, error) {
			return harness.Paired(structLoop(n), wideChunkLoop(n)), nil
		}}
	}
	return []harness.Row{row("16,384", small), row("1,048,576", large)}
}

// MemoryRows measures the heap, snapshots and the hash.
func MemoryRows() []harness.Row {
	return []harness.Row{
		{Name: "heap at 1,048,576 entities of two components", Unit: "B each", Target: harness.AtMost(52), Measure: heapOfMovers},
		{Name: "heap of 1,000 archetypes of one entity each", Unit: "MB", Target: harness.AtMost(4), Measure: heapOfArchetypes},
		snapshotRow("snapshot", (*ecs.World).Snapshot),
		snapshotRow("restore", (*ecs.World).Restore),
		snapshotRow("hash", func(w *ecs.World, _ *ecs.Snapshot) { w.Hash() }),
	}
}
