package jobs

import (
	"github.com/shoal/shoal/internal/cpu"
	"github.com/shoal/shoal/internal/stopwatch"
)

// Loop is a loop that runs again and again, such as once a tick. It remembers
// how long its steps took, and keeps cheap work on one thread. The zero value
// is ready; one goroutine may use it at a time.
type Loop struct {
	cheap bool
}

// Run is [Pool.Run], but stays on the caller's goroutine if the last run was
// too quick to gain from more.
func (l *Loop) Run(p *Pool, n int, step func(i int)) {
	if n < 2 || p.Workers() < 2 {
		p.Run(n, step)
		return
	}
	limit := cpu.WorthSharing / 2 // a shared run is quicker than the work in it
	if l.cheap {
		p = nil
		limit = cpu.WorthSharing
	}
	watch := stopwatch.Start()
	p.Run(n, step)
	l.cheap = watch.Elapsed() < limit
}
