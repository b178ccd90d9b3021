package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// exit is a way back to Go, whose code comes after the function's.
type exit struct {
	label  asm.Label
	reason Exit
	pc     uint32
	base   slot
	top    slot
	spills []spill
}

// spill is a value that an exit writes to the stack.
type spill struct {
	at slot
	value
}

// changed says that values have moved, so the last exit no longer serves.
func (c *compiler) changed() { c.lastMiss = 0 }

// miss returns an exit to this instruction.
func (c *compiler) miss() asm.Label {
	if c.lastMiss == 0 {
		c.lastMiss = c.exitTo(c.at, Miss)
	}
	return c.lastMiss
}

// exitTo returns an exit to an instruction of this frame, from the state as it is now.
func (c *compiler) exitTo(i int, why ExitKind) asm.Label {
	e := exit{label: c.Label(), pc: c.Entry + uint32(i)*stride, base: c.base, top: c.top}
	e.reason = Exit(e.pc) | Exit(why)
	if c.depth > 0 {
		e.reason = Exit(c.blamed) | Exit(why)
	}
	for at := range min(c.liveAt(i), slot(len(c.values))) {
		if v := c.values[at]; v.dirty {
			e.spills = append(e.spills, spill{at, v})
		}
	}
	c.exits = append(c.exits, e)
	return e.label
}

// leave ends this path with an exit to this instruction.
func (c *compiler) leave(why ExitKind) {
	c.Jump(c.exitTo(c.at, why))
	c.live = false
}

// step leaves this instruction to its slow path.
func (c *compiler) step() {
	c.resumeAfter(c.code()[c.at])
	c.leave(Step)
}

// resumeAfter asks for entries where an instruction leads. A function that needs those is not
// compiled within another.
func (c *compiler) resumeAfter(in compile.Instruction) {
	if c.depth > 0 {
		c.gaveUp = true
		return
	}
	c.resumes[c.at+1] = true
	if in.Op >= compile.Jump && in.Op <= compile.ForPrep {
		c.resumes[c.at+int(in.J)] = true
	}
}

// poll charges the budget, and stops at a safepoint before an instruction if that is due.
func (c *compiler) poll(units, i int) {
	c.charge(units)
	c.Branch(8, asm.Fuel, asm.Less, asm.Imm(0), c.exitTo(i, Poll))
}

func (c *compiler) setTop(to slot) {
	c.refOf(asm.Spare, to.home())
	c.MoveN(4, machine(c.layout.Top), asm.Spare)
}

func (c *compiler) emitExits() {
	out := c.Label()
	for _, e := range c.exits {
		c.Bind(e.label)
		for _, s := range e.spills {
			c.storeValue(s.at.home(), s.at, s.value)
		}
		if e.top != 0 {
			c.setTop(e.top)
		}
		if e.base != 1 {
			c.Address(asm.Base, e.base.home())
		}
		c.Move(asm.T0, asm.Imm(e.pc))
		c.Move(asm.T1, asm.Imm(e.reason))
		c.Jump(out)
	}
	c.Bind(out)
	c.returnToGo()
}

// returnToGo stores the machine's registers, with T0 as its pc, and returns the exit in T1.
func (c *compiler) returnToGo() {
	c.Do(asm.Sub, asm.Base, asm.Base, asm.Arena)
	c.MoveN(4, machine(c.layout.Base), asm.Base)
	c.MoveN(4, machine(c.layout.PC), asm.T0)
	c.Move(machine(c.layout.Fuel), asm.Fuel)
	c.Leave(asm.T1)
}
