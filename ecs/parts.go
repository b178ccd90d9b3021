package ecs

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/geom"
	"github.com/shoal/shoal/internal/layout"
	"github.com/shoal/shoal/internal/parts"
)

func (w stage) Disassemble() *parts.World {
	w.syncSystems("Snapshot")
	w.registerOwn()
	p := &parts.World{Seed: w.seed, Issued: uint64(w.ids.issued), Entities: make([]uint64, 0, w.Len())}
	for _, e := range w.ids.free {
		p.Free = append(p.Free, e.bits)
	}
	rowOf := make([]uint32, w.ids.issued)
	for _, a := range w.archetypes {
		for _, k := range a.usedChunks() {
			for _, e := range k.entities[:k.rows] {
				rowOf[e.Index()] = uint32(len(p.Entities))
				p.Entities = append(p.Entities, e.bits)
			}
		}
	}
	for _, c := range w.components {
		p.Lists[parts.Component] = append(p.Lists[parts.Component], w.listOf(c, rowOf))
	}
	for _, r := range w.resources {
		if r.state != nil {
			list := newList(r.name, r.state, 1)
			r.state.Copy(list.Values.UnsafePointer(), r.value, 1)
			p.Lists[parts.Resource] = append(p.Lists[parts.Resource], list)
		}
	}
	for _, ch := range w.channels {
		p.Lists[parts.Events] = append(p.Lists[parts.Events], ch.(portable).list())
	}
	for _, s := range w.streams {
		if s.rand != w.streamStart(s.name) {
			p.Streams = append(p.Streams, parts.Stream{System: s.name, State: *stateOf(&s.rand)})
		}
	}
	return p
}

func (w stage) ResourceNames() (names []string) {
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

func newList(name string, t *layout.Type, n int) parts.List {
	return parts.List{Place: parts.Place{Name: name}, Values: reflect.MakeSlice(reflect.SliceOf(t.Go), n, n)}
}

func (w *World) listOf(c *component, rowOf []uint32) parts.List {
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

// portable is a channel's side of Disassemble and Assemble.
type portable interface {
	list() parts.List
	fill(parts.List)
}

func (ch *typedChannel[T]) list() parts.List {
	list := parts.List{
		Place:  parts.Place{Name: ch.name, Batch: len(ch.queue.Batch())},
		Values: reflect.ValueOf(append([]T(nil), ch.pending()...)),
	}
	for _, r := range ch.receivers {
		if n := r.reader.Len(); n > 0 {
			list.Unread = append(list.Unread, parts.Unread{System: r.name, Count: n})
		}
	}
	return list
}

func (ch *typedChannel[T]) fill(list parts.List) {
	ch.queue.Reset(list.Values.Interface().([]T), list.Batch)
	for _, u := range list.Unread {
		if i, ok := findByName(ch.receivers, u.System); ok {
			ch.receivers[i].reader.Rewind(u.Count)
		}
	}
}

func (w stage) Assemble(p *parts.World) error {
	w.syncSystems("Restore")
	w.registerOwn()
	sets, err := w.checkParts(p)
	if err != nil {
		return err
	}

	// Nothing can fail from here on. Empty the world, place the entities, and fill in the values.
	w.Restore(&Snapshot{world: w.World, chunkEpoch: w.chunkEpoch, seed: p.Seed})
	w.assembleEntities(p, sets)
	for _, list := range p.Lists[parts.Component] {
		c := w.componentNamed(list.Name)
		values := list.Values.UnsafePointer()
		for i, row := range list.Rows {
			e := Entity{p.Entities[row]}
			if c.pooled {
				c.poolAdd(e)
			}
			if c.Size > 0 {
				c.Assign(c.find(e, true), c.At(values, i))
			}
		}
	}
	for _, list := range p.Lists[parts.Resource] {
		i, _ := findByName(w.resources, list.Name)
		w.resources[i].state.Copy(w.resources[i].value, list.Values.UnsafePointer(), 1)
	}
	for _, list := range p.Lists[parts.Events] {
		i, _ := findByName(w.channels, list.Name)
		w.channels[i].(portable).fill(list)
	}
	for _, s := range p.Streams {
		*stateOf(&w.stream(s.System).rand) = s.State
	}
	w.indexLabels()
	w.indexUUIDs()
	return nil
}

func (w *World) assembleEntities(p *parts.World, sets []*componentSet) {
	w.ids.issued = int(p.Issued)
	w.growRecords(w.ids.issued)
	for _, bits := range p.Free {
		w.ids.free = append(w.ids.free, Entity{bits})
	}
	for i, s := range sets {
		if s.archetype == nil {
			s.archetype = w.archetypeOf(s.components())
		}
		k, row, _ := s.archetype.extend(1)
		k.entities[row] = Entity{p.Entities[i]}
		k.updateRecords(w.records, row, 1)
	}
}
