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
	spawns, inserts *commandBuffer[B]
	mergedSpawns    taskCommand[B]
	removes         *commandBuffer[struct{}]
	scratch         B // see hold
}

// bundleLayout maps the fields of a bundle's struct to the arrays of its archetype.
type bundleLayout struct {
	scope       *scope
	world       *World
	archetype   *archetype
	offsets     []uintptr // in the struct, of the value for each array of the archetype
	fields      []bundleField
	pooled      []bundleField        // those that are Sparse
	defaulted   []bundleField        // those that have defaults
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
		var targets []*component
		for _, p := range b.fields {
			s.declare(p.component, p.name, true)
			targets = append(targets, p.component)
		}
		size := unsafe.Sizeof(b.scratch)
		b.spawns = newBatchBuffer(func(entities []Entity, values []B) int {
			return b.spawnQueued(entities, unsafe.Pointer(&values[0]), size)
		})
		b.mergedSpawns.execute = func(e Entity, value *B) {
			b.fillDefaults(unsafe.Pointer(value))
			b.spawns.queue(&s.commandList, e, *value)
		}
		b.inserts = newBatchBuffer(func(entities []Entity, values []B) int {
			return b.insert(entities, unsafe.Pointer(&values[0]), size)
		}, targets...)
		b.removes = newBatchBuffer(func(entities []Entity, _ []struct{}) int { return b.remove(entities) }, targets...)
		return b
	})
}

func newBundleLayout(s *scope, typ *schema.Type) bundleLayout {
	l := bundleLayout{scope: s, world: s.world, insertEdges: map[*archetype]*edge{}, removeEdges: map[*archetype]*edge{}}
	l.addFields(typ, 0, typ.Name())
	var chunked []*component
	for _, p := range l.fields {
		if p.pooled {
			l.pooled = append(l.pooled, p)
		} else {
			chunked = append(chunked, p.component)
		}
		if p.HasDefaults() {
			l.defaulted = append(l.defaulted, p)
		}
	}
	l.archetype = s.world.archetypeOf(chunked)
	for _, c := range l.archetype.sized {
		l.offsets = append(l.offsets, l.fields[l.index(c)].offset)
	}
	return l
}

func (l *bundleLayout) index(c *component) int {
	return slices.IndexFunc(l.fields, func(p bundleField) bool { return p.component == c })
}

// addFields registers the components of a struct that lies at an offset in the bundle,
// and those of the bundles nested in it.
func (l *bundleLayout) addFields(typ *schema.Type, offset uintptr, path string) {
	if typ.Kind != schema.Struct {
		panic(fmt.Sprintf("ecs: bundle %s is not a struct: use a struct with a field for each component", path))
	}
	for _, f := range typ.Fields {
		path := path + "." + f.GoName
		switch tag := strings.Join(f.Options, ","); {
		case tag == "bundle":
			l.addFields(f.Type, offset+f.Offset, path)
			continue
		case tag != "":
			panic(fmt.Sprintf(`ecs: %s has the tag %q: the only tag in a bundle is "bundle"`, path, tag))
		case !l.world.canBeComponent(f.Type):
			panic(fmt.Sprintf("ecs: %s is %v, but each field of a bundle must be a component: "+
				"use a named type, and wrap a lone component as struct{ C Component }", path, f.Type.Go))
		}
		c := l.world.component(f.Type.Go)
		if i := l.index(c); i >= 0 {
			panic(fmt.Sprintf("ecs: %s and %s are both %s: an entity has one of each component, so drop one or give it its own type",
				l.fields[i].path, path, c.name))
		}
		l.fields = append(l.fields, bundleField{c, offset + f.Offset, path})
	}
}

func (l *bundleLayout) hasAddHooks() bool {
	for _, p := range l.pooled {
		if p.added != nil {
			return true
		}
	}
	return l.archetype.hasAddHooks
}

// Insert gives e all the components, in one move, and overwrites those that it
// has. It is a structural change, and does nothing if e is dead.
func (b *Bundle[B]) Insert(e Entity, value B) {
	b.scope.beginRun(&b.inserts.commandQueue, "Bundle.Insert", "Task.Later")
	b.inserts.add(e, value)
	if b.defaulted != nil {
		b.fillDefaults(b.inserts.last())
	}
	b.scope.flushIfIdle()
}

// Remove takes away those of the components that e has, in one move. It is a
// structural change.
func (b *Bundle[B]) Remove(e Entity) {
	b.scope.mustBeSerial("Bundle.Remove", "Task.Later")
	b.removes.submit(b.scope, e, struct{}{})
}

// insert applies the first of a run of inserts, and returns how many.
func (l *bundleLayout) insert(entities []Entity, values unsafe.Pointer, stride uintptr) int {
	first := entities[0]
	if !l.world.Alive(first) {
		return 1
	}

	// Note which hooks to call, while it still shows what the entity lacks.
	var buffer [16]*component
	gained := buffer[:0]
	for _, p := range l.fields {
		if p.added != nil {
			entities = entities[:1]
			if !p.holds(first) {
				gained = append(gained, p.component)
			}
		}
	}

	// One move adds all the chunked components. What is then still missing is pooled.
	entities = l.move(l.insertEdges, entities, l.archetype.components, nil)
	for _, p := range l.fields {
		for i, e := range entities {
			dst := p.find(e, true)
			if dst == nil {
				dst = p.poolAdd(e)
			}
			p.Assign(dst, unsafe.Add(values, uintptr(i)*stride+p.offset))
		}
	}
	for _, c := range gained {
		c.notify(c.added, first)
	}
	return len(entities)
}

// remove applies the first of a run of removals, and returns how many.
func (l *bundleLayout) remove(entities []Entity) int {
	if !l.world.Alive(entities[0]) {
		return 1
	}
	for _, p := range l.fields {
		if p.removed != nil {
			entities = entities[:1]
			p.notify(p.removed, entities[0])
		}
	}
	entities = l.move(l.removeEdges, entities, nil, l.archetype.components)
	for _, p := range l.pooled {
		for _, e := range entities {
			p.poolRemove(e)
		}
	}
	return len(entities)
}

// move takes the first entities of a run to the archetype with more or fewer components,
// and returns them.
func (l *bundleLayout) move(edges map[*archetype]*edge, entities []Entity, add, remove []*component) []Entity {
	a := l.world.archetypeAt(entities[0])
	edge := edges[a]
	if edge == nil {
		edge = a.edgeTo(add, remove)
		edges[a] = edge
	}
	if edge.to == a {
		return entities[:1]
	}
	_, _, n := edge.moveRows(entities)
	return entities[:n]
}
