package solver

import (
	"runtime"
	"sync/atomic"

	"github.com/shoal/shoal/jobs"
)

// stageRunner runs a list of stages in order, each on several threads. A step has a hundred
// stages of some microseconds, which is too short to hand each to the pool. So the workers are
// started once, and spin between stages.
//
// Worker w takes share w of every stage, which keeps the same bodies in its cache. It takes
// the shares of others only if they are late, so none ever waits for a worker to start.
type stageRunner struct {
	stages  []stage
	workers int
	do      func(p pass, from, to int)
	work    func(worker int)

	claimed [maxWorkers]counter // by share: one more than the last stage in which it was taken
	done    counter             // shares, over all stages
	failed  atomic.Bool
}

type stage struct {
	pass     pass
	from, to int
	parallel bool
}

// counter has a line of the cache to itself.
type counter struct {
	atomic.Int64
	_ [56]byte
}

const (
	maxWorkers = 16
	// minShare is the fewest batches that repay a wait for another core: about a microsecond's.
	minShare = 24
	// minWorkerBatches is the fewest batches in a step for each worker.
	minWorkerBatches = 2500
)

func (r *stageRunner) init(do func(p pass, from, to int)) {
	r.do = do
	r.work = r.runWorker
}

// add appends a stage, unless it is empty.
func (r *stageRunner) add(p pass, from, to int, parallel bool) {
	if to > from {
		r.stages = append(r.stages, stage{p, from, to, parallel})
	}
}

// run runs the stages, and forgets them.
func (r *stageRunner) run(pool *jobs.Pool) {
	defer func() { r.stages = r.stages[:0] }()
	batches := 0
	for _, s := range r.stages {
		batches += s.to - s.from
	}
	r.workers = min(pool.Workers(), runtime.GOMAXPROCS(0), maxWorkers, batches/minWorkerBatches)
	if r.workers < 2 {
		for _, s := range r.stages {
			r.do(s.pass, s.from, s.to)
		}
		return
	}
	for i := range r.workers {
		r.claimed[i].Store(0)
	}
	r.done.Store(0)
	r.failed.Store(false)
	pool.Run(r.workers, r.work)
}

func (r *stageRunner) runWorker(worker int) {
	finished := false
	defer func() {
		if !finished {
			r.failed.Store(true) // so that the others do not wait for ever, and the pool can panic
		}
	}()
	var due int64
	for i, s := range r.stages {
		n := s.to - s.from
		shares := 1
		if s.parallel {
			shares = min(r.workers, max(n/minShare, 1))
		}
		for k := 0; k < shares && worker < shares; k++ {
			share := (worker + k) % shares
			if last := r.claimed[share].Load(); last <= int64(i) && r.claimed[share].CompareAndSwap(last, int64(i+1)) {
				r.do(s.pass, s.from+n*share/shares, s.from+n*(share+1)/shares)
				r.done.Add(1)
			}
		}
		due += int64(shares)
		r.await(due)
	}
	finished = true
}

// await spins until so many shares are done, and now and then lets other goroutines run.
func (r *stageRunner) await(due int64) {
	for spins := 1; r.done.Load() < due; spins++ {
		if spins%(1<<14) != 0 {
			continue
		}
		if r.failed.Load() {
			return
		}
		runtime.Gosched()
	}
}
