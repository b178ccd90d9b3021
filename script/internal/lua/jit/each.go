package jit

import (
	"slices"

	"github.com/shoal/shoal/internal/rowindex"
	"github.com/shoal/shoal/script/internal/lua/jit/asm"
)

// This file has the step of a loop over entities, whose meaning is in package bind.

// loopUpvalue puts in a register an upvalue of the iterator whose ref is in T0.
func (c *compiler) loopUpvalue(r asm.Reg, i uint8) {
	c.MoveN(4, r, c.upvalue(asm.T0, i))
	c.Move(r, heap(r, c.layout.Cell.Value))
}

// checkEntityLoop checks that a slot holds a loop over the components of a site. Its first
// upvalue is a userdata of words: the offset of the next entity, and then the entities. The
// second is a list of blank views.
func (c *compiler) checkEntityLoop(at slot, site *Site) {
	if c.value(at).loop == site {
		return
	}
	l := c.layout
	c.checkIntrinsic(at, NextEntity)
	c.MoveN(4, asm.T0, c.boxed(at))
	c.missIf(1, heap(asm.T0, l.Closure.Upvalues), asm.NotEqual, asm.Imm(2))
	c.loopUpvalue(asm.T1, 0)
	c.branchOnTag(asm.T1, asm.NotEqual, tagUserdata, c.miss())
	c.MoveN(4, asm.T1, asm.T1)
	c.missIf(4, heap(asm.T1, l.Userdata.Length), asm.Below, asm.Imm(word))
	c.checkUnforked(asm.T1)

	c.loopUpvalue(asm.T1, 1)
	c.branchOnTag(asm.T1, asm.NotEqual, tagTable, c.miss())
	c.MoveN(4, asm.T1, asm.T1)
	c.missIf(4, heap(asm.T1, l.Table.Length), asm.NotEqual, asm.Imm(len(site.Access)))
	c.MoveN(4, asm.T1, heap(asm.T1, l.Table.Items))
	for i, a := range site.Access {
		c.Move(asm.T2, heap(asm.T1, int32(i)*word))
		c.missIf(8, asm.T2, asm.NotEqual, a.To.blank())
	}
	if followsRows(at, site) {
		c.Move(c.trail(at), asm.Imm(0)) // Go may have moved the rows
	}
	c.value(at).loop = site
}

// nextEntity is the step of shoal.each, for so many variables. An entity that has lost a
// component is left to the host, which passes over it.
func (c *compiler) nextEntity(control slot, variables int) {
	l := c.layout
	site := c.site()
	c.checkEntityLoop(control, site)
	c.MoveN(4, asm.T0, c.boxed(control))
	entity := c.newReg()
	location := c.newReg()
	end := c.edge(c.at + 2)
	miss := c.miss()

	// T2 is the userdata, and T1 the offset of the entity.
	c.loopUpvalue(asm.T2, 0)
	c.MoveN(4, asm.T2, asm.T2)
	cursor := heap(asm.T2, l.Userdata.Size)
	c.Move(asm.T1, cursor)
	c.MoveN(4, asm.T0, heap(asm.T2, l.Userdata.Length))
	more := c.Label()
	c.Do(asm.Sub, asm.Spare, asm.T0, asm.Imm(word))
	c.Branch(8, asm.T1, asm.NotAbove, asm.Spare, more)
	c.Move(cursor, asm.T0)
	c.charge(nativeCost)
	c.Jump(end)

	c.Bind(more)
	c.Do(asm.Add, asm.T1, asm.T1, asm.T2)
	c.Move(asm.T3, heap(asm.T1, l.Userdata.Size))
	c.Branch(4, asm.T3, asm.NotBelow, asm.Imm(1<<indexBits-1), miss)
	c.Do(asm.ShiftRight, entity, asm.T3, asm.Imm(32))
	c.Branch(4, entity, asm.NotBelow, asm.Imm(1<<(viewBits-indexBits)), miss)
	c.Do(asm.ShiftLeft, entity, entity, asm.Imm(indexBits))
	c.MoveN(4, asm.Spare, asm.T3)
	c.Do(asm.Or, entity, entity, asm.Spare)

	// The variables are dead until the instruction ends, so they can be written before its last guard.
	give := func(i int) {
		if to := control + 5 + slot(i); i+1 < variables {
			c.Do(asm.Or, asm.T1, entity, site.Access[i].To.blank())
			c.Move(to.home(), asm.T1)
			*c.value(to) = value{facts: facts{kind: notNil}}
			c.keepRow(to, site.Access[i].To)
		}
	}
	if followsRows(control, site) {
		c.followRows(control, location, miss, give)
	} else {
		for i, a := range site.Access {
			c.find(a.To, miss)
			give(i)
		}
	}
	c.Do(asm.Add, asm.T1, cursor, asm.Imm(word))
	c.Move(cursor, asm.T1)
	c.charge(nativeCost)
	c.Do(asm.Or, entity, entity, tagged(tagEntity))
	c.set(control+4, value{facts: facts{kind: notNil}, reg: entity})
	for i := len(site.Access) + 1; i < variables; i++ {
		c.setConstant(control+4+slot(i), nilValue)
	}
}

// Most often an entity is in the row after the last one's. So a loop keeps, in the Exchange's
// cells for its own slots, the location that it expects and the addresses that it last gave.
// Location 0 is no entity's.

func followsRows(control slot, site *Site) bool {
	const ownSlots = 5
	pooled := slices.ContainsFunc(site.Access, func(a Access) bool { return a.To.Pooled })
	return !pooled && len(site.Access) < ownSlots && (control + ownSlots).hasRow()
}

func (c *compiler) trail(at slot) asm.Mem { return c.exchange(exchangeTrail + int32(at)*word) }

// followRows finds the components of the entity in T3, and calls give with each address in T0.
func (c *compiler) followRows(control slot, location asm.Reg, lacking asm.Label, give func(i int)) {
	components := c.site().Access
	search := c.Label()
	done := c.Label()
	c.findLocation(components[0].To, lacking) // all that are in chunks have the world's records
	c.Move(location, asm.T0)
	c.Branch(8, location, asm.NotEqual, c.trail(control), search)
	c.Do(asm.And, asm.T0, asm.T0, asm.Imm(1<<rowindex.RowBits-1))
	c.Branch(4, asm.T0, asm.Equal, asm.Imm(0), search)
	for i, a := range components {
		last := c.trail(control + 1 + slot(i))
		c.Do(asm.Add, asm.T0, last, asm.Imm(a.To.Size))
		c.Move(last, asm.T0)
		give(i)
	}
	c.Jump(done)

	c.Bind(search)
	for i, a := range components {
		c.Move(asm.T1, pointer(a.To.Index))
		c.Move(asm.T0, location)
		c.findRow(a.To, lacking)
		c.Move(c.trail(control+1+slot(i)), asm.T0)
		give(i)
	}
	c.Bind(done)
	c.Do(asm.Add, location, location, asm.Imm(1))
	c.Move(c.trail(control), location)
}
