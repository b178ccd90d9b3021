// Package jobs runs the steps of a loop on several threads.
//
// Split work by data, give each step its own output, and merge the outputs in
// step order: then the result does not depend on the number of workers.
// [Pool.Run] always shares its steps out; a [Loop] does so only when they are
// slow enough to repay it.
package jobs

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shoal/shoal/internal/stopwatch"
)

// spinTime is how long an idle worker polls before it sleeps. Waking a thread
// costs about as much, and within a tick the next loop comes sooner.
const spinTime = 100 * time.Microsecond

// Pool is a set of workers. A nil *Pool is valid, and runs everything on the
// caller's goroutine. Its methods are safe for use by several goroutines.
type Pool struct {
	workers int
	posted  atomic.Uint64 // counts changes that a polling worker should look at

	mu      sync.Mutex
	wake    sync.Cond
	open    []*job // jobs whose callers are still taking steps
	spare   []*job
	started bool
	closed  bool
}

// NewPool returns a pool of the given number of workers, of which the caller of
// [Pool.Run] is one. Zero or less means one for each CPU. Goroutines start on
// first use, and last until [Pool.Close].
func NewPool(workers int) *Pool {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	p := &Pool{workers: workers}
	p.wake.L = &p.mu
	return p
}

// Workers returns how many steps can run at once.
func (p *Pool) Workers() int {
	if p == nil {
		return 1
	}
	return p.workers
}

// Close ends the pool's goroutines. Later work runs on its caller alone.
func (p *Pool) Close() {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.posted.Add(1)
	p.wake.Broadcast()
}

// Run calls step(0) to step(n-1), and returns when all are done. Steps are
// handed out in rising order, and may call Run themselves. If steps panic, Run
// waits for those under way, and panics with the value of the lowest one.
//
// Run does not allocate, but step escapes: make a closure once, not per call.
func (p *Pool) Run(n int, step func(i int)) {
	if n < 2 || p.Workers() < 2 {
		for i := range n {
			step(i)
		}
		return
	}

	// The caller works too. When no step is left, it waits for those under way.
	j := p.publish(n, step)
	j.work()
	p.withdraw(j)
	for j.joined.Load() > 0 {
		runtime.Gosched()
	}

	// Recycle the job before passing on a panic.
	failure := j.failure
	j.step = nil
	j.failure = nil
	p.mu.Lock()
	p.spare = append(p.spare, j)
	p.mu.Unlock()
	if failure != nil {
		panic(failure)
	}
}

// publish offers a job to the workers, and starts them if this is the first.
func (p *Pool) publish(n int, step func(int)) *job {
	p.mu.Lock()
	if !p.started {
		p.started = true
		for range p.workers - 1 {
			go p.runWorker()
		}
	}
	var j *job
	if last := len(p.spare) - 1; last >= 0 {
		j = p.spare[last]
		p.spare = p.spare[:last]
	} else {
		j = new(job)
	}
	j.steps = int64(n)
	j.step = step
	j.next.Store(0)
	p.open = append(p.open, j)
	p.mu.Unlock()
	p.posted.Add(1)
	for range min(n, p.workers) - 1 {
		p.wake.Signal()
	}
	return j
}

// withdraw stops further workers from joining j.
func (p *Pool) withdraw(j *job) {
	p.mu.Lock()
	i := slices.Index(p.open, j)
	p.open = slices.Delete(p.open, i, i+1)
	p.mu.Unlock()
}

func (p *Pool) runWorker() {
	for j := p.awaitJob(); j != nil; j = p.awaitJob() {
		p.workOn(j)
	}
}

// workOn works on a job, and replaces this worker if a step ends its goroutine.
func (p *Pool) workOn(j *job) {
	returned := false
	defer func() {
		j.joined.Add(-1)
		if !returned {
			go p.runWorker()
		}
	}()
	j.work()
	returned = true
}

// awaitJob joins a job that has steps left. It returns nil once the pool is closed.
func (p *Pool) awaitJob() *job {
	p.mu.Lock()
	defer p.mu.Unlock()
	for spinning := true; !p.closed; {
		seen := p.posted.Load()
		for _, j := range p.open {
			if j.next.Load() < j.steps {
				j.joined.Add(1)
				return j
			}
		}

		// There is none. Spin for a while without the lock, and then sleep.
		if !spinning {
			p.wake.Wait()
			spinning = true
			continue
		}
		p.mu.Unlock()
		watch := stopwatch.Start()
		for spinning && p.posted.Load() == seen {
			runtime.Gosched()
			spinning = watch.Elapsed() < spinTime
		}
		p.mu.Lock()
	}
	return nil
}
