package jit

import (
	"math"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
	"github.com/shoal/shoal/script/internal/lua/syntax"
)

// fixedStep returns the step of the loop that a ForPrep begins, if that is a constant.
func (c *compiler) fixedStep(prep int) (float64, bool) {
	code := c.code()
	last := code[prep-1]
	k := c.Chunk.Constants[last.K]
	if last.Op != compile.Load || last.A != code[prep].A+2 || k.Kind != syntax.Number || math.IsNaN(k.Number) {
		return 0, false
	}
	return k.Number, !isTarget(code, prep) // as it is after "a or 1"
}

// stepOf returns the step of a loop, and the ways that the loop may count.
func (c *compiler) stepOf(control slot, prep int) (step asm.Operand, ways Cases) {
	if k, ok := c.fixedStep(prep); ok && k > 0 {
		return bitsOf(k), Upwards
	} else if ok {
		return bitsOf(k), Downwards
	}
	f := c.number(control + 2)
	c.Move(asm.F1, asm.Imm(0))
	switch c.site().Seen & (Upwards | Downwards) {
	case Upwards:
		c.missIf(8, f, asm.NotAbove, asm.F1)
		return f, Upwards
	case Downwards:
		c.missIf(8, f, asm.Above, asm.F1)
		return f, Downwards
	}
	return f, Upwards | Downwards
}

// branchIfPast jumps when a loop's counter has passed its limit.
func (c *compiler) branchIfPast(i, limit asm.Float, step asm.Operand, ways Cases, to asm.Label) {
	switch ways {
	case Upwards:
		c.Branch(8, i, asm.NotAtMost, limit, to)
	case Downwards:
		c.Branch(8, limit, asm.NotAtMost, i, to)
	default:
		down := c.Label()
		done := c.Label()
		c.Branch(8, step, asm.NotAbove, asm.F1, down) // stepOf has left a zero there
		c.branchIfPast(i, limit, step, Upwards, to)
		c.Jump(done)
		c.Bind(down)
		c.branchIfPast(i, limit, step, Downwards, to)
		c.Bind(done)
	}
}

// setCounter gives a loop's variable a register of its own, so that both last round the loop.
func (c *compiler) setCounter(control slot, i asm.Float) {
	visible := c.newFloat()
	c.Move(visible, i)
	c.setNumber(control+3, visible)
}

func (c *compiler) forPrep(in compile.Instruction) {
	control := c.slot(in.A)
	start := c.number(control)
	limit := c.number(control + 1)
	step, ways := c.stepOf(control, c.at)
	c.branchIfPast(start, limit, step, ways, c.edge(c.at+int(in.J)))
	c.setCounter(control, start)
}

func (c *compiler) forLoop(in compile.Instruction) {
	control := c.slot(in.A)
	step, ways := c.stepOf(control, c.at+int(in.J)-1)
	last := c.float(control)
	limit := c.float(control + 1)
	i := c.newFloat()
	c.Do(asm.FAdd, i, last, step)
	c.branchIfPast(i, limit, step, ways, c.edge(c.at+1))
	c.setNumber(control, i)
	c.setCounter(control, i)
	c.loop(in)
}

func (c *compiler) iterate(in compile.Instruction) {
	site := c.site()
	control := c.slot(in.A)
	switch {
	case site.Seen.Has(CalledLua):
		c.callIterator(in)
	case site.Intrinsic == NextEntity && site.Seen.Has(Hosted):
		c.nextEntity(control, int(in.C))
	case site.Intrinsic == IPairsStep && in.C <= 2:
		c.nextItem(control)
	case site.Intrinsic == Next && in.C <= 2:
		c.nextKey(control)
	case site.Intrinsic == 0 && site.Seen.Has(CalledNative):
		c.checkIntrinsic(control, 0) // since the slow path would charge more for ipairs
		c.step()
	default:
		c.resumeAfter(in)
		c.leave(Miss)
	}
}

// iterLoop comes straight after its Iterate, and before the loop's body.
func (c *compiler) iterLoop(in compile.Instruction) {
	control := c.slot(in.A)
	if c.value(control+4).kind == unknown {
		v := c.boxed(control + 4)
		c.Branch(8, v, asm.Equal, nilValue, c.edge(c.at+1))
	}
	c.copy(control+2, control+4)
	c.poll(1-int(in.J), c.at+int(in.J))
}

// nextItem is the step of ipairs.
func (c *compiler) nextItem(control slot) {
	c.checkIntrinsic(control, IPairsStep)
	c.object(asm.T0, control+1, aTable)
	last := c.float(control + 2)
	i := c.newFloat()
	item := c.newReg()
	end := c.edge(c.at + 2)

	c.Do(asm.FAdd, i, last, bitsOf(1))
	c.position(i, c.miss())
	c.compareWithLength(asm.Equal, end)
	c.missIf(8, asm.T2, asm.Above, asm.T1)
	c.Move(item, c.item())
	c.Branch(8, item, asm.Equal, nilValue, end)
	c.setNumber(control+4, i)
	c.set(control+5, value{facts: facts{kind: notNil}, reg: item})
}

// nextKey is the step of pairs. T2 is the loop's cursor.
func (c *compiler) nextKey(control slot) {
	l := c.layout
	c.checkIntrinsic(control, Next)
	c.object(asm.T0, control+1, aTable)
	key := c.newReg()
	item := c.newReg()
	end := c.edge(c.at + 2)
	again := c.Label()
	inList := c.Label()
	slots := c.Label()
	found := c.Label()
	ready := c.Label()

	// A loop that has not begun must begin at the start.
	c.fetch(asm.T2, control+3, *c.value(control + 3))
	c.MoveN(4, asm.T2, asm.T2)
	c.Branch(4, asm.T2, asm.NotEqual, asm.Imm(0), again)
	c.branchOnNil(control+2, asm.NotEqual, c.miss())
	c.compareWithLength(asm.Equal, again)
	c.missIf(8, c.item(), asm.Equal, nilValue)

	c.Bind(again)
	c.compareWithLength(asm.Below, inList)
	c.Branch(4, asm.T2, asm.Less, asm.Imm(0), slots)
	c.Move(asm.T2, asm.Imm(inSlots))
	c.Bind(slots)
	c.Do(asm.And, asm.T3, asm.T2, asm.Imm(inSlots-1))
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Shape))
	c.Branch(4, asm.T3, asm.NotBelow, heap(asm.T1, l.Shape.Count), end)
	keys := c.element(asm.T1, asm.T3)
	keys.Offset = l.Shape.Size
	c.Move(key, keys)
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Slots))
	c.Move(item, c.element(asm.T1, asm.T3))
	c.Jump(found)

	c.Bind(inList)
	c.Move(item, c.item())
	c.Address(asm.T3, asm.At(asm.T2, 1))
	c.Do(asm.Convert, asm.F0, asm.T3, nil)
	c.Move(key, asm.F0)

	// Each place that has no value costs a unit.
	c.Bind(found)
	c.Do(asm.Add, asm.T2, asm.T2, asm.Imm(1))
	c.Branch(8, item, asm.NotEqual, nilValue, ready)
	c.charge(1)
	c.Jump(again)

	c.Bind(ready)
	c.Move((control + 3).home(), asm.T2)
	*c.value(control + 3) = value{}
	c.set(control+4, value{facts: facts{kind: notNil}, reg: key})
	c.set(control+5, value{facts: facts{kind: notNil}, reg: item})
}
