package jit

import (
	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file has the keys that vary. Here T0 is the ref of the table.

// position puts in T2 the place in a list, from 0, that a key names, or jumps if it names none.
func (c *compiler) position(key asm.Float, otherwise asm.Label) {
	c.Do(asm.Truncate, asm.T2, key, nil)
	c.Do(asm.Convert, asm.F0, asm.T2, nil)
	c.Branch(8, asm.F0, asm.NotEqual, key, otherwise)
	c.Do(asm.Sub, asm.T2, asm.T2, asm.Imm(1))
}

// compareWithLength compares T2 with the length of the list, which it leaves in T1.
func (c *compiler) compareWithLength(cond asm.Cond, to asm.Label) {
	c.MoveN(4, asm.T1, heap(asm.T0, c.layout.Table.Length))
	c.Branch(8, asm.T2, cond, asm.T1, to)
}

// item returns the memory of item T2. It writes T1.
func (c *compiler) item() asm.Mem {
	c.MoveN(4, asm.T1, heap(asm.T0, c.layout.Table.Items))
	return c.element(asm.T1, asm.T2)
}

// findKey returns the memory of a key's value, or jumps if the shape lacks the key. It
// writes T1 and T2.
func (c *compiler) findKey(key asm.Reg, lacking asm.Label) asm.Mem {
	l := c.layout
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Shape))
	c.Do(asm.Add, asm.T1, asm.T1, asm.Arena)
	c.Do(asm.ShiftRight, asm.T2, key, asm.Imm(32))
	c.Do(asm.Xor, asm.T2, asm.T2, key)
	c.Do(asm.Mul, asm.T2, asm.T2, golden)
	c.Do(asm.ShiftRight, asm.T2, asm.T2, asm.Imm(32))

	// Probe the index, whose entries are the numbers of slots plus one.
	probe := c.Label()
	c.Bind(probe)
	c.MoveN(4, asm.Spare, asm.At(asm.T1, l.Shape.Mask))
	c.Do(asm.And, asm.T2, asm.T2, asm.Spare)
	c.MoveN(4, asm.Spare, asm.At(asm.T1, l.Shape.Index))
	c.Do(asm.Add, asm.Spare, asm.Spare, asm.T1)
	c.MoveN(4, asm.Spare, asm.Mem{Base: asm.Spare, Index: asm.T2, Shift: 2})
	c.Branch(4, asm.Spare, asm.Equal, asm.Imm(0), lacking)
	c.Do(asm.Add, asm.T2, asm.T2, asm.Imm(1))
	c.Branch(8, key, asm.NotEqual, asm.Mem{Base: asm.T1, Index: asm.Spare, Shift: 3, Offset: l.Shape.Size - word}, probe)

	c.Do(asm.Sub, asm.T2, asm.Spare, asm.Imm(1))
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Slots))
	return c.element(asm.T1, asm.T2)
}

// hashedKey puts a key in T3. It leaves -0 to the interpreter, and all numbers unless the
// list has been tried.
func (c *compiler) hashedKey(at slot) {
	c.fetch(asm.T3, at, *c.value(at))
	if c.site().Seen.Has(Numbers) {
		c.missIf(8, asm.T3, asm.Equal, asm.Imm(-1<<63))
	} else {
		c.missIf(8, asm.T3, asm.NotAbove, lastNumber)
	}
}

func (c *compiler) getIndex(in compile.Instruction) {
	seen := c.site().Seen
	to := c.slot(in.A)
	if !seen.Has(InList | InHash) {
		c.step()
		return
	}
	key := c.slot(in.C)
	if in.Op == compile.GetItem {
		key = max(c.slot(in.Top), to+1)
		c.load(key, in.K)
	}
	c.object(asm.T0, c.slot(in.B), aTable)

	// locate finds the place of a key that is a number.
	locate := func(otherwise asm.Label) {
		if in.Op == compile.GetItem {
			c.Move(asm.T2, asm.Imm(in.C))
		} else {
			c.position(c.value(key).float, otherwise)
		}
		c.compareWithLength(asm.NotBelow, otherwise)
	}
	if seen.Has(Numbers) && in.Op != compile.GetItem {
		c.float(key)
	}
	if !seen.Has(InHash) {
		locate(c.miss())
		c.loadResult(to, c.item(), c.checkNilIsFinal)
		return
	}

	result := c.newReg()
	hashed := c.Label()
	lacking := c.Label()
	done := c.Label()
	if seen.Has(Numbers) {
		locate(hashed)
		c.Move(result, c.item())
		c.Jump(done)
	}
	c.Bind(hashed)
	c.hashedKey(key)
	c.Move(result, c.findKey(asm.T3, lacking))
	c.Jump(done)
	c.Bind(lacking)
	c.Move(result, nilValue)
	c.Bind(done)
	c.checkNilIsFinal(result)
	c.set(to, value{reg: result})
}

func (c *compiler) setIndex(in compile.Instruction) {
	seen := c.site().Seen
	if !seen.Has(InList | Appended | InHash) {
		c.step()
		return
	}
	from := c.slot(in.A)
	key := c.slot(in.C)
	c.object(asm.T0, c.slot(in.B), aTable)
	c.checkWritable(asm.T0, c.slot(in.B))
	if c.value(from).kind == unknown {
		c.boxed(from)
	}

	done := c.Label()
	hashed := c.Label()
	if seen.Has(Numbers) {
		x := c.float(key)
		otherwise := hashed
		if !seen.Has(InHash) {
			otherwise = c.miss()
		}
		c.position(x, otherwise)
		c.setItem(from, otherwise, done)
	}
	c.Bind(hashed)
	if seen.Has(InHash) {
		c.hashedKey(key)
		c.missIf(1, heap(asm.T0, c.layout.Table.Flags), asm.AnyBit, asm.Imm(watched))
		c.overwrite(c.findKey(asm.T3, c.miss()), from)
	}
	c.Bind(done)
}

// setItem writes item T2, or adds it, and goes on at done. It jumps if that is beyond the list.
func (c *compiler) setItem(from slot, beyond, done asm.Label) {
	seen := c.site().Seen
	outside := c.Label()
	c.compareWithLength(asm.NotBelow, outside)
	if seen.Has(InList) {
		if c.value(from).kind == unknown {
			// A nil in the last place makes the list shorter.
			inside := c.Label()
			c.branchOnNil(from, asm.NotEqual, inside)
			c.Do(asm.Sub, asm.T1, asm.T1, asm.Imm(1))
			c.Branch(8, asm.T2, asm.NotEqual, asm.T1, inside)
			c.missIf(4, heap(asm.T0, c.layout.Table.Meta), asm.NotEqual, asm.Imm(0))
			c.dropLast()
			c.Jump(done)
			c.Bind(inside)
		}
		c.overwrite(c.item(), from)
		c.Jump(done)
	} else {
		c.Jump(c.miss())
	}

	c.Bind(outside)
	c.Branch(8, asm.T2, asm.NotEqual, asm.T1, beyond)
	if seen.Has(Appended) {
		c.missIf(4, heap(asm.T0, c.layout.Table.Meta), asm.NotEqual, asm.Imm(0))
		c.append(from)
		c.Jump(done)
	} else {
		c.Jump(c.miss())
	}
}

// dropLast takes item T2, the last, from the list, unless the one before is nil. It leaves
// the item in T3.
func (c *compiler) dropLast() {
	last := c.item()
	before := last
	before.Offset = -word
	only := c.Label()
	c.Branch(4, asm.T2, asm.Equal, asm.Imm(0), only)
	c.missIf(8, before, asm.Equal, nilValue)
	c.Bind(only)
	c.Move(asm.T3, last)
	c.Move(last, nilValue)
	c.MoveN(4, heap(asm.T0, c.layout.Table.Length), asm.T2)
}

// overwrite stores in a place of the table, unless __newindex may apply.
func (c *compiler) overwrite(place asm.Mem, from slot) {
	if c.site().Seen.Has(Metatables) {
		c.missIf(8, place, asm.Equal, nilValue)
	} else {
		c.missIf(4, heap(asm.T0, c.layout.Table.Meta), asm.NotEqual, asm.Imm(0))
	}
	c.store(place, from)
}

// append lengthens the list, whose length is in T2.
func (c *compiler) append(from slot) {
	l := c.layout
	c.branchOnNil(from, asm.Equal, c.miss())
	c.missIf(1, heap(asm.T0, l.Table.Flags), asm.AnyBit, asm.Imm(numbered))
	if c.site().Seen.Has(Grew) {
		roomy := c.Label()
		c.Branch(4, asm.T2, asm.NotEqual, heap(asm.T0, l.Table.Capacity), roomy)
		c.growList()
		c.Bind(roomy)
	} else {
		c.missIf(4, asm.T2, asm.Equal, heap(asm.T0, l.Table.Capacity))
	}
	c.store(c.item(), from)
	c.Do(asm.Add, asm.T2, asm.T2, asm.Imm(1))
	c.MoveN(4, heap(asm.T0, l.Table.Length), asm.T2)
}

// growList doubles the room of a short list that is full, to at least four items.
func (c *compiler) growList() {
	l := c.layout
	c.missIf(4, asm.T2, asm.Above, asm.Imm(maxSmall/word/2))
	sized := c.Label()
	c.Do(asm.ShiftLeft, asm.T3, asm.T2, asm.Imm(1))
	c.Branch(4, asm.T3, asm.NotBelow, asm.Imm(4), sized)
	c.Move(asm.T3, asm.Imm(4))
	c.Bind(sized)
	c.MoveN(4, asm.T1, machine(l.Bump))
	c.Address(asm.Spare, asm.Mem{Base: asm.T1, Index: asm.T3, Shift: 3})
	c.missIf(4, asm.Spare, asm.Above, machine(l.Limit))
	c.MoveN(4, machine(l.Bump), asm.Spare)
	c.MoveN(4, heap(asm.T0, l.Table.Capacity), asm.T3)

	c.MoveN(4, asm.T3, heap(asm.T0, l.Table.Items))
	c.MoveN(4, heap(asm.T0, l.Table.Items), asm.T1)
	c.Do(asm.Add, asm.T3, asm.T3, asm.Arena)
	c.Do(asm.Add, asm.T1, asm.T1, asm.Arena)
	c.copyValues(asm.T1, asm.T3, asm.T2)
	c.MoveN(4, asm.T2, heap(asm.T0, l.Table.Length))
}

// copyValues copies upwards between two addresses, and leaves both after their values. It
// writes the count and Spare.
func (c *compiler) copyValues(to, from, count asm.Reg) {
	again := c.Label()
	done := c.Label()
	c.Branch(4, count, asm.Equal, asm.Imm(0), done)
	c.Bind(again)
	c.Move(asm.Spare, asm.At(from, 0))
	c.Move(asm.At(to, 0), asm.Spare)
	c.Do(asm.Add, from, from, asm.Imm(word))
	c.Do(asm.Add, to, to, asm.Imm(word))
	c.Do(asm.Sub, count, count, asm.Imm(1))
	c.Branch(4, count, asm.NotEqual, asm.Imm(0), again)
	c.Bind(done)
}
