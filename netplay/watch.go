package netplay

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/app"
	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/event"
	"github.com/shoal/shoal/netplay/internal/delta"
)

// OnChange calls a function after each tick in which a T has come, changed or gone,
// as to refresh a HUD. T must already be declared with [Component] or [Resource].
// The entity is zero for a resource, and the value is nil when it has gone. Of a
// [PerPlayer] that is [OwnerOnly], only the value of the [Session]'s player counts.
//
// It works alike on a client, a host and alone, and does nothing on a dedicated
// server. The function must not change the world, or keep the pointer.
func OnChange[T any](changed func(e ecs.Entity, value *T)) app.Plugin {
	return withMatch(func(m *match) error {
		k := m.kindOf(reflect.TypeFor[T]())
		if k == nil || k.actorsOnly {
			return notReplicated(nameOf[T]())
		}
		if k.storage == onEntity {
			reader := ecs.ReaderOf[T](m.world)
			m.watch(k, func(e ecs.Entity) { changed(e, reader.Get(e)) })
		} else {
			value := ecs.ReadResource[T](m.world)
			m.watch(k, func(e ecs.Entity) { changed(e, value) })
		}
		return nil
	})
}

// OnDynamicChange is [OnChange] for a component that is known by its store.
func OnDynamicChange(store *ecs.Dynamic, changed func(e ecs.Entity)) app.Plugin {
	return withMatch(func(m *match) error {
		i := m.indexOf("component " + store.Info().Name)
		if i < 0 || m.kinds[i].actorsOnly {
			return notReplicated(store.Info().Name)
		}
		m.watch(m.kinds[i], changed)
		return nil
	})
}

func notReplicated(name string) error {
	return fmt.Errorf("%s is not replicated: declare it before asking to hear of its changes", name)
}

type entityNode struct{ Entity ecs.Entity }

// watcher compares the values of a kind with what they were a tick ago.
type watcher struct {
	*kind
	changed func(ecs.Entity)
	seen    map[ecs.Entity][]delta.Cell
	order   []ecs.Entity // the keys of seen, oldest first
}

func (m *match) watch(k *kind, changed func(ecs.Entity)) {
	w := &watcher{kind: k, changed: changed, seen: map[ecs.Entity][]delta.Cell{}}
	var holders *ecs.Nodes[entityNode]
	if k.store != nil {
		holders = ecs.NodesOf[entityNode](m.world, k.store.Info().With())
	}
	event.Subscribe(m.app.Bus(), func(app.Ticked) {
		switch {
		case m.session.Role == Dedicated:
		case holders != nil:
			w.checkAll(holders)
		case k.read(ecs.Entity{}).Exists():
			w.check(ecs.Entity{})
		}
	})
}

func (w *watcher) check(e ecs.Entity) {
	cells, known := w.seen[e]
	if !known {
		cells = make([]delta.Cell, w.layout.Len())
		w.seen[e] = cells
		w.order = append(w.order, e)
	}
	if w.layout.Load(cells, w.read(e), nil) || !known {
		w.changed(e)
	}
}

func (w *watcher) checkAll(holders *ecs.Nodes[entityNode]) {
	w.order = slices.DeleteFunc(w.order, func(e ecs.Entity) bool {
		gone := !w.read(e).Exists()
		if gone {
			delete(w.seen, e)
			w.changed(e)
		}
		return gone
	})
	for n := range holders.All() {
		w.check(n.Entity)
	}
}
