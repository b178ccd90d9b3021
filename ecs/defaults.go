package ecs

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
)

// WithDefaults returns a literal as it would be stored: with its defaults in place of
// its zeros. A struct declares them in its tags:
//
//	type Engine struct {
//		Power float32   `default:"160"`
//		Mount geom.Vec2 `default:"0,8"`
//	}
//
// They are filled in whenever a component is spawned, set or made a prefab, and a field
// that a save lacks takes its own. After that, zero means zero.
//
// A bool tagged `default:"filled"` marks a value whose defaults are in. Setting a copy
// of such a value keeps its zeros. A float tagged `default:"derived"` that was not given
// is NaN, until the struct's method DeriveDefaults() replaces it.
func WithDefaults[T any](literal T) T {
	// The work is done in pooled memory, since the literal would otherwise escape to the heap.
	t := schema.For[T]()
	if !t.HasDefaults() {
		return literal
	}
	scratch, ok := t.Scratch().Get().(*T)
	if !ok {
		scratch = new(T)
	}
	*scratch = literal
	t.FillDefaults(unsafe.Pointer(scratch))
	literal = *scratch
	t.Scratch().Put(scratch)
	return literal
}

// SetDefaults gives a component of [Define] its defaults, as a value of its type. They
// serve for the fields that a save lacks, and for [Dynamic.New].
func (d *Dynamic) SetDefaults(value reflect.Value) {
	d.c.declared = d.copyOf(value).UnsafePointer()
}

// DeclaredDefaults returns a pointer to what [Dynamic.SetDefaults] gave the component of
// a type, or nil. Do not write through it.
func (w *World) DeclaredDefaults(typ reflect.Type) unsafe.Pointer {
	if c := w.byType[typ]; c != nil {
		return c.declared
	}
	return nil
}

// New returns a value of the component with its defaults, which shares nothing.
func (d *Dynamic) New() reflect.Value {
	value := d.c.New()
	if d.c.declared != nil {
		new(schema.Cloner).Clone(d.c.Type, value.Addr().UnsafePointer(), d.c.declared, 1)
	}
	return value
}

// FillLiteral gives its defaults to a literal that was assigned to e's component through a
// pointer, so that a field of it can be taken to zero. It needs a field tagged `default:"filled"`.
func (d *Dynamic) FillLiteral(e Entity) {
	if p := d.c.find(e, true); p != nil {
		d.c.FillMarked(p)
	}
}

// copyOf returns a pointer to a shallow copy of a value of the component.
func (d *Dynamic) copyOf(value reflect.Value) reflect.Value {
	if value.Type() != d.c.Go {
		panic(fmt.Sprintf("ecs: component %s cannot be set to a %v: give it a value of Info().Type", d.c.name, value.Type()))
	}
	held := reflect.New(d.c.Go)
	held.Elem().Set(value)
	return held
}

// fillDefaults fills in the components of a bundle's struct.
func (l *bundleLayout) fillDefaults(bundle unsafe.Pointer) {
	for _, f := range l.defaulted {
		f.FillDefaults(unsafe.Add(bundle, f.offset))
	}
}
