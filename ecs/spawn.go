package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Spawn makes an entity with the given components. It is a structural change: if
// that has to wait, the entity returned is final, but not yet alive.
func (b *Bundle[B]) Spawn(value B) Entity {
	s := b.scope
	if b.canSpawnAtOnce() {
		e := b.spawnRow(unsafe.Pointer(&value))
		if b.defaulted != nil {
			b.fillDefaultsOf(e)
		}
		return e
	}
	s.beginRun(&b.spawns.commandQueue, "Bundle.Spawn", "Bundle.SpawnIn")
	e := s.newID()
	b.spawns.add(e, value)
	if b.defaulted != nil {
		b.fillDefaults(b.spawns.last())
	}
	s.flushIfIdle()
	return e
}

// fillDefaultsOf fills in the defaults of entities that were spawned from bare literals.
func (l *bundleLayout) fillDefaultsOf(entities ...Entity) {
	for _, f := range l.defaulted {
		for _, e := range entities {
			f.FillDefaults(f.find(e, true))
		}
	}
}

// hold returns a copy of a literal with its defaults filled in. It is in the handle's
// memory, since the literal would otherwise escape to the heap.
func (b *Bundle[B]) hold(literal B) unsafe.Pointer {
	b.scratch = literal
	b.fillDefaults(unsafe.Pointer(&b.scratch))
	return unsafe.Pointer(&b.scratch)
}

// SpawnIn is Spawn for the body of a parallel query. The entity is the same on
// any number of workers.
func (b *Bundle[B]) SpawnIn(t *Task, value B) Entity {
	e := t.newID()
	queueIn(t, b.scope, &b.mergedSpawns, e, value)
	return e
}

// SpawnN makes n entities, each with a shallow copy of value. It gives the same
// world as n calls of Spawn, and is faster where they need not wait.
func (b *Bundle[B]) SpawnN(n int, value B) {
	if !b.canSpawnAtOnce() {
		for range n {
			b.Spawn(value)
		}
		return
	}
	held := b.hold(value)
	for n > 0 {
		n -= len(b.spawnNew(n, held, 0))
	}
	b.scratch = *new(B)
}

// SpawnEach makes an entity from each value, as calls of Spawn would, and is faster where
// they need not wait. It stores the entities in ids, as far as that reaches; it may be nil.
func (b *Bundle[B]) SpawnEach(values []B, ids []Entity) {
	for len(values) > 0 && b.canSpawnAtOnce() {
		spawned := b.spawnNew(len(values), unsafe.Pointer(&values[0]), unsafe.Sizeof(values[0]))
		b.fillDefaultsOf(spawned...)
		ids = ids[copy(ids, spawned):]
		values = values[len(spawned):]
	}
	for i, value := range values {
		e := b.Spawn(value)
		if i < len(ids) {
			ids[i] = e
		}
	}
}

// canSpawnAtOnce reports whether a spawn needs no command: nothing defers it, and it has
// no hook to call.
func (l *bundleLayout) canSpawnAtOnce() bool { return l.scope.deferDepth == 0 && !l.hasAddHooks() }

// spawnNew makes up to n entities in one chunk, and returns them. It calls no hook.
func (l *bundleLayout) spawnNew(n int, values unsafe.Pointer, stride uintptr) []Entity {
	k, row, count := l.archetype.extend(n)
	entities := k.entities[row : row+count]
	l.world.placeNewIDs(entities, k.first+uint64(row))
	l.fill(k, row, count, values, stride)
	return entities
}

// spawnQueued applies the first of a run of spawns, and returns how many. It calls the
// hooks once an entity is whole.
func (l *bundleLayout) spawnQueued(entities []Entity, values unsafe.Pointer, stride uintptr) int {
	hooked := l.hasAddHooks()
	if !hooked && len(entities) > 1 {
		k, row, count := l.archetype.appendRows(entities)
		l.fill(k, row, count, values, stride)
		return count
	}
	l.addRow(entities[0], values)
	if hooked {
		for _, f := range l.fields {
			f.notify(f.added, entities[0])
		}
	}
	return 1
}

// fill gives the entities of new rows their values, from bundles that lie stride bytes apart.
func (l *bundleLayout) fill(k *chunk, row, count int, values unsafe.Pointer, stride uintptr) {
	for slot, c := range l.archetype.sized {
		c.copyStrided(c.At(k.arrays[slot], row), unsafe.Add(values, l.offsets[slot]), stride, count)
	}
	for _, f := range l.pooled {
		for done := 0; done < count; {
			added, n := f.appendMembers(k.entities[row+done:row+count], l.world.records)
			f.copyStrided(added, unsafe.Add(values, uintptr(done)*stride+f.offset), stride, n)
			done += n
		}
	}
}

// Spawn makes an entity of some components, as [Bundle.Spawn] would. It is for the one-off
// entity that deserves no bundle: it allocates, and is many times slower. It panics if a
// part cannot be a component, or if two are of one type.
//
//	ecs.Spawn(w, Position{X: 4}, Health{Points: 10}, Player{})
func Spawn(w *World, parts ...any) Entity {
	s := enter(w)
	var values []componentValue
	for i, part := range parts {
		if part == nil {
			panic(fmt.Sprintf("ecs: part %d of Spawn is nil: give it a component's value", i+1))
		}
		c := w.component(reflect.TypeOf(part))
		if slices.ContainsFunc(values, func(v componentValue) bool { return v.component == c }) {
			panic(fmt.Sprintf("ecs: Spawn was given two of %s: an entity has one of each component, so drop one", c.name))
		}
		value := c.Alloc(1)
		c.Value(value).Set(reflect.ValueOf(part))
		c.FillDefaults(value)
		values = append(values, componentValue{c, value})
	}
	e := s.newID()
	newCommandBuffer(w.spawnParts).submit(s, e, values)
	return e
}

func (w *World) spawnParts(e Entity, parts *[]componentValue) {
	var chunked []*component
	for _, v := range *parts {
		if !v.pooled {
			chunked = append(chunked, v.component)
		}
	}
	placeParts(e, w.archetypeOf(chunked), *parts)
}

// placeParts gives a new entity a row in the archetype of its parts, and their values.
func placeParts(e Entity, a *archetype, parts []componentValue) {
	a.appendRows([]Entity{e})
	for _, v := range parts {
		if v.pooled {
			v.poolAdd(e)
		}
		v.Assign(v.find(e, true), v.value)
	}
	for _, v := range parts {
		v.notify(v.added, e)
	}
}
