package bind

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/shoal/shoal/internal/luaname"
	"github.com/shoal/shoal/internal/schema"
	"github.com/shoal/shoal/internal/suggest"
	"github.com/shoal/shoal/script/internal/lua/vm"
)

// shape is Lua's view of a struct's schema: its exported fields under their Lua names,
// with those of embedded structs among them.
type shape struct {
	typ    reflect.Type
	schema *schema.Type
	fields []field
	record vm.Record // has their names
	// places is how many fields, from the first, a table may give without their names.
	places int
	// keyed is nil unless the struct has members in place of fields.
	keyed *keyed
}

// InOrder is embedded in a struct whose fields a table may all give without their
// names. So may those of a vector. Of any other only the first may be, so that it can
// gain fields.
type InOrder struct{}

// ByName is embedded in a struct of options, whose fields all need their names.
type ByName struct{}

type field struct {
	name   string
	number int // among its struct's
	how    *converter
	typ    reflect.Type
	index  []int
	offset uintptr
	// kind is Invalid for a type with a custom conversion to Lua.
	kind reflect.Kind
	// hint is the tag "lua": a type of LuaLS, where reflection cannot tell.
	hint string
	// fallback is the default in its tag, as that spells it, or "".
	fallback string
	// ordinal marks an index, which counts from 0 in Go and from 1 in Lua.
	ordinal bool
}

func (f *field) isFloat32() bool { return f.kind == reflect.Float32 && f.how.from == nil }

// CountFromOne says that a field of T, by its name in Lua, is an index.
func CountFromOne[T any](c *Codec, name string) {
	f := c.shapeOf(reflect.TypeFor[T]()).find(name)
	f.ordinal = true
	f.kind = reflect.Invalid
}

func (c *Codec) shapeOf(typ reflect.Type) *shape { return c.structOf(c.converterOf(typ)) }

func (c *Codec) structOf(how *converter) *shape {
	if how.shape == nil {
		how.shape = c.newShape(how.Type)
	}
	return how.shape
}

func (c *Codec) newShape(t *schema.Type) *shape {
	s := &shape{typ: t.Go, schema: t, fields: make([]field, 0, len(t.Fields))}
	c.addFields(s, t, nil, 0)
	switch {
	case embeds[InOrder](t) || s.isVector():
		s.places = len(s.fields)
	case !embeds[ByName](t):
		s.places = min(1, len(s.fields))
	}
	return s
}

func embeds[Marker any](t *schema.Type) bool {
	return slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return f.Type == schema.For[Marker]() })
}

// addFields adds the fields of t, which lies in the struct at an index path and an offset.
func (c *Codec) addFields(s *shape, t *schema.Type, path []int, offset uintptr) {
	for i, f := range t.Fields {
		added := field{
			name: f.Name, how: c.converterOf(f.Type.Go), typ: f.Type.Go, kind: f.Type.Go.Kind(), hint: f.LuaType,
			index: append(slices.Clip(path), i), offset: offset + f.Offset, fallback: f.DefaultText(),
		}
		if added.how.to != nil {
			added.kind = reflect.Invalid
		}
		if !f.Named {
			added.name = luaname.Of(f.GoName)
		}
		added.number = len(s.fields)
		switch {
		case f.Embedded && added.kind == reflect.Struct:
			c.addFields(s, f.Type, added.index, added.offset)
		case f.Exported && !f.Transient && f.Type.Kind != schema.Opaque:
			s.add(added)
		}
	}
}

func (s *shape) add(f field) {
	s.fields = append(s.fields, f)
	s.record.Names = append(s.record.Names, f.name)
}

func (s *shape) isVector() bool {
	return len(s.fields) == 2 && s.fields[0].name == "x" && s.fields[1].name == "y"
}

func (s *shape) find(name string) *field {
	for i := range s.fields {
		if s.fields[i].name == name {
			return &s.fields[i]
		}
	}
	return nil
}

func (s *shape) unknown(name string) error {
	return fmt.Errorf("there is no field %q%s", name, suggest.Hint(name, s.record.Names))
}

// goPathOf returns the names that Go has for a component and a path into it, with dots,
// and the type that the path leads to. For a member of a [Keyed] struct, that is the struct.
func (c *Codec) goPathOf(component *Component, path []string) (string, reflect.Type, error) {
	names := component.Store.Info().Name
	s := component.shape
	for i, name := range path {
		if s.keyed != nil && i == len(path)-1 {
			return names + "." + name, s.typ, nil
		}
		f := s.find(name)
		if f == nil {
			f = s.find(luaname.Of(name))
		}
		if f == nil || f.index == nil {
			return "", nil, Within(component.Name, s.unknown(name))
		}
		names += "." + s.typ.FieldByIndex(f.index).Name
		s = (&shape{typ: f.typ})
		if f.typ.Kind() == reflect.Struct {
			s = c.shapeOf(f.typ)
		}
	}
	return names, s.typ, nil
}
