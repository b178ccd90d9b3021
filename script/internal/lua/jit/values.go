package jit

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// slot is a word of the stack. Slot 0 is the link of the function that is being compiled, and
// its registers follow, and then the frames of the functions that are compiled within it.
type slot int

func (s slot) home() asm.Mem { return asm.At(asm.Base, int32(s-1)*word) }

// kind is what is known of a value's type.
type kind uint8

const (
	unknown kind = iota
	notNil
	aNumber
	aTable
	aFunction
)

// facts are what is known of a value for as long as a slot holds it.
type facts struct {
	kind      kind
	intrinsic Intrinsic
	// loop is the site for whose components the value is an iterator.
	loop *Site
}

// checks are what is known of a value until Go next runs.
type checks struct {
	writable bool      // it need not be forked
	fields   [3]keyAt  // that a table has
	located  *Storage  // it is such a view, and Exchange.rows has its address
	callee   *Function // it is a closure of this
}

// keyAt is a constant's index in a chunk, and a slot of a table.
type keyAt struct {
	function *Function
	key      int32
	slot     uint16
}

// value is what is known of a slot. The zero value is on the stack, and may be anything.
// Several slots may share a register.
type value struct {
	facts
	checks
	reg      asm.Reg
	float    asm.Float
	constant bool
	bits     asm.Imm // of a constant
	saved    uint8   // one more than the number of a nativePath, if it is what that gave
	// dirty says that the stack does not have it yet, and raw that float may be any NaN.
	dirty, raw bool
}

// state is what is known at one point of the code.
type state struct {
	values []value // by slot; those beyond are the zero value
	// top is the slot after a run of Many values, or 0 if only the machine's top knows.
	top slot
	// room is how many bytes the stack is known to have from its base on.
	room int32
	// natives has a bit for each nativePath that has been saved.
	natives uint16
}

func (s state) clone() state {
	s.values = slices.Clone(s.values)
	return s
}

// value returns a slot's value. The pointer lasts until a higher slot is asked for.
func (s *state) value(at slot) *value {
	for int(at) >= len(s.values) {
		s.values = append(s.values, value{})
	}
	return &s.values[at]
}

// forget drops the slots from one on, which are dead.
func (s *state) forget(from slot) { s.values = s.values[:min(int(from), len(s.values))] }

// set gives a slot a value that is in a register, or constant.
func (c *compiler) set(at slot, v value) {
	v.dirty = true
	*c.value(at) = v
	c.changed()
}

func (c *compiler) setConstant(at slot, bits asm.Imm) {
	v := value{constant: true, bits: bits}
	if uint64(bits) <= 0xFFF0<<48 {
		v.kind = aNumber
	}
	c.set(at, v)
}

// setNumber gives a slot a number that is not NaN, or is the canonical one.
func (c *compiler) setNumber(at slot, f asm.Float) {
	c.set(at, value{facts: facts{kind: aNumber}, float: f})
}

// setFrom gives a slot what a temporary register or some memory has.
func (c *compiler) setFrom(at slot, from asm.Operand, known kind) {
	r := c.newReg()
	c.Move(r, from)
	c.set(at, value{facts: facts{kind: known}, reg: r})
}

// setInteger gives a slot the number that a temporary register has.
func (c *compiler) setInteger(at slot, from asm.Reg) {
	f := c.newFloat()
	c.Do(asm.Convert, f, from, nil)
	c.setNumber(at, f)
}

// copy makes one slot hold what another does.
func (c *compiler) copy(to, from slot) {
	if to == from {
		return
	}
	if v := c.value(from); v.reg == 0 && v.float == 0 && !v.constant && v.saved == 0 {
		if v.kind == aNumber {
			c.float(from)
		} else {
			c.boxed(from)
		}
	}
	v := *c.value(from)
	if v.located != nil && to.hasRow() {
		c.Move(asm.Spare, c.row(from))
		c.Move(c.row(to), asm.Spare)
	} else {
		v.located = nil
	}
	c.set(to, v)
}

// learn records the kind of a slot, and of those that share its register.
func (c *compiler) learn(at slot, k kind) {
	v := c.value(at)
	v.kind = k
	for i := range c.values {
		if other := &c.values[i]; v.reg != 0 && other.reg == v.reg || v.float != 0 && other.float == v.float {
			other.kind = k
		}
	}
}

// boxed returns a register that holds a slot's value.
func (c *compiler) boxed(at slot) asm.Reg {
	v := c.value(at)
	if v.reg == 0 {
		r := c.newReg()
		c.fetch(r, at, *v)
		v.reg = r
	}
	c.regUsed[v.reg] = c.tick()
	return v.reg
}

// float returns a register that holds a slot's value, which is a NaN unless it is a number.
func (c *compiler) float(at slot) asm.Float {
	v := c.value(at)
	if v.float == 0 {
		f := c.newFloat()
		c.fetchFloat(f, at, *v)
		v.float = f
	}
	c.floatUsed[v.float] = c.tick()
	return v.float
}

// fetch puts a slot's value in a register. It changes nothing that is known.
func (c *compiler) fetch(r asm.Reg, at slot, v value) {
	switch {
	case v.reg != 0:
		c.Move(r, v.reg)
	case v.constant:
		c.Move(r, v.bits)
	case v.float != 0:
		c.Move(r, c.clean(v))
	default:
		c.Move(r, c.stored(at, v))
	}
}

func (c *compiler) fetchFloat(f asm.Float, at slot, v value) {
	switch {
	case v.float != 0:
		c.Move(f, v.float)
	case v.constant:
		c.Move(f, v.bits)
	case v.reg != 0:
		c.Move(f, v.reg)
	default:
		c.Move(f, c.stored(at, v))
	}
}

// stored returns the memory that has a value which is in no register.
func (c *compiler) stored(at slot, v value) asm.Mem {
	if v.saved != 0 {
		return c.savedNative(int(v.saved) - 1)
	}
	return at.home()
}

// clean returns a float register that holds a number with no NaN but the canonical one.
func (c *compiler) clean(v value) asm.Float {
	if !v.raw {
		return v.float
	}
	c.Do(asm.Canonical, asm.F0, v.float, nil)
	return asm.F0
}

// store writes a slot's value to memory, which must not depend on Spare. It changes nothing
// that is known, so it may be on one side of a branch.
func (c *compiler) store(to asm.Mem, at slot) { c.storeValue(to, at, *c.value(at)) }

func (c *compiler) storeValue(to asm.Mem, at slot, v value) {
	switch {
	case v.reg != 0:
		c.Move(to, v.reg)
	case v.constant && v.bits == asm.Imm(int32(v.bits)):
		c.Move(to, v.bits)
	case v.float != 0:
		c.Move(to, c.clean(v))
	default:
		c.fetch(asm.Spare, at, v)
		c.Move(to, asm.Spare)
	}
}

// flush writes a slot to the stack.
func (c *compiler) flush(at slot) {
	if v := c.value(at); v.dirty {
		c.store(at.home(), at)
		v.dirty = false
		c.changed()
	}
}

// flushBelow writes the slots below one to the stack.
func (c *compiler) flushBelow(end slot) {
	for at := range min(end, slot(len(c.values))) {
		c.flush(at)
	}
}

func (c *compiler) tick() int {
	c.clock++
	return c.clock
}

// newReg returns a register that no slot has, and that this instruction has not used. It may
// write Spare. It must not be called on one side of a branch.
func (c *compiler) newReg() asm.Reg {
	var held [asm.LastFree + 1]bool
	for i := range c.values {
		held[c.values[i].reg] = true
	}
	r := asm.FirstFree + asm.Reg(c.choose(held[asm.FirstFree:], c.regUsed[asm.FirstFree:]))
	for i := range c.values {
		if v := &c.values[i]; v.reg == r {
			if !v.constant {
				c.flush(slot(i))
			}
			v.reg = 0
			c.changed()
		}
	}
	return r
}

// newFloat is newReg for a float register.
func (c *compiler) newFloat() asm.Float {
	var held [asm.LastFloat + 1]bool
	for i := range c.values {
		held[c.values[i].float] = true
	}
	f := asm.FirstFloat + asm.Float(c.choose(held[asm.FirstFloat:], c.floatUsed[asm.FirstFloat:]))
	for i := range c.values {
		if v := &c.values[i]; v.float == f {
			if !v.constant {
				c.flush(slot(i))
			}
			v.float = 0
			v.raw = false
			c.changed()
		}
	}
	return f
}

// choose takes the first register that is free, or else the one that was used longest ago.
func (c *compiler) choose(held []bool, used []int) int {
	best := slices.Index(used, slices.Min(used))
	for i := range held {
		if !held[i] && used[i] <= c.began {
			best = i
			break
		}
	}
	used[best] = c.tick()
	return best
}
