package schema

import (
	"reflect"
	"unsafe"
)

// Role is a set of the things that a [Visitor] can look for.
type Role uint8

// The roles.
const (
	Entities Role = 1 << iota
	Assets
	Strings
)

func roleOf(t *Type) Role {
	switch {
	case t.Kind == Entity:
		return Entities
	case t.Kind == String:
		return Strings
	case t.Kind == Uint && t.Go.Implements(reflect.TypeFor[interface{ IsAssetID() }]()):
		return Assets
	}
	return 0
}

// spreadRoles sets Reaches. Types form cycles, so it goes round until nothing changes.
func (d draftSet) spreadRoles() {
	for changed := true; changed; {
		changed = false
		for _, t := range d {
			reaches := t.Role | t.Key.reaches() | t.Elem.reaches()
			if t.Kind == Interface {
				reaches = Entities | Assets | Strings
			}
			for _, f := range t.Fields {
				if !f.Transient {
					reaches |= f.Type.Reaches
				}
			}
			changed = changed || reaches != t.Reaches
			t.Reaches = reaches
		}
	}
}

func (t *Type) reaches() Role {
	if t == nil {
		return 0
	}
	return t.Reaches
}

// Visitor finds the entities, assets or strings in the state of values, also behind
// pointers and in slices, maps and interfaces. The order never depends on an address.
type Visitor struct {
	// Roles is what to look for.
	Roles Role
	// Visit is given the role and the address of each one found, and may change it.
	Visit func(role Role, p unsafe.Pointer)

	seen   identities
	hasher Hasher
}

// Reset forgets what has been visited. Until then, a thing that is shared is visited once.
func (v *Visitor) Reset() { v.seen.truncate(0) }

// Walk visits what the n values at p hold. It writes maps and interfaces back.
func (v *Visitor) Walk(t *Type, p unsafe.Pointer, n int) {
	if t.Reaches&v.Roles == 0 {
		return
	}
	for i := range n {
		v.walk(t, t.At(p, i))
	}
}

func (v *Visitor) walk(t *Type, p unsafe.Pointer) {
	switch t.Kind {
	case Struct:
		for _, f := range t.Fields {
			if !f.Transient {
				v.Walk(f.Type, unsafe.Add(p, f.Offset), 1)
			}
		}
	case Array:
		v.Walk(t.Elem, p, t.Len)
	case Pointer, Slice:
		if id := t.target(p); v.isNew(id) {
			v.Walk(t.Elem, id.at, id.len)
		}
	case Map:
		if v.isNew(t.target(p)) {
			v.walkMap(t, p)
		}
	case Interface:
		if held, value := t.unbox(p); held != nil {
			v.Walk(held, value, 1)
			t.Value(p).Set(held.Value(value))
		}
	default:
		v.Visit(t.Role, p)
	}
}

// walkMap fills the map afresh, since its keys may change.
func (v *Visitor) walkMap(t *Type, p unsafe.Pointer) {
	m, entries := t.Value(p), v.hasher.sortedEntries(t, p)
	m.Clear()
	for _, e := range entries {
		v.Walk(t.Key, e.key, 1)
		v.Walk(t.Elem, e.value, 1)
		m.SetMapIndex(t.Key.Value(e.key), t.Elem.Value(e.value))
	}
}

func (v *Visitor) isNew(id identity) bool {
	if id.at == nil {
		return false
	}
	_, isNew := v.seen.add(id)
	return isNew
}
