package bind

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// This file turns Lua's tables into [Data], and back.

// maxExported is how many entries a table may have as data. What is shared counts each time.
const maxExported = 1 << 24

var errTooLarge = fmt.Errorf("the table has over %d entries, counting those that are shared each time", maxExported)

// exporter copies tables out of the heap. If it is lenient it changes nothing there, and
// leaves out what is not data or, if labelled, puts the name of its type in its place.
type exporter struct {
	c                 *Codec
	lenient, labelled bool
	path              []vm.Value // the tables that it is inside
	entries           int
}

func (c *Codec) readData(v vm.Value, dst **Data) (err error) {
	if !IsTable(v) {
		return Wanted("table", v)
	}
	x := exporter{c: c}
	*dst, err = x.table(v)
	return err
}

func (x *exporter) table(t vm.Value) (*Data, error) {
	data := new(Data)
	if !IsTable(t) {
		return data, nil
	}
	x.path = append(x.path, t)
	var entries []Entry
	for key, v := range x.c.Pairs(t) {
		x.entries++
		if !x.lenient {
			x.c.VM.Charge(100)
		}
		k, ok := x.scalar(key)
		if !ok {
			if x.lenient {
				continue
			}
			return nil, errors.New("a key of data is a string, a number, a boolean or an entity, not a " + typeName(key))
		}
		value, err := x.value(v)
		switch {
		case err == nil:
			entries = append(entries, Entry{k, value})
		case !x.lenient:
			return nil, Within(x.c.Describe(key), err)
		case x.labelled:
			entries = append(entries, Entry{k, Value{Kind: Text, Text: "(" + typeName(v) + ")"}})
		}
	}
	x.path = x.path[:len(x.path)-1]
	slices.SortFunc(entries, func(a, b Entry) int { return compareKeys(a.Key, b.Key) })
	for _, e := range entries {
		data.Set(e.Key, e.Value)
	}
	return data, nil
}

func (x *exporter) value(v vm.Value) (Value, error) {
	if scalar, ok := x.scalar(v); ok {
		return scalar, nil
	}
	switch {
	case x.lenient && v.Type() == vm.TypeView:
		return x.view(v)
	case !IsTable(v):
		return Value{}, fmt.Errorf("a %s cannot be sent or stored: give its name instead", typeName(v))
	case len(x.path) > maxDepth || slices.Contains(x.path, v):
		return Value{}, errTooDeep
	case x.entries > maxExported:
		return Value{}, errTooLarge
	}
	nested, err := x.table(v)
	return Value{Kind: Nested, Table: nested}, err
}

var errGone = errors.New("the component of the view is gone")

// view reads the struct of a view without the machine, which could allocate or raise an error.
func (x *exporter) view(v vm.Value) (Value, error) {
	kind, bits := v.View()
	if kind >= len(x.c.kinds) {
		return Value{}, errGone
	}
	k := x.c.kinds[kind]
	root := k.resource
	if k.component != nil {
		root = k.component.Store.Address(x.c.unpack(bits, vm.ViewBits))
	}
	if root == nil {
		return Value{}, errGone
	}
	return x.fields(k.shape, unsafe.Add(root, k.offset)), nil
}

// fields returns the numbers, booleans, strings and entities of a struct, by their names in Lua.
func (x *exporter) fields(s *shape, at unsafe.Pointer) Value {
	data := new(Data)
	for _, f := range s.fields {
		var value Value
		switch field := reflect.NewAt(f.typ, unsafe.Add(at, f.offset)).Elem(); {
		case f.typ == reflect.TypeFor[ecs.Entity]():
			value = Value{Kind: EntityRef, Entity: field.Interface().(ecs.Entity)}
		case f.kind == reflect.Invalid: // it has a conversion of its own
		case f.kind == reflect.Struct:
			value = x.fields(x.c.shapeOf(f.typ), addressOf(field))
		case f.kind == reflect.String:
			value = Value{Kind: Text, Text: field.String()}
		case f.kind == reflect.Bool:
			value, _ = x.scalar(vm.Bool(field.Bool()))
		case field.CanConvert(reflect.TypeFor[float64]()):
			value = Value{Kind: Number, Number: field.Convert(reflect.TypeFor[float64]()).Float()}
		}
		data.Set(Value{Kind: Text, Text: f.name}, value)
	}
	return Value{Kind: Nested, Table: data}
}

// scalar converts anything but a table, if it is data.
func (x *exporter) scalar(v vm.Value) (Value, bool) {
	switch v.Type() {
	case vm.TypeNumber:
		return Value{Kind: Number, Number: v.Float()}, true
	case vm.TypeString:
		return Value{Kind: Text, Text: strings.Clone(x.c.VM.Text(v))}, true
	case vm.TypeBoolean:
		if v.Truth() {
			return Value{Kind: Boolean, Number: 1}, true
		}
		return Value{Kind: Boolean}, true
	}
	e, ok := x.c.EntityOf(v)
	return Value{Kind: EntityRef, Entity: e}, ok
}

// Import returns a new table with what data holds. That may be nil, or have come from outside
// and be malformed.
func (c *Codec) Import(data *Data) vm.Value {
	t := c.VM.NewTable(0)
	c.refill(t, data)
	return t
}

// refill makes a table hold data. The nested tables that stay are the same ones, so a
// script's variable goes on showing them.
func (c *Codec) refill(t vm.Value, data *Data) { c.refillTo(t, data, map[*Data]bool{}, 0) }

func (c *Codec) refillTo(t vm.Value, data *Data, seen map[*Data]bool, depth int) {
	l := c.VM
	if data == nil || seen[data] || depth > maxImportDepth { // only a damaged file shares or nests so
		data = new(Data)
	}
	if depth > 0 {
		seen[data] = true
	}
	x := exporter{c: c}
	for key := range c.Pairs(t) {
		if k, ok := x.scalar(key); !ok || data.Get(k).Kind == Nil {
			l.Set(t, key, vm.Nil)
		}
	}
	put := func(key vm.Value, value Value) {
		v := c.showScalar(value)
		if value.Kind == Nested {
			v = l.Get(t, key)
			if !v.IsTable() {
				v = l.NewTable(0)
			}
			c.refillTo(v, value.Table, seen, depth+1)
		}
		l.Set(t, key, v)
	}
	for i, value := range data.List {
		put(vm.Int(i+1), value)
	}
	for _, e := range data.Fields {
		if key := c.showScalar(e.Key); key != vm.Nil && !math.IsNaN(e.Key.Number) {
			put(key, e.Value)
		}
	}
}

// maxImportDepth is above any nesting that a released game could save.
const maxImportDepth = 10_000

func (c *Codec) showScalar(v Value) vm.Value {
	switch v.Kind {
	case Number:
		return vm.Number(v.Number)
	case Text:
		return c.VM.String(v.Text)
	case Boolean:
		return vm.Bool(v.Number != 0)
	case EntityRef:
		return Entity(v.Entity)
	}
	return vm.Nil
}
