package collision

import "github.com/shoal/shoal/jobs"

// jobSize is how many entities or pairs make one job.
const jobSize = 512

// workers is the pool, and a scratch for each job. Job i always has scratch i, so
// what the jobs find does not depend on which thread ran which.
type workers struct {
	pool      *jobs.Pool
	scratches []*scratch // never empty in a plugin: serial work uses the first
	budget    pairBudget
}

// parallelFor runs one function over ranges of lists, each described by a T. Call init
// once; then on each tick, add the lists and run.
type parallelFor[T any] struct {
	workers *workers
	jobs    []job[T]
	loop    jobs.Loop
	runJob  func(i int) // made once, so that a run allocates nothing
}

type job[T any] struct {
	list     T
	from, to int
}

func (p *parallelFor[T]) init(w *workers, do func(mem *scratch, list T, from, to int)) {
	p.workers = w
	p.runJob = func(i int) { do(w.scratches[i], p.jobs[i].list, p.jobs[i].from, p.jobs[i].to) }
}

// add adds the jobs for a list of n elements.
func (p *parallelFor[T]) add(list T, n int) {
	for from := 0; from < n; from += jobSize {
		p.jobs = append(p.jobs, job[T]{list, from, min(from+jobSize, n)})
	}
}

// run does the jobs, and forgets them even if one panics.
func (p *parallelFor[T]) run() {
	if len(p.jobs) == 0 {
		return
	}
	for len(p.workers.scratches) < len(p.jobs) {
		mem := newScratch()
		mem.contacts = make([]Contact, 0, jobSize) // a world that needs a second has full jobs
		p.workers.scratches = append(p.workers.scratches, mem)
	}
	defer p.reset()
	p.loop.Run(p.workers.pool, len(p.jobs), p.runJob)
}

func (p *parallelFor[T]) reset() {
	clear(p.jobs)
	p.jobs = p.jobs[:0]
}
