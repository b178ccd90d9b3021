package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// resource is the world's one value of a type. It never moves. One that is as it started
// counts as absent, so that merely asking for it does not change the hash.
type resource struct {
	typ   reflect.Type
	name  string
	value unsafe.Pointer
	state *schema.Type  // nil if it was provided
	zero  schema.Digest // the hash of the value that it starts with

	subsystem  subsystem  // nil unless it was provided as one
	dataHasher DataHasher // nil unless that is one
}

func (r *resource) key() string { return r.name }

// isState reports whether the resource is inside the simulation.
func (r *resource) isState() bool { return r.state != nil || r.subsystem != nil }

// ResourceOf returns the world's one T, and declares a write of it. It starts as
// the zero value with its defaults (see [WithDefaults]), is hashed and snapshotted like a
// component, and stays at one address for the life of the world.
func ResourceOf[T any](s Scope) *T { return resourceOf[T](s, true) }

// ReadResource is [ResourceOf], declared as a read: do not write through it.
func ReadResource[T any](s Scope) *T { return resourceOf[T](s, false) }

func resourceOf[T any](from Scope, write bool) *T {
	s := enter(from)
	r := s.world.resource(reflect.TypeFor[T]())
	s.declare(r, r.name, write)
	return (*T)(r.value)
}

// Provide makes value the world's T, as a resource outside the simulation: a
// device, a draw list, a cache. It is neither hashed nor snapshotted, so nothing
// in it may change the result of a tick. Provide panics if T was already asked
// for or provided.
func Provide[T any](w *World, value *T) { w.provide(reflect.TypeFor[T](), unsafe.Pointer(value), nil) }

func (w *World) provide(typ reflect.Type, value unsafe.Pointer, sub subsystem) {
	enter(w)
	if w.findResource(typ) != nil {
		panic(fmt.Sprintf("ecs: resource %v is already in use: call Provide once, before anything asks for it", typ))
	}
	if value == nil {
		panic(fmt.Sprintf("ecs: Provide was given a nil *%v: give it a value", typ))
	}
	r := &resource{typ: typ, name: typ.String(), value: value, subsystem: sub}
	if sub != nil {
		r.name = w.newResourceName(typ)
		w.wakeResource(r)
	}
	w.resources = insertByName(w.resources, r)
}

// HasResource reports whether a T has been provided or asked for. It declares
// nothing.
func HasResource[T any](s Scope) bool {
	return enter(s).world.findResource(reflect.TypeFor[T]()) != nil
}

func (w *World) findResource(typ reflect.Type) *resource {
	for _, r := range w.resources {
		if r.typ == typ {
			return r
		}
	}
	return nil
}

func (w *World) resource(typ reflect.Type) *resource {
	if r := w.findResource(typ); r != nil {
		return r
	}
	r := &resource{typ: typ, name: w.newResourceName(typ), state: schema.Of(typ)}
	r.value = r.state.Alloc(1)
	r.state.FillDefaults(r.value)
	r.zero = w.hashResource(r)
	w.hasher.Reset()
	w.wakeResource(r)
	w.resources = insertByName(w.resources, r)
	return r
}

// newResourceName returns the stable name of a type that is joining the simulation.
func (w *World) newResourceName(typ reflect.Type) string {
	name := schema.Of(typ).StableName()
	if name == "" {
		panic(fmt.Sprintf("ecs: %v cannot be a resource: declare a named type for it, such as a struct", typ))
	}
	if i, ok := findByName(w.resources, name); ok {
		panic(fmt.Sprintf("ecs: resources %v and %v are both named %q: give one a method StableName() string",
			w.resources[i].typ, typ, name))
	}
	return name
}
