package ecs

import (
	"fmt"
	"slices"

	"github.com/shoal/shoal/internal/schema"
)

// Selection is a [*Query] or [*Nodes], as the subject of a batch change. Batches
// ignore [Changed] except that it needs its component.
type Selection interface{ selected() *selection }

// selection is the untyped part of a Query or Nodes: what it matches, and where its
// struct wants each component.
type selection struct {
	scope  *scope
	fields []field
	entity int // the offset of the field for entities, or -1

	required, excluded           []*component // in chunks
	requiredPools, excludedPools []*component
	usesPools                    bool
	watched                      []*component
	seen                         []uint64 // versions at the last visit, by chunk number; the pools' are at 0

	matchCache

	despawns *commandBuffer[struct{}] // nil until the first DespawnAll
}

// field is one component of a query's struct.
type field struct {
	*component
	offset   uintptr
	write    bool
	optional bool
}

// parse examines a query's struct, whose components are in fields of the given
// kind: slices or pointers.
func (q *selection) parse(from Scope, typ *schema.Type, kind schema.Kind, filters []Filter) {
	q.scope = enter(from)
	q.entity = -1
	name := typ.Name()
	if typ.Kind != schema.Struct {
		panic(fmt.Sprintf("ecs: query %s is not a struct: use a struct with a field for each component", name))
	}
	for _, f := range typ.Fields {
		q.addField(name+"."+f.GoName, f, kind)
	}
	for _, f := range filters {
		c := q.scope.world.component(f.typ)
		if c.pooled && kind == schema.Slice {
			panic(fmt.Sprintf("ecs: %s filters on %s, but %[2]s is in a packed pool: use a node", name, c.name))
		}
		q.require(c, f.kind != without)
		if f.kind == changed {
			q.watch(c)
		}
	}

	// A simulation system skips frozen entities, unless its query names Frozen.
	if s := q.scope; s.name != "" && !s.observer {
		frozen := componentOf[Frozen](s.world)
		if !slices.ContainsFunc(q.fields, func(f field) bool { return f.component == frozen }) &&
			!slices.ContainsFunc(filters, func(f Filter) bool { return f.typ == frozen.Go }) {
			q.require(frozen, false)
		}
	}

	// Reject a query that can never match.
	for _, c := range slices.Concat(q.excluded, q.excludedPools) {
		if slices.Contains(q.required, c) || slices.Contains(q.requiredPools, c) {
			panic(fmt.Sprintf("ecs: %s both needs %s and is Without it, so nothing can match: drop one", name, c.name))
		}
	}

	// Joining or leaving a pool can make an entity match without moving its row, so
	// change detection must watch those pools too.
	if q.watched != nil {
		for _, c := range slices.Concat(q.requiredPools, q.excludedPools) {
			q.watch(c)
		}
	}
	if q.scope.name != "" {
		q.scope.queries = append(q.scope.queries, q)
	}
}

func (q *selection) watch(c *component) {
	if !slices.Contains(q.watched, c) {
		q.watched = append(q.watched, c)
		q.scope.declare(c, c.name, false)
	}
}

// addField checks one field of the query's struct, and declares its access.
func (q *selection) addField(path string, f schema.Field, kind schema.Kind) {
	entity := schema.For[Entity]()
	shape := "a node holds *Component and ecs.Entity"
	other := "QueryOf"
	if kind == schema.Slice {
		entity = schema.For[[]Entity]()
		shape = "a chunk query holds []Component and []ecs.Entity"
		other = "NodesOf"
	}
	written := f.Type.Name()
	switch {
	case f.Type == entity && q.entity < 0:
		q.entity = int(f.Offset)
		return
	case f.Type == entity:
		panic(fmt.Sprintf("ecs: %s is a second field for the entity: drop it", path))
	case f.Type.Kind != kind || !q.scope.world.canBeComponent(f.Type.Elem):
		panic(fmt.Sprintf("ecs: %s is %s, but %s: change the field, or use %s", path, written, shape, other))
	}

	// It is a component.
	c := q.scope.world.component(f.Type.Elem.Go)
	if c.pooled && kind == schema.Slice {
		panic(fmt.Sprintf("ecs: %s is %s, but %s is in a packed pool: use a node", path, written, c.name))
	}
	if slices.ContainsFunc(q.fields, func(f field) bool { return f.component == c }) {
		panic(fmt.Sprintf("ecs: %s is a second field for %s: drop it", path, c.name))
	}
	added := field{component: c, offset: f.Offset, write: true}
	for _, tag := range f.Options {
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
	list := &q.excluded
	switch {
	case c.pooled && present:
		list = &q.requiredPools
	case c.pooled:
		list = &q.excludedPools
	case present:
		list = &q.required
	}
	*list = append(*list, c)
	q.usesPools = q.usesPools || c.pooled
}

// count returns how many entities match, whether or not they have changed.
func (q *selection) count() (n int) {
	if len(q.requiredPools)+len(q.excludedPools) > 0 {
		q.eachEntity(func(Entity) { n++ })
		return n
	}
	return q.reach()
}

// reach is count, or more than that if the query filters on pools.
func (q *selection) reach() (n int) {
	for _, a := range q.archetypes() {
		n += a.len()
	}
	for _, c := range q.requiredPools {
		n = min(n, len(c.members))
	}
	return n
}

// eachEntity visits what matches, whether or not it has changed.
func (q *selection) eachEntity(visit func(Entity)) {
	cur := cursor{all: true}
	var buffer [nodeBatch]pick
	q.start(&cur)
	for q.advance(&cur) {
		for len(cur.entities) > 0 {
			batch := q.take(&cur, buffer[:])
			for _, p := range batch.picks {
				visit(batch.entities[p.index])
			}
		}
	}
}
