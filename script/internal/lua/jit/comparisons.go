package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// truth says whether a slot is known to be true or false.
func (c *compiler) truth(at slot) (truth, known bool) {
	v := c.value(at)
	if v.constant {
		return v.bits != nilValue && v.bits != falseValue, true
	}
	return true, v.kind >= aNumber
}

func (c *compiler) not(in compile.Instruction) {
	v := c.boxed(c.slot(in.B))
	done := c.Label()
	c.Move(asm.T0, falseValue)
	c.Branch(8, v, asm.Below, falseValue, done)
	c.Move(asm.T0, trueValue)
	c.Bind(done)
	c.setFrom(c.slot(in.A), asm.T0, notNil)
}

// outcome returns the condition under which a test jumps, from that under which it holds.
func outcome(in compile.Instruction, holds asm.Cond) asm.Cond {
	if in.C == 0 {
		return holds.Not()
	}
	return holds
}

// decided compiles a test whose outcome is known.
func (c *compiler) decided(in compile.Instruction, holds bool) {
	if holds == (in.C != 0) {
		c.jump(c.at + int(in.J))
	}
}

func (c *compiler) test(in compile.Instruction) {
	if truth, known := c.truth(c.slot(in.A)); known {
		c.decided(in, truth)
		return
	}
	v := c.boxed(c.slot(in.A))
	c.Branch(8, v, outcome(in, asm.Below), falseValue, c.edge(c.at+int(in.J)))
}

// checkComparable checks that two slots are numbers. They may be the same slot.
func (c *compiler) checkComparable(first, second slot, x, y asm.Float) {
	if c.value(first).kind != aNumber || c.value(second).kind != aNumber {
		c.missIf(8, x, asm.Unordered, y)
		c.learn(first, aNumber)
		c.learn(second, aNumber)
	}
}

func (c *compiler) order(in compile.Instruction) {
	if !c.site().Seen.Has(Numbers) {
		c.step()
		return
	}
	first := c.slot(in.A)
	second := first
	x := c.float(first)
	y := asm.F1
	if in.Op <= compile.LessEq {
		second = c.slot(in.B)
		y = c.float(second)
	} else {
		c.Move(y, c.constant(in.K))
	}
	c.checkComparable(first, second, x, y)

	if in.Op >= compile.GreaterK {
		x, y = y, x
	}
	holds := asm.Below
	if in.Op == compile.LessEq || in.Op == compile.LessEqK || in.Op == compile.GreaterEqK {
		holds = asm.AtMost
	}
	c.Branch(8, x, outcome(in, holds), y, c.edge(c.at+int(in.J)))
}

func (c *compiler) equalConstant(in compile.Instruction) {
	at := c.slot(in.A)
	target := c.at + int(in.J)
	k := c.constant(in.K)
	bits, plain := k.(asm.Imm)
	switch v := c.value(at); {
	case plain && uint64(bits) <= 0xFFF0<<48:
		x := c.float(at)
		c.Move(asm.F1, bits)
		c.Branch(8, x, outcome(in, asm.Equal), asm.F1, c.edge(target))
	case v.constant && plain:
		c.decided(in, v.bits == bits)
	case v.kind >= aNumber:
		c.decided(in, false)
	default:
		r := c.boxed(at)
		c.Branch(8, r, outcome(in, asm.Equal), k, c.edge(target))
	}
}

func (c *compiler) equal(in compile.Instruction) {
	first := c.slot(in.A)
	second := c.slot(in.B)
	seen := c.site().Seen
	if seen&(Numbers|Others) == Numbers || c.value(first).kind == aNumber || c.value(second).kind == aNumber {
		x := c.float(first)
		y := c.float(second)
		if c.value(first).kind != aNumber && c.value(second).kind != aNumber {
			c.checkComparable(first, second, x, y)
		}
		c.Branch(8, x, outcome(in, asm.Equal), y, c.edge(c.at+int(in.J)))
		return
	}

	x := c.boxed(first)
	y := c.boxed(second)
	same := c.edge(c.at + int(in.J))
	next := c.Label()
	differ := next
	if in.C == 0 {
		same, differ = differ, same
	}

	// Numbers compare as floats, and most other values by their bits.
	if seen.Has(Numbers) {
		other := c.Label()
		c.Branch(8, x, asm.Above, lastNumber, other)
		c.Move(asm.F0, x)
		c.Move(asm.F1, y)
		c.Branch(8, asm.F0, asm.Equal, asm.F1, same)
		c.Jump(differ)
		c.Bind(other)
	} else {
		c.missIf(8, x, asm.NotAbove, lastNumber)
	}
	c.Branch(8, x, asm.Equal, y, same)

	// Two tables, views or userdata may have an __eq.
	c.Do(asm.Xor, asm.T0, x, y)
	c.Do(asm.ShiftRight, asm.T0, asm.T0, asm.Imm(48))
	c.Branch(4, asm.T0, asm.Above, asm.Imm(tagEntity-tagView-1), differ)
	c.Do(asm.ShiftRight, asm.T0, x, asm.Imm(48))
	c.missIf(4, asm.T0, asm.Below, asm.Imm(tagEntity))
	c.missIf(4, asm.T0, asm.Equal, asm.Imm(tagUserdata))
	c.Branch(4, asm.T0, asm.NotEqual, asm.Imm(tagTable), differ)
	c.MoveN(4, asm.T0, x)
	c.MoveN(4, asm.T0, heap(asm.T0, c.layout.Table.Meta))
	c.Branch(4, asm.T0, asm.Equal, asm.Imm(0), differ)
	if seen.Has(Metatables) {
		c.Move(asm.T3, machine(c.layout.EqualName))
		c.findKey(asm.T3, differ)
	}
	c.Jump(c.miss())
	c.Bind(next)
}
