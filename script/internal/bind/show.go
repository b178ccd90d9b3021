package bind

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// Show returns a copy of a Go value. Structs, lists and maps become tables.
func Show[T any](c *Codec, value T) vm.Value {
	how := c.converterOf(reflect.TypeFor[T]())
	held := how.borrow()
	*(*T)(held) = value
	v := c.show(how, held, 0)
	how.spare = held
	return v
}

// showValue is [Show] for a type that is known only at run time. It allocates.
func (c *Codec) showValue(v reflect.Value) vm.Value { return c.showCopy(v, 0) }

func (c *Codec) showCopy(v reflect.Value, depth int) vm.Value {
	return c.show(c.converterOf(v.Type()), addressOf(shallowCopy(v)), depth)
}

func (c *Codec) show(how *converter, src unsafe.Pointer, depth int) vm.Value {
	if how.to != nil {
		return how.to(src)
	}
	switch how.kind {
	case reflect.Float32:
		return vm.Number(float64(*(*float32)(src)))
	case reflect.Float64:
		return vm.Number(*(*float64)(src))
	case reflect.Bool:
		return vm.Bool(*(*bool)(src))
	case reflect.String:
		return c.VM.String(*(*string)(src))
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return vm.Number(float64(int64(how.LoadBits(src))))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		return vm.Number(float64(how.LoadBits(src)))
	}
	if depth > maxDepth {
		return vm.Nil
	}
	switch how.kind {
	case reflect.Struct:
		return c.showStruct(c.structOf(how), src, depth)
	case reflect.Array:
		return c.showList(c.itemOf(how), src, how.Len, depth)
	case reflect.Slice:
		list := (*schema.SliceHeader)(src)
		return c.showList(c.itemOf(how), list.Data, list.Len, depth)
	case reflect.Map:
		return c.showMap(how.Value(src), depth)
	case reflect.Pointer:
		if target := *(*unsafe.Pointer)(src); target != nil {
			return c.show(c.itemOf(how), target, depth+1)
		}
	case reflect.Interface:
		if v := how.Value(src); !v.IsNil() {
			return c.showCopy(v.Elem(), depth+1)
		}
	}
	return vm.Nil
}

func (c *Codec) showStruct(s *shape, src unsafe.Pointer, depth int) vm.Value {
	if s.keyed != nil {
		return c.showKeyed(s.keyed, src)
	}
	first := len(c.shown)
	for i := range s.fields {
		f := &s.fields[i]
		at := unsafe.Add(src, f.offset)
		var v vm.Value
		switch f.kind {
		case reflect.Float32:
			v = vm.Number(float64(*(*float32)(at)))
		case reflect.Struct:
			v = c.showStruct(c.structOf(f.how), at, depth+1)
		default:
			v = c.showField(f, at, depth+1)
		}
		c.shown = append(c.shown, v)
	}
	values := c.shown[first:]
	c.shown = c.shown[:first]
	return c.VM.NewRecord(&s.record, values)
}

func (c *Codec) showField(f *field, src unsafe.Pointer, depth int) vm.Value {
	value := c.show(f.how, src, depth)
	if f.ordinal && value.IsNumber() {
		return vm.Number(value.Float() + 1)
	}
	return value
}

func (c *Codec) showList(item *converter, first unsafe.Pointer, n, depth int) vm.Value {
	c.VM.Charge(n)
	t := c.VM.NewTable(n)
	for i := range n {
		c.VM.SetItem(t, i+1, c.show(item, item.At(first, i), depth+1))
	}
	return t
}

// showMap sorts the keys, as their order becomes that of pairs.
func (c *Codec) showMap(m reflect.Value, depth int) vm.Value {
	var entries [][2]vm.Value
	for key, value := range m.Seq2() {
		entries = append(entries, [2]vm.Value{c.showCopy(key, depth+1), c.showCopy(value, depth+1)})
	}
	x := exporter{c: c}
	slices.SortFunc(entries, func(a, b [2]vm.Value) int {
		first, _ := x.scalar(a[0])
		second, _ := x.scalar(b[0])
		return compareKeys(first, second)
	})
	t := c.VM.NewTable(0)
	for _, e := range entries {
		if _, ok := x.scalar(e[0]); ok {
			c.VM.Set(t, e[0], e[1])
		}
	}
	return t
}

// Carrier carries the values of one type both ways, for a caller that has their addresses.
type Carrier struct {
	c   *Codec
	how *converter
}

// CarrierOf returns the carrier of a type.
func (c *Codec) CarrierOf(t reflect.Type) Carrier { return Carrier{c, c.converterOf(t)} }

// Show is the function [Show] for the value at an address.
func (k Carrier) Show(src unsafe.Pointer) vm.Value { return k.c.show(k.how, src, 0) }

// Read is the function [Read] for the value at an address.
func (k Carrier) Read(v vm.Value, dst unsafe.Pointer) error { return k.c.read(k.how, v, dst, 0) }
