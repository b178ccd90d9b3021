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
	r := recipe{scope: s, inserting: map[*archetype]*edge{}, removing: map[*archetype]*edge{}}
	r.addParts(typ, 0, layout.Name(typ))
	var chunked []*component
	for _, p := range r.parts {
		if p.pool != nil {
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
		case f.Type.PkgPath() == "" && r.scope.world.byType[f.Type] == nil, f.Type == reflect.TypeFor[Entity]():
			panic(fmt.Sprintf("ecs: %s is %v, but each field of a bundle must be a component: "+
				"use a named type, and wrap a lone component as struct{ C Component }", path, f.Type))
		}
		c := r.scope.world.component(f.Type)
		if i := r.index(c); i >= 0 {
			panic(fmt.Sprintf("ecs: %s and %s are both %s: an entity has one of each component, so drop one or give it its own type",
				r.parts[i].path, path, c.name))
		}
		r.parts = append(r.parts, part{c, offset + f.Offset, path})
	}
}

// plain reports whether a spawn is only a matter of filling a row.
func (r *recipe) plain() bool { return r.scope.busy == 0 && !r.pooled && !r.scope.world.hasAddHooks }

// Spawn makes an entity with the given components. It is a structural change: if
// that has to wait, the entity returned is final, but not yet alive.
func (b *Bundle[B]) Spawn(value B) Entity {
	s := b.scope
	if !b.plain() {
		s.mustBeSerial("Bundle.Spawn", "Bundle.SpawnIn")
		e := s.newID()
		b.spawns.submit(s, e, value)
		return e
	}
	w := s.world
	var e Entity
	if n := len(w.ids.free) - 1; n >= 0 {
		e, w.ids.free = w.ids.free[n], w.ids.free[:n]
	} else {
		e = w.newID()
	}
	b.fillRow(e, unsafe.Pointer(&value))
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
	if b.beginWait("Bundle.Insert", e) {
		b.inserts.submit(b.scope, e, value)
	}
}

// Remove takes away those of the components that e has, in one move. It is a
// structural change.
func (b *Bundle[B]) Remove(e Entity) {
	if b.beginWait("Bundle.Remove", e) {
		b.removes.submit(b.scope, e, struct{}{})
	}
}

func (r *recipe) beginWait(call string, e Entity) bool {
	r.scope.mustBeSerial(call, "Task.Later")
	if r.scope.world.isStale(e) {
		return false
	}
	for _, p := range r.parts {
		p.beginWait(e)
	}
	return true
}

// fillRow puts a new entity in a chunk, with its chunked components.
func (r *recipe) fillRow(e Entity, value unsafe.Pointer) {
	w := r.scope.world
	k := r.archetype.room(1)
	row := k.push(w, e)
	w.living++
	arrays := k.arrays[:len(r.offsets)]
	for i, offset := range r.offsets {
		a := &arrays[i]
		if dst, src := a.row(row), unsafe.Add(value, offset); !a.copyFlat(dst, src) {
			a.Copy(dst, src, 1)
		}
	}
}

func (r *recipe) spawn(e Entity, value unsafe.Pointer) {
	r.fillRow(e, value)
	for _, p := range r.parts {
		if p.pool != nil {
			p.Copy(p.poolAdd(e), unsafe.Add(value, p.offset), 1)
		}
	}
	for _, p := range r.parts {
		p.notify(p.added, e)
	}
}

func (r *recipe) insert(e Entity, value unsafe.Pointer) {
	w := r.scope.world
	var buffer [16]*component
	gained := buffer[:0]
	for _, p := range r.parts {
		if p.endWait(e); p.added != nil && p.find(e, false) == nil {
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
	if !r.scope.world.Alive(e) {
		return
	}
	r.follow(r.removing, e, nil, r.archetype.components)
	for _, p := range r.parts {
		if p.pool != nil {
			p.poolRemove(e)
		}
	}
}

// follow moves e to the archetype with more or fewer components.
func (r *recipe) follow(edges map[*archetype]*edge, e Entity, add, remove []*component) {
	w := r.scope.world
	k, row := w.locate(e)
	way := edges[k.archetype]
	if way == nil {
		way = k.archetype.edgeTo(add, remove)
		edges[k.archetype] = way
	}
	if way.to != way.from {
		w.move(e, k, row, way)
	}
}
