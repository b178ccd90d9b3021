package ecs

// commandList is the deferred changes of one scope or task, oldest first. Their values
// are kept apart, in typed command buffers, so that queueing does not allocate.
type commandList struct {
	list []command
	done int // how many have been applied
}

type command struct {
	buffer interface{ apply(e Entity, value int) }
	entity Entity
	value  int // an index into the buffer's values
}

// commandBuffer is one kind of change, such as "set Health", and the values of the
// queued commands of that kind. It belongs to one commandList, so its commands are
// applied in order, and it empties with its last one.
type commandBuffer[V any] struct {
	execute func(Entity, *V)
	values  []V
}

func newCommandBuffer[V any](execute func(Entity, *V)) *commandBuffer[V] {
	return &commandBuffer[V]{execute: execute}
}

func (o *commandBuffer[V]) queue(c *commandList, e Entity, value V) {
	c.list = append(c.list, command{o, e, len(o.values)})
	o.values = append(o.values, value)
}

// submit makes a change as soon as the scope allows.
func (o *commandBuffer[V]) submit(s *scope, e Entity, value V) {
	o.queue(&s.commandList, e, value)
	s.flushIfIdle()
}

func (o *commandBuffer[V]) apply(e Entity, value int) {
	o.execute(e, &o.values[value])
	if value == len(o.values)-1 {
		clear(o.values)
		o.values = o.values[:0]
	}
}

// step applies the next command, and reports whether there was one.
func (c *commandList) step() bool {
	if c.done == len(c.list) {
		c.list = c.list[:0]
		c.done = 0
		return false
	}
	next := c.list[c.done]
	c.done++
	next.buffer.apply(next.entity, next.value)
	return true
}

// flush applies the commands of s. Hooks only ever run in here, with changes deferred,
// so what they change joins the world's own list, which is always drained first.
func (w *World) flush(s *scope) {
	w.root.deferDepth++
	defer func() { w.root.deferDepth-- }()
	for w.root.step() || s.step() {
	}
}
