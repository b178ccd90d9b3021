package jit

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// join is a place that forward jumps lead to.
type join struct {
	label asm.Label
	edges []edge
}

// edge is a way to a join. The code that it needs is known only once all the others are, so
// it leaves a gap for that.
type edge struct {
	state
	gap int
	// branch says that another path goes on from the gap, so no register may be written there.
	branch bool
}

func (s state) valueOf(i int) value {
	if i < len(s.values) {
		return s.values[i]
	}
	return value{}
}

func keepIfEqual[T comparable](kept *T, other T) {
	if *kept != other {
		*kept = *new(T)
	}
}

// intersect drops whatever another state does not have too. It leaves dirty alone.
func (s *state) intersect(other state) {
	s.room = min(s.room, other.room)
	s.natives &= other.natives
	for i := range s.values {
		v := &s.values[i]
		w := other.valueOf(i)
		keepIfEqual(&v.facts, w.facts)
		keepIfEqual(&v.checks, w.checks)
		keepIfEqual(&v.reg, w.reg)
		keepIfEqual(&v.float, w.float)
		v.constant = false
		v.bits = 0
		v.saved = 0
		v.raw = v.float != 0 && (v.raw || w.raw)
		if v.raw && v.kind != aNumber {
			v.float = 0
			v.raw = false
		}
	}
}

// meet adds an edge to a join, at which the slots below end are live, and returns its label.
func (c *compiler) meet(j *join, end slot, branch bool) asm.Label {
	if j.label == 0 {
		j.label = c.Label()
	}
	s := c.state
	s.forget(end)
	j.edges = append(j.edges, edge{s.clone(), c.Gap(), branch})
	return j.label
}

// jumpTo ends this path at a join.
func (c *compiler) jumpTo(j *join, end slot) {
	c.Jump(c.meet(j, end, false))
	c.live = false
}

// land goes on from a join, and from the path before it.
func (c *compiler) land(j *join, end slot) {
	if len(j.edges) == 0 {
		return
	}
	if c.live {
		c.meet(j, end, false)
	} else if last := j.edges[len(j.edges)-1]; !last.branch && last.gap+2 == c.Len() {
		c.Truncate(last.gap + 1) // it would jump to the next instruction
	}
	c.Bind(j.label)
	c.live = true
	c.changed()
	if len(j.edges) == 1 {
		c.state = j.edges[0].state
		return
	}

	merged := merge(j.edges)
	for _, e := range j.edges {
		if e.top != merged.top {
			c.gaveUp = true // only the returns of a function within another can differ in this
		}
		start := c.Len()
		c.state = e.state
		c.become(merged)
		c.Fill(e.gap, start)
	}
	c.state = merged
}

// merge returns the state at a join. A value stays in a register, and perhaps off the stack,
// if all edges have it there, or if it is a number and those that lack it can move it.
func merge(edges []edge) state {
	model := edges[max(slices.IndexFunc(edges, func(e edge) bool { return e.branch }), 0)]
	merged := model.clone()
	for _, e := range edges {
		merged.intersect(e.state)
	}
	for i := range merged.values {
		v := &merged.values[i]
		f := model.values[i].float
		taken := slices.ContainsFunc(merged.values, func(v value) bool { return v.float == f })
		fixed := slices.ContainsFunc(edges, func(e edge) bool { return e.branch && e.valueOf(i).float != f })
		if v.kind == aNumber && f != 0 && !taken && !fixed {
			v.float = f
			v.raw = slices.ContainsFunc(edges, func(e edge) bool { return e.valueOf(i).raw })
		}
		v.dirty = (v.reg != 0 || v.float != 0) && slices.ContainsFunc(edges, func(e edge) bool { return e.valueOf(i).dirty })
	}
	return merged
}

// become writes and moves values until they are where a merged state has them.
func (c *compiler) become(merged state) {
	var written [asm.LastFloat + 1]bool
	for i, want := range merged.values {
		if want.float != 0 && c.valueOf(i).float != want.float {
			written[want.float] = true
		}
	}
	for i := range c.values {
		want := merged.valueOf(i)
		if have := &c.values[i]; have.float != want.float && written[have.float] {
			c.flush(slot(i))
			have.float = 0
		} else if !want.dirty {
			c.flush(slot(i))
		}
	}
	for i, want := range merged.values {
		if have := c.valueOf(i); want.float != 0 && have.float != want.float {
			c.fetchFloat(want.float, slot(i), have)
		}
	}
}

func (c *compiler) joinAt(i int) *join {
	if c.joins[i] == nil {
		c.joins[i] = &join{}
	}
	return c.joins[i]
}

// edge returns the label for a branch forwards. Spare and F0 do not last through it, and it
// must not be called on one side of a branch.
func (c *compiler) edge(i int) asm.Label {
	if !c.Sites[i].Seen.Has(Reached) {
		return c.exitTo(i, Miss)
	}
	return c.meet(c.joinAt(i), c.liveAt(i), true)
}

func (c *compiler) jump(i int) {
	if !c.Sites[i].Seen.Has(Reached) {
		c.Jump(c.edge(i))
		c.live = false
		return
	}
	c.jumpTo(c.joinAt(i), c.liveAt(i))
}

// arrive takes in the jumps to an instruction.
func (c *compiler) arrive(i int) {
	if j := c.joins[i]; j != nil {
		c.land(j, c.liveAt(i))
	}
}
