package netplay

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/input"
	"github.com/shoal/shoal/netplay/internal/wire"
)

// OnChange calls a function after each tick in which a T has come, changed or gone,
// as to refresh a HUD. T must already be declared with [Component] or [Resource].
// The entity is zero for a resource, and the value is nil when it has gone.
//
// It works alike on a client, a host and alone, and does nothing on a dedicated
// server. The function must not change the world, or keep the pointer.
func OnChange[T any](changed func(e ecs.Entity, value *T)) app.Plugin {
	return withMatch(func(m *match) error {
		w := &watcher[T]{changed: changed, seen: map[ecs.Entity][]wire.Cell{}}
		var look func()
		for _, k := range m.kinds {
			if k.store != nil && k.store.Info().Type == reflect.TypeFor[T]() {
				w.layout, w.nodes, look = k.layout, ecs.NodesOf[watched[T]](m.world), w.lookAtAll
			} else if k.name == "resource "+nameOf[T]() {
				value := ecs.ReadResource[T](m.world)
				w.layout, look = k.layout, func() { w.look(ecs.Entity{}, value) }
			}
		}
		if look == nil {
			return fmt.Errorf("%v is not replicated: declare it with netplay.Component or netplay.Resource before OnChange", reflect.TypeFor[T]())
		}
		event.Subscribe(m.app.Bus(), func(app.Ticked) {
			if m.session.Role != Dedicated {
				look()
			}
		})
		return nil
	})
}

type watched[T any] struct {
	Entity ecs.Entity
	Value  *T `ecs:"read"`
}

type watcher[T any] struct {
	layout  *wire.Layout
	nodes   *ecs.Nodes[watched[T]]
	changed func(ecs.Entity, *T)
	seen    map[ecs.Entity][]wire.Cell
	order   []ecs.Entity // the keys of seen, oldest first
}

func (w *watcher[T]) look(e ecs.Entity, value *T) {
	cells, known := w.seen[e]
	if !known {
		cells = make([]wire.Cell, w.layout.Len())
		w.seen[e], w.order = cells, append(w.order, e)
	}
	if w.layout.Load(cells, wire.At(value), nil) || !known {
		w.changed(e, value)
	}
}

func (w *watcher[T]) lookAtAll() {
	w.order = slices.DeleteFunc(w.order, func(e ecs.Entity) bool {
		_, stays := w.nodes.Get(e)
		if !stays {
			delete(w.seen, e)
			w.changed(e, nil)
		}
		return !stays
	})
	for n := range w.nodes.All() {
		w.look(n.Entity, n.Value)
	}
}

// Hash returns a hash of the world's replicated state, quantized, and without what
// is [OwnerOnly]. A client that has caught up, and sees everything, has the server's.
// Call it between ticks. It is 0 for a game that does not use [Plugin].
func Hash(w *ecs.World) (sum uint64) {
	if !ecs.HasResource[match](w) {
		return 0
	}
	m := ecs.ResourceOf[match](w)
	m.seal(ecs.ResourceOf[input.Map](w))
	replicated := ecs.ReaderOf[Replicated](w)
	onServer := func(e ecs.Entity) ecs.Entity {
		if !replicated.Has(e) {
			return ecs.Entity{}
		} else if m.client != nil {
			return m.client.toServer(e)
		}
		return e
	}
	hash := func(e ecs.Entity) uint64 {
		data := binary.AppendUvarint(nil, onServer(e).Bits())
		for _, k := range m.kinds {
			if v := k.valueOf(e); v.Exists() && !k.ownerOnly {
				k.layout.Load(k.scratch, v, onServer)
				k.layout.Quantize(k.scratch, k.scratch, k.step)
				data = k.layout.AppendDelta(append(data, k.name...), make([]wire.Cell, len(k.scratch)), k.scratch)
			}
		}
		return xxh3.Hash(data)
	}
	for n := range ecs.NodesOf[watched[Replicated]](w).All() {
		sum += hash(n.Entity)
	}
	return sum + hash(ecs.Entity{})
}

// valueOf returns the value of an entity. Resources belong to the zero entity.
func (k *kind) valueOf(e ecs.Entity) wire.Value {
	if (k.store == nil) != (e == ecs.Entity{}) {
		return wire.Value{}
	}
	return k.read(e)
}
