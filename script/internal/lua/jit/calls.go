package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// call is a call of a Lua function that is about to be made.
type call struct {
	callee slot // which becomes the link
	args   int  // -1 if only the machine's top says
	tail   bool
	flags  int // of the link
	// spare is how much more room the machine asks of the stack than for a plain call.
	spare int32
	// Results go from a slot on: so many, or Many.
	to     slot
	wanted int
}

func (c *compiler) call(in compile.Instruction) {
	site := c.site()
	k := call{callee: c.slot(in.A), args: c.count(in.A+1, in.B), tail: in.Op == compile.TailCall, to: c.slot(in.A), wanted: int(in.C)}
	switch {
	case site.Seen.Has(CalledLua):
		c.callLua(k)
	case site.Seen.Has(CalledNative) || k.args < 0 || !c.intrinsic(k):
		c.step()
	}
}

// callIterator calls the function of a generic for.
func (c *compiler) callIterator(in compile.Instruction) {
	control := c.slot(in.A)
	for i := range slot(3) {
		c.copy(control+4+i, control+i)
	}
	c.callLua(call{callee: control + 4, args: 2, to: control + 4, wanted: int(in.C)})
}

// callOperator calls the metamethod of an operation whose first operand is a table.
func (c *compiler) callOperator(in compile.Instruction) {
	if in.Op >= compile.KAdd && in.Op <= compile.KDiv {
		c.step()
		return
	}
	op := operator(in.Op)
	name := int32(op - compile.Add)
	if op == compile.Negate {
		name = int32(compile.Pow-compile.Add) + 1
	}
	c.object(asm.T0, c.slot(in.B), aTable)
	c.MoveN(4, asm.T0, heap(asm.T0, c.layout.Table.Meta))
	c.missIf(4, asm.T0, asm.Equal, asm.Imm(0))
	c.checkKey(machine(c.layout.OperatorNames+name*word), c.site().Slot)

	callee := c.slot(in.Top)
	c.setFrom(callee, c.tableSlot(c.site().Slot), unknown)
	c.copy(callee+1, c.slot(in.B))
	switch {
	case in.Op <= compile.Pow:
		c.copy(callee+2, c.slot(in.C))
	case in.Op == compile.Negate:
		c.copy(callee+2, c.slot(in.B))
	default:
		c.load(callee+2, in.K)
	}
	c.callLua(call{callee: callee, args: 2, flags: linkSpecial, spare: 4 * word, to: c.slot(in.A), wanted: 1})
}

func (c *compiler) callLua(k call) {
	f := c.site().Callee
	if k.tail && c.isVariadic() || f != nil && f.isVariadic() && (k.tail || k.flags != 0) {
		c.step()
		return
	}
	if k.tail && c.landing == nil { // or else the count began within this unit
		c.checkTails()
	}
	c.object(asm.T0, k.callee, aFunction)
	if f == nil {
		c.callAny(k)
		return
	}

	c.use(f)
	if v := c.value(k.callee); v.callee != f {
		c.missIf(4, heap(asm.T0, c.layout.Closure.Entry), asm.NotEqual, asm.Imm(f.Entry))
		v.callee = f
	}
	if f.isVariadic() {
		c.callVariadic(k, f)
		return
	}
	enter := f.code()[0]
	c.checkRoom((k.callee + 1).home().Offset + int32(enter.B)*word + slack + k.spare)
	if k.args < 0 {
		c.fillParameters(k, asm.Imm(enter.A))
	}
	if c.tryInline(k, f) {
		return
	}

	base := c.pushFrame(k, int(enter.A))
	c.Move(asm.T0, asm.Imm(f.Entry))
	c.charge(int(enter.J))
	c.transfer(k, base)
}

// checkTails leaves a tail call to its slow path if the link cannot count one more.
func (c *compiler) checkTails() {
	c.fetch(asm.T1, c.link(), *c.value(c.link()))
	c.Do(asm.ShiftRight, asm.T1, asm.T1, asm.Imm(tailShift))
	c.Branch(4, asm.T1, asm.Equal, asm.Imm(lastTail), c.exitTo(c.at, Step))
}

func (f *Function) isVariadic() bool { return f.code()[0].C != 0 }

// checkRoom checks that the stack has so many bytes from its base on.
func (c *compiler) checkRoom(bytes int32) {
	if bytes > c.room {
		c.refOf(asm.Spare, asm.At(asm.Base, bytes))
		c.missIf(4, asm.Spare, asm.Above, machine(c.layout.StackEnd))
		c.room = bytes
	}
}

// spareNils is how many parameters a call can fill with nil, where it does not know the count
// of those or of its arguments. The stack's slack has room for them.
const spareNils = 2

// fillParameters puts nils after the arguments, and checks that there are then enough.
func (c *compiler) fillParameters(k call, parameters asm.Operand) {
	if k.args >= 0 {
		c.missIf(4, parameters, asm.Above, asm.Imm(k.args+spareNils))
		return
	}
	c.MoveN(4, asm.T1, machine(c.layout.Top))
	c.refOf(asm.T2, (k.callee + 1 - spareNils).home())
	c.Do(asm.Sub, asm.T2, asm.T1, asm.T2)
	c.Do(asm.ShiftRight, asm.T2, asm.T2, asm.Imm(3))
	c.missIf(4, asm.T2, asm.Below, parameters)
	c.Address(asm.T2, asm.At(asm.T1, spareNils*word))
	c.missIf(4, asm.T2, asm.Above, machine(c.layout.StackEnd))
	for i := range int32(spareNils) {
		c.Move(heap(asm.T1, i*word), nilValue)
	}
}

// callAny calls whichever Lua function is in T0.
func (c *compiler) callAny(k call) {
	l := c.layout
	if k.tail && k.args < 0 {
		c.step()
		return
	}
	enter := func(field int32) asm.Mem { return asm.Mem{Base: asm.Code, Index: asm.T0, Offset: field} }
	c.MoveN(4, asm.T0, heap(asm.T0, l.Closure.Entry))
	c.missIf(4, asm.T0, asm.Equal, asm.Imm(0))
	c.missIf(1, enter(l.Instruction.C), asm.NotEqual, asm.Imm(0))
	c.MoveN(1, asm.T1, enter(l.Instruction.B))
	c.refOf(asm.T1, asm.Mem{Base: asm.Base, Index: asm.T1, Shift: 3, Offset: (k.callee + 1).home().Offset + slack + k.spare})
	c.missIf(4, asm.T1, asm.Above, machine(l.StackEnd))
	c.MoveN(1, asm.T3, enter(l.Instruction.A))
	c.fillParameters(k, asm.T3)

	if k.args < 0 {
		c.flushBelow(allSlots)
	}
	base := c.pushFrame(k, max(k.args, 0)+spareNils)
	c.MoveN(4, asm.T1, enter(l.Instruction.J))
	c.Do(asm.Sub, asm.Fuel, asm.Fuel, asm.T1)
	c.transfer(k, base)
}

// makeLink turns the function of a call into its link, in a slot. It writes T1.
func (c *compiler) makeLink(k call, to slot) {
	f := c.boxed(k.callee)
	var from asm.Operand = asm.Imm(int(c.address())|k.flags) << 32
	if k.tail {
		c.fetch(asm.T1, c.link(), *c.value(c.link()))
		c.Do(asm.And, asm.T1, asm.T1, asm.Imm(-1<<32))
		c.Do(asm.Add, asm.T1, asm.T1, asm.Imm(1<<tailShift))
		from = asm.T1
	}
	link := c.newReg()
	c.MoveN(4, link, f)
	c.Do(asm.Or, link, link, from)
	c.set(to, value{reg: link})
}

// pushFrame makes the link and so many parameters of a call, and returns the slot of the
// first. It writes T1.
func (c *compiler) pushFrame(k call, parameters int) slot {
	link := k.callee
	if k.tail {
		link = c.link()
	}
	c.makeLink(k, link)
	for i := range slot(parameters) {
		c.began = c.clock
		if k.args >= 0 && int(i) >= k.args {
			c.setConstant(link+1+i, nilValue)
		} else {
			c.copy(link+1+i, k.callee+1+i)
		}
	}
	c.forget(link + 1 + slot(parameters))
	c.top = 0
	return link + 1
}

// transfer jumps to the function whose entry is in T0, which has been charged, and whose frame
// begins at a slot.
func (c *compiler) transfer(k call, base slot) {
	c.flushBelow(allSlots)
	c.Address(asm.Base, base.home())
	c.jumpToFunction()
	if !k.tail {
		c.afterCall(k)
	} else if c.landing != nil {
		c.gaveUp = true
	}
}

// jumpToFunction is transfer once the base is the function's.
func (c *compiler) jumpToFunction() {
	poll := c.Label()
	cold := c.Label()
	out := c.Label()
	c.Do(asm.Add, asm.T0, asm.T0, asm.Imm(stride))
	c.Branch(8, asm.Fuel, asm.Less, asm.Imm(0), poll)
	c.loadTarget(asm.T1, asm.T0, 0)
	c.Branch(8, asm.T1, asm.Equal, asm.Imm(0), cold)
	c.Transfer(asm.T1)

	c.Bind(cold)
	c.Move(asm.T1, asm.Imm(Interpret))
	c.Jump(out)
	c.Bind(poll)
	c.Move(asm.T1, asm.Imm(Poll))
	c.Bind(out)
	c.returnToGo()
	c.live = false
}

// loadTarget reads a field of the [Targets] of the instruction whose address is in a register.
// They take half as many bytes as instructions do.
func (c *compiler) loadTarget(to, address asm.Reg, field int32) {
	c.Do(asm.ShiftRight, to, address, asm.Imm(1))
	c.Do(asm.Add, to, to, c.exchange(exchangeTargets))
	c.Move(to, asm.At(to, field))
}

// afterCall is where a call that has left the unit comes back.
func (c *compiler) afterCall(k call) {
	c.resumeAfter(c.code()[c.at])
	c.bindEntry(Entry{Address: c.address(), After: true})
	c.Address(asm.Base, asm.At(asm.Base, -(k.callee+1).home().Offset))
	results := c.exchange(exchangeResults)
	switch {
	case k.wanted == compile.Many:
		c.Move(asm.T0, results)
		c.refOf(asm.T0, asm.Mem{Base: asm.Base, Index: asm.T0, Shift: 3, Offset: k.to.home().Offset})
		c.MoveN(4, machine(c.layout.Top), asm.T0)
	case k.to != k.callee:
		c.Move(asm.T0, k.callee.home())
		c.Move(k.to.home(), asm.T0)
	default:
		done := c.Label()
		for i := k.wanted - 1; i > 0; i-- {
			c.Branch(8, results, asm.Above, asm.Imm(i), done)
			c.Move((k.to + slot(i)).home(), nilValue)
		}
		c.Bind(done)
	}
	c.state = state{}
	c.live = true
}
