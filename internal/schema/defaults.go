package schema

import (
	"reflect"
	"sync"
	"unsafe"
)

// A struct declares its defaults in the tags of its fields:
//
//	default:"160"      a bool, a number or a string
//	default:"24,4"     the numbers of a small struct, such as a vector, which count as one
//	default:"derived"  floats that the method DeriveDefaults works out
//	default:"filled"   on a bool, the mark: it is set once the defaults are in
//
// A value that is written in Go is a literal, in which zero stands for "not given".
// Filling puts the defaults in place of those zeros. A struct with a mark is filled only
// once, so a copy of it keeps the zeros that it has since been given.

// deriver is a struct with derived defaults. Each that was not given is NaN when the
// method is called, and must be replaced. It may be called again on its own result.
type deriver interface{ DeriveDefaults() }

// defaults is what a struct declares, itself or in the structs inside it.
type defaults struct {
	blank   unsafe.Pointer // a value with every default in, and NaN for the derived
	tagged  []Field
	nested  []Field
	mark    *Field
	derives bool
	scratch sync.Pool
}

// HasDefaults reports whether [Type.FillDefaults] can change a value.
func (t *Type) HasDefaults() bool { return t.defaults != nil }

// Scratch returns a pool for pointers to values of a type that has defaults.
func (t *Type) Scratch() *sync.Pool { return &t.defaults.scratch }

// Derives reports whether the struct has derived defaults of its own.
func (t *Type) Derives() bool { return t.defaults != nil && t.defaults.derives }

// FillDefaults puts the defaults in place of the zeros of the literal at p.
func (t *Type) FillDefaults(p unsafe.Pointer) {
	d := t.defaults
	if d == nil || d.mark != nil && *d.markIn(p) {
		return
	}
	t.fillZeros(p)
	for i := range d.nested {
		d.nested[i].Type.FillDefaults(unsafe.Add(p, d.nested[i].Offset))
	}
	t.derive(p)
}

// FillMarked is [Type.FillDefaults] for only the structs that have a mark, so it is safe on
// a value in use. It finds a literal that was assigned through a pointer.
func (t *Type) FillMarked(p unsafe.Pointer) {
	switch d := t.defaults; {
	case d == nil:
	case d.mark != nil:
		t.FillDefaults(p)
	default:
		for _, f := range d.nested {
			f.Type.FillMarked(unsafe.Add(p, f.Offset))
		}
	}
}

// Edit lets a writer that can say "zero", such as a script, set some fields of the value at p.
// If that is a literal with a mark, or a [Type.Blank], the others get their defaults.
func (t *Type) Edit(p unsafe.Pointer, write func() error) error {
	d := t.defaults
	if d == nil {
		return write()
	}
	if d.mark != nil && !*d.markIn(p) {
		t.fillZeros(p)
	}
	err := write()
	t.deriveAll(p)
	return err
}

// Blank returns a new value with the declared defaults, of which the derived are still NaN.
// [Type.Edit] finishes it.
func (t *Type) Blank() reflect.Value {
	v := reflect.New(t.Go)
	if t.defaults != nil {
		t.Copy(v.UnsafePointer(), t.defaults.blank, 1)
	}
	return v.Elem()
}

// New returns a new value with all its defaults.
func (t *Type) New() reflect.Value {
	v := reflect.New(t.Go)
	t.FillDefaults(v.UnsafePointer())
	return v.Elem()
}

// FillMissing gives their defaults to the fields of n loaded structs that the file did
// not have. stored says which it had, by their indexes in Fields. The defaults are deep
// copies from the value at declared, or if that is nil are those of the tags.
//
// A struct that was stored without its mark is from before it had defaults, when its zeros
// stood for them. So it is filled as a literal is.
func (t *Type) FillMissing(p unsafe.Pointer, n int, stored []bool, declared unsafe.Pointer) {
	if declared == nil && t.defaults != nil {
		declared = t.defaults.blank
	}
	if declared == nil {
		return
	}
	var cloner Cloner
	missing, literal := false, false
	for j := range t.Fields {
		f := &t.Fields[j]
		switch {
		case stored[j] || f.Type.Size == 0:
		case t.defaults != nil && f == t.defaults.mark:
			literal = true
		default:
			missing = true
			for i := range n {
				cloner.Reset()
				cloner.Clone(f.Type, unsafe.Add(t.At(p, i), f.Offset), unsafe.Add(declared, f.Offset), 1)
			}
		}
	}
	for i := 0; i < n && (literal || missing); i++ {
		if literal {
			t.FillDefaults(t.At(p, i))
		}
		t.deriveAll(t.At(p, i))
	}
}

func (d *defaults) markIn(p unsafe.Pointer) *bool { return (*bool)(unsafe.Add(p, d.mark.Offset)) }

// fillZeros fills in the struct's own tagged fields, of which the mark is one.
func (t *Type) fillZeros(p unsafe.Pointer) {
	d := t.defaults
	for i := range d.tagged {
		f := &d.tagged[i]
		if at := unsafe.Add(p, f.Offset); f.Type.isZero(at) {
			f.Type.Assign(at, unsafe.Add(d.blank, f.Offset))
		}
	}
}

// isZero is for the types that can have a default.
func (t *Type) isZero(p unsafe.Pointer) bool {
	switch t.Kind {
	case String:
		return *(*string)(p) == ""
	case Float32:
		return *(*float32)(p) == 0
	case Float64:
		return *(*float64)(p) == 0
	case Struct:
		for i := range t.Fields {
			if f := &t.Fields[i]; !f.Type.isZero(unsafe.Add(p, f.Offset)) {
				return false
			}
		}
		return true
	}
	return t.LoadBits(p) == 0
}

func (t *Type) derive(p unsafe.Pointer) {
	if t.defaults.derives {
		reflect.NewAt(t.Go, p).Interface().(deriver).DeriveDefaults()
	}
}

func (t *Type) deriveAll(p unsafe.Pointer) {
	if t.defaults == nil {
		return
	}
	for _, f := range t.defaults.nested {
		f.Type.deriveAll(unsafe.Add(p, f.Offset))
	}
	t.derive(p)
}

// Omitted is for a method DeriveDefaults. It reports whether none of a field's floats
// was given, and sets those that were not to zero.
func Omitted(floats ...*float32) bool {
	all := true
	for _, f := range floats {
		if isNaN := *f != *f; isNaN {
			*f = 0
		} else {
			all = false
		}
	}
	return all
}
