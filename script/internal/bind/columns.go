package bind

import (
	"reflect"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// This file tells the machine where components lie, as a [vm.Columns]. What it describes must
// give what get and set would, and they must charge nothing for it.

// describeStorage fills in where the views of a kind have their memory.
func (c *Codec) describeStorage(k *viewKind) {
	k.storage = &vm.Storage{Kind: k.number, Offset: k.offset, Mode: (*uint8)(&c.Mode), Writable: uint8(k.writable)}
	if k.component == nil {
		k.storage.Fixed = unsafe.Add(k.resource, k.offset)
		return
	}
	k.storage.Index, k.storage.Living = k.component.Store.Index()
	k.storage.Size = k.root.Size
	k.storage.Pooled = k.component.Store.Info().Storage == ecs.Sparse
}

// Access is for the machine: it returns the way to a component of an entity, or to a field of a view.
func (c *Codec) Access(object, key vm.Value) (vm.Access, bool) {
	if object.Type() == vm.TypeEntity {
		m, err := c.memberAt(key)
		if err != nil || m.component == nil {
			return vm.Access{}, false
		}
		return leadingTo(c.kindOf(m.component))
	}

	number, _ := object.View()
	if number >= len(c.kinds) {
		return vm.Access{}, false
	}
	k := c.kinds[number]
	f := k.shape.find(c.VM.Text(key))
	if f == nil {
		return vm.Access{}, false
	}
	a := vm.Access{}
	ok := true
	switch f.kind {
	case reflect.Float32:
		a.Type = vm.Float32
	case reflect.Float64:
		a.Type = vm.Float64
	case reflect.Bool:
		a.Type = vm.Boolean
	case reflect.Int32:
		a.Type = vm.Int32
		ok = f.typ == reflect.TypeFor[int32]()
	case reflect.Struct:
		a, ok = leadingTo(c.innerKind(k, f))
	default:
		ok = false
	}
	a.From = k.storage
	a.Offset = int32(f.offset)
	return a, ok
}

func leadingTo(k *viewKind, err error) (vm.Access, bool) {
	if err != nil {
		return vm.Access{}, false
	}
	return vm.Access{To: k.storage, Type: vm.Struct}, true
}

// Method is for the machine: it returns a method of entities, or nil.
func (c *Codec) Method(key vm.Value) vm.Value {
	if m := c.members[c.VM.Text(key)]; m.method != nil {
		return m.method.Value()
	}
	return vm.Nil
}

// Loop is for the machine: it returns the components of a loop that has begun.
func (c *Codec) Loop(f vm.Value) []vm.Access {
	if s := &c.loop; s.self == f && s.generation == c.VM.Generation() {
		return s.accesses
	}
	return nil
}
