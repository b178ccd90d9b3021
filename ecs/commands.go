package ecs

import "unsafe"

// commandList is the deferred changes of one scope or task, oldest first, as runs of like
// commands. The commands themselves are in a buffer for each kind. So queueing one more of
// a kind is two appends, and a run can be applied as a batch.
type commandList struct {
	runs []commandRun
	done int           // how many runs have been applied
	open *commandQueue // that of the last run, while it may grow
}

// commandRun is the commands of a queue up to an index, which is set when the run is closed.
type commandRun struct {
	queue *commandQueue
	end   int
}

// commandQueue is the untyped part of a commandBuffer. It belongs to one commandList, and
// empties once all its commands are applied.
type commandQueue struct {
	entities []Entity // the subject of each command
	done     int      // how many have been applied

	// isOpen says that its run may grow. That also says that changes are deferred and
	// allowed, since a run is closed wherever they stop being so. So only the first command
	// of a run pays for those checks.
	isOpen bool

	targets []*component // those whose values the commands change: see pending.go
	buffer  interface {
		apply(from, to int) int
		release()
	}
}

// commandBuffer is one kind of change, such as "set Health", and its queued commands.
type commandBuffer[V any] struct {
	commandQueue
	values []V // empty if V takes no room

	// execute applies the first command of a run and any number of those after it, and
	// returns how many. If it may call a hook or panic, it applies only the first.
	execute func(entities []Entity, values []V) int
}

// newBatchBuffer returns a buffer whose commands may be applied many at a time.
func newBatchBuffer[V any](execute func([]Entity, []V) int, targets ...*component) *commandBuffer[V] {
	b := &commandBuffer[V]{execute: execute}
	b.buffer = b
	b.targets = targets
	return b
}

// newCommandBuffer returns a buffer whose commands are applied one at a time.
func newCommandBuffer[V any](execute func(Entity, *V), targets ...*component) *commandBuffer[V] {
	return newBatchBuffer(func(entities []Entity, values []V) int {
		execute(entities[0], &values[0])
		return 1
	}, targets...)
}

// add appends a command to the buffer's run, which must be open.
func (b *commandBuffer[V]) add(e Entity, value V) {
	b.entities = append(b.entities, e)
	if unsafe.Sizeof(value) > 0 {
		b.values = append(b.values, value)
	}
}

// last returns the address of the newest command's value, which must take room.
func (b *commandBuffer[V]) last() unsafe.Pointer { return unsafe.Pointer(&b.values[len(b.values)-1]) }

// queue appends a command to a list.
func (b *commandBuffer[V]) queue(c *commandList, e Entity, value V) {
	if !b.isOpen {
		c.openRun(&b.commandQueue)
	}
	b.add(e, value)
}

// submit makes a change as soon as the scope allows.
func (b *commandBuffer[V]) submit(s *scope, e Entity, value V) {
	b.queue(&s.commandList, e, value)
	s.flushIfIdle()
}

func (b *commandBuffer[V]) apply(from, to int) int {
	if unsafe.Sizeof(b.values[0]) == 0 {
		return b.execute(b.entities[from:to], make([]V, to-from)) // which allocates nothing
	}
	return b.execute(b.entities[from:to], b.values[from:to])
}

func (b *commandBuffer[V]) release() {
	clear(b.values)
	b.values = b.values[:0]
}

// openRun starts a run of a queue's commands.
func (c *commandList) openRun(q *commandQueue) {
	c.closeRun()
	c.runs = append(c.runs, commandRun{queue: q})
	c.open = q
	q.isOpen = true
	if len(q.entities) == 0 {
		for _, target := range q.targets {
			target.pending.watch(q)
		}
	}
}

func (c *commandList) closeRun() {
	if c.open != nil {
		c.runs[len(c.runs)-1].end = len(c.open.entities)
		c.open.isOpen = false
		c.open = nil
	}
}

// step applies the next command or batch, and reports whether there was one.
func (c *commandList) step() bool {
	c.closeRun()
	for ; c.done < len(c.runs); c.done++ {
		run := c.runs[c.done]
		q := run.queue
		if from := q.done; from < run.end {
			q.done++ // so a command that panics is not tried again
			q.done = from + q.buffer.apply(from, run.end)
			return true
		}
		// The run is over. Its queue empties, unless a later run has more of it.
		if q.done == len(q.entities) {
			q.reset()
		}
	}
	c.runs = c.runs[:0]
	c.done = 0
	return false
}

// reset empties a queue whose commands have all been applied.
func (q *commandQueue) reset() {
	for _, target := range q.targets {
		target.pending.forget(q)
	}
	q.buffer.release()
	q.entities = q.entities[:0]
	q.done = 0
}

// flush applies the commands of s. Hooks only ever run in here, with changes deferred,
// so what they change joins the world's own list, which is always drained first.
func (w *World) flush(s *scope) {
	w.root.deferDepth++
	defer func() { w.root.deferDepth-- }()
	// Each turn applies one of the world's commands or, failing that, one of the scope's.
	for len(w.root.runs) > 0 && w.root.step() || s.step() {
	}
}
