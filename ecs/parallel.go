package ecs

import (
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/jobs"
)

// Parallel calls body for each chunk that matches, on the world's workers, or on
// this goroutine alone if it was quick last time.
//
// The body may write its own chunk, and read what no other chunk writes. For
// anything else it has the [Task], whose changes and events are merged in chunk
// order when all are done; a structural call on a store or bundle panics. So the
// result is the same on any number of workers.
//
// A closure that captures variables is allocated where it is written: to run
// without allocating, write body in the system's set-up.
func (q *Query[C]) Parallel(body func(chunk C, t *Task)) {
	s := q.scope
	s.mustBeSerial("Query.Parallel", "Query.Chunks")
	if q.sharing == nil {
		q.sharing = newSharing(q)
	}
	sh := q.sharing
	var cur cursor
	sh.count = 0
	for q.begin(&cur); q.visit(&cur); {
		sh.addTask(cur.chunk)
	}
	sh.body = body
	sh.run(sh.step)
	sh.body = nil
	s.release()
}

// Task is what the body of a parallel query has for one chunk. See too
// [Bundle.SpawnIn], [Store.SetIn], [Store.RemoveIn] and [Sender.SendIn].
type Task struct {
	crew    *crew
	chunk   *chunk
	index   int
	offset  int
	spawned int
	rand    geom.Rand
	drew    bool
	done    atomic.Bool

	commands
	orders []ownOrder
}

// ownOrder is a task's own *order, of the kind of a handle's.
type ownOrder struct{ kind, own any }

// Index returns the chunk's number in this run of the query, from 0.
func (t *Task) Index() int { return t.index }

// Offset returns how many entities the chunks before this one hold.
func (t *Task) Offset() int { return t.offset }

// Rand returns random numbers of the chunk's own, new for each run.
func (t *Task) Rand() *geom.Rand {
	if !t.drew {
		t.rand, t.drew = t.crew.rand.Fork(uint64(t.index)), true
	}
	return &t.rand
}

// Despawn is [Scope.Despawn] for the body of a parallel query.
func (t *Task) Despawn(e Entity) { queueIn(t, t.crew.scope, t.crew.despawns, e, struct{}{}) }

// Later calls do when the query ends, on its caller's goroutine, in order with
// the task's other changes. There it may use any handle.
func (t *Task) Later(do func()) { queueIn(t, t.crew.scope, t.crew.calls, Entity{}, do) }

func queueIn[V any](t *Task, s *scope, kind *order[V], e Entity, value V) {
	if s != t.crew.scope || !s.parallel {
		panic("ecs: a Task was used after its query, or with a handle of another scope: make the handle where the query was made")
	}
	for _, o := range t.orders {
		if o.kind == any(kind) {
			o.own.(*order[V]).queue(&t.commands, e, value)
			return
		}
	}
	own := newOrder(kind.carryOut)
	t.orders = append(t.orders, ownOrder{kind, own})
	own.queue(&t.commands, e, value)
}

// dealt is how many entities each task may spawn without waiting.
const dealt = 32

// newID returns an entity that depends only on how many each task spawns.
//
// The first ids of the sequence are dealt round the tasks like cards. A task that
// needs more than its hand waits for those before it to finish, and then takes
// what follows. They are all running, since tasks start in order.
func (t *Task) newID() Entity {
	c := t.crew
	ids := &c.scope.world.ids
	n := t.spawned
	t.spawned++
	if n < dealt {
		return ids.peek(ids.reserved + n*c.count + t.index)
	}
	if n == dealt {
		for _, earlier := range c.tasks[:t.index] {
			for !earlier.done.Load() {
				runtime.Gosched()
			}
		}
	}
	c.extra++
	return ids.peek(ids.reserved + dealt*c.count + c.extra - 1)
}

// crew runs the tasks of one query.
type crew struct {
	scope    *scope
	tasks    []*Task
	count    int // of tasks in this run
	extra    int // ids taken beyond those dealt
	rand     *geom.Rand
	loop     jobs.Loop
	despawns *order[struct{}]
	calls    *order[func()]
}

// sharing is a crew with the typed parts of its query.
type sharing[C any] struct {
	crew
	body func(C, *Task)
	step func(int)
}

func newSharing[C any](q *Query[C]) *sharing[C] {
	s := q.scope
	sh := &sharing[C]{crew: crew{scope: s, rand: &s.stream.rand}}
	sh.despawns = newOrder(func(e Entity, _ *struct{}) { s.despawn(e) })
	sh.calls = newOrder(func(_ Entity, do *func()) { (*do)() })
	sh.step = func(i int) {
		t := sh.tasks[i]
		defer t.done.Store(true)
		var c C
		q.bind(unsafe.Pointer(&c), t.chunk)
		sh.body(c, t)
	}
	return sh
}

func (c *crew) addTask(k *chunk) {
	if c.count == len(c.tasks) {
		c.tasks = append(c.tasks, &Task{crew: c, index: c.count})
	}
	t := c.tasks[c.count]
	t.chunk, t.spawned, t.drew = k, 0, false
	t.done.Store(false)
	if c.count > 0 {
		before := c.tasks[c.count-1]
		t.offset = before.offset + before.chunk.rows
	}
	c.count++
}

func (c *crew) run(step func(int)) {
	s, tasks := c.scope, c.tasks[:c.count]
	c.extra = 0
	s.setParallel(true)
	defer func() {
		if s.parallel { // the body panicked
			s.setParallel(false)
			c.tasks = nil
		}
	}()
	c.loop.Run(s.world.jobs, len(tasks), step)
	s.setParallel(false)

	c.reserveIDs()
	drew := false
	for _, t := range tasks {
		drew = drew || t.drew
	}
	if drew {
		c.rand.Uint64()
	}
	for _, t := range tasks {
		for t.step() {
		}
	}
}

// reserveIDs moves the world past the ids that tasks took, and hands back those
// between them that nobody wanted.
func (c *crew) reserveIDs() {
	w, used := c.scope.world, 0
	for i, t := range c.tasks[:c.count] {
		if t.spawned > 0 {
			used = max(used, (min(t.spawned, dealt)-1)*c.count+i+1)
		}
	}
	if used == 0 {
		return
	}
	if c.extra > 0 {
		used = dealt * c.count
	}
	for n := used - 1; n >= 0; n-- {
		if n/c.count >= c.tasks[n%c.count].spawned {
			w.ids.skipped = append(w.ids.skipped, w.ids.peek(w.ids.reserved+n))
		}
	}
	if w.ids.reserved += used + c.extra; !w.guarded {
		w.commitIDs()
	}
}
