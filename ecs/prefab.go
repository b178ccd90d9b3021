package ecs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/suggest"
)

// prefab is a family of entities kept outside the world, parents first.
type prefab struct {
	members []prefabMember
	index   map[Entity]int // of the members, by the entity that each was made from
}

type prefabMember struct {
	parent    int // -1 for the root
	archetype *archetype
	values    []prefabValue
}

type prefabValue struct {
	*component
	value unsafe.Pointer
}

// DefinePrefab keeps a deep copy of a bundle under a name, for [Prefabs.Spawn].
// It replaces any prefab of that name. Prefabs are definitions, like components:
// they are not hashed or snapshotted.
func DefinePrefab[B any](w *World, name string, bundle B) {
	r := newBundleLayout(enter(w), reflect.TypeFor[B]())
	root := prefabMember{parent: -1, archetype: r.archetype}
	for _, p := range r.fields {
		root.keep(w, p.component, unsafe.Add(unsafe.Pointer(&bundle), p.offset))
	}
	w.cloner.Reset()
	w.prefabs[name] = &prefab{members: []prefabMember{root}}
}

// CapturePrefab is [DefinePrefab] from a living entity and its descendants, which
// stay as they are. It panics if e is dead.
func CapturePrefab(w *World, name string, e Entity) {
	if enter(w); !w.Alive(e) {
		panic(fmt.Sprintf("ecs: prefab %q cannot be captured from %v, which is not alive: spawn it first", name, e))
	}
	w.prefabs[name] = w.capture(e)
}

func (m *prefabMember) keep(w *World, c *component, value unsafe.Pointer) {
	v := prefabValue{c, c.Alloc(1)}
	w.cloner.Clone(c.Type, v.value, value, 1)
	m.values = append(m.values, v)
}

func (w *World) capture(root Entity) *prefab {
	defer w.cloner.Reset()
	p := &prefab{index: map[Entity]int{}}
	for i, e := range w.appendFamily(nil, root) {
		k, _ := w.locate(e)
		m := prefabMember{parent: -1, archetype: k.archetype}
		if i > 0 {
			m.parent = p.index[w.family(e).parent]
		}
		for _, c := range w.appendComponents(nil, e) {
			m.keep(w, c, c.find(e, false))
		}
		p.index[e], p.members = i, append(p.members, m)
	}
	return p
}

// Prefabs spawns copies of prefabs and of living entities.
//
// A copy is deep, and has copies of the original's descendants. An Entity field
// that led to a member of the family leads to that member's copy, also in a struct,
// array or slice, but not behind a pointer, map or interface. The root has no
// parent, and nothing has labels or a UUID.
type Prefabs struct {
	scope  *scope
	spawns *commandBuffer[*prefab]
	clones *commandBuffer[Entity]
}

// PrefabsOf returns the scope's handle on prefabs, and declares that it spawns.
func PrefabsOf(s Scope) *Prefabs {
	return handle(s, func(s *scope) *Prefabs {
		w := s.world
		s.declareSpawns()
		return &Prefabs{
			scope:  s,
			spawns: newCommandBuffer(func(e Entity, p **prefab) { w.instantiate(*p, e) }),
			clones: newCommandBuffer(func(e Entity, original *Entity) {
				if w.Alive(*original) {
					w.instantiate(w.capture(*original), e)
				} else {
					w.ids.recycle(e)
				}
			}),
		}
	})
}

// Names returns the names of the world's prefabs, sorted.
func (p *Prefabs) Names() []string { return slices.Sorted(maps.Keys(p.scope.world.prefabs)) }

// Spawn makes a copy of a prefab, as [Bundle.Spawn] would, and returns its root.
// It fails only if no prefab has the name.
func (p *Prefabs) Spawn(name string) (Entity, error) {
	p.scope.mustBeSerial("Prefabs.Spawn", "Task.Later")
	found := p.scope.world.prefabs[name]
	if found == nil {
		return Entity{}, fmt.Errorf("no prefab is named %q%s", name, suggest.Hint(name, p.Names()))
	}
	e := p.scope.newID()
	p.spawns.submit(p.scope, e, found)
	return e, nil
}

// Clone makes a copy of e as it is when the change is applied. If e is dead by
// then, so is the entity returned.
func (p *Prefabs) Clone(e Entity) Entity {
	p.scope.mustBeSerial("Prefabs.Clone", "Task.Later")
	clone := p.scope.newID()
	p.clones.submit(p.scope, clone, e)
	return clone
}

func (w *World) instantiate(p *prefab, root Entity) {
	made := append(make([]Entity, 0, 8), root)
	for range p.members[1:] {
		made = append(made, w.newID())
	}
	for i, m := range p.members {
		e := made[i]
		m.archetype.tailWithRoom(1).push(w.records, e)
		for _, v := range m.values {
			if v.pooled {
				v.poolAdd(e)
			}
			value := v.find(e, true)
			w.cloner.Clone(v.Type, value, v.value, 1)
			if p.index != nil {
				p.redirect(v.Value(value), made)
			}
		}
		if m.parent >= 0 {
			w.link(e, made[m.parent])
		}
	}
	w.cloner.Reset()
	for i, m := range p.members {
		for _, v := range m.values {
			v.notify(v.added, made[i])
		}
	}
}

// redirect points the entities in v, and in its structs, arrays and slices, from
// the members of the prefab to their copies.
func (p *prefab) redirect(v reflect.Value, made []Entity) {
	switch {
	case v.Type() == reflect.TypeFor[Entity]():
		e := (*Entity)(v.Addr().UnsafePointer())
		if i, ok := p.index[*e]; ok {
			*e = made[i]
		}
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Tag.Get("ecs") != "-" {
				p.redirect(v.Field(i), made)
			}
		}
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for i := range v.Len() {
			p.redirect(v.Index(i), made)
		}
	}
}
