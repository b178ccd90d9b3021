package bind

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua51"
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
func Wanted(what string, got lua.LValue) error {
	return fmt.Errorf("%s expected, got %s", what, describe(got))
}

func describe(v lua.LValue) string {
	if _, ok := EntityOf(v); ok {
		return "entity"
	}
	return lua51.TypeOf(v)
}

// Read is [Codec.FromLua] for a type that is known.
func Read[T any](c *Codec, l *lua.LState, v lua.LValue, dst *T) error {
	return c.FromLua(l, v, reflect.ValueOf(dst).Elem())
}

// FromLua sets dst to a Lua value. A table sets those fields of a struct that it
// gives, and leaves the rest. Any other value sets the first field, or both of a
// vector. See [InOrder] for the fields that need no name.
func (c *Codec) FromLua(l *lua.LState, v lua.LValue, dst reflect.Value) error {
	return c.fromLua(l, v, dst, 0)
}

func (c *Codec) fromLua(l *lua.LState, v lua.LValue, dst reflect.Value, depth int) error {
	return c.convert(l, c.custom[dst.Type()], v, dst, depth)
}

// convert is fromLua for a caller that has looked up the type's custom conversion.
func (c *Codec) convert(l *lua.LState, how *custom, v lua.LValue, dst reflect.Value, depth int) error {
	if how != nil {
		return how.from(l, v, dst)
	}
	c.VM.Charge(2)
	switch kind := dst.Kind(); {
	case depth > maxDepth:
		return errTooDeep
	case dst.CanInt() || dst.CanUint() || dst.CanFloat():
		return setNumber(v, dst)
	case kind == reflect.Bool:
		if v.Type() != lua.LTBool && v != lua.LNil {
			return Wanted("boolean", v)
		}
		dst.SetBool(v == lua.LTrue)
	case kind == reflect.String:
		switch v := v.(type) {
		case lua.LString:
			dst.SetString(string(v))
		case lua.LNumber:
			dst.SetString(lua51.FormatNumber(float64(v)))
		default:
			return Wanted("string", v)
		}
	case dst.Type().Implements(valueType):
		if !reflect.TypeOf(v).AssignableTo(dst.Type()) {
			return Wanted(luaValueName(dst.Type()), v)
		}
		dst.Set(reflect.ValueOf(v))
	case kind == reflect.Pointer && v == lua.LNil:
		dst.SetZero()
	case kind == reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return c.fromLua(l, v, dst.Elem(), depth+1)
	case kind == reflect.Struct:
		return c.setStruct(l, v, dst, depth)
	case kind == reflect.Slice || kind == reflect.Array:
		return c.setList(l, v, dst, depth)
	case kind == reflect.Map:
		return c.setMap(l, v, dst, depth)
	default:
		return fmt.Errorf("a script cannot make a %v", dst.Type())
	}
	return nil
}

func luaValueName(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[*lua.LFunction]():
		return "function"
	case reflect.TypeFor[*lua.LTable]():
		return "table"
	}
	return "any"
}

func setNumber(v lua.LValue, dst reflect.Value) error {
	n, ok := v.(lua.LNumber)
	x := float64(n)
	switch {
	case !ok:
		return Wanted("number", v)
	case dst.CanFloat():
		dst.SetFloat(x)
	case x != math.Floor(x):
		return fmt.Errorf("a whole number expected, got %s", lua51.FormatNumber(x))
	case !schema.SetNumber(dst, x):
		return fmt.Errorf("%s is out of range for %v", lua51.FormatNumber(x), dst.Kind())
	}
	return nil
}

// SetStruct is [Codec.FromLua] for a struct, whatever [Convert] has said of its type.
func (c *Codec) SetStruct(l *lua.LState, v lua.LValue, dst reflect.Value) error {
	return c.setStruct(l, v, dst, 0)
}

func (c *Codec) setStruct(l *lua.LState, v lua.LValue, dst reflect.Value, depth int) error {
	s := c.shapeOf(dst.Type())
	return s.schema.Edit(dst.Addr().UnsafePointer(), func() error { return c.setFields(l, s, v, dst, depth) })
}

func (c *Codec) setFields(l *lua.LState, s *shape, v lua.LValue, dst reflect.Value, depth int) error {
	set := func(f *field, v lua.LValue) error {
		return c.setField(l, f, v, dst.FieldByIndex(f.index), depth+1)
	}
	t, ok := lua51.AsTable(v)
	switch {
	case ok:
	case v.Type() == lua.LTNumber && s.isVector():
		return errors.Join(set(&s.fields[0], v), set(&s.fields[1], v))
	case s.places > 0 && v != lua.LNil:
		return set(&s.fields[0], v)
	default:
		return Wanted("table", v)
	}
	for key, value := range lua51.Pairs(l, t) {
		f, err := s.fieldAt(key)
		if err == nil {
			err = set(f, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Codec) setField(l *lua.LState, f *field, v lua.LValue, dst reflect.Value, depth int) error {
	if n, ok := v.(lua.LNumber); ok && f.ordinal {
		if n < 1 {
			return Within(f.name, fmt.Errorf("it counts from 1, so it cannot be %v", n))
		}
		v = n - 1
	}
	return Within(f.name, c.convert(l, f.how, v, dst, depth))
}

// fieldAt finds a field by its name, or by its place from 1.
func (s *shape) fieldAt(key lua.LValue) (*field, error) {
	switch key := key.(type) {
	case lua.LString:
		if f := s.find(string(key)); f != nil {
			return f, nil
		}
		return nil, s.unknown(string(key))
	case lua.LNumber:
		if key >= 1 && key <= lua.LNumber(s.places) {
			return &s.fields[int(key)-1], nil
		}
		return nil, fmt.Errorf("item %v needs the name of a field%s", key, suggest.Hint("", s.names()))
	}
	return nil, Wanted("the name of a field", key)
}

// setList takes a lone string or number as a list of one.
func (c *Codec) setList(l *lua.LState, v lua.LValue, dst reflect.Value, depth int) error {
	t, ok := lua51.AsTable(v)
	if !ok {
		list := c.VM.NewTable(1, 0)
		list.RawSetInt(1, v)
		t, _ = lua51.AsTable(list)
	}
	n := t.Len()
	if first, _ := t.Next(l, lua.LNil); n == 0 && first != lua.LNil {
		return errors.New("a list expected, got a table of named fields")
	}
	dst.SetZero()
	if dst.Kind() == reflect.Slice && n > 0 {
		dst.Set(reflect.MakeSlice(dst.Type(), n, n))
	} else if n > dst.Len() {
		return fmt.Errorf("the list has %d items, and the most is %d", n, dst.Len())
	}
	for i := range n {
		if err := c.fromLua(l, t.Get(l, lua.LNumber(i+1)), dst.Index(i), depth+1); err != nil {
			return Within(fmt.Sprintf("[%d]", i+1), err)
		}
	}
	return nil
}

func (c *Codec) setMap(l *lua.LState, v lua.LValue, dst reflect.Value, depth int) error {
	t, ok := lua51.AsTable(v)
	if !ok {
		return Wanted("table", v)
	}
	dst.Set(reflect.MakeMap(dst.Type()))
	for k, v := range lua51.Pairs(l, t) {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		if err := c.fromLua(l, k, key, depth+1); err != nil {
			return Within("a key", err)
		}
		if err := c.fromLua(l, v, value, depth+1); err != nil {
			return Within(c.VM.ToString(l, k), err)
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}
