package jobs

import (
	"sync"
	"sync/atomic"
)

// job is one call of Pool.Run.
type job struct {
	steps  int64
	step   func(int)
	next   atomic.Int64 // the first step that nobody has taken
	joined atomic.Int32 // workers inside work, not counting the caller

	mu      sync.Mutex
	failed  int64 // the lowest step that panicked
	failure any   // what it panicked with
}

// work takes steps until none is left or one panics.
func (j *job) work() {
	var i int64
	defer func() {
		if r := recover(); r != nil {
			j.fail(i, r)
		} else if i < j.steps { // runtime.Goexit
			j.fail(i, "jobs: a step ended its goroutine, as testing.T.Fatal does: return from it instead")
		}
	}()
	for i = j.next.Add(1) - 1; i < j.steps; i = j.next.Add(1) - 1 {
		j.step(int(i))
	}
}

// fail cancels the steps not yet taken, and keeps the failure of the lowest step.
func (j *job) fail(step int64, value any) {
	j.next.Store(j.steps)
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.failure == nil || step < j.failed {
		j.failed = step
		j.failure = value
	}
}
