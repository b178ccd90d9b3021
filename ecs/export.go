package ecs

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/schema"
)

// Export lists every type that the world knows, with shallow copies of its values. Like
// [World.Snapshot] it is a sync point, and panics inside a query or a system.
func (w *World) Export() *Contents {
	p := new(Contents)
	w.ExportTo(p)
	return p
}

// ExportTo is [World.Export] into contents that are zero or from an earlier export, whose
// memory it reuses.
func (w *World) ExportTo(p *Contents) {
	w.syncSystems("Export")
	w.registerOwn()
	w.moveStandIns()
	w.wakePrefabs()
	spare := p.Lists[ComponentList]
	*p = Contents{
		Seed: w.seed, Issued: uint64(w.ids.issued), Convert: w.convert,
		Entities: slices.Grow(p.Entities[:0], w.Len()), Free: append(p.Free[:0], w.ids.free...),
	}

	// List the entities in the order of iteration, and note where each chunk starts.
	firstRows := make([]int, len(w.chunks)) // by chunk number
	for _, a := range w.archetypes {
		for _, k := range a.usedChunks() {
			firstRows[k.number()] = len(p.Entities)
			p.Entities = append(p.Entities, k.entities[:k.rows]...)
		}
	}

	// One list for each component, in the memory of the last export if it has that type.
	for _, c := range w.components {
		list := List{ListHeader: ListHeader{Name: c.name, Storage: c.config().storage}, StandIn: c.standIn}
		if i, ok := findByName(spare, c.name); ok && spare[i].schema() == c.Type {
			list.Values = spare[i].Values
			list.Runs = spare[i].Runs[:0]
		}
		list.Values = w.valuesOf(c, list.Values)
		list.Runs = w.appendRuns(list.Runs, c, firstRows)
		if !c.standIn || list.Values.Len() > 0 {
			p.Lists[ComponentList] = append(p.Lists[ComponentList], list)
		}
	}

	// Then the resources and events, what is kept from a save, and the random numbers.
	for _, r := range w.resources {
		if r.isState() {
			p.Lists[ResourceList] = append(p.Lists[ResourceList], w.resourceList(r))
		}
	}
	for _, ch := range w.channels {
		p.Lists[EventList] = append(p.Lists[EventList], ch.list())
	}
	for kind, lists := range w.kept {
		for _, list := range lists {
			p.Lists[kind] = insertByName(p.Lists[kind], list)
		}
	}
	for _, s := range w.streams {
		if s.rand != w.streamStart(s.name) {
			p.Streams = append(p.Streams, RandState{System: s.name, State: *stateOf(&s.rand)})
		}
	}
}

// ListType returns the type of the values that [World.Import] takes in the list of a name,
// or nil if the game has not used a type of that name.
func (w *World) ListType(kind ListKind, name string) reflect.Type {
	w.registerOwn()
	switch kind {
	case ComponentList, PrefabList:
		if kind == PrefabList && name == memberList {
			return reflect.TypeFor[storedMember]()
		}
		if c := w.componentNamed(name); c != nil {
			return c.Go
		}
	case ResourceList:
		if i, ok := findByName(w.resources, name); ok && w.resources[i].isState() {
			return w.resources[i].listedType()
		}
	case EventList:
		if i, ok := findByName(w.channels, name); ok {
			return w.channels[i].eventType()
		}
	}
	return nil
}

// registerOwn makes this package's components known, which are otherwise so only once used.
func (w *World) registerOwn() {
	w.register(reflect.TypeFor[family](), Sparse)
	w.register(reflect.TypeFor[labelled](), Sparse)
	w.register(reflect.TypeFor[identified](), Sparse)
}

// stateOf returns the one word that a Rand is. It does not compile if that changes size.
func stateOf(r *geom.Rand) *uint64 {
	_ = [8]byte([unsafe.Sizeof(*r)]byte{})
	return (*uint64)(unsafe.Pointer(r))
}

func newList(name string, t *schema.Type, n int) List {
	return List{ListHeader: ListHeader{Name: name}, Values: reflect.MakeSlice(reflect.SliceOf(t.Go), n, n)}
}

// span is some entities, and their values of one component, which lie side by side.
type span struct {
	entities []Entity
	values   unsafe.Pointer
}

// spans returns all the values of c, in the order of iteration.
func (w *World) spans(c *component) (spans []span) {
	if len(c.members) > 0 {
		return []span{{c.members, c.values.base}}
	}
	for _, a := range w.archetypes {
		if a.len() > 0 && a.has(c) {
			for _, k := range a.usedChunks() {
				spans = append(spans, span{k.entities[:k.rows], c.columns[k.number()].base})
			}
		}
	}
	return spans
}

// valuesOf returns a slice with shallow copies of the values of c. It uses the memory of
// spare, if that is a slice with room.
func (w *World) valuesOf(c *component, spare reflect.Value) reflect.Value {
	spans := w.spans(c)
	n := 0
	for _, s := range spans {
		n += len(s.entities)
	}
	if spare.IsValid() && spare.Cap() >= n {
		c.Release(spare.UnsafePointer(), spare.Len())
	} else {
		spare = reflect.MakeSlice(reflect.SliceOf(c.Go), n, n+n/8)
	}
	at := 0
	for _, s := range spans {
		c.Copy(c.At(spare.UnsafePointer(), at), s.values, len(s.entities))
		at += len(s.entities)
	}
	return spare.Slice(0, n)
}

// appendRuns appends the places of the holders of c, given that of each chunk's first row.
func (w *World) appendRuns(runs []Run, c *component, firstRows []int) []Run {
	add := func(e Entity, n int) {
		k, row := w.locate(e)
		first := firstRows[k.number()] + row
		if last := len(runs) - 1; last >= 0 && runs[last].First+runs[last].Len == first {
			runs[last].Len += n
		} else {
			runs = append(runs, Run{first, n})
		}
	}
	for _, e := range c.members {
		add(e, 1)
	}
	if !c.pooled {
		for _, s := range w.spans(c) {
			add(s.entities[0], len(s.entities))
		}
	}
	return runs
}

// listedType returns the type of the one value in the resource's list.
func (r *resource) listedType() reflect.Type {
	if r.subsystem != nil {
		return reflect.TypeFor[[]byte]()
	}
	return r.typ
}

func (w *World) resourceList(r *resource) List {
	if r.subsystem != nil {
		return List{ListHeader: ListHeader{Name: r.name, Sum: r.subsystem.Hash()}, Values: reflect.ValueOf([][]byte{r.subsystem.Encode()})}
	}
	list := newList(r.name, r.state, 1)
	r.state.Copy(list.Values.UnsafePointer(), r.value, 1)
	list.Fresh = w.hashResource(r) == r.zero
	w.hasher.Reset()
	return list
}

func (ch *typedChannel[T]) list() List {
	list := List{
		ListHeader: ListHeader{Name: ch.name, Batch: len(ch.queue.Batch())},
		Values:     reflect.ValueOf(append([]T(nil), ch.pending()...)),
	}
	list.Unread = ch.appendUnread(nil)
	return list
}
