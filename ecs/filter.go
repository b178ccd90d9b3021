package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/internal/layout"
)

// Filter narrows a query. It is an option of [QueryOf] and [NodesOf].
type Filter struct {
	kind filterKind
	typ  reflect.Type
}

type filterKind uint8

const (
	with filterKind = iota
	without
	changed
)

// With keeps the entities that have a T. It declares no access to it.
func With[T any]() Filter { return Filter{with, reflect.TypeFor[T]()} }

// Without keeps the entities that have no T.
func Without[T any]() Filter { return Filter{without, reflect.TypeFor[T]()} }

// Changed keeps the entities that have a T, in chunks that may have changed since
// this query last visited them: someone else was handed their T for writing, or
// rows came, went or moved. A pool counts as one chunk. With several such filters,
// any one is enough. It declares a read of T. Each [Sparse] component that the query
// needs or excludes is watched and declared in the same way.
//
// It errs towards yes, and after [World.Restore] everything has changed. So use
// it to skip work that would give the same result, not to decide what happens.
func Changed[T any]() Filter { return Filter{changed, reflect.TypeFor[T]()} }

// Frozen is a component that hides its entity from the queries of the simulation's
// systems, as a pause menu needs. A query that names Frozen, in a field or a filter,
// decides for itself. Per-frame systems, the world's own handles and stores are not
// affected.
type Frozen struct{}

// StableName keeps the name clear of a game's own.
func (Frozen) StableName() string { return "ecs.Frozen" }

// Selection is a [*Query] or [*Nodes], as the subject of a batch change. Batches
// ignore [Changed] except that it needs its component.
type Selection interface{ selected() *selection }

// selection is what both kinds of query know, whatever their type.
type selection struct {
	scope  *scope
	fields []field
	entity int // the offset of the field for entities, or -1

	need, ban         []*component // in chunks
	needPool, banPool []*component
	usesPools         bool
	watched           []*component
	seen              []uint64 // by chunk number, its versions at the last visit; those of pools at 0

	matches

	despawns *order[struct{}]
}

// field is one component of a query's struct.
type field struct {
	*component
	offset   uintptr
	write    bool
	optional bool
}

func (q *selection) selected() *selection { return q }

// parse examines a query's struct, whose components are in fields of the given
// kind: slices or pointers.
func (q *selection) parse(from Scope, typ reflect.Type, kind reflect.Kind, filters []Filter) {
	q.scope, q.entity = enter(from), -1
	name := layout.Name(typ)
	if typ.Kind() != reflect.Struct {
		panic(fmt.Sprintf("ecs: query %s is not a struct: use a struct with a field for each component", name))
	}
	for f := range typ.Fields() {
		q.addField(name+"."+f.Name, f, kind)
	}
	for _, f := range filters {
		c := q.scope.world.component(f.typ)
		if c.pooled && kind == reflect.Slice {
			panic(fmt.Sprintf("ecs: %s filters on %s, but %[2]s is in a packed pool: use a node", name, c.name))
		}
		q.require(c, f.kind != without)
		if f.kind == changed {
			q.watch(c)
		}
	}
	if s := q.scope; s.name != "" && !s.observer {
		frozen := componentOf[Frozen](s.world)
		if !slices.ContainsFunc(q.fields, func(f field) bool { return f.component == frozen }) &&
			!slices.ContainsFunc(filters, func(f Filter) bool { return f.typ == frozen.Go }) {
			q.require(frozen, false)
		}
	}
	for _, c := range slices.Concat(q.ban, q.banPool) {
		if slices.Contains(q.need, c) || slices.Contains(q.needPool, c) {
			panic(fmt.Sprintf("ecs: %s both needs %s and is Without it, so nothing can match: drop one", name, c.name))
		}
	}
	if q.watched != nil { // joining or leaving a pool makes an entity match, and moves no row
		for _, c := range slices.Concat(q.needPool, q.banPool) {
			q.watch(c)
		}
	}
	q.despawns = newOrder(func(Entity, *struct{}) { q.despawnAll() })
}

func (q *selection) watch(c *component) {
	if !slices.Contains(q.watched, c) {
		q.watched = append(q.watched, c)
		q.scope.declare(c, c.name, false)
	}
}

func (q *selection) addField(path string, f reflect.StructField, kind reflect.Kind) {
	entity, shape, other := reflect.TypeFor[Entity](), "a node holds *Component and ecs.Entity", "QueryOf"
	if kind == reflect.Slice {
		entity, shape, other = reflect.TypeFor[[]Entity](), "a chunk query holds []Component and []ecs.Entity", "NodesOf"
	}
	written := layout.Name(f.Type)
	switch {
	case f.Type == entity && q.entity < 0:
		q.entity = int(f.Offset)
		return
	case f.Type == entity:
		panic(fmt.Sprintf("ecs: %s is a second field for the entity: drop it", path))
	case f.Type.Kind() != kind || f.Type.Elem() == reflect.TypeFor[Entity]() ||
		f.Type.Elem().PkgPath() == "" && q.scope.world.byType[f.Type.Elem()] == nil:
		panic(fmt.Sprintf("ecs: %s is %s, but %s: change the field, or use %s", path, written, shape, other))
	}
	c := q.scope.world.component(f.Type.Elem())
	if c.pooled && kind == reflect.Slice {
		panic(fmt.Sprintf("ecs: %s is %s, but %s is in a packed pool: use a node", path, written, c.name))
	}
	if slices.ContainsFunc(q.fields, func(f field) bool { return f.component == c }) {
		panic(fmt.Sprintf("ecs: %s is a second field for %s: drop it", path, c.name))
	}
	added := field{component: c, offset: f.Offset, write: true}
	for tag := range strings.FieldsFuncSeq(f.Tag.Get("ecs"), func(r rune) bool { return r == ',' || r == ' ' }) {
		switch tag {
		case "read":
			added.write = false
		case "optional":
			added.optional = true
		default:
			panic(fmt.Sprintf(`ecs: %s has the tag %q: use "read", "optional" or "read,optional"`, path, tag))
		}
	}
	q.fields = append(q.fields, added)
	q.scope.declare(c, c.name, added.write)
	q.usesPools = q.usesPools || c.pooled
	if !added.optional {
		q.require(c, true)
	}
}

func (q *selection) require(c *component, present bool) {
	list := &q.ban
	switch {
	case c.pooled && present:
		list = &q.needPool
	case c.pooled:
		list = &q.banPool
	case present:
		list = &q.need
	}
	*list = append(*list, c)
	q.usesPools = q.usesPools || c.pooled
}

// sift keeps the entities that pass the filters on pools, and with anyChunk those
// on chunks too. The pool that they came from need not be asked.
func (q *selection) sift(entities []Entity, from *component, anyChunk bool) []Entity {
	if anyChunk {
		entities = sift(sift(entities, q.need, nil, true), q.ban, nil, false)
	}
	return sift(sift(entities, q.needPool, from, true), q.banPool, nil, false)
}

func sift(entities []Entity, components []*component, skip *component, present bool) []Entity {
	for _, c := range components {
		if c == skip {
			continue
		}
		n := 0
		for _, e := range entities {
			if entities[n] = e; c.holds(e) == present {
				n++
			}
		}
		entities = entities[:n]
	}
	return entities
}

// count returns how many entities match, whether or not they have changed.
func (q *selection) count() (n int) {
	if len(q.needPool)+len(q.banPool) > 0 {
		q.eachEntity(func(Entity) { n++ })
		return n
	}
	for _, a := range q.archetypes() {
		n += a.len()
	}
	return n
}

// eachEntity visits what matches, whether or not it has changed.
func (q *selection) eachEntity(visit func(Entity)) {
	cur := cursor{all: true}
	var buffer [nodeBatch]Entity
	for q.start(&cur); q.advance(&cur); {
		for len(cur.entities) > 0 {
			for _, e := range q.take(&cur, &buffer) {
				visit(e)
			}
		}
	}
}
