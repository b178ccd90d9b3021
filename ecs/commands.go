package ecs

// commands is a list of changes that wait. Their values wait apart, typed, in
// the order that each command names, so that queueing does not allocate.
type commands struct {
	list []command
	done int // how many have been applied
}

type command struct {
	order  interface{ apply(e Entity, value int) }
	entity Entity
	value  int
}

// order is one kind of change, and the values of those of its kind that wait.
type order[V any] struct {
	carryOut func(Entity, *V)
	values   []V
}

func newOrder[V any](carryOut func(Entity, *V)) *order[V] { return &order[V]{carryOut: carryOut} }

func (o *order[V]) queue(c *commands, e Entity, value V) {
	c.list = append(c.list, command{o, e, len(o.values)})
	o.values = append(o.values, value)
}

// submit makes a change as soon as the scope allows.
func (o *order[V]) submit(s *scope, e Entity, value V) {
	o.queue(&s.commands, e, value)
	s.settle()
}

func (o *order[V]) apply(e Entity, value int) {
	o.carryOut(e, &o.values[value])
	if value == len(o.values)-1 {
		clear(o.values)
		o.values = o.values[:0]
	}
}

// step applies the next command, and reports whether there was one.
func (c *commands) step() bool {
	if c.done == len(c.list) {
		c.list, c.done = c.list[:0], 0
		return false
	}
	next := c.list[c.done]
	c.done++
	next.order.apply(next.entity, next.value)
	return true
}

// flush applies the commands of s. Hooks only ever run in here, with the world
// held, so the changes that they make join its list, and are applied next.
func (w *World) flush(s *scope) {
	w.root.busy++
	defer func() { w.root.busy-- }()
	for w.root.step() || s.step() {
	}
}
