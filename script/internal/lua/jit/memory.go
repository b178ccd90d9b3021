package jit

import (
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file names the memory that generated code uses, and has the guards that all
// instructions share.

const (
	exchangeStart   = int32(unsafe.Offsetof(Exchange{}.Start))
	exchangeTargets = int32(unsafe.Offsetof(Exchange{}.Targets))
	exchangeResults = int32(unsafe.Offsetof(Exchange{}.results))
	exchangeNatives = int32(unsafe.Offsetof(Exchange{}.natives))
	exchangeTrail   = int32(unsafe.Offsetof(Exchange{}.trail))
	exchangeRows    = int32(unsafe.Offsetof(Exchange{}.rows))
)

// machine returns a field of the machine.
func machine(field int32) asm.Mem { return asm.At(asm.Context, field) }

func (c *compiler) exchange(field int32) asm.Mem { return machine(c.layout.Exchange + field) }

// cache returns a field of the machine's copy of this instruction.
func (c *compiler) cache(field int32) asm.Mem { return asm.At(asm.Code, int32(c.address())+field) }

// heap returns a field of the object whose ref is in a register.
func heap(ref asm.Reg, field int32) asm.Mem {
	return asm.Mem{Base: asm.Arena, Index: ref, Offset: field}
}

// element returns one of the values of a block whose ref is in a register, and makes that
// register an address.
func (c *compiler) element(block, index asm.Reg) asm.Mem {
	c.Do(asm.Add, block, block, asm.Arena)
	return asm.Mem{Base: block, Index: index, Shift: 3}
}

// refOf sets a register to the ref of a place on the stack.
func (c *compiler) refOf(r asm.Reg, place asm.Mem) {
	c.Address(r, place)
	c.Do(asm.Sub, r, r, asm.Arena)
}

// missIf leaves the instruction to the interpreter if a condition holds.
func (c *compiler) missIf(size uint8, a asm.Operand, cond asm.Cond, b asm.Operand) {
	c.Branch(size, a, cond, b, c.miss())
}

// branchOnTag compares the tag of a value. It writes Spare.
func (c *compiler) branchOnTag(v asm.Operand, cond asm.Cond, tag asm.Imm, to asm.Label) {
	c.Do(asm.ShiftRight, asm.Spare, v, asm.Imm(48))
	c.Branch(4, asm.Spare, cond, tag, to)
}

// object checks the tag of a slot, unless its kind is known, and sets a register to its ref.
func (c *compiler) object(r asm.Reg, at slot, want kind) {
	v := c.boxed(at)
	if c.value(at).kind != want {
		c.branchOnTag(v, asm.NotEqual, [...]asm.Imm{aTable: tagTable, aFunction: tagFunction}[want], c.miss())
		c.learn(at, want)
	}
	c.MoveN(4, r, v)
}

// number returns the register of a slot, which it checks to be a number, and not NaN.
func (c *compiler) number(at slot) asm.Float {
	f := c.float(at)
	if v := c.value(at); !v.constant || v.kind != aNumber || v.bits == nanValue {
		c.missIf(8, f, asm.Unordered, f)
		c.learn(at, aNumber)
		v.raw = false
	}
	return f
}

// checkUnforked checks that a frame need not fork an object before it writes. It writes Spare.
func (c *compiler) checkUnforked(ref asm.Reg) {
	c.MoveN(4, asm.Spare, heap(ref, c.layout.Object.Serial))
	c.missIf(4, asm.Spare, asm.Below, machine(c.layout.Barrier))
}

// checkWritable is checkUnforked for the object in a slot.
func (c *compiler) checkWritable(ref asm.Reg, at slot) {
	if v := c.value(at); !v.writable {
		c.checkUnforked(ref)
		v.writable = true
	}
}

// branchOnNil compares a slot with nil. It changes nothing that is known, and writes Spare.
func (c *compiler) branchOnNil(at slot, cond asm.Cond, to asm.Label) {
	v := *c.value(at)
	switch {
	case v.kind != unknown:
		if cond == asm.NotEqual {
			c.Jump(to)
		}
	case v.reg != 0:
		c.Branch(8, v.reg, cond, nilValue, to)
	default:
		c.fetch(asm.Spare, at, v)
		c.Branch(8, asm.Spare, cond, nilValue, to)
	}
}

// loadResult gives a slot the value in some memory. If the instruction has given only
// numbers it checks for one. If not, it calls check on the value, which is in a register.
func (c *compiler) loadResult(to slot, from asm.Mem, check func(v asm.Reg)) {
	if c.site().Seen&(GaveNumber|GaveNil|GaveOther) == GaveNumber {
		f := c.newFloat()
		c.Move(f, from)
		c.missIf(8, f, asm.Unordered, f)
		c.setNumber(to, f)
		return
	}
	r := c.newReg()
	c.Move(r, from)
	if check != nil {
		check(r)
	}
	c.set(to, value{reg: r})
}

func (c *compiler) charge(units int) { c.Do(asm.Sub, asm.Fuel, asm.Fuel, asm.Imm(units)) }
