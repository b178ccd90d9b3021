package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/layout"
)

// Bundle spawns entities from a struct B, each field of which is a component.
// The fields of a field tagged `ecs:"bundle"` are components too.
type Bundle[B any] struct {
	recipe
	spawns, mergedSpawns, inserts *order[B]
	removes                       *order[struct{}]
}

// recipe is what is known of a bundle's type.
type recipe struct {
	scope     *scope
	world     *World
	archetype *archetype
	offsets   []uintptr // of the value for each array of the archetype
	pooled    bool      // some part is in a pool
	parts     []part
	inserting map[*archetype]*edge
	removing  map[*archetype]*edge
}

// part is one component of a bundle.
type part struct {
	*component
	offset uintptr
	path   string
}

// BundleOf returns the bundle of struct B. It declares a write of each of its
// components, and that the system spawns. It panics if B is not a struct of
// different components.
func BundleOf[B any](s Scope) *Bundle[B] {
	return handle(s, func(s *scope) *Bundle[B] {
		b := &Bundle[B]{recipe: newRecipe(s, reflect.TypeFor[B]())}
		s.declareSpawns()
		for _, p := range b.parts {
			s.declare(p.component, p.name, true)
		}
		b.spawns = newOrder(func(e Entity, value *B) { b.spawn(e, unsafe.Pointer(value)) })
		b.mergedSpawns = newOrder(func(e Entity, value *B) { b.spawns.queue(&s.commands, e, *value) })
		b.inserts = newOrder(func(e Entity, value *B) { b.insert(e, unsafe.Pointer(value)) })
		b.removes = newOrder(func(e Entity, _ *struct{}) { b.remove(e) })
		return b
	})
}

func newRecipe(s *scope, typ reflect.Type) recipe {
	r := recipe{scope: s, world: s.world, inserting: map[*archetype]*edge{}, removing: map[*archetype]*edge{}}
	r.addParts(typ, 0, layout.Name(typ))
	var chunked []*component
	for _, p := range r.parts {
		if p.pooled {
			r.pooled = true
		} else {
			chunked = append(chunked, p.component)
		}
	}
	r.archetype = s.world.archetypeOf(chunked)
	for _, c := range r.archetype.sized {
		r.offsets = append(r.offsets, r.parts[r.index(c)].offset)
	}
	return r
}

func (r *recipe) index(c *component) int {
	return slices.IndexFunc(r.parts, func(p part) bool { return p.component == c })
}

func (r *recipe) addParts(typ reflect.Type, offset uintptr, path string) {
	if typ.Kind() != reflect.Struct {
		panic(fmt.Sprintf("ecs: bundle %s is not a struct: use a struct with a field for each component", path))
	}
	for f := range typ.Fields() {
		path := path + "." + f.Name
		switch tag := f.Tag.Get("ecs"); {
		case tag == "bundle":
			r.addParts(f.Type, offset+f.Offset, path)
			continue
		case tag != "":
			panic(fmt.Sprintf(`ecs: %s has the tag %q: the only tag in a bundle is "bundle"`, path, tag))
		case f.Type.PkgPath() == "" && r.world.byType[f.Type] == nil, f.Type == reflect.TypeFor[Entity]():
			panic(fmt.Sprintf("ecs: %s is %v, but each field of a bundle must be a component: "+
				"use a named type, and wrap a lone component as struct{ C Component }", path, f.Type))
		}
		c := r.world.component(f.Type)
		if i := r.index(c); i >= 0 {
			panic(fmt.Sprintf("ecs: %s and %s are both %s: an entity has one of each component, so drop one or give it its own type",
				r.parts[i].path, path, c.name))
		}
		r.parts = append(r.parts, part{c, offset + f.Offset, path})
	}
}

// plain reports whether a spawn is only a matter of filling a row.
func (r *recipe) plain() bool { return r.scope.busy == 0 && !r.pooled && !r.archetype.hasAddHooks }

// Spawn makes an entity with the given components. It is a structural change: if
// that has to wait, the entity returned is final, but not yet alive.
func (b *Bundle[B]) Spawn(value B) (e Entity) {
	inline(func() {
		w, a := b.world, b.archetype
		k, n := a.tail, len(w.ids.free)-1
		if b.plain() && k.rows < len(k.entities) && (n >= 0 || w.ids.issued < len(w.records)) {
			if n >= 0 {
				e = w.ids.free[n]
				w.ids.free = w.ids.free[:n]
			} else {
				e = entityAt(uint32(w.ids.issued), 1)
				w.ids.issued++
			}
			row := k.push(w.records, e)

			// value has just been stored a field at a time, and a load that is wider than
			// those stores would wait for them. So it is copied in halves.
			arrays, offsets, slot := k.arrays, b.offsets, 0
			for at := 16 * row; slot < a.end16; slot++ {
				dst, src := (*[2][8]byte)(cell(arrays, slot, at)), (*[2][8]byte)(unsafe.Add(unsafe.Pointer(&value), *item(offsets, slot)))
				dst[0] = src[0]
				dst[1] = src[1]
			}
			for ; slot < a.end8; slot++ {
				dst, src := (*[2][4]byte)(cell(arrays, slot, 8*row)), (*[2][4]byte)(unsafe.Add(unsafe.Pointer(&value), *item(offsets, slot)))
				dst[0] = src[0]
				dst[1] = src[1]
			}
			if slot < len(offsets) {
				b.finishRow(slot, unsafe.Pointer(&value))
			}
			return
		}
		e = b.spawnWithCare(value)
	})
	return e
}

func (b *Bundle[B]) spawnWithCare(value B) Entity {
	s := b.scope
	s.mustBeSerial("Bundle.Spawn", "Bundle.SpawnIn")
	e := s.newID()
	b.spawns.submit(s, e, value)
	return e
}

// SpawnIn is Spawn for the body of a parallel query. The entity is the same on
// any number of workers.
func (b *Bundle[B]) SpawnIn(t *Task, value B) Entity {
	e := t.newID()
	queueIn(t, b.scope, b.mergedSpawns, e, value)
	return e
}

// Insert gives e all the components, in one move, and overwrites those that it
// has. It is a structural change, and does nothing if e is dead.
func (b *Bundle[B]) Insert(e Entity, value B) {
	b.beginWait("Bundle.Insert", e)
	b.inserts.submit(b.scope, e, value)
}

// Remove takes away those of the components that e has, in one move. It is a
// structural change.
func (b *Bundle[B]) Remove(e Entity) {
	b.beginWait("Bundle.Remove", e)
	b.removes.submit(b.scope, e, struct{}{})
}

func (r *recipe) beginWait(call string, e Entity) {
	r.scope.mustBeSerial(call, "Task.Later")
	for _, p := range r.parts {
		p.beginWait(r.world, e)
	}
}

// finishRow fills the archetype's last row, from a slot on.
func (r *recipe) finishRow(slot int, value unsafe.Pointer) {
	k := r.archetype.tail
	for ; slot < len(r.offsets); slot++ {
		c := r.archetype.sized[slot]
		c.Assign(c.At(k.arrays[slot], k.rows-1), unsafe.Add(value, r.offsets[slot]))
	}
}

func (r *recipe) spawn(e Entity, value unsafe.Pointer) {
	r.archetype.room(1).push(r.world.records, e)
	r.finishRow(0, value)
	if !r.pooled && !r.archetype.hasAddHooks {
		return
	}
	for _, p := range r.parts {
		if p.pooled {
			p.Copy(p.poolAdd(e), unsafe.Add(value, p.offset), 1)
		}
	}
	for _, p := range r.parts {
		p.notify(p.added, e)
	}
}

func (r *recipe) insert(e Entity, value unsafe.Pointer) {
	w := r.world
	var buffer [16]*component
	gained := buffer[:0]
	for _, p := range r.parts {
		if p.endWait(e); p.added != nil && !p.holds(e) {
			gained = append(gained, p.component)
		}
	}
	if !w.Alive(e) {
		return
	}
	r.follow(r.inserting, e, r.archetype.components, nil)
	for _, p := range r.parts {
		dst := p.find(e, true)
		if dst == nil {
			dst = p.poolAdd(e)
		}
		p.Copy(dst, unsafe.Add(value, p.offset), 1)
	}
	for _, c := range gained {
		c.notify(c.added, e)
	}
}

func (r *recipe) remove(e Entity) {
	for _, p := range r.parts {
		p.endWait(e)
		p.notify(p.removed, e)
	}
	if !r.world.Alive(e) {
		return
	}
	r.follow(r.removing, e, nil, r.archetype.components)
	for _, p := range r.parts {
		if p.pooled {
			p.poolRemove(e)
		}
	}
}

// follow moves e to the archetype with more or fewer components.
func (r *recipe) follow(edges map[*archetype]*edge, e Entity, add, remove []*component) {
	w := r.world
	k, row := w.locate(e)
	way := edges[k.archetype]
	if way == nil {
		way = k.archetype.edgeTo(add, remove)
		edges[k.archetype] = way
	}
	if way.to != way.from {
		w.move(e, k, k.first+uint64(row), way)
	}
}
