package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// operator returns what an instruction does, from Add to Pow, or Negate.
func operator(op compile.Op) compile.Op {
	switch {
	case op <= compile.Pow || op == compile.Negate:
		return op
	case op <= compile.PowK:
		return op - compile.AddK + compile.Add
	}
	return op - compile.KAdd + compile.Add
}

// arithmetic needs no check if its operands are known to be numbers. Any other value is a
// NaN, so one check of the result does for both.
func (c *compiler) arithmetic(in compile.Instruction) {
	seen := c.site().Seen
	op := operator(in.Op)
	square := in.Op == compile.PowK && c.constant(in.K) == bitsOf(2)
	switch {
	case !seen.Has(Numbers) && seen.Has(CalledLua) && c.site().Callee != nil:
		c.callOperator(in)
		return
	case !seen.Has(Numbers) || op == compile.Pow && !square:
		c.step()
		return
	}

	// Find the operands.
	first := c.slot(in.B)
	second := first
	x := c.float(first)
	var y asm.Operand = x
	switch {
	case in.Op <= compile.Pow:
		second = c.slot(in.C)
		y = c.float(second)
	case square:
		op = compile.Mul
	case in.Op <= compile.PowK:
		y = c.constant(in.K)
	case in.Op <= compile.KDiv:
		x = asm.F1
	}
	result := c.newFloat()
	if x == asm.F1 {
		c.Move(x, c.constant(in.K))
	}

	switch op {
	case compile.Negate:
		c.Do(asm.Negate, result, x, nil)
	case compile.Mod:
		c.Do(asm.FDiv, result, x, y)
		c.Do(asm.Floor, result, result, nil)
		c.Do(asm.FMul, result, result, y)
		c.Do(asm.FSub, result, x, result)
	default:
		c.Do(asm.FAdd+asm.Op(op-compile.Add), result, x, y)
	}

	known := c.value(first).kind == aNumber && c.value(second).kind == aNumber
	if !known {
		c.missIf(8, result, asm.Unordered, result)
		c.learn(first, aNumber)
		c.learn(second, aNumber)
	}
	c.set(c.slot(in.A), value{facts: facts{kind: aNumber}, float: result, raw: known})
}

func (c *compiler) length(in compile.Instruction) {
	switch seen := c.site().Seen; {
	case seen.Has(Tables):
		c.object(asm.T0, c.slot(in.B), aTable)
		c.MoveN(4, asm.T0, heap(asm.T0, c.layout.Table.Length))
	case seen.Has(Strings):
		v := c.boxed(c.slot(in.B))
		c.branchOnTag(v, asm.NotEqual, tagString, c.miss())
		c.MoveN(4, asm.T0, v)
		c.MoveN(4, asm.T0, heap(asm.T0, c.layout.String.Length))
	default:
		c.step()
		return
	}
	c.setInteger(c.slot(in.A), asm.T0)
}
