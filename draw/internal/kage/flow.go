package kage

import "slices"

// flow is the pixels that reach a point of a function, and their variables there.
type flow struct {
	live  node   // a bool; zero if no pixel does
	cells []node // the scalars of the variables in scope
}

// loop gathers the pixels that leave a loop's body early.
type loop struct{ broken, continued flow }

// fork returns a copy of the current flow, for the pixels where a condition holds.
func (c *compiler) fork(condition node) flow {
	c.work += len(c.cells)
	return flow{c.binary(opAnd, c.live, condition), slices.Clone(c.cells)}
}

// gathering returns a flow that no pixel has reached yet, with the variables now in scope.
func (c *compiler) gathering() flow { return c.fork(zero) }

// merge adds the pixels of from to into. The node "which" is a bool that is true for the
// pixels of from, and false for those of into.
func (c *compiler) merge(into *flow, from flow, which node) {
	switch {
	case from.live == zero:
	case into.live == zero:
		c.work += copy(into.cells, from.cells)
	default:
		for i := range into.cells {
			into.cells[i] = c.choose(which, from.cells[i], into.cells[i])
		}
	}
	into.live = c.binary(opOr, into.live, from.live)
}

// leave sends the current pixels to the end of a loop, of its body or of the function.
func (c *compiler) leave(to *flow) {
	c.merge(to, c.flow, c.live)
	c.live = zero
}

// branch runs one piece of code where a condition holds, and another where it does not.
func (c *compiler) branch(condition node, then, otherwise func()) {
	// Run each side on its own copy of the variables.
	before := c.live
	other := c.fork(c.not(condition))
	c.live = c.binary(opAnd, before, condition)
	entered := [2]node{c.live, other.live}
	then()
	taken := c.flow
	c.flow = other
	otherwise()

	// Join them. If no pixel has left either side, the mask from before is the same, and simpler.
	noneLeft := entered == [2]node{taken.live, c.live}
	c.merge(&c.flow, taken, condition)
	if noneLeft {
		c.live = before
	}
}
