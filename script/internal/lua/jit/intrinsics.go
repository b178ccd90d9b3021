package jit

import (
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// checkIntrinsic checks that a slot holds an intrinsic, or with 0 any other function. It writes T0.
func (c *compiler) checkIntrinsic(at slot, which Intrinsic) {
	if which == 0 || c.value(at).intrinsic != which {
		c.object(asm.T0, at, aFunction)
		c.missIf(1, heap(asm.T0, c.layout.Closure.Intrinsic), asm.NotEqual, asm.Imm(which))
		c.value(at).facts = facts{kind: aFunction, intrinsic: which}
	}
}

// intrinsic compiles a call of a native, if it can. Each of those below puts its results in
// the place of the function, and returns their count.
func (c *compiler) intrinsic(k call) bool {
	which := c.site().Intrinsic
	emit := c.intrinsicFor(which, k.args)
	if emit == nil {
		return false
	}
	c.checkIntrinsic(k.callee, which)
	n := emit(k.callee, which, k.args)
	c.charge(nativeCost)
	c.giveResults(k.to, k.wanted, k.callee, n)
	return true
}

func (c *compiler) intrinsicFor(which Intrinsic, args int) func(at slot, which Intrinsic, args int) int {
	switch {
	case args == 1 && (which == Floor || which == Ceil || which == Sqrt || which == Abs):
		return c.unaryMath
	case args == 1 && (which == Sin || which == Cos):
		return c.sine
	case args >= 2 && args <= 4 && (which == Min || which == Max):
		return c.extreme
	case args == 2 && which >= BitAnd && which <= ShiftSigned:
		return c.bitwise
	case args == 1 && (which == Pairs || which == IPairs):
		return c.beginPairs
	case args == 1 && which == Type:
		return c.typeName
	case args == 2 && which == SetMetatable:
		return c.setMetatable
	case args == 2 && which == Insert:
		return c.insert
	case args == 1 && which == Remove:
		return c.remove
	case args >= 1 && which == Assert:
		return c.assert
	}
	return nil
}

func (c *compiler) unaryMath(at slot, which Intrinsic, _ int) int {
	if c.value(at+1).kind != aNumber {
		c.number(at + 1)
	}
	x := c.float(at + 1)
	result := c.newFloat()
	c.Do([...]asm.Op{Floor: asm.Floor, Ceil: asm.Ceil, Sqrt: asm.Sqrt, Abs: asm.Abs}[which], result, x, nil)
	c.set(at, value{facts: facts{kind: aNumber}, float: result, raw: true})
	return 1
}

func (c *compiler) extreme(at slot, which Intrinsic, args int) int {
	var list []asm.Float
	for i := range slot(args) {
		list = append(list, c.number(at+1+i))
	}
	best := c.newFloat()
	op := asm.Least
	if which == Max {
		op = asm.Greatest
	}
	soFar := list[0]
	for _, x := range list[1:] {
		c.Do(op, best, x, soFar)
		soFar = best
	}
	c.setNumber(at, best)
	return 1
}

// bitwise takes whole numbers, of which it keeps the low 32 bits.
func (c *compiler) bitwise(at slot, which Intrinsic, _ int) int {
	for i, r := range [...]asm.Reg{asm.T0, asm.T1} {
		x := c.float(at + 1 + slot(i))
		c.Do(asm.Truncate, r, x, nil)
		c.Do(asm.ShiftLeft, r, r, asm.Imm(11)) // beyond 53 bits, CPUs truncate in different ways
		c.Do(asm.ShiftSigned, r, r, asm.Imm(11))
		c.Do(asm.Convert, asm.F0, r, nil)
		c.missIf(8, asm.F0, asm.NotEqual, x)
	}

	// Work in the high half, so that the result has its sign.
	c.Do(asm.ShiftLeft, asm.T0, asm.T0, asm.Imm(32))
	if which <= BitXor {
		c.Do(asm.ShiftLeft, asm.T1, asm.T1, asm.Imm(32))
	} else {
		c.Do(asm.And, asm.T1, asm.T1, asm.Imm(31))
	}
	op := [...]asm.Op{asm.And, asm.Or, asm.Xor, asm.ShiftLeft, asm.ShiftRight, asm.ShiftSigned}[which-BitAnd]
	c.Do(op, asm.T0, asm.T0, asm.T1)
	c.Do(asm.ShiftSigned, asm.T0, asm.T0, asm.Imm(32))
	c.setInteger(at, asm.T0)
	return 1
}

// beginPairs gives the step function, which is the native's upvalue, the table and a start.
func (c *compiler) beginPairs(at slot, which Intrinsic, _ int) int {
	c.object(asm.T0, at+1, aTable)
	c.MoveN(4, asm.T0, c.boxed(at))
	c.missIf(1, heap(asm.T0, c.layout.Closure.Upvalues), asm.Equal, asm.Imm(0))
	c.MoveN(4, asm.T0, c.upvalue(asm.T0, 0))
	c.setFrom(at, heap(asm.T0, c.layout.Cell.Value), unknown)
	if which == Pairs {
		c.setConstant(at+2, nilValue)
	} else {
		c.setConstant(at+2, bitsOf(0))
	}
	return 3
}

// The machine's numbers of types. Those from typeEntity on are in the order of their tags.
const (
	typeNil = iota
	typeBoolean
	typeNumber
	typeView
	typeEntity
)

func (c *compiler) typeName(at slot, _ Intrinsic, _ int) int {
	v := c.boxed(at + 1)
	done := c.Label()
	c.Move(asm.T0, asm.Imm(typeNumber))
	c.Branch(8, v, asm.NotAbove, lastNumber, done)
	c.Move(asm.T0, asm.Imm(typeNil))
	c.Branch(8, v, asm.Equal, nilValue, done)
	c.Move(asm.T0, asm.Imm(typeBoolean))
	c.Branch(8, v, asm.NotBelow, trueValue, done)
	c.Do(asm.ShiftRight, asm.T0, v, asm.Imm(48))
	c.Do(asm.Sub, asm.T0, asm.T0, asm.Imm(tagEntity-typeEntity))
	c.Branch(8, asm.T0, asm.NotLess, asm.Imm(typeEntity), done)
	c.Move(asm.T0, asm.Imm(typeView))
	c.Bind(done)
	c.setFrom(at, asm.Mem{Base: asm.Context, Index: asm.T0, Shift: 3, Offset: c.layout.TypeNames}, notNil)
	return 1
}

func (c *compiler) setMetatable(at slot, _ Intrinsic, _ int) int {
	l := c.layout
	c.object(asm.T0, at+1, aTable)
	c.object(asm.T1, at+2, aTable)
	c.checkWritable(asm.T0, at+1)
	c.missIf(4, heap(asm.T0, l.Table.Meta), asm.NotEqual, asm.Imm(0))
	c.missIf(1, heap(asm.T0, l.Table.Flags), asm.AnyBit, asm.Imm(watched))
	c.MoveN(4, asm.T2, heap(asm.T0, l.Table.Shape))
	c.storePair(heap(asm.T0, l.Table.Shape), asm.T2, asm.T1)
	c.copy(at, at+1)
	return 1
}

// listArgument puts in T0 a table that is about to be changed, and in T2 its length.
func (c *compiler) listArgument(at slot) {
	c.object(asm.T0, at, aTable)
	c.checkWritable(asm.T0, at)
	c.MoveN(4, asm.T2, heap(asm.T0, c.layout.Table.Length))
}

func (c *compiler) insert(at slot, _ Intrinsic, _ int) int {
	c.listArgument(at + 1)
	c.append(at + 2)
	return 0
}

func (c *compiler) remove(at slot, _ Intrinsic, _ int) int {
	c.listArgument(at + 1)
	c.missIf(8, asm.Fuel, asm.Less, asm.Imm(nativeCost)) // the native would notice the end of the budget
	c.missIf(4, asm.T2, asm.Equal, asm.Imm(0))
	c.Do(asm.Sub, asm.T2, asm.T2, asm.Imm(1))
	c.dropLast()
	c.setFrom(at, asm.T3, unknown)
	return 1
}

func (c *compiler) assert(at slot, _ Intrinsic, args int) int {
	v := c.boxed(at + 1)
	c.missIf(8, v, asm.NotBelow, falseValue)
	c.giveResults(at, args, at+1, args)
	return args
}
