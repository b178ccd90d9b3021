package ecs

import (
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
)

// prefab is a family of entities kept outside the world, parents first.
type prefab struct {
	members []prefabMember
	index   map[Entity]int // of the members, by the entity that each was made from

	// Scratch for instantiate.
	copies   []Entity       // of the members
	remapper schema.Visitor // does nothing for a prefab that was not captured

	components []*component // scratch for standFor
}

type prefabMember struct {
	parent    int    // -1 for the root
	original  Entity // that it was captured from, if any
	archetype *archetype
	values    []componentValue
}

// componentValue is one value, outside any store.
type componentValue struct {
	*component
	value unsafe.Pointer // nil in a prefab that stands for a living family
}

// DefinePrefab keeps a deep copy of a bundle under a name, for [Prefabs.Spawn].
// It replaces any prefab of that name. One that a tick defines, as in a scene's Enter, is
// state: it is hashed, rewound and saved. Any other is a definition, like a component.
func DefinePrefab[B any](w *World, name string, bundle B) {
	l := newBundleLayout(enter(w), schema.For[B]())
	root := prefabMember{parent: -1, archetype: l.archetype}
	l.fillDefaults(unsafe.Pointer(&bundle))
	for _, p := range l.fields {
		root.values = append(root.values, w.copyOut(p.component, unsafe.Add(unsafe.Pointer(&bundle), p.offset)))
	}
	w.cloner.Reset()
	w.definePrefab(name, &prefab{members: []prefabMember{root}})
}

// CapturePrefab is [DefinePrefab] from a living entity and its descendants, which
// stay as they are. It panics if e is dead.
func CapturePrefab(w *World, name string, e Entity) {
	enter(w)
	if !w.Alive(e) {
		panic(fmt.Sprintf("ecs: prefab %q cannot be captured from %v, which is not alive: spawn it first", name, e))
	}
	p := w.capture(e)
	for v := range p.values {
		if v.captured != nil {
			v.captured(v.value)
		}
	}
	w.definePrefab(name, p)
}

func (w *World) definePrefab(name string, p *prefab) {
	if w.isStored(name) {
		w.unpack(name).release()
	}
	if w.ticking {
		w.storePrefab(name, p)
		return
	}
	w.storePrefab(name, &prefab{})
	if old := w.prefabs[name]; old != nil {
		old.release()
	}
	w.prefabs[name] = p
}

// values yields the components of every member.
func (p *prefab) values(yield func(componentValue) bool) {
	for _, m := range p.members {
		for _, v := range m.values {
			if !yield(v) {
				return
			}
		}
	}
}

func (p *prefab) release() {
	for v := range p.values {
		if v.released != nil {
			v.released(v.value)
		}
	}
}

func (w *World) copyOut(c *component, value unsafe.Pointer) componentValue {
	v := componentValue{c, c.Alloc(1)}
	w.cloner.Clone(c.Type, v.value, value, 1)
	return v
}

// newFamilyPrefab returns an empty prefab whose members may refer to each other.
func newFamilyPrefab() *prefab {
	p := &prefab{index: map[Entity]int{}}
	p.remapper = schema.Visitor{Roles: schema.Entities, Visit: p.remap}
	return p
}

func (w *World) capture(root Entity) *prefab {
	defer w.cloner.Reset()
	p := newFamilyPrefab()
	p.standFor(w, root)
	for _, m := range p.members {
		for i, v := range m.values {
			m.values[i] = w.copyOut(v.component, v.find(m.original, false))
		}
	}
	return p
}

// standFor makes p describe a living family, in place of any earlier one. It copies no value.
func (p *prefab) standFor(w *World, root Entity) {
	for _, m := range p.members {
		delete(p.index, m.original)
	}
	p.copies = w.appendFamily(p.copies[:0], root)
	p.members = slices.Grow(p.members[:0], len(p.copies))[:len(p.copies)]
	for i, e := range p.copies {
		k, _ := w.locate(e)
		m := &p.members[i]
		*m = prefabMember{parent: -1, original: e, archetype: k.archetype, values: m.values[:0]}
		if i > 0 {
			m.parent = p.index[w.family(e).parent]
		}
		p.components = w.appendComponents(p.components[:0], e)
		for _, c := range p.components {
			m.values = append(m.values, componentValue{component: c})
		}
		p.index[e] = i
	}
}

// Prefabs spawns copies of prefabs and of living entities.
//
// A copy is deep, and has copies of the original's descendants. An Entity field
// that led to a member of the family leads to that member's copy, wherever in a
// component it lies: behind pointers, and in maps and interfaces too. The root has
// no parent, and nothing has labels or a UUID.
type Prefabs struct {
	scope  *scope
	spawns *commandBuffer[*prefab]
	stored *commandBuffer[string]
	clones *commandBuffer[Entity]
}

// PrefabsOf returns the scope's handle on prefabs, and declares that it spawns.
func PrefabsOf(s Scope) *Prefabs {
	return handle(s, func(s *scope) *Prefabs {
		w := s.world
		s.declareSpawns()
		family := newFamilyPrefab()
		return &Prefabs{
			scope:  s,
			spawns: newCommandBuffer(func(e Entity, p **prefab) { w.instantiate(*p, e, nil) }),
			stored: newCommandBuffer(func(e Entity, name *string) {
				p := w.unpack(*name)
				if p == nil { // it has since been defined outside a tick
					p = w.prefabs[*name]
				}
				w.instantiate(p, e, nil)
			}),
			clones: newCommandBuffer(func(e Entity, original *Entity) {
				if w.Alive(*original) {
					family.standFor(w, *original)
					w.instantiate(family, e, nil)
				} else {
					w.ids.recycleOne(e)
				}
			}),
		}
	})
}

// Names returns the names of the world's prefabs, sorted.
func (p *Prefabs) Names() []string {
	w := p.scope.world
	names := slices.Collect(maps.Keys(w.prefabs))
	for _, m := range storedMembers(w.kept[PrefabList]) {
		names = append(names, m.Prefab)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Spawn makes a copy of a prefab, as [Bundle.Spawn] would, and returns its root.
// It fails only if no prefab has the name.
func (p *Prefabs) Spawn(name string) (Entity, error) {
	p.scope.mustBeSerial("Prefabs.Spawn", "Task.Later")
	if p.scope.world.isStored(name) {
		e := p.scope.newID()
		p.stored.submit(p.scope, e, name)
		return e, nil
	}
	found := p.scope.world.prefabs[name]
	if found == nil {
		return Entity{}, fmt.Errorf("no prefab is named %q%s", name, suggest.Hint(name, p.Names()))
	}
	e := p.scope.newID()
	if w := p.scope.world; w.isIdleRoot(p.scope) {
		w.instantiateNow(found, e, nil)
	} else {
		p.spawns.submit(p.scope, e, found)
	}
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

// instantiateNow is instantiate for a world that defers nothing.
func (w *World) instantiateNow(p *prefab, root Entity, omitted *component) {
	w.root.deferDepth++ // as hooks expect
	w.instantiate(p, root, omitted)
	w.root.deferDepth--
	w.root.flushIfIdle()
}

// instantiate spawns a copy of each member, the first of them as root. It leaves out a
// pooled component, unless that is nil.
func (w *World) instantiate(p *prefab, root Entity, omitted *component) {
	// All the ids come first, since a member may refer to a later one.
	p.copies = append(p.copies[:0], root)
	for range p.members[1:] {
		p.copies = append(p.copies, w.newID())
	}

	// Each member gets a row, deep copies of its values with their entities remapped, and its parent.
	hooked := false
	for i := range p.members {
		m := &p.members[i]
		e := p.copies[i]
		m.archetype.appendRows(p.copies[i : i+1])
		for _, v := range m.values {
			if v.component == omitted {
				continue
			}
			if v.pooled {
				v.poolAdd(e)
			}
			hooked = hooked || v.added != nil
			value := v.find(e, true)
			if v.value == nil {
				v.value = v.find(m.original, false) // only now, since adding may have moved it
			}
			v.Assign(value, v.value)
			if !v.IsFlat() {
				w.cloner.Detach(v.Type, value, 1)
			}
			if v.Reaches&schema.Entities != 0 {
				p.remapper.Walk(v.Type, value, 1)
			}
		}
		if m.parent >= 0 {
			w.link(e, p.copies[m.parent])
		}
	}
	w.cloner.Reset()
	p.remapper.Reset()
	if !hooked {
		return
	}

	// The hooks see the whole family. What they spawn is deferred, so copies stays as it is.
	for i, m := range p.members {
		for _, v := range m.values {
			v.notify(v.added, p.copies[i])
		}
	}
}

// remap points the Entity at an address to its copy, if it is a member of the prefab.
func (p *prefab) remap(_ schema.Role, address unsafe.Pointer) {
	e := (*Entity)(address)
	if i, ok := p.index[*e]; ok {
		*e = p.copies[i]
	}
}
