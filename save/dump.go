package save

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/schema"
)

// Dump writes a world as JSON, with a line for each component, for people and for
// diff. It cannot be loaded. What JSON has no form for, such as NaN, a func or a
// cycle of pointers, becomes a string. It panics inside a query or a system that
// did not ask for the whole world.
func Dump(out io.Writer, w *ecs.World) error {
	world := w.Export()
	d := dumper{bufio.NewWriter(out), map[visit]bool{}}
	fmt.Fprintf(d, "{\n  \"seed\": %d,\n  \"resources\": ", world.Seed)
	var resources, events []member
	for _, l := range world.Lists[ecs.ResourceList] {
		value := l.Values.Index(0)
		if l.Sum != 0 { // the bytes of a subsystem say nothing to a reader
			value = reflect.ValueOf(fmt.Sprintf("%d bytes, with the hash %016x", value.Len(), l.Sum))
		}
		resources = append(resources, member{l.Name, value})
	}
	for _, l := range world.Lists[ecs.EventList] {
		if l.Values.Len() > 0 {
			events = append(events, member{l.Name, l.Values})
		}
	}
	d.lines("  ", resources)
	d.put(",\n  \"events\": ")
	d.lines("  ", events)
	d.put(",\n  \"entities\": [")
	for i, members := range entitiesOf(w, world) {
		d.separate(i, ",")
		d.put("\n    ")
		d.lines("    ", members)
	}
	d.put("\n  ]\n}\n")
	return d.Flush()
}

type member struct {
	name  string
	value reflect.Value
}

// entitiesOf returns the members of each entity, by index. Those that are not
// components begin with @.
func entitiesOf(w *ecs.World, world *ecs.Contents) [][]member {
	labels, uuids, tree := ecs.LabelsOf(w), ecs.UUIDsOf(w), ecs.TreeOf(w)
	byIndex := make([][]member, world.Issued)
	for _, e := range world.Entities {
		byIndex[e.Index()] = slices.DeleteFunc([]member{
			{"@id", reflect.ValueOf(e)}, {"@name", reflect.ValueOf(labels.Name(e))},
			{"@uuid", reflect.ValueOf(uuids.Get(e))}, {"@parent", reflect.ValueOf(tree.Parent(e))},
			{"@tags", reflect.ValueOf(labels.AppendTags(nil, e))}, {"@groups", reflect.ValueOf(labels.AppendGroups(nil, e))},
		}, func(m member) bool { return m.value.IsZero() })
	}
	public := w.ComponentTypes()
	for _, l := range world.Lists[ecs.ComponentList] {
		if !l.StandIn && !slices.ContainsFunc(public, func(c ecs.ComponentInfo) bool { return c.Name == l.Name }) {
			continue
		}
		for i, e := range world.Owners(l) {
			members := &byIndex[e.Index()]
			*members = append(*members, member{l.Name, l.Values.Index(i)})
		}
	}
	return slices.DeleteFunc(byIndex, func(members []member) bool { return members == nil })
}

// dumper leaves errors to its writer, which keeps the first for Flush.
type dumper struct {
	*bufio.Writer
	inside map[visit]bool
}

type visit struct {
	at  uintptr
	typ reflect.Type
}

func (d dumper) put(text string) { _, _ = d.WriteString(text) }

func (d dumper) separate(i int, separator string) {
	if i > 0 {
		d.put(separator)
	}
}

func (d dumper) text(s string) {
	quoted, _ := json.Marshal(s) // which cannot fail for a string
	d.put(string(quoted))
}

func (d dumper) lines(indent string, members []member) {
	if len(members) == 0 {
		d.put("{}")
		return
	}
	d.object("{\n  "+indent, ",\n  "+indent, "\n"+indent+"}", members)
}

func (d dumper) object(start, separator, end string, members []member) {
	d.put(start)
	for i, m := range members {
		d.separate(i, separator)
		d.text(m.name)
		d.put(": ")
		d.value(m.value)
	}
	d.put(end)
}

// handle stands for state that is kept elsewhere, as a script's table is. Plain returns a copy.
type handle interface{ Plain() any }

func (d dumper) value(v reflect.Value) {
	if v.Kind() == reflect.Struct && v.CanInterface() {
		if h, ok := reflect.TypeAssert[handle](v); ok {
			v = reflect.ValueOf(h.Plain())
		}
	}
	if text, ok := identifier(v); ok {
		d.text(text)
		return
	}
	switch t := schema.Of(v.Type()); {
	case t.Kind == schema.String:
		d.text(v.String())
	case v.CanComplex(), t.Kind.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		d.text(fmt.Sprint(v))
	case t.Kind.IsScalar():
		d.put(schema.FormatScalar(v))
	case t.Kind == schema.Struct:
		var members []member
		for i, f := range t.Fields {
			if f.Transient {
				continue
			}
			field := v.Field(i)
			if field.Type() != f.Type.Go { // as in a stand-in: see schema.Retype
				field = f.In(t.Value(schema.AddressOfCopy(v)))
			}
			members = append(members, member{f.Name, field})
		}
		d.object("{", ", ", "}", members)
	case t.Kind == schema.Array:
		d.array(v)
	case v.IsNil():
		d.put("null")
	case t.Kind == schema.Interface:
		d.value(v.Elem())
	case t.Kind == schema.Opaque:
		d.text("(" + v.Kind().String() + ")")
	default:
		d.follow(v)
	}
}

// identifier returns the usual form of an entity or a UUID, exported or not.
func identifier(v reflect.Value) (text string, ok bool) {
	switch {
	case schema.Of(v.Type()).Kind == schema.Entity:
		return ecs.EntityFromBits(v.Field(0).Uint()).String(), true
	case v.Type() == reflect.TypeFor[ecs.UUID]():
		var id ecs.UUID
		for i := range id {
			id[i] = byte(v.Index(i).Uint())
		}
		return id.String(), true
	}
	return "", false
}

func (d dumper) array(v reflect.Value) {
	d.put("[")
	for i := range v.Len() {
		d.separate(i, ", ")
		d.value(v.Index(i))
	}
	d.put("]")
}

func (d dumper) follow(v reflect.Value) {
	here := visit{v.Pointer(), v.Type()}
	if d.inside[here] {
		d.text("(circle)")
		return
	}
	d.inside[here] = true
	defer delete(d.inside, here)
	switch v.Kind() {
	case reflect.Pointer:
		d.value(v.Elem())
	case reflect.Slice:
		d.array(v)
	default:
		var members []member
		for key, value := range v.Seq2() {
			name, ok := identifier(key)
			if !ok {
				name = fmt.Sprint(key)
			}
			members = append(members, member{name, value})
		}
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
		d.object("{", ", ", "}", members)
	}
}
