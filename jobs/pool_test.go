package jobs_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/shoal/shoal/jobs"
)

func TestEveryStepRunsOnceEvenWhenNested(t *testing.T) {
	for _, p := range []*jobs.Pool{nil, jobs.NewPool(1), jobs.NewPool(2), jobs.NewPool(8)} {
		var loop jobs.Loop
		for n := range 40 {
			counts := make([]int, n*7)
			loop.Run(p, n, func(i int) {
				p.Run(7, func(k int) { counts[i*7+k]++ })
			})
			for i, c := range counts {
				if c != 1 {
					t.Fatalf("%d workers, %d steps: step %d ran %d times", p.Workers(), n, i, c)
				}
			}
		}
		p.Close()
	}
}

func TestStepsRunAtTheSameTime(t *testing.T) {
	p := jobs.NewPool(4)
	defer p.Close()
	var meeting sync.WaitGroup
	var met atomic.Int32
	meeting.Add(4)
	p.Run(4, func(int) {
		meeting.Done()
		meeting.Wait()
		met.Add(1)
	})
	if met.Load() != 4 {
		t.Errorf("%d steps met", met.Load())
	}
}

func TestTheLowestPanicReachesTheCallerAndThePoolLives(t *testing.T) {
	p := jobs.NewPool(4)
	defer p.Close()
	for range 100 {
		func() {
			defer func() {
				if r := recover(); r != 5 {
					t.Fatalf("recovered %v, want 5", r)
				}
			}()
			p.Run(50, func(i int) {
				if i >= 5 {
					panic(i)
				}
			})
		}()
	}
}

func TestRunDoesNotAllocateAndOutlivesClose(t *testing.T) {
	p := jobs.NewPool(2)
	var total atomic.Int64
	step := func(int) { total.Add(1) }
	if n := testing.AllocsPerRun(99, func() { p.Run(10, step) }); n != 0 {
		t.Errorf("%v allocations a run", n)
	}
	p.Close()
	p.Run(10, step)
	if total.Load() != 1010 {
		t.Errorf("%d steps ran, want 1010", total.Load())
	}
}

func TestAStepThatEndsItsGoroutineDoesNotHangTheCaller(t *testing.T) {
	p := jobs.NewPool(2)
	defer p.Close()
	for range 10 {
		var meeting sync.WaitGroup
		meeting.Add(2)
		ended := make(chan any)
		var exits atomic.Bool
		go func() {
			defer func() { ended <- recover() }()
			p.Run(2, func(i int) {
				meeting.Done()
				if meeting.Wait(); i == 1 {
					exits.Store(true)
					runtime.Goexit()
				}
			})
			ended <- "Run returned as if all had gone well"
		}()
		if r := <-ended; r == "Run returned as if all had gone well" || !exits.Load() {
			t.Fatal(r)
		}
	}
}
