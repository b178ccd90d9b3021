package jit

import (
	"math/bits"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file makes tables, cells and closures, while the allocator's hole has room.

// reserve checks that so many bytes are free. It puts their ref in a register, and their end
// in Spare.
func (c *compiler) reserve(ref asm.Reg, size int32) {
	c.MoveN(4, ref, machine(c.layout.Bump))
	c.Address(asm.Spare, asm.At(ref, (size+granule-1)&^(granule-1)))
	c.missIf(4, asm.Spare, asm.Above, machine(c.layout.Limit))
}

// allocate makes an object, whose ref it puts in T0. The header is the half of its first word
// that is not its serial number. It writes T1, and is the instruction's last guard.
func (c *compiler) allocate(size int32, header asm.Imm) {
	l := c.layout
	c.reserve(asm.T0, size)
	c.MoveN(4, asm.T1, machine(l.Serial))
	c.Do(asm.Add, asm.T1, asm.T1, asm.Imm(1))
	c.missIf(4, asm.T1, asm.Equal, machine(l.WeakDue))
	c.MoveN(4, machine(l.Bump), asm.Spare)
	c.MoveN(4, machine(l.Serial), asm.T1)
	c.storePair(heap(asm.T0, 0), header, asm.T1)
}

// setObject gives a slot the object that allocate has made.
func (c *compiler) setObject(to slot, tag uint64, known kind) {
	r := c.newReg()
	c.Do(asm.Or, r, asm.T0, tagged(tag))
	c.set(to, value{facts: facts{kind: known}, checks: checks{writable: true}, reg: r})
}

func (c *compiler) newTable(in compile.Instruction) {
	l := c.layout
	var class, slotBytes int32
	if in.B > 0 {
		class = int32(bits.Len8(max(in.B, 2) - 1))
		slotBytes = word << class
	}
	if int(l.Table.Size+slotBytes)+int(in.J)*word > maxSmall {
		c.step()
		return
	}

	// The instruction's guard is the table's shape, once it has run.
	c.Move(asm.T2, c.cache(l.Instruction.Guard))
	c.missIf(4, asm.T2, asm.Equal, asm.Imm(0))
	c.allocate(l.Table.Size+slotBytes+in.J*word, asm.Imm(kindTable|class<<(8*l.Table.SlotClass)))
	c.charge(tableCost)
	c.Move(heap(asm.T0, l.Table.Shape), asm.T2)
	c.Address(asm.T1, asm.At(asm.T0, l.Table.Size))
	c.MoveN(4, heap(asm.T0, l.Table.Slots), asm.T1)
	c.Address(asm.T1, asm.At(asm.T0, l.Table.Size+slotBytes))
	c.MoveN(4, heap(asm.T0, l.Table.Items), asm.T1)
	c.MoveN(4, heap(asm.T0, l.Table.Length), asm.Imm(0))
	c.MoveN(4, heap(asm.T0, l.Table.Capacity), asm.Imm(in.J))
	for i := range int32(in.B) {
		c.Move(heap(asm.T0, l.Table.Size+i*word), nilValue)
	}
	c.setObject(c.slot(in.A), tagTable, aTable)
}

func (c *compiler) initField(in compile.Instruction) {
	c.object(asm.T0, c.slot(in.B), aTable)
	c.checkWritable(asm.T0, c.slot(in.B))
	c.store(c.tableSlot(uint16(in.C)), c.slot(in.A))
}

func (c *compiler) setList(in compile.Instruction) {
	l := c.layout
	n := int32(c.count(in.A+1, in.B))
	if n <= 0 || c.constant(in.K) != nilValue {
		c.step()
		return
	}
	table := c.slot(in.A)
	c.object(asm.T0, table, aTable)
	c.checkWritable(asm.T0, table)
	c.missIf(4, heap(asm.T0, l.Table.Length), asm.NotEqual, asm.Imm(in.J))
	c.missIf(4, heap(asm.T0, l.Table.Capacity), asm.Below, asm.Imm(in.J+n))
	c.missIf(1, heap(asm.T0, l.Table.Flags), asm.AnyBit, asm.Imm(numbered))
	c.branchOnNil(table+slot(n), asm.Equal, c.miss())

	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Items))
	for i := range n {
		c.store(heap(asm.T1, (in.J+i)*word), table+1+slot(i))
	}
	c.MoveN(4, heap(asm.T0, l.Table.Length), asm.Imm(in.J+n))
	c.top = 0
}

func (c *compiler) newCell(in compile.Instruction) {
	c.allocate(c.layout.Cell.Size, kindCell)
	c.store(heap(asm.T0, c.layout.Cell.Value), c.slot(in.A))
	c.setObject(c.slot(in.A), tagCell, unknown)
}

// upvalue returns where the closure whose ref is in a register has the ref of a cell.
func (c *compiler) upvalue(closure asm.Reg, i uint8) asm.Mem {
	return heap(closure, c.layout.Closure.Size+int32(i)*4)
}

// cell puts in T0 the ref of an instruction's cell, and returns the memory of its value.
func (c *compiler) cell(in compile.Instruction) asm.Mem {
	if in.Op == compile.GetCell || in.Op == compile.SetCell {
		c.MoveN(4, asm.T0, c.boxed(c.slot(in.B)))
	} else {
		c.MoveN(4, asm.T0, c.boxed(c.link()))
		c.MoveN(4, asm.T0, c.upvalue(asm.T0, in.B))
	}
	return heap(asm.T0, c.layout.Cell.Value)
}

func (c *compiler) getCell(in compile.Instruction) { c.loadResult(c.slot(in.A), c.cell(in), nil) }

func (c *compiler) setCell(in compile.Instruction) {
	place := c.cell(in)
	c.checkUnforked(asm.T0)
	c.store(place, c.slot(in.A))
}

func (c *compiler) newClosure(in compile.Instruction) {
	l := c.layout
	inner := c.Chunk.Functions[in.J]
	size := l.Closure.Size + int32(len(inner.Upvalues))*4
	if size > maxSmall {
		c.step()
		return
	}
	c.MoveN(4, asm.T2, c.boxed(c.link()))
	c.allocate(size, asm.Imm(kindClosure|len(inner.Upvalues)<<(8*l.Closure.Upvalues)))
	c.charge(tableCost)
	c.MoveN(4, heap(asm.T0, l.Closure.Entry), asm.Imm(int(c.Entry)+(inner.Start-c.Source.Start)*stride))
	for _, field := range [...]int32{l.Closure.Code, l.Closure.Env} {
		c.MoveN(4, asm.T1, heap(asm.T2, field))
		c.MoveN(4, heap(asm.T0, field), asm.T1)
	}
	for i, up := range inner.Upvalues {
		if up.InRegister {
			c.fetch(asm.T1, c.slot(up.Index), *c.value(c.slot(up.Index)))
		} else {
			c.MoveN(4, asm.T1, c.upvalue(asm.T2, up.Index))
		}
		c.MoveN(4, c.upvalue(asm.T0, uint8(i)), asm.T1)
	}
	c.setObject(c.slot(in.A), tagFunction, aFunction)
}
