package vm

import (
	"slices"

	"github.com/shoal/shoal/script/internal/lua/compile"
	"github.com/shoal/shoal/script/internal/lua/jit"
)

// observer notes in a site what its instruction is about to do. It changes nothing in the heap.
type observer struct {
	*VM
	*jit.Site
	in *instruction
}

// observe adds the instruction at pc to a profile, and says whether that has learned anything.
func (t *tier) observe(vm *VM, p *profile) bool {
	at := int(vm.pc/stride) - p.first()
	o := observer{vm, &p.Sites[at], vm.fetch(vm.pc)}
	before := *o.Site
	seen := o.cases()
	o.Seen |= jit.Reached | seen
	if o.in.op == compile.Iterate {
		p.Sites[at+1].Seen |= jit.Reached // which the interpreter may pass over
	}
	if o.Seen == before.Seen && o.Callee == before.Callee && o.Intrinsic == before.Intrinsic {
		return false
	}
	p.changes++
	return true
}

func (o observer) operand(i uint8) Value { return *o.register(i) }

func (o observer) cases() jit.Cases {
	switch in := o.in; in.op {
	case compile.GetCell:
		return gave(o.cell(o.operand(in.b).ref()).value)
	case compile.GetUp:
		return o.gave(o.cell(*o.upvalue(o.callee(o.frame), in.b)).value)
	case compile.GetGlobal:
		return o.getField(o.Env(o.Self()))
	case compile.GetField, compile.Method:
		return o.getField(o.operand(in.b))
	case compile.SetGlobal:
		return o.setField(o.Env(o.Self()), o.operand(in.a))
	case compile.SetField:
		return o.setField(o.operand(in.b), o.operand(in.a))
	case compile.GetItem:
		return o.getIndex(o.operand(in.b), in.k)
	case compile.GetIndex:
		return o.getIndex(o.operand(in.b), o.operand(in.c))
	case compile.SetIndex:
		return o.setIndex(o.operand(in.b), o.operand(in.c), o.operand(in.a))
	case compile.Length:
		return either(o.operand(in.b).IsTable(), jit.Tables, either(o.operand(in.b).IsString(), jit.Strings, jit.Unusual))
	case compile.Equal:
		return o.equal(o.operand(in.a), o.operand(in.b))
	case compile.Less, compile.LessEq:
		return either(o.operand(in.a).IsNumber() && o.operand(in.b).IsNumber(), jit.Numbers, jit.Unusual)
	case compile.LessK, compile.LessEqK, compile.GreaterK, compile.GreaterEqK:
		return either(o.operand(in.a).IsNumber(), jit.Numbers, jit.Unusual)
	case compile.ForPrep, compile.ForLoop:
		return either(o.operand(in.a+2).Float() > 0, jit.Upwards, jit.Downwards)
	case compile.Iterate:
		return o.iterate(o.operand(in.a))
	case compile.Call, compile.TailCall:
		return o.call(o.operand(in.a))
	}
	if o.in.op >= compile.Add && o.in.op <= compile.Negate {
		return o.arithmetic()
	}
	return 0
}

func either(holds bool, yes, no jit.Cases) jit.Cases {
	if holds {
		return yes
	}
	return no
}

func gave(v Value) jit.Cases {
	return either(v.Float() == v.Float(), jit.GaveNumber, either(v == Nil, jit.GaveNil, jit.GaveOther))
}

// gave also notes whether a variable or a field has always held one intrinsic.
func (o observer) gave(v Value) jit.Cases {
	var which jit.Intrinsic
	if v.IsFunction() {
		which = o.closure(v.ref()).intrinsic
	}
	if o.Seen != 0 && which != o.Intrinsic {
		which = 0
	}
	o.Intrinsic = which
	return gave(v)
}

// maxKnownSlot is the last slot that generated code checks by its key.
const maxKnownSlot = 1<<16 - 1

// atSlot notes the slot of a key.
func (o observer) atSlot(slot uint32) jit.Cases {
	if slot > maxKnownSlot || o.Seen.Has(jit.AtSlot) && o.Slot != uint16(slot) {
		return jit.AtAnySlot
	}
	o.Slot = uint16(slot)
	return jit.AtSlot
}

// shapes notes whether the inline cache is for another table.
func (o observer) shapes(t *table) jit.Cases {
	return jit.Tables | either(o.in.guard != 0 && o.in.guard != t.guard(), jit.ManyShapes, 0)
}

func (o observer) getField(object Value) jit.Cases {
	switch {
	case object.IsString():
		return o.stringMethod()
	case object.Type() == TypeEntity && o.columns != nil && o.columns.Method(o.in.k) != Nil:
		return jit.EntityMethod
	case !object.IsTable():
		return o.hosted(object)
	}
	t := o.table(object.ref())
	seen := o.shapes(t)
	own := o.shape(t.shape).find(o.in.k)
	if own != noSlot && (t.meta == 0 || *o.nth(t.slots, own) != Nil) {
		return seen | o.atSlot(own) | o.gave(*o.nth(t.slots, own))
	}
	for range maxChain {
		object = o.metamethod(object, nameIndex)
		switch {
		case object == Nil:
			return seen | either(own == noSlot, jit.Missing, jit.Cleared)
		case !object.IsTable():
			return jit.Unusual
		case o.slotValue(object.ref(), o.in.k) != Nil:
			return either(own == noSlot, seen|jit.Inherited, jit.Unusual)
		}
	}
	return jit.Unusual
}

func (o observer) stringMethod() jit.Cases {
	meta := o.metatables[TypeString]
	if o.in.op != compile.Method || meta == 0 || o.Seen.Has(jit.Tables) {
		return jit.Unusual
	}
	slot := o.shape(o.table(meta).shape).find(o.names[nameIndex])
	if slot > maxKnownSlot {
		return jit.Unusual
	}
	o.Slot = uint16(slot)
	return jit.Strings | jit.AtAnySlot
}

// hosted notes the way to a field of an entity or a view.
func (o observer) hosted(object Value) jit.Cases {
	if !object.isView() && object.Type() != TypeEntity {
		return jit.Unusual
	}
	a, ok := o.access(object, o.in.k)
	if !ok || o.in.op == compile.SetField && a.Type == Struct {
		return jit.Unusual
	}
	seen := o.accesses([]Access{a})
	if a.From == nil && o.bindIn(a.To, object.Entity()) == Nil {
		seen |= jit.Missing
	}
	return seen
}

func (o observer) accesses(list []Access) jit.Cases {
	if o.Access == nil {
		o.Access = slices.Clone(list)
	}
	return either(slices.Equal(o.Access, list), jit.Hosted, jit.Unusual)
}

func (o observer) setField(object, v Value) jit.Cases {
	if !object.IsTable() {
		return o.hosted(object)
	}
	t := o.table(object.ref())
	own := o.shape(t.shape).find(o.in.k)
	switch {
	case o.in.k == o.names[nameIndex] || t.serial < o.barrier:
		return jit.Unusual
	case own != noSlot && *o.nth(t.slots, own) != Nil:
		return o.shapes(t) | o.atSlot(own)
	case o.metamethod(object, nameNewIndex) != Nil:
		return jit.Unusual
	case own != noSlot:
		return o.shapes(t) | jit.AtAnySlot
	case v == Nil || !o.shape(t.shape).shared:
		return jit.Unusual
	}
	return o.shapes(t) | jit.Added | either(t.slotClass == 0, jit.Grew|withMetatable(t), 0)
}

func withMetatable(t *table) jit.Cases { return either(t.meta != 0, jit.Metatables, 0) }

func (o observer) getIndex(object, key Value) jit.Cases {
	if !object.IsTable() {
		return jit.Unusual
	}
	t := o.table(object.ref())
	v := o.Get(object, key)
	if v == Nil && t.meta != 0 {
		return jit.Unusual
	}
	return gave(v) | either(key.IsNumber(), jit.Numbers, 0) | either(position(key) < uint64(t.length), jit.InList, jit.InHash)
}

func (o observer) setIndex(object, key, v Value) jit.Cases {
	if !object.IsTable() {
		return jit.Unusual
	}
	t := o.table(object.ref())
	switch i := position(key); {
	case t.serial < o.barrier || t.meta != 0 && o.Get(object, key) == Nil:
		return jit.Unusual
	case i < uint64(t.length):
		return jit.Numbers | jit.InList | withMetatable(t)
	case i == uint64(t.length) && v != Nil:
		return jit.Numbers | jit.Appended | grows(t)
	case i == uint64(t.length) || o.shape(t.shape).find(key) == noSlot:
		return jit.Unusual
	}
	return jit.InHash | either(key.IsNumber(), jit.Numbers, 0) | withMetatable(t)
}

func grows(t *table) jit.Cases { return either(t.length == t.capacity, jit.Grew, 0) }

func (o observer) equal(x, y Value) jit.Cases {
	seen := either(x.IsNumber(), jit.Numbers, jit.Others) | either(y.IsNumber(), 0, jit.Others)
	if x.IsTable() && x != y {
		seen |= withMetatable(o.table(x.ref()))
	}
	return seen
}

func (o observer) arithmetic() jit.Cases {
	in := o.in
	x := o.operand(in.b)
	if x.IsNumber() && (in.op > compile.Pow || o.operand(in.c).IsNumber()) {
		return jit.Numbers
	}
	if !x.IsTable() || o.table(x.ref()).meta == 0 || o.Seen.Has(jit.Numbers) {
		return jit.Unusual
	}
	meta := o.table(o.table(x.ref()).meta)
	slot := o.shape(meta.shape).find(o.names[operation(in.op)])
	if slot == noSlot || o.atSlot(slot) != jit.AtSlot {
		return jit.Unusual
	}
	if seen := o.call(*o.nth(meta.slots, slot)); seen == jit.CalledLua {
		return seen | jit.AtSlot
	}
	return jit.Unusual
}

func (o observer) iterate(f Value) jit.Cases {
	seen := o.call(f)
	if o.Intrinsic == jit.NextEntity && o.columns != nil {
		if components := o.columns.Loop(f); len(components) > 0 {
			return seen | o.accesses(components)
		}
	}
	return seen
}

func (o observer) call(f Value) jit.Cases {
	if !f.IsFunction() {
		return jit.Unusual
	}
	c := o.closure(f.ref())
	if c.entry != 0 {
		return o.callLua(o.tier.profileOf(o.VM, c.entry))
	}
	if o.Intrinsic == 0 {
		o.Intrinsic = c.intrinsic
	}
	if c.intrinsic == 0 || c.intrinsic != o.Intrinsic {
		return jit.CalledNative | either(o.Seen.Has(jit.CalledLua), jit.Unusual, 0)
	}
	if o.in.op != compile.Iterate && c.intrinsic == jit.Insert && o.operand(o.in.a+1).IsTable() && o.in.b == 2 {
		return jit.CalledIntrinsic | grows(o.table(o.operand(o.in.a+1).ref()))
	}
	return jit.CalledIntrinsic
}

// callLua has a function watched while it is the only one that is called here, since it may
// be compiled in the place of the call.
func (o observer) callLua(callee *profile) jit.Cases {
	if !o.Seen.Has(jit.CalledLua) {
		o.Callee = &callee.Function
	}
	if o.Callee != &callee.Function {
		o.Callee = nil
	} else if callee.stage == cold {
		o.tier.beginWatching(o.VM, callee)
	}
	return jit.CalledLua
}
