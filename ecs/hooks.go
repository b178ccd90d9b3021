package ecs

import (
	"slices"
	"unsafe"
)

// OnAdd calls hook whenever an entity gains a T, spawns included, once the value
// is in place. Overwriting a T does not call it.
//
// Hooks of every kind run on one thread, in the order that they were added, as
// the change is applied. They use handles made from the world. The structural
// changes that they make wait behind those already made through such handles, and
// come before the next of any system. [World.Restore] calls no hooks.
func OnAdd[T any](w *World, hook func(e Entity, value *T)) {
	w.onAdd(componentOf[T](enter(w).world), func(e Entity, p unsafe.Pointer) { hook(e, (*T)(p)) })
}

func (w *World) onAdd(c *component, hook func(Entity, unsafe.Pointer)) {
	c.added = append(c.added, hook)
	for _, a := range w.archetypes {
		a.hasAddHooks = a.hasAddHooks || a.has(c)
	}
}

// OnRemove calls hook just before an entity loses its T, despawns included. The
// entity is still whole. See [OnAdd] for what a hook may do.
func OnRemove[T any](w *World, hook func(e Entity, value *T)) {
	w.onRemove(componentOf[T](enter(w).world), func(e Entity, p unsafe.Pointer) { hook(e, (*T)(p)) })
}

func (w *World) onRemove(c *component, hook func(Entity, unsafe.Pointer)) {
	c.removed = append(c.removed, hook)
	for _, a := range w.archetypes {
		a.hasRemoveHooks = a.hasRemoveHooks || a.has(c)
	}
	if c.pooled {
		w.watchPool(c)
	}
}

// watchPool has the members of a pool despawned one at a time.
func (w *World) watchPool(c *component) {
	if !slices.Contains(w.watchedPools, c) {
		w.watchedPools = insertByName(w.watchedPools, c)
	}
}

// OnDespawn calls hook just before any entity is despawned, and before its
// [OnRemove] hooks. The entity is still whole, and so are its parent, children
// and labels. See [OnAdd] for what a hook may do. It makes every despawn go one at
// a time, where an OnRemove hook costs only the entities that have its component.
func OnDespawn(w *World, hook func(e Entity)) {
	enter(w)
	w.despawnHooks = append(w.despawnHooks, hook)
}

// notify calls hooks with e's value, if it has one.
func (c *component) notify(hooks []func(Entity, unsafe.Pointer), e Entity) {
	for _, hook := range hooks {
		if p := c.find(e, true); p != nil {
			hook(e, p)
		}
	}
}
