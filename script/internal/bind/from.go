package bind

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// maxDepth bounds how far tables nest, which also stops one that holds itself.
const maxDepth = 64

var errTooDeep = errors.New("the table holds itself, or is nested too deeply")

// pathError is a fault somewhere inside a table.
type pathError struct {
	path string
	err  error
}

func (e *pathError) Error() string { return e.path + ": " + e.err.Error() }
func (e *pathError) Unwrap() error { return e.err }

// Within says that err, if there is one, is about the part of a value with a name.
func Within(name string, err error) error {
	if err == nil {
		return nil
	}
	return within(name, err)
}

func within(name string, err error) error {
	if inner, ok := errors.AsType[*pathError](err); ok {
		if errors.Is(inner.err, errTooDeep) {
			return &pathError{name, inner.err}
		}
		if !strings.HasPrefix(inner.path, "[") {
			name += "."
		}
		return &pathError{name + inner.path, inner.err}
	}
	return &pathError{name, err}
}

// Wanted is the error for a value of the wrong type.
func Wanted(what string, got vm.Value) error {
	return fmt.Errorf("%s expected, got %s", what, typeName(got))
}

// Read sets dst to a Lua value. A table sets those fields of a struct that it
// gives, and leaves the rest. Any other value sets the first field, or both of a
// vector. See [InOrder] for the fields that need no name.
func Read[T any](c *Codec, v vm.Value, dst *T) error {
	// Work on a copy, so that a caller's variable can stay on its stack.
	how := c.converterOf(reflect.TypeFor[T]())
	held := how.borrow()
	*(*T)(held) = *dst
	err := c.read(how, v, held, 0)
	*dst = *(*T)(held)
	how.spare = held
	return err
}

// readValue is [Read] for a type that is known only at run time.
func (c *Codec) readValue(v vm.Value, dst reflect.Value) error {
	return c.read(c.converterOf(dst.Type()), v, addressOf(dst), 0)
}

// ReadFields is [Read] for a struct, whatever [Convert] has said of its type.
func ReadFields[T any](c *Codec, v vm.Value, dst *T) error {
	return c.readStruct(c.shapeOf(reflect.TypeFor[T]()), v, unsafe.Pointer(dst), 0)
}

func (c *Codec) read(how *converter, v vm.Value, dst unsafe.Pointer, depth int) error {
	if how.from != nil {
		return how.from(v, dst)
	}
	c.VM.Charge(2)
	if depth > maxDepth {
		return errTooDeep
	}
	switch how.kind {
	case reflect.Float32, reflect.Float64, reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64,
		reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return readNumber(how, v, dst)
	case reflect.Bool:
		if v != vm.True && v.Truth() {
			return Wanted("boolean", v)
		}
		*(*bool)(dst) = v == vm.True
	case reflect.String:
		if !v.IsString() && !v.IsNumber() {
			return Wanted("string", v)
		}
		*(*string)(dst) = c.Describe(v)
	case reflect.Pointer:
		return c.readPointer(c.itemOf(how), v, (*unsafe.Pointer)(dst), depth)
	case reflect.Struct:
		return c.readStruct(c.structOf(how), v, dst, depth)
	case reflect.Slice, reflect.Array:
		return c.readList(how, v, dst, depth)
	case reflect.Map:
		return c.readMap(how, v, dst, depth)
	default:
		return fmt.Errorf("a script cannot make a %v", how.Go)
	}
	return nil
}

func readNumber(how *converter, v vm.Value, dst unsafe.Pointer) error {
	x := v.Float()
	switch {
	case !v.IsNumber():
		return Wanted("number", v)
	case how.kind == reflect.Float32:
		*(*float32)(dst) = float32(x)
	case how.kind == reflect.Float64:
		*(*float64)(dst) = x
	case x != math.Floor(x):
		return fmt.Errorf("a whole number expected, got %s", formatNumber(x))
	case !storeWhole(how, x, dst):
		return fmt.Errorf("%s is out of range for %v", formatNumber(x), how.kind)
	}
	return nil
}

// storeWhole stores a whole number in an integer, if it fits. The range is tested first,
// since what Go makes of a float outside it depends on the CPU.
func storeWhole(how *converter, x float64, dst unsafe.Pointer) bool {
	half := float64(uint64(1) << (8*how.Size - 1)) // of the values that it can hold
	switch signed := how.kind <= reflect.Int64; {
	case signed && x >= -half && x < half:
		how.StoreBits(dst, uint64(int64(x)))
	case !signed && x >= 0 && x < 2*half:
		how.StoreBits(dst, uint64(x))
	default:
		return false
	}
	return true
}

func (c *Codec) readPointer(target *converter, v vm.Value, dst *unsafe.Pointer, depth int) error {
	if v == vm.Nil {
		*dst = nil
		return nil
	}
	*dst = target.Alloc(1)
	return c.read(target, v, *dst, depth+1)
}

func (c *Codec) readStruct(s *shape, v vm.Value, dst unsafe.Pointer, depth int) error {
	if !s.schema.HasDefaults() {
		return c.readFields(s, v, dst, depth+1)
	}
	return s.schema.Edit(dst, func() error { return c.readFields(s, v, dst, depth+1) })
}

func (c *Codec) readFields(s *shape, v vm.Value, dst unsafe.Pointer, depth int) error {
	set := func(f *field, v vm.Value) error { return c.readField(f, v, unsafe.Add(dst, f.offset), depth) }
	switch {
	case v.IsTable():
		return c.readEntries(s, v, dst, depth)
	case v.IsNumber() && s.isVector():
		return cmp.Or(set(&s.fields[0], v), set(&s.fields[1], v))
	case IsTable(v):
		return c.readView(s, v, dst, depth)
	case s.places > 0 && v != vm.Nil:
		return set(&s.fields[0], v)
	}
	return Wanted("table", v)
}

func (c *Codec) readEntries(s *shape, t vm.Value, dst unsafe.Pointer, depth int) error {
	items, keys, values := c.VM.Entries(t)
	for i, v := range items {
		switch {
		case v == vm.Nil:
		case i >= s.places:
			return c.badKey(s, vm.Int(i+1))
		case s.fields[i].isFloat32() && v.IsNumber(): // the commonest by far
			*(*float32)(unsafe.Add(dst, s.fields[i].offset)) = float32(v.Float())
		default:
			if err := c.readEntry(s, vm.Int(i+1), v, dst, depth); err != nil {
				return err
			}
		}
	}
	for i, v := range values {
		if v == vm.Nil {
			continue
		}
		if err := c.readEntry(s, keys[i], v, dst, depth); err != nil {
			return err
		}
	}
	return nil
}

func (c *Codec) readView(s *shape, view vm.Value, dst unsafe.Pointer, depth int) error {
	for key, v := range c.Pairs(view) {
		if err := c.readEntry(s, key, v, dst, depth); err != nil {
			return err
		}
	}
	return nil
}

// readEntry is given the address of the struct.
func (c *Codec) readEntry(s *shape, key, v vm.Value, dst unsafe.Pointer, depth int) error {
	f := c.fieldAt(s, key)
	if f == nil {
		return c.badKey(s, key)
	}
	return c.readField(f, v, unsafe.Add(dst, f.offset), depth)
}

// readField is given the address of the field.
func (c *Codec) readField(f *field, v vm.Value, dst unsafe.Pointer, depth int) error {
	if n := v.Float(); f.ordinal && v.IsNumber() {
		if n < 1 {
			return Within(f.name, fmt.Errorf("it counts from 1, so it cannot be %v", n))
		}
		v = vm.Number(n - 1)
	}
	return Within(f.name, c.read(f.how, v, dst, depth))
}

// fieldAt finds a field by its name, or by its place from 1. It is nil if there is none.
func (c *Codec) fieldAt(s *shape, key vm.Value) *field {
	if n := key.Float(); n >= 1 && n <= float64(s.places) {
		return &s.fields[int(n)-1]
	}
	if i := slices.Index(c.VM.Keys(&s.record), key); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

func (c *Codec) badKey(s *shape, key vm.Value) error {
	switch {
	case key.IsString():
		return s.unknown(c.Text(key))
	case key.IsNumber():
		return fmt.Errorf("item %s needs the name of a field%s", c.Describe(key), suggest.Hint("", s.record.Names))
	}
	return Wanted("the name of a field", key)
}

// readList takes a lone string or number as a list of one.
func (c *Codec) readList(how *converter, v vm.Value, dst unsafe.Pointer, depth int) error {
	n := c.Len(v)
	switch {
	case !IsTable(v) && v != vm.Nil:
		n = 1
	case IsTable(v) && n == 0:
		for range c.Pairs(v) {
			return errors.New("a list expected, got a table of named fields")
		}
	}
	if how.kind == reflect.Array && n > how.Len {
		return fmt.Errorf("the list has %d items, and the most is %d", n, how.Len)
	}
	item := c.itemOf(how)
	first := blankList(how, dst, n)
	for i := range n {
		value := v
		if v.IsTable() {
			value = c.VM.Get(v, vm.Int(i+1))
		}
		if err := c.read(item, value, item.At(first, i), depth+1); err != nil {
			return Within(fmt.Sprintf("[%d]", i+1), err)
		}
	}
	return nil
}

// blankList zeroes an array, or gives a slice n zeros. It returns the first item.
func blankList(how *converter, dst unsafe.Pointer, n int) unsafe.Pointer {
	if how.kind == reflect.Array {
		how.Zero(dst, 1)
		return dst
	}
	list := (*schema.SliceHeader)(dst)
	switch {
	case how.borrowed && n <= list.Cap:
		list.Len = n
		how.Elem.Zero(list.Data, n)
	case n == 0:
		*list = schema.SliceHeader{}
	default:
		*list = schema.SliceHeader{Data: how.Elem.Alloc(n), Len: n, Cap: n}
	}
	return list.Data
}

func (c *Codec) readMap(how *converter, v vm.Value, dst unsafe.Pointer, depth int) error {
	if !IsTable(v) {
		return Wanted("table", v)
	}
	keys := c.converterOf(how.Go.Key())
	values := c.itemOf(how)
	m := reflect.MakeMap(how.Go)
	how.Value(dst).Set(m)
	for k, v := range c.Pairs(v) {
		key := keys.Alloc(1)
		if err := c.read(keys, k, key, depth+1); err != nil {
			return Within("a key", err)
		}
		value := values.Alloc(1)
		if err := c.read(values, v, value, depth+1); err != nil {
			return Within(c.Describe(k), err)
		}
		m.SetMapIndex(keys.Value(key), values.Value(value))
	}
	return nil
}
