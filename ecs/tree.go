package ecs

import (
	"fmt"
	"iter"
	"reflect"
)

// family links an entity to its parent, and to its children, which form a list.
// It is a pooled component, so that archetypes do not split and snapshots need
// no code for it. An entity has one only while it has a parent or a child.
type family struct{ parent, first, last, previous, next Entity }

// StableName keeps the name clear of a game's own.
func (family) StableName() string { return "ecs.family" }

// Tree links parents and children. Despawning an entity despawns all that is
// below it. Changing a link is a structural change, so any system may read them.
type Tree struct {
	scope *scope
	links *commandBuffer[Entity]
}

// TreeOf returns the scope's handle on parents and children.
func TreeOf(s Scope) *Tree {
	return handle(s, func(s *scope) *Tree {
		w := s.world
		w.register(reflect.TypeFor[family](), Sparse)
		return &Tree{s, newCommandBuffer(func(child Entity, parent *Entity) { w.link(child, *parent) })}
	})
}

// Attach makes child the last child of parent. It does nothing if either is dead
// when the change is applied, and panics if it would make a cycle.
func (t *Tree) Attach(child, parent Entity) {
	t.scope.mustBeSerial("Tree.Attach", "Task.Later")
	if parent != (Entity{}) {
		t.links.submit(t.scope, child, parent)
	}
}

// Detach takes child from its parent, if it has one. It keeps its own children.
func (t *Tree) Detach(child Entity) {
	t.scope.mustBeSerial("Tree.Detach", "Task.Later")
	t.links.submit(t.scope, child, Entity{})
}

// Parent returns the parent of e, or the zero Entity.
func (t *Tree) Parent(e Entity) Entity {
	if f := t.scope.world.family(e); f != nil {
		return f.parent
	}
	return Entity{}
}

// Children yields the children of e, in the order that they were attached.
// Structural changes made in the loop wait for its end.
func (t *Tree) Children(e Entity) iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		w := t.scope.world
		t.scope.beginDefer()
		if f := w.family(e); f != nil {
			for child := f.first; child != (Entity{}) && yield(child); {
				child = w.family(child).next
			}
		}
		t.scope.endDefer()
	}
}

// AppendFamily appends e, if it is alive, and all its descendants: each parent
// before its children.
func (t *Tree) AppendFamily(dst []Entity, e Entity) []Entity {
	if !t.scope.world.Alive(e) {
		return dst
	}
	return t.scope.world.appendFamily(dst, e)
}

func (w *World) family(e Entity) *family { return internalValue[family](w.families, e) }

// internalValue returns e's value of a component of this package, which may not be in use.
func internalValue[T any](c *component, e Entity) *T {
	if c == nil {
		return nil
	}
	return (*T)(c.find(e, false))
}

// ensureInternal is internalValue, but gives a living entity the zero value if it has none.
func ensureInternal[T any](c *component, e Entity) *T {
	value := internalValue[T](c, e)
	if value == nil {
		value = (*T)(c.poolAdd(e))
		*value = *new(T)
	}
	return value
}

// appendFamily appends e and its descendants, breadth first, with dst as the queue.
func (w *World) appendFamily(dst []Entity, e Entity) []Entity {
	dst = append(dst, e)
	for i := len(dst) - 1; i < len(dst); i++ {
		if f := w.family(dst[i]); f != nil {
			for child := f.first; child != (Entity{}); child = w.family(child).next {
				dst = append(dst, child)
			}
		}
	}
	return dst
}

// link attaches child to parent, or only detaches it if parent is no entity.
func (w *World) link(child, parent Entity) {
	if parent == (Entity{}) {
		w.unlink(child)
		return
	}
	if !w.Alive(child) || !w.Alive(parent) {
		return
	}
	if w.isAtOrAbove(child, parent) {
		panic(fmt.Sprintf("ecs: attaching %v to %v would make a cycle: detach %[2]v first", child, parent))
	}
	w.unlink(child)
	ensureInternal[family](w.families, child)
	above := ensureInternal[family](w.families, parent)
	f := w.family(child) // adding the parent's may have moved it
	f.parent = parent
	f.previous = above.last
	if above.last == (Entity{}) {
		above.first = child
	} else {
		w.family(above.last).next = child
	}
	above.last = child
}

// isAtOrAbove reports whether a is b or an ancestor of it.
func (w *World) isAtOrAbove(a, b Entity) bool {
	if f := w.family(a); f == nil || f.first == (Entity{}) {
		return a == b
	}
	for f := w.family(b); a != b && f != nil; f = w.family(b) {
		b = f.parent
	}
	return a == b
}

func (w *World) unlink(child Entity) {
	f := w.family(child)
	if f == nil || f.parent == (Entity{}) {
		return
	}
	parent := f.parent
	above := w.family(parent)
	if f.previous == (Entity{}) {
		above.first = f.next
	} else {
		w.family(f.previous).next = f.next
	}
	if f.next == (Entity{}) {
		above.last = f.previous
	} else {
		w.family(f.next).previous = f.previous
	}
	f.parent = Entity{}
	f.previous = Entity{}
	f.next = Entity{}

	// An entity with no links left loses the component.
	for _, e := range [...]Entity{child, parent} {
		if *w.family(e) == (family{}) {
			w.families.poolRemove(e)
		}
	}
}
