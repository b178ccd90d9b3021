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
	s := q.sel.scope
	s.mustBeSerial("Query.Parallel", "Query.Chunks")

	// The query gives up its tasks until they are merged. So a Later may run it again, and
	// a panic leaves no command behind for the next run.
	p := q.parallel
	q.parallel = nil
	if p == nil {
		p = newParallelRun(q)
	}
	var cur cursor
	p.count = 0
	q.sel.begin(&cur)
	for q.sel.visit(&cur) {
		p.addTask(cur.chunk)
	}
	p.body = body
	p.run(p.step)
	p.body = nil
	q.parallel = p
	s.endDefer()
}

// Task is what the body of a parallel query has for one chunk. See too
// [Bundle.SpawnIn], [Store.SetIn], [Store.RemoveIn] and [Sender.SendIn].
type Task struct {
	group    *taskGroup
	chunk    *chunk
	index    int
	offset   int
	spawned  int
	rand     geom.Rand
	usedRand bool
	done     atomic.Bool

	commandList
	buffers []taskBuffer
}

// taskBuffer pairs a handle's *commandBuffer with the task's private one of that kind.
type taskBuffer struct{ kind, own any }

// Index returns the chunk's number in this run of the query, from 0.
func (t *Task) Index() int { return t.index }

// Offset returns how many entities the chunks before this one hold.
func (t *Task) Offset() int { return t.offset }

// Rand returns random numbers of the chunk's own, new for each run.
func (t *Task) Rand() *geom.Rand {
	if !t.usedRand {
		t.rand = t.group.rand.Fork(uint64(t.index))
		t.usedRand = true
	}
	return &t.rand
}

// Despawn is [Scope.Despawn] for the body of a parallel query.
func (t *Task) Despawn(e Entity) { queueIn(t, t.group.scope, &t.group.despawns, e, struct{}{}) }

// Later calls do when the query ends, on its caller's goroutine, in order with
// the task's other changes. There it may use any handle.
func (t *Task) Later(do func()) { queueIn(t, t.group.scope, &t.group.calls, Entity{}, do) }

// taskCommand is a kind of change that tasks may queue. Its address tells it from the others.
type taskCommand[V any] struct {
	execute func(Entity, *V) // when the tasks are merged
}

// queueIn queues a command in the task's private list, so that tasks share no memory.
func queueIn[V any](t *Task, s *scope, kind *taskCommand[V], e Entity, value V) {
	if s != t.group.scope || !s.parallel {
		panic("ecs: a Task was used after its query, or with a handle of another scope: make the handle where the query was made")
	}
	for _, o := range t.buffers {
		if o.kind == any(kind) {
			o.own.(*commandBuffer[V]).queue(&t.commandList, e, value)
			return
		}
	}
	own := newCommandBuffer(kind.execute)
	t.buffers = append(t.buffers, taskBuffer{kind, own})
	own.queue(&t.commandList, e, value)
}

// idsPerTask is how many entities each task may spawn without waiting for another.
const idsPerTask = 32

// newID returns an entity that depends only on how many each task spawns, and not on
// which thread runs first.
//
// The first ids of the sequence are interleaved: the nth spawn of task i takes id number
// n*count + i. A task that needs more than idsPerTask waits for the tasks before it to
// finish, and then takes the ids that follow the interleaved ones. That cannot deadlock:
// tasks start in order, so all that it waits for are already running.
func (t *Task) newID() Entity {
	g := t.group
	ids := &g.scope.world.ids
	n := t.spawned
	t.spawned++
	if n < idsPerTask {
		return ids.peek(ids.reserved + n*g.count + t.index)
	}
	if n == idsPerTask {
		for _, earlier := range g.tasks[:t.index] {
			for !earlier.done.Load() {
				runtime.Gosched()
			}
		}
	}
	g.extra++
	return ids.peek(ids.reserved + idsPerTask*g.count + g.extra - 1)
}

// taskGroup runs the tasks of one query.
type taskGroup struct {
	scope    *scope
	tasks    []*Task
	count    int // of tasks in this run
	extra    int // ids taken beyond the interleaved ones
	rand     *geom.Rand
	loop     jobs.Loop
	despawns taskCommand[struct{}]
	calls    taskCommand[func()]
}

// parallelRun is a taskGroup with the typed parts of its query.
type parallelRun[C any] struct {
	taskGroup
	body func(C, *Task)
	step func(int)
}

func newParallelRun[C any](q *Query[C]) *parallelRun[C] {
	s := q.sel.scope
	p := &parallelRun[C]{taskGroup: taskGroup{scope: s, rand: &s.stream.rand}}
	p.despawns.execute = func(e Entity, _ *struct{}) { s.despawn(e) }
	p.calls.execute = func(_ Entity, do *func()) { (*do)() }
	p.step = func(i int) {
		t := p.tasks[i]
		defer t.done.Store(true)
		var c C
		q.sel.bind(unsafe.Pointer(&c), t.chunk)
		p.body(c, t)
	}
	return p
}

func (g *taskGroup) addTask(k *chunk) {
	if g.count == len(g.tasks) {
		g.tasks = append(g.tasks, &Task{group: g, index: g.count})
	}
	t := g.tasks[g.count]
	t.chunk = k
	t.spawned = 0
	t.usedRand = false
	t.done.Store(false)
	if g.count > 0 {
		before := g.tasks[g.count-1]
		t.offset = before.offset + before.chunk.rows
	}
	g.count++
}

// run runs the tasks, and then merges what they did in chunk order.
func (g *taskGroup) run(step func(int)) {
	s := g.scope
	tasks := g.tasks[:g.count]
	g.extra = 0
	s.setParallel(true)
	defer func() {
		if s.parallel { // the body panicked
			s.setParallel(false)
		}
	}()
	g.loop.Run(s.world.jobs, len(tasks), step)
	s.setParallel(false)

	g.reserveIDs()

	// Tasks fork the scope's random numbers. Advance those, so the next run forks anew.
	usedRand := false
	for _, t := range tasks {
		usedRand = usedRand || t.usedRand
	}
	if usedRand {
		g.rand.Uint64()
	}

	// Replay each task's commands through the scope's own handles.
	for _, t := range tasks {
		for t.step() {
		}
	}
}

// reserveIDs moves the world past the ids that tasks took, and hands back those
// between them that nobody wanted.
func (g *taskGroup) reserveIDs() {
	// Find how far into the interleaved ids any task got.
	w := g.scope.world
	used := 0
	for i, t := range g.tasks[:g.count] {
		if t.spawned > 0 {
			used = max(used, (min(t.spawned, idsPerTask)-1)*g.count+i+1)
		}
	}
	if used == 0 {
		return
	}
	if g.extra > 0 {
		used = idsPerTask * g.count
	}

	// Free the gaps, last first, so that the free list hands them out in order.
	for n := used - 1; n >= 0; n-- {
		if n/g.count >= g.tasks[n%g.count].spawned {
			w.ids.skipped = append(w.ids.skipped, w.ids.peek(w.ids.reserved+n))
		}
	}
	w.ids.reserved += used + g.extra
	if !w.guarded {
		w.commitIDs()
	}
}
