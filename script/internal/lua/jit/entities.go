package jit

import (
	"unsafe"

	"github.com/shoal/shoal/internal/rowindex"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file reads and writes components in the world's own columns. Only Go moves a row, so
// an address that has been found lasts until Go runs.

// The bits of an entity as a value are its generation above its index, and a view has its kind
// above those. An entity of a later generation than fits in a view is left to the host.
const (
	indexBits = 24
	viewBits  = 41
)

const (
	indexRecords = int32(unsafe.Offsetof(rowindex.Index{}.Records))
	indexColumns = int32(unsafe.Offsetof(rowindex.Index{}.Columns))
	indexMembers = int32(unsafe.Offsetof(rowindex.Index{}.Members))
	indexPool    = int32(unsafe.Offsetof(rowindex.Index{}.Pool))
	columnDirty  = int32(unsafe.Offsetof(rowindex.Column{}.Dirty))
	columnSize   = asm.Imm(unsafe.Sizeof(rowindex.Column{}))
	sliceLength  = word
)

func (s slot) hasRow() bool { return int(s) < len(Exchange{}.rows) }

// row returns where the address of the view in a slot is kept.
func (c *compiler) row(at slot) asm.Mem { return c.exchange(exchangeRows + int32(at)*word) }

func pointer[T any](p *T) asm.Imm { return asm.Imm(uintptr(unsafe.Pointer(p))) }

// blank returns a view of no entity.
func (s *Storage) blank() asm.Imm { return tagged(tagView) | asm.Imm(s.Kind)<<viewBits }

// unpack checks all but the entity in a value, and puts in T3 the world's bits of that entity.
func (c *compiler) unpack(v asm.Reg, rest asm.Imm) {
	c.Do(asm.Xor, asm.T3, v, rest)
	c.Do(asm.ShiftRight, asm.Spare, asm.T3, asm.Imm(viewBits))
	c.missIf(4, asm.Spare, asm.NotEqual, asm.Imm(0))
	c.Do(asm.ShiftRight, asm.Spare, asm.T3, asm.Imm(indexBits))
	c.Do(asm.ShiftLeft, asm.Spare, asm.Spare, asm.Imm(32))
	c.Do(asm.And, asm.T3, asm.T3, asm.Imm(1<<indexBits-1))
	c.Do(asm.Or, asm.T3, asm.T3, asm.Spare)
}

// find is [rowindex.Index.Find] for the entity in T3. It puts the view's address in T0, and
// writes T1.
func (c *compiler) find(s *Storage, lacking asm.Label) {
	c.findLocation(s, lacking)
	c.findRow(s, lacking)
}

// findLocation puts the entity's location in T0, and the index in T1.
func (c *compiler) findLocation(s *Storage, lacking asm.Label) {
	c.Move(asm.T1, pointer(s.Index))
	c.MoveN(4, asm.Spare, asm.T3)
	c.Branch(8, asm.Spare, asm.NotBelow, asm.At(asm.T1, indexRecords+sliceLength), lacking)
	c.Move(asm.T0, asm.At(asm.T1, indexRecords))
	c.Move(asm.T0, asm.Mem{Base: asm.T0, Index: asm.Spare, Shift: 3})
	c.Do(asm.Sub, asm.T0, asm.T0, asm.T3)
}

// findRow goes on from findLocation. It makes Spare the column, and T0 the row and then its address.
func (c *compiler) findRow(s *Storage, lacking asm.Label) {
	if s.Pooled {
		c.Branch(8, asm.T0, asm.NotBelow, asm.At(asm.T1, indexMembers+sliceLength), lacking)
		c.Address(asm.Spare, asm.At(asm.T1, indexPool))
	} else {
		c.Do(asm.ShiftRight, asm.Spare, asm.T0, asm.Imm(rowindex.RowBits))
		c.Branch(8, asm.Spare, asm.NotBelow, asm.At(asm.T1, indexColumns+sliceLength), lacking)
		c.scale(asm.Spare, columnSize)
		c.Do(asm.Add, asm.Spare, asm.Spare, asm.At(asm.T1, indexColumns))
		c.Do(asm.And, asm.T0, asm.T0, asm.Imm(1<<rowindex.RowBits-1))
		c.Branch(8, asm.At(asm.Spare, 0), asm.Equal, asm.Imm(0), lacking)
	}
	c.MoveN(1, asm.At(asm.Spare, columnDirty), asm.Imm(1))
	c.scale(asm.T0, asm.Imm(s.Size))
	c.Do(asm.Add, asm.T0, asm.T0, asm.At(asm.Spare, 0))
	if s.Offset != 0 {
		c.Do(asm.Add, asm.T0, asm.T0, asm.Imm(s.Offset))
	}
}

func (c *compiler) scale(r asm.Reg, by asm.Imm) {
	for shift := range asm.Imm(16) {
		if by == 1<<shift {
			c.Do(asm.ShiftLeft, r, r, shift)
			return
		}
	}
	c.Do(asm.Mul, r, r, by)
}

// locate checks the kind of the view in a slot, and puts its address in T0.
func (c *compiler) locate(at slot, s *Storage) {
	if c.value(at).located == s {
		c.Move(asm.T0, c.row(at))
		return
	}
	c.unpack(c.boxed(at), s.blank())
	if s.Index == nil {
		c.Move(asm.T0, pointer((*byte)(s.Fixed)))
	} else {
		c.find(s, c.miss())
	}
	c.keepRow(at, s)
}

// keepRow remembers T0 as the address of the view in a slot.
func (c *compiler) keepRow(at slot, s *Storage) {
	if at.hasRow() {
		c.Move(c.row(at), asm.T0)
		c.value(at).located = s
	}
}

func (c *compiler) getHosted(to, object slot, a Access) {
	if a.From == nil {
		c.getComponent(to, object, a.To)
		return
	}
	c.locate(object, a.From)
	field := asm.At(asm.T0, a.Offset)
	switch a.Type {
	case Float32, Float64:
		f := c.newFloat()
		c.MoveN(4<<a.Type, f, field)
		c.set(to, value{facts: facts{kind: aNumber}, float: f, raw: true})
	case Int32:
		c.MoveN(4, asm.T0, field)
		c.Do(asm.ShiftLeft, asm.T0, asm.T0, asm.Imm(32))
		c.Do(asm.ShiftSigned, asm.T0, asm.T0, asm.Imm(32))
		c.setInteger(to, asm.T0)
	case Bool:
		c.MoveN(1, asm.T1, field)
		c.Do(asm.Sub, asm.T0, falseValue, asm.T1)
		c.setFrom(to, asm.T0, notNil)
	case Struct:
		c.Address(asm.T0, field)
		c.setView(to, c.boxed(object), a.From.blank(), a.To)
	}
}

// setView gives a slot a view at T0, of the same entity as a value whose other bits are known.
func (c *compiler) setView(to slot, v asm.Reg, rest asm.Imm, s *Storage) {
	r := c.newReg()
	c.Do(asm.Xor, r, v, rest^s.blank())
	c.set(to, value{facts: facts{kind: notNil}, reg: r})
	c.keepRow(to, s)
}

func (c *compiler) getComponent(to, entity slot, s *Storage) {
	v := c.boxed(entity)
	c.unpack(v, tagged(tagEntity))
	if !c.site().Seen.Has(Missing) {
		c.find(s, c.miss())
		c.setView(to, v, tagged(tagEntity), s)
		return
	}

	// An entity that lacks the component gives nil, if it is alive.
	result := c.newReg()
	lacking := c.Label()
	done := c.Label()
	c.find(s, lacking)
	c.Do(asm.Xor, result, v, tagged(tagEntity)^s.blank())
	c.Jump(done)
	c.Bind(lacking)
	c.Move(asm.T1, pointer(s.Living))
	c.MoveN(4, asm.Spare, asm.T3)
	c.missIf(8, asm.Spare, asm.NotBelow, asm.At(asm.T1, sliceLength))
	c.Move(asm.T0, asm.At(asm.T1, 0))
	c.Move(asm.T0, asm.Mem{Base: asm.T0, Index: asm.Spare, Shift: 3})
	c.missIf(8, asm.T0, asm.Equal, asm.Imm(0))
	c.Do(asm.Sub, asm.T0, asm.T0, asm.T3)
	c.missIf(8, asm.T0, asm.NotBelow, asm.Imm(1<<32))
	c.Move(result, nilValue)
	c.Bind(done)
	c.set(to, value{reg: result})
}

func (c *compiler) setHosted(object, from slot, a Access) {
	c.locate(object, a.From)
	if v := c.value(object); !v.writable {
		c.Move(asm.T1, pointer(a.From.Mode))
		c.missIf(1, asm.At(asm.T1, 0), asm.NoBit, asm.Imm(a.From.Writable))
		v.writable = true
	}
	field := asm.At(asm.T0, a.Offset)
	switch a.Type {
	case Float32, Float64:
		c.MoveN(4<<a.Type, field, c.number(from))
	case Int32:
		x := c.float(from)
		c.Do(asm.Truncate, asm.T1, x, nil)
		c.Do(asm.ShiftLeft, asm.T1, asm.T1, asm.Imm(32))
		c.Do(asm.ShiftSigned, asm.T1, asm.T1, asm.Imm(32))
		c.Do(asm.Convert, asm.F0, asm.T1, nil)
		c.missIf(8, asm.F0, asm.NotEqual, x)
		c.MoveN(4, field, asm.T1)
	default:
		c.Do(asm.Sub, asm.T1, falseValue, c.boxed(from))
		c.missIf(8, asm.T1, asm.Above, asm.Imm(1))
		c.MoveN(1, field, asm.T1)
	}
}

// entityMethod takes a method from the inline cache.
func (c *compiler) entityMethod(to, entity slot) {
	l := c.layout.Instruction
	c.branchOnTag(c.boxed(entity), asm.NotEqual, tagEntity, c.miss())
	c.missIf(8, c.cache(l.Guard), asm.NotEqual, asm.Imm(entityGuard))
	c.missIf(1, c.cache(l.Mode), asm.NotEqual, asm.Imm(modeMethod))
	c.MoveN(4, asm.T0, c.cache(l.J))
	c.Do(asm.Or, asm.T0, asm.T0, tagged(tagFunction))
	c.setFrom(to, asm.T0, aFunction)
}
