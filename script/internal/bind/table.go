package bind

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/netplay"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Table is how a component or a resource holds one of Lua's tables. The table itself is in
// the heap, in a slot. A Table is in one of these states:
//
//   - live: it has a slot above zero, and an owner. If it is found on another entity, that
//     is a clone, which has yet to get its copy.
//   - a template: its slot is below zero. It belongs to a prefab or a default, and is never changed.
//   - plain: List and Fields have what it holds, as it has come from the network or from
//     a save of format 1. That goes into the heap when it is next needed.
//   - given: a script has just supplied it, and it has no slot yet.
//
// [Codec.Own] makes any of them live.
type Table struct {
	List   []Value
	Fields []Entry

	slot     int64
	owner    uint64 // an entity's bits, which a clone must not remap
	received bool   // it is plain, although it has a slot

	given vm.Value `ecs:"-"`
	codec *Codec   `ecs:"-"` // whose heap has the slot
}

// rootSlots is how many slots, from 1, are for [Codec.Fixed].
const rootSlots = 1 << 16

// maxSpare is how many released Tables are kept to be used again.
const maxSpare = 4096

func (t *Table) isPlain() bool { return t.received || t.slot == 0 && !t.given.IsTable() }

func (t *Table) data() *Data { return &Data{t.List, t.Fields} }

// Plain returns a copy of what the table holds, for dumps.
func (t Table) Plain() any { return t.export(true).Plain() }

// Entries is [Data.Entries] for a copy of the table.
func (t *Table) Entries(visit func(name, path string, value any)) { t.export(true).Entries(visit) }

func (t *Table) export(labelled bool) *Data {
	if t.isPlain() || t.codec == nil {
		return t.data()
	}
	x := exporter{c: t.codec, lenient: true, labelled: labelled}
	data, _ := x.table(t.codec.slotValue(t.slot)) // it is lenient
	return data
}

// AppendParts lays the table flat for the network, without what is not data.
func (t *Table) AppendParts(dst []netplay.Part) []netplay.Part {
	return t.export(false).AppendParts(dst)
}

// SetParts replaces what the table holds.
func (t *Table) SetParts(parts []netplay.Part) {
	var data Data
	data.SetParts(parts)
	t.List = data.List
	t.Fields = data.Fields
	t.received = true
}

// TableOffsets returns where a struct has fields that are a *Table.
func TableOffsets(typ reflect.Type) (offsets []uintptr) {
	if typ == reflect.TypeFor[*Table]() {
		return []uintptr{0}
	}
	for _, f := range schema.Of(typ).Fields {
		for _, offset := range TableOffsets(f.Type.Go) {
			offsets = append(offsets, f.Offset+offset)
		}
	}
	return offsets
}

// tableAt returns the field at one of the [TableOffsets] of the value at p.
func tableAt(p unsafe.Pointer, offset uintptr) **Table { return (**Table)(unsafe.Add(p, offset)) }

// OwnAll is [Codec.Own] for the fields at the [TableOffsets] of a component's value.
func (c *Codec) OwnAll(value unsafe.Pointer, offsets []uintptr, e ecs.Entity) {
	for _, offset := range offsets {
		c.Own(tableAt(value, offset), e)
	}
}

// OwnsAll reports whether [Codec.OwnAll] has nothing to do.
func OwnsAll(value unsafe.Pointer, offsets []uintptr, e ecs.Entity) bool {
	for _, offset := range offsets {
		if t := *tableAt(value, offset); t != nil && (t.slot <= 0 || t.owner != e.Bits() || t.received || t.codec == nil) {
			return false
		}
	}
	return true
}

// ReleaseAll is [Codec.Release] for those fields.
func (c *Codec) ReleaseAll(value unsafe.Pointer, offsets []uintptr, e ecs.Entity) {
	for _, offset := range offsets {
		c.Release(*tableAt(value, offset), e)
		*tableAt(value, offset) = nil
	}
}

// KeepAll gives those fields of a prefab's value copies of their tables, in slots of their own.
func (c *Codec) KeepAll(value unsafe.Pointer, offsets []uintptr) {
	for _, offset := range offsets {
		if t := *tableAt(value, offset); t != nil && t.slot > 0 {
			table := c.Copy(c.slotValue(t.slot), ecs.Entity{}, ecs.Entity{})
			t.slot = c.newSlot()
			c.VM.Set(c.tables, slotKey(t.slot), table)
		}
	}
}

// DropAll frees the slots that [Codec.KeepAll] took.
func (c *Codec) DropAll(value unsafe.Pointer, offsets []uintptr) {
	for _, offset := range offsets {
		if t := *tableAt(value, offset); t != nil && t.slot > rootSlots {
			c.VM.Set(c.tables, slotKey(t.slot), vm.Nil)
		}
	}
}

func (c *Codec) readTable(v vm.Value, dst **Table) error {
	if !IsTable(v) {
		return Wanted("table", v)
	}
	if !v.IsTable() {
		v = c.Shallow(v)
	}
	*dst = c.Give(v)
	return nil
}

// Give returns a Table for one of Lua's. Pass it to [Codec.Own] before Lua next runs.
func (c *Codec) Give(table vm.Value) *Table {
	t := c.newTable()
	t.given = table
	return t
}

func (c *Codec) newTable() *Table {
	last := len(c.spare) - 1
	if last < 0 {
		return new(Table)
	}
	t := c.spare[last]
	c.spare = c.spare[:last]
	return t
}

// slotKey is negative, so that the slots never form a list, which could not shrink.
func slotKey(slot int64) vm.Value { return vm.Number(float64(-slot)) }

// slotValue returns the table in a slot or a template, or nil. It changes nothing.
func (c *Codec) slotValue(slot int64) vm.Value {
	root := c.tables
	if slot < 0 {
		root = c.templates
	}
	if !root.IsTable() {
		return vm.Nil
	}
	v := c.VM.Get(root, slotKey(slot))
	return orNil(v, v.IsTable())
}

// Restored must follow each restore of the heap.
func (c *Codec) Restored() {
	c.tables = c.root("tables")
	c.templates = c.root("templates")
}

// newSlot hands out a slot that no table has had. Key 0 has the last.
func (c *Codec) newSlot() int64 {
	slot := int64(rootSlots + 1)
	if last := c.VM.Get(c.tables, vm.Int(0)).Float(); last > rootSlots && last < 1<<53 {
		slot = int64(last) + 1
	}
	c.VM.Set(c.tables, vm.Int(0), vm.Number(float64(slot)))
	return slot
}

// makeTemplate replaces a Table that was given with a template, from a copy.
func (c *Codec) makeTemplate(field **Table) {
	if t := *field; t != nil && t.given.IsTable() {
		c.VM.Append(c.templates, c.Copy(t.given, ecs.Entity{}, ecs.Entity{}))
		*field = &Table{slot: -int64(c.VM.Len(c.templates)), codec: c}
	}
}

// Own makes a field, unless that is nil, a live table of an entity's.
func (c *Codec) Own(field **Table, e ecs.Entity) {
	t := *field
	if t == nil {
		return
	}
	if c.Building && t.given.IsTable() {
		// Later parts of the prefab may add to it, so it is a copy of its own from here on.
		c.makeTemplate(field)
		return
	}
	var table vm.Value
	switch own := t.slot > 0 && t.owner == e.Bits(); {
	case c.Building:
		return
	case own:
		c.Fixed(t, t.slot)
		return
	case t.given.IsTable():
		table = t.given
	case t.isPlain():
		table = c.Import(t.data())
	case t.slot > 0 && c.slotValue(t.slot) == vm.Nil:
		c.VM.Raise("entity %v is a copy of %v, whose Lua tables are gone: a prefab captured outside a tick does not outlast a load, so use shoal.prefab",
			e, ecs.EntityFromBits(t.owner))
	default:
		table = c.Copy(c.slotValue(t.slot), ecs.EntityFromBits(t.owner), e)
		t = c.newTable() // the old one may be another's too
	}
	*t = Table{slot: c.newSlot(), owner: e.Bits(), codec: c}
	c.VM.Set(c.tables, slotKey(t.slot), table)
	*field = t
}

// Live returns the table of an entity's field, or nil. Outside a tick it leaves the field as it is.
func (c *Codec) Live(field **Table, e ecs.Entity) vm.Value {
	if *field == nil {
		return vm.Nil
	}
	if t := *field; t.slot > 0 && !t.received && t.codec == c && t.owner == e.Bits() && len(t.List)+len(t.Fields) == 0 {
		return c.Slot(t.slot) // it is live
	}
	if c.Mode == Ticking && ((*field).isPlain() || (*field).owner != e.Bits()) {
		c.Own(field, e)
	}
	switch t := *field; {
	case t.slot == 0:
		return c.Import(t.data())
	case t.slot < 0:
		return c.slotValue(t.slot)
	default:
		return c.Fixed(t, t.slot)
	}
}

// Fixed returns the table of a slot, which is always the same one, after filling that from t
// if t is plain. Unless a frame is running, t is then live.
func (c *Codec) Fixed(t *Table, slot int64) vm.Value {
	table := c.Slot(slot)
	if t.received || len(t.List)+len(t.Fields) > 0 {
		c.refill(table, t.data())
	}
	if c.Mode&(Framing|Drawing|Looking) == 0 {
		*t = Table{slot: slot, owner: t.owner, codec: c}
	}
	return table
}

// Slot returns the table of a slot. It makes one if there is none.
func (c *Codec) Slot(slot int64) vm.Value {
	table := c.slotValue(slot)
	if table == vm.Nil {
		table = c.VM.NewTable(0)
		c.VM.Set(c.tables, slotKey(slot), table)
	}
	return table
}

// Release lets go of a table that an entity no longer has. It must not be used again.
func (c *Codec) Release(t *Table, e ecs.Entity) {
	if t == nil || t.slot <= rootSlots || t.owner != e.Bits() {
		return
	}
	c.VM.Set(c.tables, slotKey(t.slot), vm.Nil)
	*t = Table{}
	if len(c.spare) < maxSpare {
		c.spare = append(c.spare, t)
	}
}

// ReleaseEvery lets go of the tables of all entities, and empties those of [Codec.Fixed].
func (c *Codec) ReleaseEvery() {
	for key, table := range c.Pairs(c.tables) {
		if table.IsTable() && -key.Float() <= rootSlots {
			c.refill(table, nil)
		} else {
			c.VM.Set(c.tables, key, vm.Nil)
		}
	}
}
