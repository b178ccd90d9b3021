package ecs

import (
	"fmt"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// Snapshot is a copy of all that [World.Hash] covers. The zero value is ready for
// [World.Snapshot]. Reusing one reuses its memory: if no component or resource
// holds a pointer, slice or map, neither taking nor restoring it allocates.
//
// The copy is deep. What two pointers or maps share stays shared, but slices of
// one array, or a pointer into another value, come apart. Strings, funcs, channels
// and fields tagged `ecs:"-"` are copied as Go's = would.
type Snapshot struct {
	world      *World
	chunkEpoch int
	seed       uint64
	records    []record
	free       []Entity
	tables     []savedTable
	resources  []savedValues
	subsystems []savedSubsystem
	channels   []savedChannel
	streams    []stream
	kept       keptLists
	deep       int // bytes that the values lead to
}

// savedTable is the rows of an archetype or a pool.
type savedTable struct {
	archetype *archetype
	pooled    *component
	entities  []Entity
	arrays    []savedValues
}

type savedValues struct {
	*schema.Type
	base     unsafe.Pointer
	len, cap int
}

// reset makes room for n values of type t, and leaves them unset.
func (v *savedValues) reset(t *schema.Type, n int) {
	if v.Type != t || n > v.cap {
		v.Type = t
		v.cap = n + n/8
		v.base = t.Alloc(v.cap)
	} else {
		t.Release(v.base, v.len)
	}
	v.len = n
}

// extendByOne lengthens list by one, keeping what an earlier use left there.
func extendByOne[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, *new(T))
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// Snapshot copies the world into s. Like Restore, it is a sync point, and it panics
// inside a query, or a system that did not ask for the whole world.
func (w *World) Snapshot(s *Snapshot) {
	w.syncSystems("Snapshot")
	defer w.cloner.Reset()
	s.world = w
	s.chunkEpoch = w.chunkEpoch
	s.seed = w.seed
	s.kept = w.kept
	s.records = append(s.records[:0], w.records[:w.ids.issued]...)
	s.free = append(s.free[:0], w.ids.free...)

	// Each list is refilled in place, so that its items reuse their own memory too.
	s.tables = s.tables[:0]
	s.resources = s.resources[:0]
	s.subsystems = s.subsystems[:0]
	s.channels = s.channels[:0]
	s.streams = s.streams[:0]

	// The components. One cloner copies all, so that what values share stays shared.
	for _, a := range w.archetypes {
		if a.len() > 0 {
			extendByOne(&s.tables).saveArchetype(a)
		}
	}
	for _, c := range w.pools {
		if len(c.members) > 0 {
			extendByOne(&s.tables).savePool(w, c)
		}
	}

	// Then the resources, events and random numbers.
	for _, r := range w.resources {
		if r.state != nil {
			v := extendByOne(&s.resources)
			v.reset(r.state, 1)
			w.cloner.Clone(r.state, v.base, r.value, 1)
		} else if r.subsystem != nil {
			saved := extendByOne(&s.subsystems)
			*saved = savedSubsystem{r, r.subsystem.snapshot(saved.copied)}
		}
	}
	for _, ch := range w.channels {
		saved := extendByOne(&s.channels)
		*saved = ch.save(w, *saved)
	}
	for _, stream := range w.streams {
		s.streams = append(s.streams, *stream)
	}
	s.deep = w.cloner.Bytes()
}

func (t *savedTable) saveArchetype(a *archetype) {
	t.archetype = a
	t.pooled = nil
	t.entities = t.entities[:0]
	t.arrays = t.arrays[:0]
	for _, c := range a.sized {
		extendByOne(&t.arrays).reset(c.Type, a.len())
	}
	for _, k := range a.usedChunks() {
		for i, v := range t.arrays {
			a.world.cloner.Clone(v.Type, v.At(v.base, len(t.entities)), k.arrays[i], k.rows)
		}
		t.entities = append(t.entities, k.entities[:k.rows]...)
	}
}

func (t *savedTable) savePool(w *World, c *component) {
	t.archetype = nil
	t.pooled = c
	t.entities = append(t.entities[:0], c.members...)
	t.arrays = t.arrays[:0]
	v := extendByOne(&t.arrays)
	v.reset(c.Type, len(t.entities))
	w.cloner.Clone(c.Type, v.base, c.values.base, len(t.entities))
}

// Restore makes the world what it was when s was taken, and leaves s as it is.
// Handles, queries and pointers to resources stay good. No hook is called. The
// receivers of per-frame systems lose the unread events that were sent after s was
// taken, and all of them if s is of another world.
//
// The snapshot may be of another world, if the two agree on the name and storage
// of the components that they share, and this one has the other's subsystems. If not,
// or if s is empty, Restore panics and restores nothing.
func (w *World) Restore(s *Snapshot) {
	w.syncSystems("Restore")
	if s.world == nil {
		panic("ecs: Restore was given an empty Snapshot: fill it with World.Snapshot first")
	}
	if s.world != w {
		w.adopt(s)
	}
	w.restoreStores(s)
	w.moveStandIns()
	w.restoreSubsystems(s.subsystems)
	w.restoreKept(s.kept)
}

// Restores returns how many times the state has been replaced, by [World.Restore] or
// [World.Import]. A cache outside the world is stale once this changes. It is no part of
// the state, so it must not change the result of a tick.
func (w *World) Restores() uint64 { return w.restores }

// restoreStores restores all but the subsystems.
func (w *World) restoreStores(s *Snapshot) {
	defer w.cloner.Reset()
	w.restores++
	w.kept = keptLists{}
	w.restoreEntities(s)

	// A resource that the snapshot lacks goes back to its defaults.
	for _, r := range w.resources {
		if r.state != nil {
			r.state.Zero(r.value, 1)
			r.state.FillDefaults(r.value)
		}
	}
	for _, v := range s.resources {
		r := w.resource(v.Go)
		w.cloner.Clone(r.state, r.value, v.base, 1)
	}

	// What the observers have yet to read is set aside before the queues are replaced.
	for _, saved := range s.channels {
		saved.noteUnread(w)
	}
	for _, ch := range w.channels {
		ch.empty()
	}
	for _, saved := range s.channels {
		saved.restore(w)
	}

	// A stream that the snapshot lacks starts afresh.
	w.seed = s.seed
	for _, stream := range w.streams {
		stream.rand = w.streamStart(stream.name)
	}
	for _, saved := range s.streams {
		w.stream(saved.name).rand = saved.rand
	}

	// The indexes are not copied, but made from the components.
	w.indexLabels()
	w.indexUUIDs()
}

// adopt registers the types of another world's snapshot.
func (w *World) adopt(s *Snapshot) {
	if w.convert == nil {
		w.convert = s.world.convert
	}
	for _, c := range s.world.components {
		if !c.standIn {
			w.register(c.Go, Named(c.name), c.config().storage)
		}
	}
	for _, v := range s.resources {
		if w.resource(v.Go).state == nil {
			panic(fmt.Sprintf("ecs: resource %v is in the snapshot, but was given to Provide here: set both worlds up alike", v.Go))
		}
	}
	for _, saved := range s.subsystems {
		if r := w.findResource(saved.typ); r == nil || r.subsystem == nil {
			panic(fmt.Sprintf("ecs: subsystem %v is in the snapshot, but was not given to ProvideSubsystem here: set both worlds up alike", saved.typ))
		}
	}
}

func (w *World) restoreEntities(s *Snapshot) {
	for _, a := range w.archetypes {
		a.empty()
	}
	for _, c := range w.pools {
		c.emptyPool()
	}
	if len(s.records) > len(w.records) {
		w.growRecords(len(s.records))
	}

	// The saved records hold chunk numbers. They can be copied whole if those numbers
	// still hold; otherwise each restored chunk writes its own.
	kept := 0
	renumbered := s.world != w || s.chunkEpoch != w.chunkEpoch
	if !renumbered {
		kept = copy(w.records, s.records)
	}
	clear(w.records[kept:max(kept, w.ids.issued)])
	w.ids.issued = len(s.records)
	w.ids.free = append(w.ids.free[:0], s.free...)
	tables := w.wakeTables(s.tables)
	for i := range tables {
		if t := &tables[i]; t.pooled != nil {
			t.restorePool(w, s.world)
		} else {
			t.restoreArchetype(w, renumbered)
		}
	}
}

func (t *savedTable) restoreArchetype(w *World, renumbered bool) {
	a := t.archetype
	if a.world != w {
		var components []*component
		for _, c := range a.components {
			components = append(components, w.counterpartOf(c, a.world))
		}
		a = w.archetypeOf(components)
	}
	for from := 0; from < len(t.entities); {
		k, row, count := a.extend(len(t.entities) - from)
		copy(k.entities[row:row+count], t.entities[from:])
		for i, v := range t.arrays {
			w.cloner.Clone(a.sized[i].Type, k.value(i, row), v.At(v.base, from), count)
		}
		if renumbered {
			k.place(w.records, row, t.entities[from:from+count])
		}
		from += count
	}
}

func (t *savedTable) restorePool(w, from *World) {
	c := w.counterpartOf(t.pooled, from)
	c.fillPool(t.entities, w.records)
	w.cloner.Clone(c.Type, c.values.base, t.arrays[0].base, len(t.entities))
}
