package bind

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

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

// Read is [Codec.FromLua] for a type that is known.
func Read[T any](c *Codec, v vm.Value, dst *T) error {
	return c.FromLua(v, reflect.ValueOf(dst).Elem())
}

// FromLua sets dst to a Lua value. A table sets those fields of a struct that it
// gives, and leaves the rest. Any other value sets the first field, or both of a
// vector. See [InOrder] for the fields that need no name.
func (c *Codec) FromLua(v vm.Value, dst reflect.Value) error {
	return c.fromLua(v, dst, 0)
}

func (c *Codec) fromLua(v vm.Value, dst reflect.Value, depth int) error {
	return c.convert(c.custom[idOf(dst.Type())], v, dst, depth)
}

// convert is fromLua for a caller that has looked up the type's custom conversion.
func (c *Codec) convert(how *custom, v vm.Value, dst reflect.Value, depth int) error {
	if how != nil {
		return how.from(v, dst)
	}
	c.VM.Charge(2)
	switch kind := dst.Kind(); {
	case depth > maxDepth:
		return errTooDeep
	case dst.CanInt() || dst.CanUint() || dst.CanFloat():
		return setNumber(v, dst)
	case kind == reflect.Bool:
		if v.Type() != vm.TypeBoolean && v != vm.Nil {
			return Wanted("boolean", v)
		}
		dst.SetBool(v == vm.True)
	case kind == reflect.String:
		if !v.IsString() && !v.IsNumber() {
			return Wanted("string", v)
		}
		dst.SetString(c.Describe(v))
	case kind == reflect.Pointer && v == vm.Nil:
		dst.SetZero()
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return c.fromLua(v, dst.Elem(), depth+1)
	case kind == reflect.Struct:
		return c.setStruct(v, dst, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		return c.setList(v, dst, depth)
	case kind == reflect.Map:
		return c.setMap(v, dst, depth)
	default:
		return fmt.Errorf("a script cannot make a %v", dst.Type())
	}
	return nil
}

func setNumber(v vm.Value, dst reflect.Value) error {
	x := v.Float()
	switch {
	case !v.IsNumber():
		return Wanted("number", v)
	case dst.CanFloat():
		dst.SetFloat(x)
	case x != math.Floor(x):
		return fmt.Errorf("a whole number expected, got %s", formatNumber(x))
	case !schema.SetNumber(dst, x):
		return fmt.Errorf("%s is out of range for %v", formatNumber(x), dst.Kind())
	}
	return nil
}

// SetStruct is [Codec.FromLua] for a struct, whatever [Convert] has said of its type.
func (c *Codec) SetStruct(v vm.Value, dst reflect.Value) error {
	return c.setStruct(v, dst, 0)
}

func (c *Codec) setStruct(v vm.Value, dst reflect.Value, depth int) error {
	s := c.shapeOf(dst.Type())
	return s.schema.Edit(addressOf(dst), func() error { return c.setFields(s, v, dst, depth) })
}

func (c *Codec) setFields(s *shape, v vm.Value, dst reflect.Value, depth int) error {
	set := func(f *field, v vm.Value) error {
		return c.setField(f, v, dst.FieldByIndex(f.index), depth+1)
	}
	switch {
	case IsTable(v):
	case v.IsNumber() && s.isVector():
		return errors.Join(set(&s.fields[0], v), set(&s.fields[1], v))
	case s.places > 0 && v != vm.Nil:
		return set(&s.fields[0], v)
	default:
		return Wanted("table", v)
	}
	for key, value := range c.Pairs(v) {
		f, err := c.fieldAt(s, key)
		if err == nil {
			err = set(f, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Codec) setField(f *field, v vm.Value, dst reflect.Value, depth int) error {
	if n := v.Float(); f.ordinal && v.IsNumber() {
		if n < 1 {
			return Within(f.name, fmt.Errorf("it counts from 1, so it cannot be %v", n))
		}
		v = vm.Number(n - 1)
	}
	return Within(f.name, c.convert(f.how, v, dst, depth))
}

// fieldAt finds a field by its name, or by its place from 1.
func (c *Codec) fieldAt(s *shape, key vm.Value) (*field, error) {
	switch n := key.Float(); {
	case key.IsString():
		if f := s.find(c.VM.Text(key)); f != nil {
			return f, nil
		}
		return nil, s.unknown(c.Text(key))
	case n >= 1 && n <= float64(s.places):
		return &s.fields[int(n)-1], nil
	case key.IsNumber():
		return nil, fmt.Errorf("item %s needs the name of a field%s", formatNumber(n), suggest.Hint("", s.names()))
	}
	return nil, Wanted("the name of a field", key)
}

// setList takes a lone string or number as a list of one.
func (c *Codec) setList(v vm.Value, dst reflect.Value, depth int) error {
	t := v
	if !IsTable(v) {
		t = c.VM.NewTable(1)
		c.VM.Append(t, v)
	}
	n := c.Len(t)
	if n == 0 {
		for range c.Pairs(t) {
			return errors.New("a list expected, got a table of named fields")
		}
	}
	dst.SetZero()
	if dst.Kind() == reflect.Slice && n > 0 {
		dst.Set(reflect.MakeSlice(dst.Type(), n, n))
	} else if n > dst.Len() {
		return fmt.Errorf("the list has %d items, and the most is %d", n, dst.Len())
	}
	for i := range n {
		if err := c.fromLua(c.VM.Get(t, vm.Int(i+1)), dst.Index(i), depth+1); err != nil {
			return Within(fmt.Sprintf("[%d]", i+1), err)
		}
	}
	return nil
}

func (c *Codec) setMap(v vm.Value, dst reflect.Value, depth int) error {
	if !IsTable(v) {
		return Wanted("table", v)
	}
	dst.Set(reflect.MakeMap(dst.Type()))
	for k, v := range c.Pairs(v) {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if err := c.fromLua(k, key, depth+1); err != nil {
			return Within("a key", err)
		}
		if err := c.fromLua(v, value, depth+1); err != nil {
			return Within(c.Describe(k), err)
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}
