package ecs

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Bundle spawns entities from a struct B, each field of which is a component.
// The fields of a field tagged `ecs:"bundle"` are components too.
type Bundle[B any] struct {
	bundleLayout
	spawns, mergedSpawns, inserts *commandBuffer[B]
	removes                       *commandBuffer[struct{}]
}

// bundleLayout maps the fields of a bundle's struct to the arrays of its archetype.
type bundleLayout struct {
	scope       *scope
	world       *World
	archetype   *archetype
	offsets     []uintptr // in the struct, of the value for each array of the archetype
	defaulted   []int     // the slots of the arrays whose components have defaults
	steps       int       // to fill a row: one for each array, and one more for any defaults
	pooled      bool      // some field is a Sparse component
	fields      []bundleField
	insertEdges map[*archetype]*edge // by the archetype that an entity leaves
	removeEdges map[*archetype]*edge
}

// bundleField is one component of a bundle.
type bundleField struct {
	*component
	offset uintptr
	path   string
}

// BundleOf returns the bundle of struct B. It declares a write of each of its
// components, and that the system spawns. It panics if B is not a struct of
// different components.
func BundleOf[B any](s Scope) *Bundle[B] {
	return handle(s, func(s *scope) *Bundle[B] {
		b := &Bundle[B]{bundleLayout: newBundleLayout(s, schema.For[B]())}
		s.declareSpawns()
		for _, p := range b.fields {
			s.declare(p.component, p.name, true)
		}
		b.spawns = newCommandBuffer(func(e Entity, value *B) { b.spawn(e, unsafe.Pointer(value)) })
		b.mergedSpawns = newCommandBuffer(func(e Entity, value *B) { b.spawns.queue(&s.commandList, e, *value) })
		b.inserts = newCommandBuffer(func(e Entity, value *B) { b.insert(e, unsafe.Pointer(value)) })
		b.removes = newCommandBuffer(func(e Entity, _ *struct{}) { b.remove(e) })
		return b
	})
}

func newBundleLayout(s *scope, typ *schema.Type) bundleLayout {
	r := bundleLayout{scope: s, world: s.world, insertEdges: map[*archetype]*edge{}, removeEdges: map[*archetype]*edge{}}
	r.addFields(typ, 0, typ.Name())
	var chunked []*component
	for _, p := range r.fields {
		if p.pooled {
			r.pooled = true
		} else {
			chunked = append(chunked, p.component)
		}
	}
	r.archetype = s.world.archetypeOf(chunked)
	for slot, c := range r.archetype.sized {
		r.offsets = append(r.offsets, r.fields[r.index(c)].offset)
		if c.HasDefaults() {
			r.defaulted = append(r.defaulted, slot)
		}
	}
	r.steps = len(r.offsets) + min(len(r.defaulted), 1)
	return r
}

func (r *bundleLayout) index(c *component) int {
	return slices.IndexFunc(r.fields, func(p bundleField) bool { return p.component == c })
}

// addFields registers the components of a struct that lies at an offset in the bundle,
// and those of the bundles nested in it.
func (r *bundleLayout) addFields(typ *schema.Type, offset uintptr, path string) {
	if typ.Kind != schema.Struct {
		panic(fmt.Sprintf("ecs: bundle %s is not a struct: use a struct with a field for each component", path))
	}
	for _, f := range typ.Fields {
		path := path + "." + f.GoName
		switch tag := strings.Join(f.Options, ","); {
		case tag == "bundle":
			r.addFields(f.Type, offset+f.Offset, path)
			continue
		case tag != "":
			panic(fmt.Sprintf(`ecs: %s has the tag %q: the only tag in a bundle is "bundle"`, path, tag))
		case !r.world.canBeComponent(f.Type):
			panic(fmt.Sprintf("ecs: %s is %v, but each field of a bundle must be a component: "+
				"use a named type, and wrap a lone component as struct{ C Component }", path, f.Type.Go))
		}
		c := r.world.component(f.Type.Go)
		if i := r.index(c); i >= 0 {
			panic(fmt.Sprintf("ecs: %s and %s are both %s: an entity has one of each component, so drop one or give it its own type",
				r.fields[i].path, path, c.name))
		}
		r.fields = append(r.fields, bundleField{c, offset + f.Offset, path})
	}
}

// canSpawnDirectly reports whether a spawn only has to fill a row: nothing defers it,
// and it has no pool to join and no hook to call.
func (r *bundleLayout) canSpawnDirectly() bool {
	return r.scope.deferDepth == 0 && !r.pooled && !r.archetype.hasAddHooks
}

// Spawn makes an entity with the given components. It is a structural change: if
// that has to wait, the entity returned is final, but not yet alive.
func (b *Bundle[B]) Spawn(value B) (e Entity) {
	inline(func() {
		w := b.world
		a := b.archetype
		k := a.tail
		n := len(w.ids.free) - 1

		// The fast path: the tail has room, and an id is at hand without growing the records.
		if b.canSpawnDirectly() && k.rows < len(k.entities) && (n >= 0 || w.ids.issued < len(w.records)) {
			if n >= 0 {
				e = w.ids.free[n]
				w.ids.free = w.ids.free[:n]
			} else {
				e = entityAt(uint32(w.ids.issued), 1)
				w.ids.issued++
			}
			row := k.push(w.records, e)

			// value has just been stored a field at a time, and a wider load would stall on
			// those stores. So each component is copied in halves.
			arrays := k.arrays
			offsets := b.offsets
			slot := 0
			for at := 16 * row; slot < a.end16; slot++ {
				dst := (*[2][8]byte)(arrayAt(arrays, slot, at))
				src := (*[2][8]byte)(unsafe.Add(unsafe.Pointer(&value), *uncheckedAt(offsets, slot)))
				dst[0] = src[0]
				dst[1] = src[1]
			}
			for ; slot < a.end8; slot++ {
				dst := (*[2][4]byte)(arrayAt(arrays, slot, 8*row))
				src := (*[2][4]byte)(unsafe.Add(unsafe.Pointer(&value), *uncheckedAt(offsets, slot)))
				dst[0] = src[0]
				dst[1] = src[1]
			}
			if slot < b.steps {
				b.finishRow(slot, unsafe.Pointer(&value))
			}
			return
		}
		e = b.spawnSlow(value)
	})
	return e
}

func (b *Bundle[B]) spawnSlow(value B) Entity {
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
	b.addPending("Bundle.Insert", e)
	b.inserts.submit(b.scope, e, value)
}

// Remove takes away those of the components that e has, in one move. It is a
// structural change.
func (b *Bundle[B]) Remove(e Entity) {
	b.addPending("Bundle.Remove", e)
	b.removes.submit(b.scope, e, struct{}{})
}

func (r *bundleLayout) addPending(call string, e Entity) {
	r.scope.mustBeSerial(call, "Task.Later")
	for _, p := range r.fields {
		p.addPending(r.world, e)
	}
}

// finishRow fills the archetype's last row, from a slot on.
func (r *bundleLayout) finishRow(slot int, value unsafe.Pointer) {
	k := r.archetype.tail
	for ; slot < len(r.offsets); slot++ {
		c := r.archetype.sized[slot]
		c.Assign(c.At(k.arrays[slot], k.rows-1), unsafe.Add(value, r.offsets[slot]))
	}
	r.fillDefaults(k, k.rows-1, 1)
}

// spawn applies a queued spawn: it fills the row, then the pools, and calls the hooks
// once the entity is whole.
func (r *bundleLayout) spawn(e Entity, value unsafe.Pointer) {
	r.archetype.tailWithRoom(1).push(r.world.records, e)
	r.finishRow(0, value)
	if !r.pooled && !r.archetype.hasAddHooks {
		return
	}
	for _, p := range r.fields {
		if p.pooled {
			dst := p.poolAdd(e)
			p.Copy(dst, unsafe.Add(value, p.offset), 1)
			p.FillDefaults(dst)
		}
	}
	for _, p := range r.fields {
		p.notify(p.added, e)
	}
}

func (r *bundleLayout) insert(e Entity, value unsafe.Pointer) {
	w := r.world

	// Note which hooks to call, while it still shows what e lacks.
	var buffer [16]*component
	gained := buffer[:0]
	for _, p := range r.fields {
		p.removePending(e)
		if p.added != nil && !p.holds(e) {
			gained = append(gained, p.component)
		}
	}
	if !w.Alive(e) {
		return
	}

	// One move adds all the chunked components. What is then still missing is pooled.
	r.moveEntity(r.insertEdges, e, r.archetype.components, nil)
	for _, p := range r.fields {
		dst := p.find(e, true)
		if dst == nil {
			dst = p.poolAdd(e)
		}
		p.Copy(dst, unsafe.Add(value, p.offset), 1)
		p.FillDefaults(dst)
	}
	for _, c := range gained {
		c.notify(c.added, e)
	}
}

func (r *bundleLayout) remove(e Entity) {
	for _, p := range r.fields {
		p.removePending(e)
		p.notify(p.removed, e)
	}
	if !r.world.Alive(e) {
		return
	}
	r.moveEntity(r.removeEdges, e, nil, r.archetype.components)
	for _, p := range r.fields {
		if p.pooled {
			p.poolRemove(e)
		}
	}
}

// moveEntity moves e to the archetype with more or fewer components.
func (r *bundleLayout) moveEntity(edges map[*archetype]*edge, e Entity, add, remove []*component) {
	w := r.world
	k, row := w.locate(e)
	edge := edges[k.archetype]
	if edge == nil {
		edge = k.archetype.edgeTo(add, remove)
		edges[k.archetype] = edge
	}
	if edge.to != edge.from {
		w.move(e, k, k.first+uint64(row), edge)
	}
}
