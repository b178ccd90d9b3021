package collision

import "github.com/shoal/shoal/jobs"

// partSize is how many entities or pairs make one job.
const partSize = 512

// crew is the workers, and the scratch memory of each job. What the jobs find is
// sorted afterwards, so it does not matter which ran where.
type crew struct {
	pool      *jobs.Pool
	scratches []*scratch
}

// parts shares out work on lists of type T.
type parts[T any] struct {
	crew *crew
	list []part[T]
	loop jobs.Loop
	step func(i int)
}

type part[T any] struct {
	of       T
	from, to int
}

func (p *parts[T]) init(c *crew, do func(w *scratch, of T, from, to int)) {
	p.crew = c
	p.step = func(i int) { do(c.scratches[i], p.list[i].of, p.list[i].from, p.list[i].to) }
}

// add adds a list of n elements to the work.
func (p *parts[T]) add(of T, n int) {
	for from := 0; from < n; from += partSize {
		p.list = append(p.list, part[T]{of, from, min(from+partSize, n)})
	}
}

// run does the work, and forgets it.
func (p *parts[T]) run() {
	if len(p.list) == 0 {
		return
	}
	for len(p.crew.scratches) < len(p.list) {
		p.crew.scratches = append(p.crew.scratches, newScratch())
	}
	defer p.forget()
	p.loop.Run(p.crew.pool, len(p.list), p.step)
}

func (p *parts[T]) forget() {
	clear(p.list)
	p.list = p.list[:0]
}
