package jit

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// A field that has always been at one slot is checked by its key. Any other goes through the
// instruction's inline cache, as in the interpreter. Here T0 is the ref of the table.

const (
	cachedGet = AtAnySlot | Cleared | Inherited | Missing
	cachedSet = AtAnySlot | Added
)

// noSlot stands for the environment, which is in no slot.
const noSlot slot = -1

// subject puts the table of an instruction in T0, and returns its slot.
func (c *compiler) subject(in compile.Instruction) slot {
	if in.Op == compile.GetGlobal || in.Op == compile.SetGlobal {
		c.MoveN(4, asm.T0, c.boxed(c.link()))
		c.MoveN(4, asm.T0, heap(asm.T0, c.layout.Closure.Env))
		return noSlot
	}
	c.object(asm.T0, c.slot(in.B), aTable)
	return c.slot(in.B)
}

// checkKey checks that the table has a key at a slot. It
// writes T1.
func (c *compiler) checkKey(key asm.Mem, at uint16) {
	l := c.layout
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Shape))
	c.missIf(4, heap(asm.T1, l.Shape.Count), asm.NotAbove, asm.Imm(at))
	c.Move(asm.Spare, key)
	c.missIf(8, asm.Spare, asm.NotEqual, heap(asm.T1, l.Shape.Size+int32(at)*word))
}

// tableSlot returns the memory of one of the table's slots. It writes T1.
func (c *compiler) tableSlot(at uint16) asm.Mem {
	c.MoveN(4, asm.T1, heap(asm.T0, c.layout.Table.Slots))
	return heap(asm.T1, int32(at)*word)
}

// knownSlot returns the memory of a field that has always been at one slot. Generated code
// never moves a key, so one check lasts until Go runs.
func (c *compiler) knownSlot(in compile.Instruction, table slot) asm.Mem {
	field := keyAt{c.Function, in.K, c.site().Slot}
	if table == noSlot || !slices.Contains(c.value(table).fields[:], field) {
		c.checkKey(c.cache(c.layout.Instruction.K), field.slot)
		if table != noSlot {
			known := &c.value(table).fields
			copy(known[1:], known[:])
			known[0] = field
		}
	}
	return c.tableSlot(field.slot)
}

// checkNilIsFinal checks that the table has no metatable, if a value from it is nil.
func (c *compiler) checkNilIsFinal(v asm.Reg) {
	if !c.site().Seen.Has(GaveNil) {
		c.missIf(8, v, asm.Equal, nilValue)
		return
	}
	done := c.Label()
	c.Branch(8, v, asm.NotEqual, nilValue, done)
	c.missIf(4, heap(asm.T0, c.layout.Table.Meta), asm.NotEqual, asm.Imm(0))
	c.Bind(done)
}

func (c *compiler) getField(in compile.Instruction) {
	seen := c.site().Seen
	to := c.slot(in.A)
	if in.Op == compile.Method {
		to++ // dead until the instruction ends, and the object's last place
		c.boxed(c.slot(in.B))
	}

	switch {
	case seen.Has(Strings) && !seen.Has(Tables):
		c.stringMethods(c.slot(in.B))
		c.getCached(to)
	case seen.Has(Tables) && seen.Has(cachedGet):
		c.subject(in)
		c.getCached(to)
	case seen.Has(AtSlot):
		c.loadResult(to, c.knownSlot(in, c.subject(in)), c.checkNilIsFinal)
	case seen.Has(EntityMethod):
		c.entityMethod(to, c.slot(in.B))
	case seen.Has(Hosted):
		c.getHosted(to, c.slot(in.B), c.site().Access[0])
	default:
		c.step()
		return
	}

	if in.Op == compile.Method {
		method := *c.value(to)
		method.located = nil
		c.copy(to, c.slot(in.B))
		c.set(c.slot(in.A), method)
	}
}

// stringMethods checks that a slot is a string, and puts in T0 the table of its methods.
func (c *compiler) stringMethods(at slot) {
	c.branchOnTag(c.boxed(at), asm.NotEqual, tagString, c.miss())
	c.MoveN(4, asm.T0, machine(c.layout.StringMetatable))
	c.missIf(4, asm.T0, asm.Equal, asm.Imm(0))
	c.checkKey(machine(c.layout.IndexName), c.site().Slot)
	c.Move(asm.T0, c.tableSlot(c.site().Slot))
	c.branchOnTag(asm.T0, asm.NotEqual, tagTable, c.miss())
	c.MoveN(4, asm.T0, asm.T0)
}

// checkCache checks that the inline cache is for the table. If that has been seen to vary, it
// refills the cache from one of the machine's lookups. It writes T1 and T2.
func (c *compiler) checkCache(lookups int32) {
	l := c.layout
	c.Move(asm.T1, heap(asm.T0, l.Table.Shape))
	if !c.site().Seen.Has(ManyShapes) {
		c.missIf(8, asm.T1, asm.NotEqual, c.cache(l.Instruction.Guard))
		return
	}
	hit := c.Label()
	c.Branch(8, asm.T1, asm.Equal, c.cache(l.Instruction.Guard), hit)

	c.Move(asm.Spare, c.cache(l.Instruction.K))
	c.Do(asm.ShiftLeft, asm.T2, asm.Spare, asm.Imm(16))
	c.Do(asm.Xor, asm.T2, asm.T2, asm.T1)
	c.Do(asm.Mul, asm.T2, asm.T2, golden)
	c.Do(asm.ShiftRight, asm.T2, asm.T2, asm.Imm(55))
	c.Do(asm.ShiftLeft, asm.T2, asm.T2, asm.Imm(5))
	entry := func(field int32) asm.Mem { return asm.Mem{Base: asm.Context, Index: asm.T2, Offset: lookups + field} }
	c.missIf(8, asm.Spare, asm.NotEqual, entry(l.Lookup.Key))
	c.missIf(8, asm.T1, asm.NotEqual, entry(l.Lookup.Guard))
	c.MoveN(4, asm.Spare, machine(l.Epoch))
	c.missIf(4, asm.Spare, asm.NotEqual, entry(l.Lookup.Epoch))

	c.Move(c.cache(l.Instruction.Guard), asm.T1)
	c.MoveN(4, c.cache(l.Instruction.Epoch), asm.Spare)
	c.MoveN(4, asm.Spare, entry(l.Lookup.J))
	c.MoveN(4, c.cache(l.Instruction.J), asm.Spare)
	c.MoveN(1, asm.Spare, entry(l.Lookup.Mode))
	c.MoveN(1, c.cache(l.Instruction.Mode), asm.Spare)
	c.Bind(hit)
}

func (c *compiler) checkEpoch() {
	c.MoveN(4, asm.Spare, machine(c.layout.Epoch))
	c.missIf(4, asm.Spare, asm.NotEqual, c.cache(c.layout.Instruction.Epoch))
}

// branch is one of the cases of an instruction.
type branch struct {
	seen bool
	mode asm.Imm
	emit func()
}

// byMode compiles those modes of the inline cache that have been seen.
func (c *compiler) byMode(branches ...branch) {
	branches = slices.DeleteFunc(branches, func(b branch) bool { return !b.seen })
	mode := c.cache(c.layout.Instruction.Mode)
	done := c.Label()
	for _, b := range branches[:len(branches)-1] {
		next := c.Label()
		c.Branch(1, mode, asm.NotEqual, b.mode, next)
		b.emit()
		c.Jump(done)
		c.Bind(next)
	}
	last := branches[len(branches)-1]
	c.missIf(1, mode, asm.NotEqual, last.mode)
	last.emit()
	c.Bind(done)
}

// cachedSlot returns the memory of the slot that the inline cache names. It writes T1.
func (c *compiler) cachedSlot() asm.Mem {
	c.MoveN(4, asm.T1, heap(asm.T0, c.layout.Table.Slots))
	c.MoveN(4, asm.Spare, c.cache(c.layout.Instruction.J))
	c.Do(asm.Add, asm.T1, asm.T1, asm.Spare)
	return heap(asm.T1, 0)
}

func (c *compiler) getCached(to slot) {
	seen := c.site().Seen
	result := c.newReg()
	c.checkCache(c.layout.Gets)
	c.byMode(
		branch{seen.Has(AtSlot | AtAnySlot | Cleared), modeOwn, func() {
			c.Move(result, c.cachedSlot())
			c.checkNilIsFinal(result)
		}},
		branch{seen.Has(Cleared), modeCleared, func() {
			c.checkEpoch()
			c.Move(result, c.cachedSlot())
		}},
		branch{seen.Has(Inherited), modeInherited, func() {
			c.checkEpoch()
			c.MoveN(4, asm.T1, c.cache(c.layout.Instruction.J))
			c.Move(result, heap(asm.T1, 0))
			c.missIf(8, result, asm.Equal, nilValue)
		}},
		branch{seen.Has(Missing), modeMissing, func() {
			c.checkEpoch()
			c.Move(result, nilValue)
		}},
	)
	if seen.Has(Strings) {
		c.missIf(8, result, asm.Equal, nilValue)
	}
	c.set(to, value{reg: result})
}

func (c *compiler) setField(in compile.Instruction) {
	seen := c.site().Seen
	from := c.slot(in.A)
	switch {
	case seen.Has(AtSlot | cachedSet):
	case seen.Has(Hosted):
		c.setHosted(c.slot(in.B), from, c.site().Access[0])
		return
	default:
		c.step()
		return
	}

	table := c.subject(in)
	if table == noSlot {
		c.checkUnforked(asm.T0)
	} else {
		c.checkWritable(asm.T0, table)
	}
	if !seen.Has(cachedSet) {
		place := c.knownSlot(in, table)
		c.missIf(8, place, asm.Equal, nilValue)
		c.store(place, from)
		return
	}

	c.checkCache(c.layout.Sets)
	c.byMode(
		branch{seen.Has(AtSlot | AtAnySlot), modeOwn, func() {
			place := c.cachedSlot()
			ready := c.Label()
			c.Branch(8, place, asm.NotEqual, nilValue, ready)
			c.checkMayGainKey()
			c.Bind(ready)
			c.store(place, from)
		}},
		branch{seen.Has(Added), modeAdded, func() { c.addField(from) }},
	)
}

func (c *compiler) checkMayGainKey() {
	c.checkEpoch()
	c.missIf(1, heap(asm.T0, c.layout.Table.Flags), asm.AnyBit, asm.Imm(watched))
}

// addField gives the table the shape that the inline cache names, and a value for its last key.
func (c *compiler) addField(from slot) {
	l := c.layout
	c.branchOnNil(from, asm.Equal, c.miss())
	c.checkMayGainKey()
	c.MoveN(4, asm.T2, heap(asm.T0, l.Table.Shape))
	c.MoveN(4, asm.T2, heap(asm.T2, l.Shape.Count))
	c.MoveN(1, asm.T3, heap(asm.T0, l.Table.SlotClass))

	// A table's first slots are made here. One with a metatable is an object that is being built.
	roomy := c.Label()
	if c.site().Seen.Has(Grew) {
		hasSlots := c.Label()
		c.Branch(4, asm.T3, asm.NotEqual, asm.Imm(0), hasSlots)
		class := asm.Imm(2)
		if c.site().Seen.Has(Metatables) {
			class = 3
		}
		c.reserve(asm.T1, word<<class)
		c.MoveN(4, machine(l.Bump), asm.Spare)
		c.MoveN(4, heap(asm.T0, l.Table.Slots), asm.T1)
		c.MoveN(1, heap(asm.T0, l.Table.SlotClass), class)
		c.Jump(roomy)
		c.Bind(hasSlots)
	} else {
		c.missIf(4, asm.T3, asm.Equal, asm.Imm(0))
	}
	c.Do(asm.ShiftRight, asm.Spare, asm.T2, asm.T3)
	c.missIf(4, asm.Spare, asm.NotEqual, asm.Imm(0))
	c.MoveN(4, asm.T1, heap(asm.T0, l.Table.Slots))
	c.Bind(roomy)

	c.store(c.element(asm.T1, asm.T2), from)
	c.MoveN(4, asm.T1, c.cache(l.Instruction.J))
	c.MoveN(4, asm.T2, heap(asm.T0, l.Table.Meta))
	c.storePair(heap(asm.T0, l.Table.Shape), asm.T1, asm.T2)
}

// storePair writes two halves as one word, so that a load of the word need not wait for
// both. It writes the register of the high half.
func (c *compiler) storePair(to asm.Mem, low asm.Operand, high asm.Reg) {
	c.Do(asm.ShiftLeft, high, high, asm.Imm(32))
	c.Do(asm.Or, high, high, low)
	c.Move(to, high)
}
