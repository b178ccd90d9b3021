package bind

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/script/internal/lua/lib"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// This file reads and writes the fields of views. See view.go for what makes that safe.

func (c *Codec) get(p place, f *field) vm.Value {
	at := unsafe.Add(p.at, f.offset)
	switch f.kind {
	case reflect.Float32:
		return vm.Number(float64(*(*float32)(at)))
	case reflect.Float64:
		return vm.Number(*(*float64)(at))
	case reflect.Bool:
		return vm.Bool(*(*bool)(at))
	case reflect.String:
		return c.VM.String(*(*string)(at))
	case reflect.Struct:
		inner, err := c.innerKind(p.viewKind, f)
		c.Check(err)
		view := vm.View(inner.number, pack(p.entity))
		if !c.swapping {
			c.VM.Bind(view, at, c.Mode&p.writable != 0)
		}
		return view
	}
	switch f.typ {
	case reflect.TypeFor[ecs.Entity]():
		return Entity((*ecs.Entity)(at).OrNone(c.World))
	case reflect.TypeFor[*Table]():
		return c.Live((**Table)(at), p.entity)
	}
	return c.showField(f, at, 0)
}

// mustBeWritable raises an error unless the running script may set a member of a view.
func (c *Codec) mustBeWritable(p place, name string) {
	if c.Mode&p.writable != 0 {
		return
	}
	if p.writable == 0 {
		c.VM.Raise("%s.%s is only for reading", p.label, name)
	}
	c.allow(p.writable, "setting "+p.label+"."+name)
}

func (c *Codec) set(p place, f *field, v vm.Value) {
	c.mustBeWritable(p, f.name)
	at := unsafe.Add(p.at, f.offset)
	switch {
	case v.IsNumber() && f.kind == reflect.Float32:
		*(*float32)(at) = float32(v.Float())
	case v.IsNumber() && f.kind == reflect.Float64:
		*(*float64)(at) = v.Float()
	case v.Type() == vm.TypeBoolean && f.kind == reflect.Bool:
		*(*bool)(at) = v.Truth()
	case v == vm.Nil && f.fallback != "":
		f.how.Assign(at, unsafe.Add(addressOf(p.shape.schema.New()), f.offset))
	case f.typ == reflect.TypeFor[*Table]():
		var table *Table
		c.Check(Within(p.label, Within(f.name, c.readTable(v, &table))))
		c.Own(&table, p.entity)
		c.Release(*(**Table)(at), p.entity)
		*(**Table)(at) = table
	case f.kind == reflect.Array && c.converterOf(p.shape.typ).from != nil:
		// The struct's own conversion may keep a count of the items.
		change := c.VM.NewTable(0)
		c.VM.SetField(change, f.name, v)
		whole := p.shape.schema.Value(p.at)
		changed := shallowCopy(whole)
		c.Check(Within(p.label, c.readValue(change, changed)))
		whole.Set(changed)
	default:
		// Work on a copy, so that an error changes nothing.
		draft := f.how.borrow()
		f.how.Assign(draft, at)
		c.Check(Within(p.label, c.readField(f, v, draft, 0)))
		f.how.Assign(at, draft)
		f.how.spare = draft
	}
}

// NextField is Lua's next for a view. It leaves out the fields that are nil, as any table does.
func (c *Codec) NextField(view, key vm.Value) (vm.Value, vm.Value) {
	p := c.source(view)
	if p.shape.keyed != nil {
		return c.nextKeyed(p, key)
	}
	first := 0
	if key != vm.Nil {
		first = c.fieldOf(p.viewKind, key).number + 1
	}
	for i := first; i < len(p.shape.fields); i++ {
		f := &p.shape.fields[i]
		if v := c.get(p, f); v != vm.Nil {
			c.VM.Unbind() // the caller may be about to move components
			return c.VM.Keys(&p.shape.record)[i], v
		}
	}
	return vm.Nil, vm.Nil
}

func (c *Codec) viewText(view vm.Value) string {
	var fields []string
	for key, v := range c.Pairs(view) {
		name := c.Text(key)
		text, _ := c.VM.AppendText(nil, lib.ToString(c.VM, v))
		fields = append(fields, name+" = "+string(text))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
