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
	w.syncSystems("Export")
	w.registerOwn()
	p := &Contents{Seed: w.seed, Issued: uint64(w.ids.issued), Entities: make([]Entity, 0, w.Len()), Free: slices.Clone(w.ids.free)}
	rowOf := make([]uint32, w.ids.issued)
	for _, a := range w.archetypes {
		for _, k := range a.usedChunks() {
			for _, e := range k.entities[:k.rows] {
				rowOf[e.Index()] = uint32(len(p.Entities))
				p.Entities = append(p.Entities, e)
			}
		}
	}
	for _, c := range w.components {
		p.Lists[ComponentList] = append(p.Lists[ComponentList], w.listOf(c, rowOf))
	}
	for _, r := range w.resources {
		if r.isState() {
			p.Lists[ResourceList] = append(p.Lists[ResourceList], r.list())
		}
	}
	for _, ch := range w.channels {
		p.Lists[EventList] = append(p.Lists[EventList], ch.list())
	}
	for _, s := range w.streams {
		if s.rand != w.streamStart(s.name) {
			p.Streams = append(p.Streams, RandState{System: s.name, State: *stateOf(&s.rand)})
		}
	}
	return p
}

// ResourceNames returns the names of the resources that have been asked for or provided,
// sorted.
func (w *World) ResourceNames() (names []string) {
	for _, r := range w.resources {
		names = append(names, r.name)
	}
	return names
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

func (w *World) listOf(c *component, rowOf []uint32) List {
	type run struct {
		entities []Entity
		values   unsafe.Pointer
	}
	runs := []run{{c.members, c.values.base}}
	n := len(c.members)
	for _, a := range w.archetypes {
		if a.has(c) {
			for _, k := range a.usedChunks() {
				runs = append(runs, run{k.entities[:k.rows], c.columns[k.number()].base})
				n = n + k.rows
			}
		}
	}
	list := newList(c.name, c.Type, n)
	list.Rows = make([]uint32, 0, n)
	for _, r := range runs {
		if len(r.entities) > 0 {
			c.Copy(c.At(list.Values.UnsafePointer(), len(list.Rows)), r.values, len(r.entities))
		}
		for _, e := range r.entities {
			list.Rows = append(list.Rows, rowOf[e.Index()])
		}
	}
	return list
}

// listedType returns the type of the one value in the resource's list.
func (r *resource) listedType() reflect.Type {
	if r.subsystem != nil {
		return reflect.TypeFor[[]byte]()
	}
	return r.typ
}

func (r *resource) list() List {
	if r.subsystem != nil {
		return List{ListHeader{Name: r.name}, reflect.ValueOf([][]byte{r.subsystem.Encode()})}
	}
	list := newList(r.name, r.state, 1)
	r.state.Copy(list.Values.UnsafePointer(), r.value, 1)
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

func (ch *typedChannel[T]) fill(list List) {
	ch.reset(list.Values.Interface().([]T), list.Batch, list.Unread)
}

// Import replaces the world's state as [World.Restore] does, and takes over what the values
// lead to. A type that has no list is left empty, or zero. If the contents do not make a
// sound world, Import says why and changes nothing.
func (w *World) Import(p *Contents) error {
	w.syncSystems("Import")
	w.registerOwn()
	sets, err := w.checkContents(p)
	if err != nil {
		return err
	}
	subsystems, err := w.decodeSubsystems(p.Lists[ResourceList])
	if err != nil {
		return err
	}

	// Nothing can fail from here on. Empty the world, place the entities, and fill in the values.
	w.restoreStores(&Snapshot{world: w, chunkEpoch: w.chunkEpoch, seed: p.Seed})
	w.importEntities(p, sets)
	for _, list := range p.Lists[ComponentList] {
		c := w.componentNamed(list.Name)
		values := list.Values.UnsafePointer()
		for i, row := range list.Rows {
			e := p.Entities[row]
			if c.pooled {
				c.poolAdd(e)
			}
			if c.Size > 0 {
				c.Assign(c.find(e, true), c.At(values, i))
			}
		}
	}
	for _, list := range p.Lists[ResourceList] {
		i, _ := findByName(w.resources, list.Name)
		if r := w.resources[i]; r.state != nil {
			r.state.Copy(r.value, list.Values.UnsafePointer(), 1)
		}
	}
	for _, list := range p.Lists[EventList] {
		i, _ := findByName(w.channels, list.Name)
		w.channels[i].fill(list)
	}
	for _, s := range p.Streams {
		*stateOf(&w.stream(s.System).rand) = s.State
	}
	w.indexLabels()
	w.indexUUIDs()
	w.restoreSubsystems(subsystems)
	return nil
}

func (w *World) importEntities(p *Contents, sets []*componentSet) {
	w.ids.issued = int(p.Issued)
	w.growRecords(w.ids.issued)
	w.ids.free = append(w.ids.free, p.Free...)
	for i, s := range sets {
		if s.archetype == nil {
			s.archetype = w.archetypeOf(s.components())
		}
		k, row, _ := s.archetype.extend(1)
		k.entities[row] = p.Entities[i]
		k.updateRecords(w.records, row, 1)
	}
}
