package ecs

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
)

// usageTracker follows what a world has ever used, so that a tick need not look at the rest: a game
// uses few of the engine's components and events. Nothing is ever taken back. After a restore
// everything counts as used, since the state may come from anywhere.
type usageTracker struct {
	count atomic.Uint64 // of the channels and the components that have come into use

	mu   sync.Mutex // for live, since systems send side by side
	live []channel  // those that have had an event
}

func (t *usageTracker) noteEvent(ch channel) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.live, ch) {
		t.live = append(t.live, ch)
		t.count.Add(1)
	}
}

// noteRows takes in that an archetype is about to have entities.
func (t *usageTracker) noteRows(a *archetype) {
	for _, c := range a.components {
		if !c.held {
			c.held = true
			t.count.Add(1)
		}
	}
}

// liveChannels returns the channels that may hold events. No other system may be running.
func (w *World) liveChannels() []channel {
	if w.restores > 0 {
		return w.channels
	}
	return w.usage.live
}

// UsageVersion returns a number that grows whenever [World.EverUsed] or [Access.EverSent] may have
// become true. Like them it is for writing a scheduler, and not for a system that runs beside others.
func (w *World) UsageVersion() uint64 {
	return uint64(len(w.pools)) + w.usage.count.Load() + min(w.restores, 1)
}

// EverUsed reports whether an entity may ever have had a component of a type, or an event of it
// may ever have been sent. Once true, it stays so. It may only spare work that would do nothing:
// it is no part of the state.
func (w *World) EverUsed(typ reflect.Type) bool {
	return w.everHeld(w.byType[typ]) || slices.ContainsFunc(w.usage.live, func(ch channel) bool { return ch.eventType() == typ })
}

// EverUsed is [World.EverUsed] for the component.
func (d *Dynamic) EverUsed() bool { return d.scope.world.everHeld(d.c) }

// everHeld takes nil for a component that the world does not know.
func (w *World) everHeld(c *component) bool {
	return w.restores > 0 || c != nil && (c.pooled || c.held)
}

// EverSent reports whether an event that the system sends or receives may ever have been sent.
func (a *Access) EverSent() bool {
	live := a.state.world.liveChannels()
	return slices.ContainsFunc(a.state.uses, func(u use) bool {
		ch, isChannel := u.what.(channel)
		return isChannel && slices.Contains(live, ch)
	})
}

// Usage is [World.EverUsed] for a list of types, at the cost of a comparison. The zero value is
// an empty list.
type Usage struct {
	types   []reflect.Type
	used    []bool
	version uint64 // the world's, when used was last brought up to date
}

// Add appends a type to the list.
func (u *Usage) Add(typ reflect.Type) { u.types = append(u.types, typ) }

// EverUsed is [World.EverUsed] for the type at an index.
func (u *Usage) EverUsed(w *World, i int) bool {
	if w.UsageVersion() != u.version || len(u.used) != len(u.types) {
		u.update(w)
	}
	return u.used[i]
}

func (u *Usage) update(w *World) {
	u.version = w.UsageVersion()
	u.used = append(u.used, make([]bool, len(u.types)-len(u.used))...)
	for i, typ := range u.types {
		u.used[i] = u.used[i] || w.EverUsed(typ)
	}
}
