package jit

// The bounds on what is compiled in the place of a call.
const (
	maxInlineDepth = 4
	maxInlineSize  = 80  // instructions of one function
	maxInlined     = 600 // of all, tries included
)

// landing is where a function that is compiled within another returns to.
type landing struct {
	join
	to     slot
	wanted int
	// end is the first slot that is dead once it has returned, unless it gives Many.
	end slot
}

// tryInline compiles a function in the place of its call, if it is small and needs no entry.
func (c *compiler) tryInline(k call, f *Function) bool {
	size := len(f.Sites)
	if c.site().Seen.Has(Exits|Unusual) || c.depth == maxInlineDepth || size > maxInlineSize || c.inlined+size > maxInlined {
		return false
	}
	if !f.Sites[1].Seen.Has(Reached) || c.gaveUp {
		return false
	}
	c.inlined += size

	// Note how things stand, in case the try must be undone.
	before := c.clone()
	length := c.Len()
	exits := len(c.exits)
	entries := len(c.Entries)

	// A tail call returns to where this frame would.
	inner := &frame{Function: f, depth: c.depth + 1, blamed: c.blamed, landing: c.landing}
	if c.depth == 0 {
		inner.blamed = c.address()
	}
	edges := 0
	if !k.tail {
		inner.landing = &landing{to: k.to, wanted: k.wanted, end: max(k.callee, k.to+slot(k.wanted))}
	} else if c.landing != nil {
		edges = len(c.landing.edges)
	}
	enter := f.code()[0]
	inner.base = c.pushFrame(k, int(enter.A))
	caller := c.frame
	c.frame = inner
	c.poll(int(enter.J), 1)
	c.frame = caller
	c.walk(inner)

	if !k.tail && !c.gaveUp {
		c.land(&inner.landing.join, allSlots) // which may give up too
	}
	if !c.gaveUp {
		return true
	}

	c.Truncate(length)
	c.exits = c.exits[:exits]
	c.Entries = c.Entries[:entries]
	c.Labels = c.Labels[:entries]
	if k.tail && c.landing != nil {
		c.landing.edges = c.landing.edges[:edges]
	}
	c.state = before
	c.live = true
	c.gaveUp = false
	c.changed()
	return false
}
