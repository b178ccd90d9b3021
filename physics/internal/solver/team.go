package solver

import (
	"runtime"
	"sync/atomic"

	"github.com/shoal/shoal/jobs"
)

// team runs a list of stages in order, each on several threads. A step has a hundred stages
// of some microseconds, which is too short to hand each to the pool. So the workers are
// started once, and spin between stages.
//
// Worker w takes share w of every stage, which keeps the same bodies in its cache. It takes
// the shares of others only if they are late, so none ever waits for a worker to start.
type team struct {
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
	// minTeamWork is the fewest batches in a step for each worker.
	minTeamWork = 2500
)

func (t *team) init(do func(p pass, from, to int)) {
	t.do = do
	t.work = t.runWorker
}

// add appends a stage, unless it is empty.
func (t *team) add(p pass, from, to int, parallel bool) {
	if to > from {
		t.stages = append(t.stages, stage{p, from, to, parallel})
	}
}

// run runs the stages, and forgets them.
func (t *team) run(pool *jobs.Pool) {
	defer func() { t.stages = t.stages[:0] }()
	batches := 0
	for _, s := range t.stages {
		batches += s.to - s.from
	}
	t.workers = min(pool.Workers(), runtime.GOMAXPROCS(0), maxWorkers, batches/minTeamWork)
	if t.workers < 2 {
		for _, s := range t.stages {
			t.do(s.pass, s.from, s.to)
		}
		return
	}
	for i := range t.workers {
		t.claimed[i].Store(0)
	}
	t.done.Store(0)
	t.failed.Store(false)
	pool.Run(t.workers, t.work)
}

func (t *team) runWorker(worker int) {
	finished := false
	defer func() {
		if !finished {
			t.failed.Store(true) // so that the others do not wait for ever, and the pool can panic
		}
	}()
	var due int64
	for i, s := range t.stages {
		n := s.to - s.from
		shares := 1
		if s.parallel {
			shares = min(t.workers, max(n/minShare, 1))
		}
		for k := 0; k < shares && worker < shares; k++ {
			share := (worker + k) % shares
			if last := t.claimed[share].Load(); last <= int64(i) && t.claimed[share].CompareAndSwap(last, int64(i+1)) {
				t.do(s.pass, s.from+n*share/shares, s.from+n*(share+1)/shares)
				t.done.Add(1)
			}
		}
		due += int64(shares)
		t.await(due)
	}
	finished = true
}

// await spins until so many shares are done, and now and then lets other goroutines run.
func (t *team) await(due int64) {
	for spins := 1; t.done.Load() < due; spins++ {
		if spins%(1<<14) != 0 {
			continue
		}
		if t.failed.Load() {
			return
		}
		runtime.Gosched()
	}
}
