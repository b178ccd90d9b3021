package ecs

import (
	"unsafe"

	"github.com/shoal/shoal/internal/rowindex"
)

// This file has what a binding to another language needs, where reflection would cost more
// than the work. Each pointer is to one value of the component's type.

// Address is [Dynamic.Get] as a pointer, which is nil if e has none or is dead.
func (d *Dynamic) Address(e Entity) unsafe.Pointer { return d.c.find(e, true) }

// Index returns the tables by which [Dynamic.Address] finds a value, and the world's own
// records, in which an index that is not in use has zero. Both last as long as the world.
func (d *Dynamic) Index() (index *rowindex.Index, living *[]uint64) {
	return (*rowindex.Index)(unsafe.Pointer(d.c)), (*[]uint64)(unsafe.Pointer(&d.scope.world.records))
}

// A component begins with the fields of a rowindex.Index. This compiles only while they agree.
var _ = [1]struct{}{}[0|
	(unsafe.Offsetof(component{}.records)^unsafe.Offsetof(rowindex.Index{}.Records))|
	(unsafe.Offsetof(component{}.columns)^unsafe.Offsetof(rowindex.Index{}.Columns))|
	(unsafe.Offsetof(component{}.members)^unsafe.Offsetof(rowindex.Index{}.Members))|
	(unsafe.Offsetof(component{}.values)^unsafe.Offsetof(rowindex.Index{}.Pool))|
	(unsafe.Offsetof(column{}.dirty)^unsafe.Offsetof(rowindex.Column{}.Dirty))|
	(unsafe.Sizeof(column{})^unsafe.Sizeof(rowindex.Column{}))|
	(rowBits^rowindex.RowBits)]

// SetFrom is [Dynamic.SetExact] from a pointer, which it does not keep. It allocates only if
// the change has to wait.
func (d *Dynamic) SetFrom(e Entity, value unsafe.Pointer) {
	w := d.scope.world
	if !w.isIdleRoot(d.scope) {
		d.SetExact(e, d.c.Value(value))
		return
	}
	if p := d.c.find(e, true); p != nil {
		d.c.Assign(p, value)
		return
	}
	w.root.deferDepth++ // as hooks expect
	w.set(d.c, []Entity{e}, value, 0)
	w.root.deferDepth--
	w.root.flushIfIdle()
}

// OnAdd is the function [OnAdd] for this component.
func (d *Dynamic) OnAdd(hook func(e Entity, value unsafe.Pointer)) { d.scope.world.onAdd(d.c, hook) }

// OnRemove is the function [OnRemove] for this component.
func (d *Dynamic) OnRemove(hook func(e Entity, value unsafe.Pointer)) {
	d.scope.world.onRemove(d.c, hook)
}

// OnCapture is for a component that refers to memory outside the world. [CapturePrefab] calls
// keep with the prefab's copy of each value, which it may change. When the prefab is
// replaced, release is called with that copy, which it must not change.
func (d *Dynamic) OnCapture(keep, release func(value unsafe.Pointer)) {
	d.c.captured = keep
	d.c.released = release
}

// EntityAt returns the living entity that has an [Entity.Index], or the zero Entity.
func (w *World) EntityAt(index uint32) Entity {
	if uint(index) >= uint(len(w.records)) || w.records[index] == 0 {
		return Entity{}
	}
	// The record is the entity plus a location, which may carry into the generation.
	return entityAt(index, uint32((uint64(w.records[index])-uint64(index))>>32))
}

// LimitGenerations retires each index once it has served so many entities, for a binding
// whose handles have fewer bits than an [Entity]. So those too stay dead for ever. Call it
// as the game is set up.
func (w *World) LimitGenerations(count uint32) { w.ids.retireAt = min(w.ids.retireAt, count) }

// SpawnWithout is [Prefabs.Spawn] with a sparse component left out, whose value it returns for
// reading. It does nothing, and returns nil, unless that component is in a prefab of one
// entity, which was defined as the game was set up, and the change need not wait.
func (p *Prefabs) SpawnWithout(name string, omitted *Dynamic) (Entity, unsafe.Pointer) {
	w := p.scope.world
	found := w.prefabs[name]
	if found == nil || len(found.members) > 1 || !omitted.c.pooled || !w.isIdleRoot(p.scope) || w.isStored(name) {
		return Entity{}, nil
	}
	for _, v := range found.members[0].values {
		if v.component == omitted.c {
			e := p.scope.newID()
			w.instantiateNow(found, e, omitted.c)
			return e, v.value
		}
	}
	return Entity{}, nil
}

// Part is a component of a new entity.
type Part struct {
	Store *Dynamic
	Value unsafe.Pointer
}

// SpawnFrom is the function [Spawn] with no defaults filled in, for parts whose components
// all differ. It keeps no pointer, and allocates only if the change has to wait.
func (w *World) SpawnFrom(parts []Part) Entity {
	s := enter(w)
	e := s.newID()
	values := w.spawning[:0]
	for _, p := range parts {
		values = append(values, componentValue{p.Store.c, p.Value})
	}
	if s.deferDepth != 0 {
		w.queueParts(e, values)
		return e
	}

	// Find the archetype along cached edges, since archetypeOf would allocate.
	if w.bare == nil {
		w.bare = w.archetypeOf(nil)
	}
	a := w.bare
	for _, v := range values {
		if !v.pooled {
			a = v.edgeFrom(a, &v.addEdge).to
		}
	}
	w.spawning = nil // a hook may spawn too
	s.deferDepth++   // as hooks expect
	placeParts(e, a, values)
	s.deferDepth--
	w.spawning = values
	s.flushIfIdle()
	return e
}

// queueParts defers a spawn, with copies of its values.
func (w *World) queueParts(e Entity, values []componentValue) {
	var held []componentValue
	for _, v := range values {
		value := v.Alloc(1)
		v.Assign(value, v.value)
		held = append(held, componentValue{v.component, value})
	}
	newCommandBuffer(w.spawnParts).submit(&w.root, e, held)
}
