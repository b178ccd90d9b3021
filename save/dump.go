package save

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/shoal/shoal/ecs"
	"github.com/shoal/shoal/internal/backstage"
	"github.com/shoal/shoal/internal/parts"
	"github.com/shoal/shoal/internal/savefile"
)

// Dump writes a world as JSON, with a line for each component, for people and for
// diff. It cannot be loaded. What JSON has no form for, such as NaN, a func or a
// circle of pointers, becomes a string. It panics inside a query or a system that
// did not ask for the whole world.
func Dump(out io.Writer, w *ecs.World) error {
	world, d := ecs.ReadResource[backstage.World](w).Disassemble(), dumper{bufio.NewWriter(out), map[visit]bool{}}
	fmt.Fprintf(d, "{\n  \"seed\": %d,\n  \"resources\": ", world.Seed)
	var resources, events []member
	for _, l := range world.Lists[parts.Resource] {
		resources = append(resources, member{l.Name, l.Values.Index(0)})
	}
	for _, l := range world.Lists[parts.Events] {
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
func entitiesOf(w *ecs.World, world *parts.World) [][]member {
	labels, uuids, tree := ecs.LabelsOf(w), ecs.UUIDsOf(w), ecs.TreeOf(w)
	byIndex := make([][]member, world.Issued)
	for _, bits := range world.Entities {
		e := ecs.EntityFromBits(bits)
		byIndex[e.Index()] = slices.DeleteFunc([]member{
			{"@id", reflect.ValueOf(e)}, {"@name", reflect.ValueOf(labels.Name(e))},
			{"@uuid", reflect.ValueOf(uuids.Get(e))}, {"@parent", reflect.ValueOf(tree.Parent(e))},
			{"@tags", reflect.ValueOf(labels.AppendTags(nil, e))}, {"@groups", reflect.ValueOf(labels.AppendGroups(nil, e))},
		}, func(m member) bool { return m.value.IsZero() })
	}
	public := w.ComponentTypes()
	for _, l := range world.Lists[parts.Component] {
		if !slices.ContainsFunc(public, func(c ecs.ComponentInfo) bool { return c.Name == l.Name }) {
			continue
		}
		for i, row := range l.Rows {
			members := &byIndex[ecs.EntityFromBits(world.Entities[row]).Index()]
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

func (d dumper) value(v reflect.Value) {
	if text, ok := identifier(v); ok {
		d.text(text)
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		d.put(strconv.FormatBool(v.Bool()))
	case v.CanInt():
		d.put(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		d.put(strconv.FormatUint(v.Uint(), 10))
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		d.put(strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits()))
	case kind == reflect.String:
		d.text(v.String())
	case v.CanFloat() || v.CanComplex():
		d.text(fmt.Sprint(v))
	case kind == reflect.Struct:
		d.object("{", ", ", "}", fieldsOf(v))
	case kind == reflect.Array:
		d.array(v)
	case v.IsNil():
		d.put("null")
	case kind == reflect.Interface:
		d.value(v.Elem())
	case kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map:
		d.follow(v)
	default:
		d.text("(" + kind.String() + ")")
	}
}

// identifier returns the usual form of an entity or a UUID, exported or not.
func identifier(v reflect.Value) (text string, ok bool) {
	switch v.Type() {
	case reflect.TypeFor[ecs.Entity]():
		return ecs.EntityFromBits(v.Field(0).Uint()).String(), true
	case reflect.TypeFor[ecs.UUID]():
		var id ecs.UUID
		for i := range id {
			id[i] = byte(v.Index(i).Uint())
		}
		return id.String(), true
	}
	return "", false
}

func fieldsOf(v reflect.Value) (members []member) {
	for i := range v.NumField() {
		if name := savefile.FieldName(v.Type().Field(i)); name != "" {
			members = append(members, member{name, v.Field(i)})
		}
	}
	return members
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
