package bind

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// converter is how the values of one Go type are read from Lua (from.go) and shown there
// (show.go). It is made once from the type's schema, and works on bare addresses. That is
// safe because each address is of a whole value of the type, in memory that Go sees as that
// type, and the offsets within it are the schema's.
type converter struct {
	*schema.Type
	kind reflect.Kind
	// borrowed says that the type is a [Borrowed].
	borrowed bool

	// These are set by [Convert], in place of what the kind would give.
	lua  string
	from func(v vm.Value, dst unsafe.Pointer) error
	to   func(src unsafe.Pointer) vm.Value
	// initial is the value of [StartFrom], or nil.
	initial unsafe.Pointer

	// These are set on first use, as types may lead to one another in a cycle.
	shape *shape
	item  *converter
	spare unsafe.Pointer // a value to work in, while nobody has it
}

// typeID stands for a type as a key, and is quicker to hash.
type typeID uintptr

func idOf(t reflect.Type) typeID { return typeID(reflect.ValueOf(t).Pointer()) }

func (c *Codec) converterOf(t reflect.Type) *converter {
	if known := c.converters[idOf(t)]; known != nil {
		return known
	}
	how := &converter{Type: schema.Of(t), kind: t.Kind(), borrowed: t.Implements(reflect.TypeFor[borrowed]())}
	c.converters[idOf(t)] = how
	if t.Implements(reflect.TypeFor[optional]()) {
		c.convertOptional(how)
	}
	return how
}

// itemOf returns the converter of what a pointer, a list or a map holds.
func (c *Codec) itemOf(how *converter) *converter {
	if how.item == nil {
		how.item = c.converterOf(how.Go.Elem())
	}
	return how.item
}

// borrow returns a value of the type to work in. Give it back by storing it in spare.
func (how *converter) borrow() unsafe.Pointer {
	p := how.spare
	how.spare = nil
	if p == nil {
		p = how.Alloc(1)
	}
	return p
}

// Convert says how a T is read from Lua and shown there, under a type of LuaLS.
// With a nil to it is shown as its kind is.
func Convert[T any](c *Codec, luaType string, from func(v vm.Value, dst *T) error, to func(T) vm.Value) {
	how := c.converterOf(reflect.TypeFor[T]())
	how.lua = luaType
	how.from = func(v vm.Value, dst unsafe.Pointer) error { return from(v, (*T)(dst)) }
	if to != nil {
		how.to = func(src unsafe.Pointer) vm.Value { return to(*(*T)(src)) }
	}
}

// StartFrom gives a component whose type declares no defaults those that it has in Lua.
func StartFrom[T any](c *Codec, initial T) {
	c.converterOf(reflect.TypeFor[T]()).initial = unsafe.Pointer(&initial)
}

// Enum shows the values of T, from 0 up, as names.
func Enum[T ~uint8 | ~int](c *Codec, names ...string) {
	union := ""
	for _, name := range names {
		union += fmt.Sprintf("|%q", name)
	}
	choices := &vm.Record{Names: names}
	Convert(c, union[1:], func(v vm.Value, dst *T) error {
		if !v.IsString() {
			return Wanted("one of "+union[1:], v)
		}
		i := slices.Index(c.VM.Keys(choices), v)
		if i < 0 {
			return fmt.Errorf("%q is not a choice%s", c.Text(v), suggest.Hint(c.Text(v), names))
		}
		*dst = T(i)
		return nil
	}, func(value T) vm.Value {
		if uint(value) < uint(len(names)) {
			return c.VM.Keys(choices)[value]
		}
		return vm.Int(int(value))
	})
}

// Optional is an argument, a field or a result that may be nil. Unlike a pointer, it costs no allocation.
type Optional[T any] struct {
	Value T
	Given bool
}

type optional interface{ isOptional() }

func (Optional[T]) isOptional() {}

// Or returns the value if it was given, and else another.
func (o Optional[T]) Or(otherwise T) T {
	if o.Given {
		return o.Value
	}
	return otherwise
}

func (c *Codec) convertOptional(how *converter) {
	how.item = c.converterOf(how.Fields[0].Type.Go)
	given := how.Fields[1].Offset
	how.from = func(v vm.Value, dst unsafe.Pointer) error {
		*(*bool)(unsafe.Add(dst, given)) = v != vm.Nil
		if v == vm.Nil {
			return nil
		}
		return c.read(how.item, v, dst, 0)
	}
	how.to = func(src unsafe.Pointer) vm.Value {
		if !*(*bool)(unsafe.Add(src, given)) {
			return vm.Nil
		}
		return c.show(how.item, src, 0)
	}
}

// Borrowed is a list that is read into the memory that it had before. As an argument it
// costs no allocation, and lasts until the function returns or Lua next runs.
type Borrowed[T any] []T

type borrowed interface{ isBorrowed() }

func (Borrowed[T]) isBorrowed() {}
