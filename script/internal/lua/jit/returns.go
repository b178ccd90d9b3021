package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// returnValues returns so many values from a slot on, or with -1 those up to the machine's top.
func (c *compiler) returnValues(first slot, n int) {
	if c.landing != nil {
		c.returnInline(first, n)
		return
	}

	// Find the caller's code. Without that, the slow path returns.
	c.fetch(asm.T0, 0, *c.value(0))
	c.Do(asm.ShiftRight, asm.T0, asm.T0, asm.Imm(32))
	c.Do(asm.And, asm.T0, asm.T0, asm.Imm(linkAddress))
	c.loadTarget(asm.T1, asm.T0, word)
	c.Branch(8, asm.T1, asm.Equal, asm.Imm(0), c.exitTo(c.at, Step))

	// T0 is where the function was when it was called.
	c.Address(asm.T0, slot(0).home())
	if c.isVariadic() {
		c.MoveN(4, asm.T2, asm.At(asm.Base, -2*word))
		c.Do(asm.Mul, asm.T2, asm.T2, asm.Imm(-word))
		c.Address(asm.T0, asm.Mem{Base: asm.T0, Index: asm.T2, Offset: -2 * word})
	}
	if n <= 0 {
		c.Move(asm.At(asm.T0, 0), nilValue)
	}
	if n >= 0 {
		for i := range slot(n) {
			c.store(asm.At(asm.T0, int32(i)*word), first+i)
		}
		c.Move(c.exchange(exchangeResults), asm.Imm(n))
		c.Address(asm.Base, asm.At(asm.T0, word))
	} else {
		c.flushBelow(allSlots)
		c.Address(asm.T2, first.home())
		c.countToTop(asm.T3, first)
		c.Move(c.exchange(exchangeResults), asm.T3)
		c.Address(asm.Base, asm.At(asm.T0, word))
		c.copyValues(asm.T0, asm.T2, asm.T3)
	}
	c.Transfer(asm.T1)
	c.live = false
}

// countToTop sets a register to how many values lie from a slot to the machine's top.
func (c *compiler) countToTop(r asm.Reg, first slot) {
	c.MoveN(4, r, machine(c.layout.Top))
	c.refOf(asm.Spare, first.home())
	c.Do(asm.Sub, r, r, asm.Spare)
	c.Do(asm.ShiftRight, r, r, asm.Imm(3))
}

func (c *compiler) returnInline(first slot, n int) {
	if n < 0 {
		c.gaveUp = true
		return
	}
	end := c.landing.end
	c.giveResults(c.landing.to, c.landing.wanted, first, n)
	if c.top != 0 {
		end = c.top
	}
	c.forget(end)
	c.jumpTo(&c.landing.join, end)
}

// giveResults moves n values down to where a call wants so many, or Many.
func (c *compiler) giveResults(to slot, wanted int, first slot, n int) {
	c.top = 0
	if wanted == compile.Many {
		wanted = n
		c.top = to + slot(n)
	}
	for i := range slot(wanted) {
		c.began = c.clock
		if int(i) < n {
			c.copy(to+i, first+i)
		} else {
			c.setConstant(to+i, nilValue)
		}
	}
}

// callVariadic leaves the arguments where they are, and begins the frame above them.
func (c *compiler) callVariadic(k call, f *Function) {
	enter := f.code()[0]
	first := k.callee + 1
	if k.args >= 0 {
		c.Move(asm.T2, asm.Imm(k.args))
	} else {
		c.countToTop(asm.T2, first)
	}
	c.missIf(4, asm.T2, asm.Below, asm.Imm(enter.A))
	c.Address(asm.T3, asm.Mem{Base: asm.Base, Index: asm.T2, Shift: 3, Offset: first.home().Offset + 2*word})
	c.refOf(asm.T1, asm.At(asm.T3, int32(enter.B)*word+slack))
	c.missIf(4, asm.T1, asm.Above, machine(c.layout.StackEnd))

	// T3 is the new base.
	c.flushBelow(allSlots)
	c.Move(k.callee.home(), asm.Imm(0))
	c.Move(asm.At(asm.T3, -2*word), asm.T2)
	c.Do(asm.Or, asm.T0, asm.T0, asm.Imm(c.address()|linkMoved)<<32)
	c.Move(asm.At(asm.T3, -word), asm.T0)
	for i := range slot(enter.A) {
		c.store(asm.At(asm.T3, int32(i)*word), first+i)
		c.Move((first + i).home(), nilValue)
	}
	c.Move(asm.Base, asm.T3)
	c.Move(asm.T0, asm.Imm(f.Entry))
	c.charge(int(enter.J))
	c.jumpToFunction()
	c.afterCall(k)
}

// varargs copies the extra arguments, which lie below the frame's link and their count.
func (c *compiler) varargs(in compile.Instruction) {
	to := c.slot(in.A)
	c.forget(to)
	c.MoveN(4, asm.T2, asm.At(asm.Base, -2*word))
	c.Do(asm.Sub, asm.T2, asm.T2, asm.Imm(c.code()[0].A))
	some := c.Label()
	c.Branch(8, asm.T2, asm.NotLess, asm.Imm(0), some)
	c.Move(asm.T2, asm.Imm(0))
	c.Bind(some)
	c.Do(asm.Mul, asm.T1, asm.T2, asm.Imm(-word))
	c.Address(asm.T1, asm.Mem{Base: asm.Base, Index: asm.T1, Offset: -2 * word})

	// T1 is the first, and T2 their count.
	if in.C != compile.Many {
		done := c.Label()
		for i := range slot(in.C) {
			c.Move((to + i).home(), nilValue)
		}
		for i := range slot(in.C) {
			c.Branch(4, asm.T2, asm.NotAbove, asm.Imm(i), done)
			c.Move(asm.T0, asm.At(asm.T1, int32(i)*word))
			c.Move((to + i).home(), asm.T0)
		}
		c.Bind(done)
		return
	}
	c.refOf(asm.T3, asm.Mem{Base: asm.Base, Index: asm.T2, Shift: 3, Offset: to.home().Offset})
	c.Address(asm.T0, asm.At(asm.T3, slack))
	c.missIf(4, asm.T0, asm.Above, machine(c.layout.StackEnd))
	c.MoveN(4, machine(c.layout.Top), asm.T3)
	c.Do(asm.Sub, asm.Fuel, asm.Fuel, asm.T2)
	c.Address(asm.T0, to.home())
	c.copyValues(asm.T0, asm.T1, asm.T2)
	c.top = 0
}
