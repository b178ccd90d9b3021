package bind

import (
	"iter"
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Keyed says how a struct looks in Lua whose members are names of the script's choosing, and
// not its fields. Like any struct within a component, it is a live view.
type Keyed[T any] struct {
	// Lua is its type for LuaLS.
	Lua   string
	Names func(T) iter.Seq[string]
	Get   func(from *T, name string) vm.Value
	Set   func(to *T, name string, v vm.Value) error
}

// keyed is a [Keyed] of any type.
type keyed struct {
	names func(unsafe.Pointer) iter.Seq[string]
	get   func(unsafe.Pointer, string) vm.Value
	set   func(unsafe.Pointer, string, vm.Value) error
}

// ConvertKeyed is [Convert] for a keyed struct. A table sets the members that it gives.
func ConvertKeyed[T any](c *Codec, how Keyed[T]) {
	k := &keyed{
		names: func(p unsafe.Pointer) iter.Seq[string] { return how.Names(*(*T)(p)) },
		get:   func(p unsafe.Pointer, name string) vm.Value { return how.Get((*T)(p), name) },
		set:   func(p unsafe.Pointer, name string, v vm.Value) error { return how.Set((*T)(p), name, v) },
	}
	c.shapeOf(reflect.TypeFor[T]()).keyed = k
	Convert(c, how.Lua, func(v vm.Value, dst *T) error {
		if !IsTable(v) {
			return Wanted("table", v)
		}
		for key, value := range c.Pairs(v) {
			if err := c.setKeyed(k, unsafe.Pointer(dst), key, value); err != nil {
				return err
			}
		}
		return nil
	}, nil)
}

func (c *Codec) setKeyed(k *keyed, at unsafe.Pointer, key, v vm.Value) error {
	if !key.IsString() {
		return Wanted("a name", key)
	}
	return Within(c.Text(key), k.set(at, c.Text(key), v))
}

func (c *Codec) showKeyed(k *keyed, at unsafe.Pointer) vm.Value {
	t := c.VM.NewTable(0)
	for name := range k.names(at) {
		c.VM.SetField(t, name, k.get(at, name))
	}
	return t
}

// nextKeyed is Lua's next. The names are in order, so a member may be removed on the way.
func (c *Codec) nextKeyed(p place, key vm.Value) (vm.Value, vm.Value) {
	for name := range p.shape.keyed.names(p.at) {
		if key == vm.Nil || name > c.Describe(key) {
			return c.VM.String(name), p.shape.keyed.get(p.at, name)
		}
	}
	return vm.Nil, vm.Nil
}
