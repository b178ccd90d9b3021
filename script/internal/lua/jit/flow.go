package jit

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// head is the start of a loop.
type head struct {
	label asm.Label
	state state
}

// stub is an entry that must first load registers and check facts.
type stub struct {
	*frame
	at     int
	target asm.Label
	state  state
}

func findHeads(code []compile.Instruction) map[int]*head {
	heads := map[int]*head{}
	for i, in := range code {
		switch in.Op {
		case compile.Loop, compile.ForLoop:
			heads[i+int(in.J)] = &head{}
		case compile.Iterate:
			heads[i] = &head{}
		}
	}
	return heads
}

// settled writes the slots below one to the stack, and returns what is known of them.
func (c *compiler) settled(end slot) state {
	c.flushBelow(end)
	s := c.state
	s.forget(end)
	return s.clone()
}

func (c *compiler) bindEntry(e Entry) {
	l := c.Label()
	c.Bind(l)
	c.Labels = append(c.Labels, l)
	c.Entries = append(c.Entries, e)
}

// lasting keeps of a state only what conform can bring about.
func lasting(s state) state {
	var regs [asm.LastFree + 1]bool
	var floats [asm.LastFloat + 1]bool
	for i, v := range slices.Backward(s.values) {
		kept := value{facts: v.facts}
		if kept.kind == notNil {
			kept.kind = unknown
		}
		if !regs[v.reg] {
			kept.reg = v.reg
		}
		if !floats[v.float] {
			kept.float = v.float
			kept.raw = v.raw
		}
		regs[v.reg] = true
		floats[v.float] = true
		s.values[i] = kept
	}
	s.top = 0
	s.room = 0
	return s
}

// resume gives this instruction an entry.
func (c *compiler) resume() {
	known := state{}
	if c.live {
		if c.top != 0 {
			c.setTop(c.top)
		}
		known = lasting(c.settled(c.liveAt(c.at)))
		known.natives = 0 // or each exit would cost a look-up of them all
	}
	c.enterWith(known)
}

// enterWith makes an entry here, at which some things are known.
func (c *compiler) enterWith(known state) {
	if known.natives != 0 || slices.ContainsFunc(known.values, func(v value) bool { return v != value{} }) {
		l := c.Label()
		c.Bind(l)
		c.stubs = append(c.stubs, stub{c.frame, c.at, l, known})
	} else {
		c.bindEntry(Entry{Address: c.address()})
	}
	c.state = known.clone()
	c.live = true
	c.changed()
}

// emitStubs puts the stubs before the function's code, so that they jump only forwards.
func (c *compiler) emitStubs() {
	body := c.Len()
	for _, s := range c.stubs {
		c.frame = s.frame
		c.at = s.at
		c.state = state{}
		c.bindEntry(Entry{Address: c.address()})
		c.conform(s.state)
		c.Jump(s.target)
	}
	c.Rotate(body)
}

// beginLoop makes what the last pass knew at the end of a loop so at its start.
func (c *compiler) beginLoop() {
	if c.depth > 0 {
		c.gaveUp = true
		return
	}
	h := c.heads[c.at]
	if wish := c.wishes[c.at]; wish != nil && !c.site().Seen.Has(Exits) {
		h.state = lasting(*wish)
	}
	if c.live {
		c.conform(h.state)
	}
	h.label = c.Label()
	c.Bind(h.label)
	c.enterWith(h.state)
}

// jumpBack ends this path at the start of a loop.
func (c *compiler) jumpBack(i int) {
	from := c.at
	c.at = i
	c.forget(c.liveAt(i))
	if h := c.heads[i]; h.label == 0 {
		c.leave(Miss) // it has not been reached
	} else {
		known := c.settled(allSlots)
		if c.found[i] == nil {
			c.found[i] = &known
		}
		c.found[i].intersect(known)
		c.conform(h.state)
		c.Jump(h.label)
	}
	c.at = from
	c.live = false
}

// loop compiles a jump back, which costs as many instructions as it passes.
func (c *compiler) loop(in compile.Instruction) {
	target := c.at + int(in.J)
	c.flushBelow(c.liveAt(target))
	c.poll(1-int(in.J), target)
	c.jumpBack(target)
}

// conform checks the facts of a state, and loads its registers.
func (c *compiler) conform(want state) {
	c.changed()
	c.forget(c.liveAt(c.at))
	c.flushBelow(allSlots)
	for i, v := range want.values {
		c.began = c.clock
		c.establish(slot(i), v.facts)
	}
	for n := range c.paths {
		if want.natives>>n&1 != 0 {
			c.saveNative(n)
		}
	}

	// A value comes from the stack if an earlier move has written over its register.
	var regs [asm.LastFree + 1]bool
	var floats [asm.LastFloat + 1]bool
	for i, v := range want.values {
		have := *c.value(slot(i))
		if v.reg != 0 && have.reg != v.reg {
			regs[v.reg] = true
			if have.reg != 0 && !regs[have.reg] {
				c.Move(v.reg, have.reg)
			} else {
				c.Move(v.reg, slot(i).home())
			}
		}
		if raw := have.raw && !v.raw; v.float != 0 && (have.float != v.float || raw) {
			floats[v.float] = true
			if have.float != 0 && !floats[have.float] && !raw {
				c.Move(v.float, have.float)
			} else {
				c.Move(v.float, slot(i).home())
			}
		}
	}
}

// establish checks whichever facts of a slot are not known. The stack must have its value.
func (c *compiler) establish(at slot, want facts) {
	have := c.value(at).facts
	switch {
	case want.loop != nil:
		c.checkEntityLoop(at, want.loop)
	case want.intrinsic != 0:
		c.checkIntrinsic(at, want.intrinsic)
	case want.kind == unknown || want.kind == have.kind:
	case want.kind == aNumber:
		c.Move(asm.Spare, at.home())
		c.missIf(8, asm.Spare, asm.Above, lastNumber)
	default:
		c.branchOnTag(at.home(), asm.NotEqual, [...]asm.Imm{aTable: tagTable, aFunction: tagFunction}[want.kind], c.miss())
	}
}
